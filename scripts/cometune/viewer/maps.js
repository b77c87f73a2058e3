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

function borders(layer) {
  const trace = lineTrace("#c3c9d1", 0.8);
  layers.get(layer).forEach((mesh) => addOutline(trace, outline(mesh)));
  return trace;
}

/**
 * Draws patches of {corners, value, place}. A trace has one fill, so there is one for each colour,
 * and an unseen marker in each patch answers the pointer.
 */
function patchTraces(patches, colours, [low, high], layer) {
  const crowded = patches.length > 600; // lines between the patches would hide them
  const byColour = new Map();
  for (const { corners, value } of patches) {
    const step = Math.round(((value - low) / (high - low)) * (colours.length - 1));
    const fillcolor = colours[step] ?? noValueColour;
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
  return [...byColour.values(), borders(layer), markers];
}

function meshMap({ quantity, layer }) {
  const { values, range } = quantity.meshes;
  const patches = layers
    .get(layer)
    .map((mesh) => ({ corners: outline(mesh), value: values[mesh], place: meshPlace(mesh) }));
  const layout = colouredLayout(`Meshes${inLayer(layer)}`, quantity.colours, range, quantity.label);
  return { data: patchTraces(patches, quantity.colours, range, layer), layout: mapLayout(layout, allMeshes) };
}

/** Markers are sized in pixels, so they are resized whenever the scale changes. */
function fitPins(plot, spacings) {
  const [west, east] = plot.layout.xaxis.range;
  const pixelsPerCm = plot.querySelector(".nsewdrag").getBBox().width / (east - west);
  // Pins only a few pixels wide overlap, since gaps between them would make moiré.
  const size = (width) => (width < 7 ? 1.5 * width + 1 : Math.min(width, 100));
  const sizes = spacings.map((spacing) => size(spacing * pixelsPerCm));
  return Plotly.restyle(plot, { "marker.size": [sizes] }, [0]);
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
    hovertemplate: pinHover,
    marker: { color: pins.value, coloraxis: "coloraxis", size: 3, opacity: 1, line: { width: 0 } },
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

function currentMap({ quantity, layer, group }) {
  const { values, range } = quantity.currents[group];
  const patches = layers.get(layer).flatMap((mesh) =>
    faceNames.map((_, face) => ({
      corners: outline(mesh, faceCorners(face)),
      value: values[mesh * faceNames.length + face],
      place: facePlace(mesh, face),
    })),
  );
  const key = core.dimensions === 3 ? "<br><sub>in each mesh's middle: bottom | top</sub>" : "";
  const title = `Incoming currents by face, group ${group + 1}${inLayer(layer)}${key}`;
  const layout = colouredLayout(title, quantity.colours, range, quantity.currentsLabel);
  return { data: patchTraces(patches, quantity.colours, range, layer), layout: mapLayout(layout, allMeshes) };
}
