// True-shape maps of one layer, with north at the top.

const noValueColour = "white";

function mapLayout(layout, chosen) {
  const { x, y } = extent(chosen);
  const axis = { zeroline: false, showgrid: false, ticks: "outside", constrain: "domain" };
  return {
    ...layout,
    xaxis: { ...axis, ...axisTitle("x, east (cm)"), range: x },
    yaxis: { ...axis, ...axisTitle("y, north (cm)"), range: y, scaleanchor: "x" },
    hoverdistance: 200,
  };
}

const outline = (mesh, corners = core.corners) =>
  corners.map(([x, y]) => [meshes.x[mesh] + x, meshes.y[mesh] + y]);

function addOutline(trace, corners) {
  for (const [x, y] of [...corners, corners[0], [null, null]]) {
    trace.x.push(x);
    trace.y.push(y);
  }
}

function lineTrace(color, width) {
  return { type: "scatter", mode: "lines", x: [], y: [], hoverinfo: "skip", line: { color, width } };
}

function borders(layer, colour = "#c3c9d1") {
  const trace = lineTrace(colour, 0.8);
  layers.get(layer).forEach((mesh) => addOutline(trace, outline(mesh)));
  return trace;
}

function colourOf(value, colours, [low, high]) {
  return colours[Math.round(((value - low) / (high - low)) * (colours.length - 1))] ?? noValueColour;
}

/**
 * Draws patches of {corners, value, place}. A trace has one fill, so there is one for each colour,
 * and an unseen marker in each patch answers the pointer.
 */
function patchTraces(patches, colours, range) {
  const crowded = patches.length > 600; // lines between the patches would hide them
  const byColour = new Map();
  for (const { corners, value } of patches) {
    const fillcolor = colourOf(value, colours, range);
    if (!byColour.has(fillcolor)) {
      byColour.set(fillcolor, { ...lineTrace(crowded ? fillcolor : "white", 0.4), fill: "toself", fillcolor });
    }
    addOutline(byColour.get(fillcolor), corners);
  }
  const middles = (axis) =>
    patches.map(({ corners }) => corners.reduce((sum, at) => sum + at[axis], 0) / corners.length);
  const markers = {
    type: "scatter",
    mode: "markers",
    x: middles(0),
    y: middles(1),
    text: patches.map(({ value, place }) => hoverText(value, place)),
    hoverinfo: "text",
    marker: { color: patches.map(({ value }) => value || 0), coloraxis: "coloraxis", opacity: 0 },
  };
  return [...byColour.values(), markers];
}

/** Each mesh's value in figures, unless the meshes are too small to hold them. */
function valueLabels(layer, { colours, meshes: { values, range } }) {
  const widths = Object.values(extent(allMeshes)).slice(0, 2).map(([low, high]) => high - low);
  const fit = Math.max(...widths) < 8.5 * core.pitch;
  const chosen = layers.get(layer).filter((mesh) => fit && !Number.isNaN(values[mesh]));
  const isDark = (colour) => parseInt(colour.slice(3, 5), 16) < 160; // green carries the lightness
  const inks = chosen.map((mesh) => (isDark(colourOf(values[mesh], colours, range)) ? "white" : "black"));
  return {
    type: "scatter",
    mode: "text",
    hoverinfo: "skip",
    x: chosen.map((mesh) => meshes.x[mesh]),
    y: chosen.map((mesh) => meshes.y[mesh]),
    text: chosen.map((mesh) => values[mesh].toPrecision(3)),
    textfont: { color: inks },
  };
}

function meshMap({ quantity, layer }) {
  const { values, range } = quantity.meshes;
  const patches = layers
    .get(layer)
    .map((mesh) => ({ corners: outline(mesh), value: values[mesh], place: meshPlace(mesh) }));
  const layout = colouredLayout(`Meshes${inLayer(layer)}`, quantity.colours, range, quantity.label);
  return {
    data: [...patchTraces(patches, quantity.colours, range), borders(layer), valueLabels(layer, quantity)],
    layout: mapLayout(layout, allMeshes),
  };
}

let pixelsPerCm = 1; // of the pin map, as it was last drawn

/** Pins only a few pixels wide overlap, since gaps between them would make moiré. */
function pinSize(spacing) {
  const width = spacing * pixelsPerCm;
  return width < 7 ? 1.5 * width + 1 : Math.min(width, 100);
}

/** Markers are sized in pixels, so they are resized whenever the scale changes. */
async function fitPins(plot, spacings) {
  const [west, east] = plot.layout.xaxis.range;
  const scale = plot.querySelector(".nsewdrag").getBBox().width / (east - west);
  if (Math.abs(scale / pixelsPerCm - 1) > 0.01) {
    pixelsPerCm = scale;
    await Plotly.restyle(plot, { "marker.size": [spacings.map(pinSize)] }, [0]);
  }
}

function pinMap({ quantity, layer }) {
  const { values, range } = quantity.pins;
  const pins = pinsOf(layers.get(layer), values);
  const markers = {
    type: "scattergl",
    mode: "markers",
    x: pins.x,
    y: pins.y,
    customdata: pins.mesh,
    hovertemplate: pinHover(),
    marker: {
      color: pins.value,
      coloraxis: "coloraxis",
      size: pins.spacing.map(pinSize),
      opacity: 1,
      line: { width: 0 },
    },
  };
  const title = `Pins${inLayer(layer)}${pins.x.length ? "" : ": no fuel"}`;
  const layout = colouredLayout(title, quantity.colours, range, quantity.label);
  return {
    data: [markers, borders(layer)],
    layout: { ...mapLayout(layout, fuelled), hoverdistance: 50 },
    fit: (plot) => fitPins(plot, pins.spacing),
  };
}

/**
 * The part of a mesh's outline that stands for a face. The sides are wedges. In 3-D they leave a
 * small copy of the outline in the middle: its west half is the bottom and its east half the top.
 */
function faceCorners(face) {
  const inner = core.corners.map(([x, y]) => (core.dimensions === 3 ? [0.5 * x, 0.5 * y] : [0, 0]));
  if (face >= sides) {
    const keep = face === sides ? Math.min : Math.max;
    return inner.map(([x, y]) => [keep(x, 0), y]);
  }
  const next = (face + 1) % sides;
  return [core.corners[face], core.corners[next], inner[next], inner[face]];
}

const facePlace = (mesh, face) => `${faceNames[face]} face of ${meshPlace(mesh)}`;

function currentMap({ faceQuantity: quantity, layer, group }) {
  const { values, range } = quantity.groups[group];
  const patches = layers.get(layer).flatMap((mesh) =>
    faceNames.map((_, face) => ({
      corners: outline(mesh, faceCorners(face)),
      value: values[mesh * faceNames.length + face],
      place: facePlace(mesh, face),
    })),
  );
  const key = core.dimensions === 3 ? "<br><sub>in each mesh's middle: bottom | top</sub>" : "";
  const title = `${quantity.title} by face, group ${group + 1}${inLayer(layer)}${key}`;
  const layout = colouredLayout(title, quantity.colours, range, quantity.label);
  return {
    // Without dark borders, the eye joins the wedges of neighbouring meshes.
    data: [...patchTraces(patches, quantity.colours, range), borders(layer, "#1c2430")],
    layout: mapLayout(layout, allMeshes),
  };
}
