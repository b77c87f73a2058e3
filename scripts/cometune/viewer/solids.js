// The core in 3-D, seen at first from above and from the south, so that north is at the far side.

const fadedOpacity = Math.min(0.08, 0.3 / layers.size);
const mostPoints = 25000; // for all the layers that are not picked out

function solidLayout(layout, chosen) {
  const ranges = extent(chosen);
  const length = (axis) => ranges[axis][1] - ranges[axis][0];
  const unit = Math.max(length("x"), length("y"), Math.hypot(...["x", "y", "z"].map(length)) / 1.55);
  const style = { showspikes: false, zeroline: false, nticks: 6, tickfont: { size: 11 } };
  const axis = (name, title) => ({ ...style, ...axisTitle(title), range: ranges[name] });
  return {
    ...layout,
    margin: { l: 0, r: 0, t: 60, b: 0 },
    scene: {
      xaxis: axis("x", "x, east (cm)"),
      yaxis: axis("y", "y, north (cm)"),
      zaxis: { ...axis("z", "z (cm)"), visible: core.dimensions === 3 },
      aspectratio: { x: length("x") / unit, y: length("y") / unit, z: length("z") / unit },
      camera: { eye: { x: 0.6, y: -2.05, z: 1.6 }, center: { x: 0, y: 0, z: -0.1 } },
    },
  };
}

/** The meshes that are drawn in full, and those that are faded. */
function pickOut(chosen, { layer, fade }) {
  const picked = (mesh) => !fade || meshes.layer[mesh] === layer;
  return [chosen.filter(picked), chosen.filter((mesh) => !picked(mesh))];
}

const faded = { opacity: fadedOpacity, hoverinfo: "skip", hovertemplate: null };

/** plotly has no options for what follows, so this reaches into its scene. */
const sceneOf = (plot) => plot._fullLayout?.scene?._scene;

/** `uirevision` keeps a turn of the camera, but forgets the last step of a zoom. */
function keepCamera(plot, layout) {
  if (sceneOf(plot)) {
    layout.scene.camera = sceneOf(plot).getCamera();
  }
}

/** A faded layer would catch the pointer before the one that is picked out. */
function pointThroughFaded(plot) {
  const drawn = sceneOf(plot)?.glplot;
  drawn?.objects.filter(({ opacity }) => opacity < 1).forEach((object) => (object.drawPick = null));
  drawn?.update({});
}

function prisms(chosen, values) {
  const shrink = 0.92; // gaps show where one mesh ends
  const trace = { x: [], y: [], z: [], i: [], j: [], k: [], intensity: [], text: [] };
  const addTriangle = (i, j, k) => {
    trace.i.push(i);
    trace.j.push(j);
    trace.k.push(k);
  };
  for (const mesh of chosen) {
    const bottom = trace.x.length;
    const top = bottom + sides;
    const text = hoverText(values[mesh], meshPlace(mesh));
    for (const end of [-0.5, 0.5]) {
      for (const [x, y] of core.corners) {
        trace.x.push(meshes.x[mesh] + shrink * x);
        trace.y.push(meshes.y[mesh] + shrink * y);
        trace.z.push(meshes.z[mesh] + shrink * end * thickness(mesh));
        trace.intensity.push(values[mesh]);
        trace.text.push(text);
      }
    }
    for (let corner = 0; corner < sides; corner++) {
      const next = (corner + 1) % sides;
      addTriangle(bottom + corner, bottom + next, top + next);
      addTriangle(bottom + corner, top + next, top + corner);
      if (corner > 0 && next > 0) {
        addTriangle(bottom, bottom + next, bottom + corner);
        addTriangle(top, top + corner, top + next);
      }
    }
  }
  const lighting = { ambient: 0.72, diffuse: 0.35, specular: 0, fresnel: 0 };
  return { ...trace, type: "mesh3d", coloraxis: "coloraxis", flatshading: true, lighting, hoverinfo: "text" };
}

function meshSolid(state) {
  const { colours, label, meshes: shown } = state.quantity;
  const [picked, rest] = pickOut(fuelled, state);
  return {
    data: [prisms(picked, shown.values), { ...prisms(rest, shown.values), ...faded }],
    layout: solidLayout(colouredLayout("Meshes with fuel", colours, shown.range, label), fuelled),
  };
}

const shareDrawn = (values) => (layers.size > 1 ? Math.min(mostPoints / values.length, 1) : 1);

function thinningNote(share) {
  const percent = Number((100 * share).toPrecision(2));
  return share < 1 ? `<br><sub>all in a layer that is picked out, and ${percent}% of the rest</sub>` : "";
}

/** `across` is about how many points lie along the plot's width. */
function cloud({ x, y, z, value }, across) {
  const size = Math.min(Math.max(210 / across, 1.6), 9);
  const marker = { color: value, coloraxis: "coloraxis", size, symbol: "square", line: { width: 0 } };
  return { type: "scatter3d", mode: "markers", x, y, z, marker };
}

function pinSolid(state) {
  const { colours, label, pins: shown } = state.quantity;
  const [picked, rest] = pickOut(fuelled, state);
  const share = shareDrawn(shown.values);
  const { x } = extent(fuelled);
  const across = (x[1] - x[0]) / Math.min(...core.patterns.map(({ spacing }) => spacing));
  const points = (chosen, kept) => {
    const pins = pinsOf(chosen, shown.values, kept);
    return { ...cloud(pins, across), customdata: pins.mesh, hovertemplate: pinHover(core.dimensions === 3 ? ", z = %{z:.5~g}" : "") };
  };
  const title = `Pins${thinningNote(share)}`;
  return {
    data: [
      points(picked, state.fade ? 1 : share),
      { ...points(rest, share), ...faded, opacity: 2 * fadedOpacity },
    ],
    layout: solidLayout(colouredLayout(title, colours, shown.range, label), fuelled),
  };
}

function faceCentres(chosen, values, share) {
  const inset = 0.8; // keeps apart the two meshes' sides of one face
  const points = { x: [], y: [], z: [], value: [], text: [] };
  for (const mesh of chosen) {
    faceNames.forEach((_, face) => {
      const reach = face < sides ? (inset * (face % 2 ? core.pitchY : core.pitch)) / 2 : 0;
      const rise = face < sides ? 0 : face - sides - 0.5;
      const value = values[mesh * faceNames.length + face];
      if (!Number.isNaN(value) && isKept(mesh * faceNames.length + face, share)) {
        points.x.push(meshes.x[mesh] + reach * Math.cos((2 * Math.PI * face) / sides));
        points.y.push(meshes.y[mesh] + reach * Math.sin((2 * Math.PI * face) / sides));
        points.z.push(meshes.z[mesh] + inset * rise * meshes.height[mesh]);
        points.value.push(value);
        points.text.push(hoverText(value, facePlace(mesh, face)));
      }
    });
  }
  const across = 3 * Math.sqrt(allMeshes.length / layers.size) + 20;
  return { ...cloud(points, across), text: points.text, hoverinfo: "text" };
}

function currentSolid(state) {
  const { colours, label, title: name, groups } = state.faceQuantity;
  const { values, range } = groups[state.group];
  const [picked, rest] = pickOut(allMeshes, state);
  const share = shareDrawn(values);
  const title = `${name}, group ${state.group + 1}${thinningNote(share)}`;
  return {
    data: [faceCentres(picked, values, state.fade ? 1 : share), { ...faceCentres(rest, values, share), ...faded }],
    layout: solidLayout(colouredLayout(title, colours, range, label), allMeshes),
  };
}
