// Axial profiles and convergence histories.

function curvePlot(title, data, xaxis, yaxis) {
  const style = { type: "scatter", mode: "lines+markers", marker: { size: 5 } };
  const axis = { exponentformat: "e", automargin: true, zerolinecolor: "#c3c9d1" };
  return {
    data: data.map((trace) => ({ ...style, ...trace })),
    layout: {
      ...baseLayout(title),
      uirevision: xaxis.title.text,
      showlegend: data.length > 1,
      xaxis: { ...axis, ...xaxis },
      yaxis: { ...axis, ...yaxis },
    },
  };
}

function axialProfile({ quantity }) {
  const z = Array.from(layers.values(), ([mesh]) => meshes.z[mesh]);
  const data = quantity.axial.map(([name, values]) => ({
    name,
    x: Array.from(values),
    y: z,
    customdata: Array.from(layers.keys()),
    hovertemplate: "<b>%{x:.5~g}</b><br>layer %{customdata}, z = %{y:.5~g} cm<extra></extra>",
  }));
  return curvePlot(
    "Axial profile",
    data,
    { ...axisTitle(quantity.label), rangemode: "tozero" },
    { ...axisTitle("z (cm)"), range: extent(allMeshes).z },
  );
}

function historyPlot(key, title, xTitle, yaxis) {
  const data = core.histories
    .filter((history) => history[key]?.length)
    .map(({ name, [key]: values }) => ({ name, x0: 1, y: Array.from(values) }));
  const few = data.every(({ y }) => y.length < 12);
  return curvePlot(title, data, { ...axisTitle(xTitle), dtick: few ? 1 : undefined }, yaxis);
}

const kHistory = () => historyPlot("k", "Eigenvalue", "Outer iteration", axisTitle("k"));

const residualHistory = () =>
  historyPlot("residual", "Residual of the currents", "Inner iteration", {
    ...axisTitle("Relative residual"),
    type: "log",
    dtick: 1,
  });
