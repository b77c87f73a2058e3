// The data that page.py packed, and what all the plots share.

function unpack(_key, value) {
  if (typeof value?.float32 !== "string") {
    return value;
  }
  const text = atob(value.float32);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) {
    bytes[index] = text.charCodeAt(index);
  }
  return new Float32Array(bytes.buffer);
}

const core = JSON.parse(document.getElementById("data").textContent, unpack);
const meshes = core.meshes;
const allMeshes = Array.from(meshes.x.keys());
const sides = core.corners.length;
const faceNames = [
  ...(sides === 4
    ? ["east", "north", "west", "south"]
    : ["east", "northeast", "northwest", "west", "southwest", "southeast"]),
  ...(core.dimensions === 3 ? ["bottom", "top"] : []),
];

/** The meshes of each layer, from the bottom. */
const layers = new Map();
for (const mesh of allMeshes) {
  if (!layers.has(meshes.layer[mesh])) {
    layers.set(meshes.layer[mesh], []);
  }
  layers.get(meshes.layer[mesh]).push(mesh);
}

const pinCount = (mesh) => core.patterns[meshes.pattern[mesh]].x.length;
const fuelled = allMeshes.filter(pinCount);
const rounded = (value) => String(Number(value.toPrecision(5)));

/** Plotly reads tags and entities in any text. */
const literal = (text) => text.replace(/[&<>]/g, (letter) => `&#${letter.charCodeAt(0)};`);

function span(chosen, centres, reach) {
  let [low, high] = [Infinity, -Infinity];
  for (const mesh of chosen.length ? chosen : allMeshes) {
    low = Math.min(low, centres[mesh] - reach(mesh));
    high = Math.max(high, centres[mesh] + reach(mesh));
  }
  return [low, high];
}

/** The ranges of x, y and z that some meshes cover. */
function extent(chosen) {
  const reach = (axis) => () => Math.max(...core.corners.map((corner) => corner[axis]));
  return {
    x: span(chosen, meshes.x, reach(0)),
    y: span(chosen, meshes.y, reach(1)),
    z: span(chosen, meshes.z, (mesh) => thickness(mesh) / 2),
  };
}

/** A 2-D core is drawn as a slab. */
const thickness = (mesh) => meshes.height[mesh] || core.pitch / 4;

function meshPlace(mesh) {
  const name = literal(core.typeNames[meshes.type[mesh]]);
  const layer = core.dimensions === 3 ? `, layer ${meshes.layer[mesh]}` : "";
  return (
    `mesh ${mesh}: ${name}<br>row ${meshes.row[mesh]}, column ${meshes.column[mesh]}${layer}<br>` +
    `x = ${rounded(meshes.x[mesh])}, y = ${rounded(meshes.y[mesh])} cm`
  );
}

const hoverText = (value, place) => `<b>${Number.isNaN(value) ? "no value" : rounded(value)}</b><br>${place}`;

/** Keeps an evenly scattered share of all indices. */
const isKept = (index, share) => (index * 0.6180339887498949) % 1 < share;

/** A share of the pins of some meshes, as columns. */
function pinsOf(chosen, values, share = 1) {
  const pins = { x: [], y: [], z: [], value: [], mesh: [], spacing: [] };
  for (const mesh of chosen) {
    const pattern = core.patterns[meshes.pattern[mesh]];
    for (let index = 0; index < pattern.x.length; index++) {
      const pin = meshes.firstPin[mesh] + index;
      if (isKept(pin, share)) {
        pins.x.push(meshes.x[mesh] + pattern.x[index]);
        pins.y.push(meshes.y[mesh] + pattern.y[index]);
        pins.z.push(meshes.z[mesh]);
        pins.value.push(values[pin]);
        pins.mesh.push(mesh);
        pins.spacing.push(pattern.spacing);
      }
    }
  }
  return pins;
}

const pinHover = (height = "") =>
  `<b>%{marker.color:.5~g}</b><br>mesh %{customdata}<br>x = %{x:.5~g}, y = %{y:.5~g}${height} cm<extra></extra>`;
const hoverStyle = { bgcolor: "white", font: { color: "#1c2430" }, align: "left" };
const axisTitle = (text) => ({ title: { text } });

function baseLayout(title) {
  return {
    title: { text: title, font: { size: 15 } },
    font: { family: "system-ui, sans-serif", color: "#1c2430" },
    margin: { l: 65, r: 20, t: 60, b: 55 },
    hoverlabel: hoverStyle,
    hovermode: "closest",
    showlegend: false,
    uirevision: "kept", // the zoom and the camera outlast a change of layer
  };
}

/** The layout of a plot whose traces take their colours from `coloraxis`. */
function colouredLayout(title, colours, [cmin, cmax], label) {
  const colorscale = colours.map((colour, index) => [index / (colours.length - 1), colour]);
  const colorbar = {
    title: { text: label, side: "right" },
    thickness: 14,
    len: 0.7,
    outlinewidth: 0,
    tickformat: "~g",
  };
  return { ...baseLayout(title), coloraxis: { colorscale, cmin, cmax, colorbar } };
}

const inLayer = (layer) => (core.dimensions === 3 ? `, layer ${layer}` : "");
