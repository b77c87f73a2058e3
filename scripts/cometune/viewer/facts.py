"""The summary beside the plots, as labelled lines under headings."""

import numpy as np

from cometune.comparison import Comparison, percent
from cometune.results import Results

Facts = dict[str, dict[str, str]]


def _position(core: Results, mesh: int, x: float, y: float) -> str:
    layer = f", layer {core.meshes.layer[mesh]}" if core.dimensions == 3 else ""
    return f"x = {x:.5g}, y = {y:.5g} cm{layer}, mesh {mesh}"


def pin_place(core: Results, pin: int) -> str:
    return _position(core, core.pins.mesh[pin], core.pins.x[pin], core.pins.y[pin])


def mesh_place(core: Results, mesh: int) -> str:
    return _position(core, mesh, core.meshes.x[mesh], core.meshes.y[mesh])


def _k(results: Results) -> str:
    warning = "" if results.converged else " NOT CONVERGED"
    return f"{results.k:.6f} ± {results.k_sigma:.6f}{warning}"


def _run_facts(results: Results) -> dict[str, str]:
    summary = results.summary
    facts = {
        label: f"{summary[key]:.3g}" if isinstance(summary[key], float) else str(summary[key])
        for label, key in [
            ("Method", "method"),
            ("Final residual", "residual"),
            ("Applications", "applications"),
            ("Histories", "histories"),
            ("Device", "device"),
            ("Kernel", "kernel_description"),
            ("Profile match", "profile_match"),
            ("Profile", "profile"),
        ]
        if summary.get(key) is not None
    }
    if "expansion" in summary:
        facts["Orders"] = "space {space}, angle {angle}".format(**summary["expansion"])
    if results.history and results.history.residual is not None:
        facts["Iterations"] = (
            f"{len(results.history.k)} outer, {len(results.history.residual)} inner"
        )
    return facts


def results_facts(results: Results) -> Facts:
    facts = {"Eigenvalue": {"k": _k(results)}}
    if reference := results.summary.get("reference"):
        facts["Eigenvalue"]["Reference"] = f"{reference['k']} ({reference['source']})"
        facts["Eigenvalue"]["Difference"] = f"{reference['difference_pcm']:+.1f} pcm"
    if len(results.pins):
        fuelled = results.fuelled
        pins, meshes = results.pins.power, results.meshes.power
        facts["Mesh powers"] = {"With fuel": f"{len(fuelled)} of {len(meshes)}"}
        facts["Pin powers"] = {"Pins": f"{len(pins):,}"}
        for label, pick in [("Highest", np.argmax), ("Lowest", np.argmin)]:
            mesh, pin = int(fuelled[pick(meshes[fuelled])]), int(pick(pins))
            facts["Mesh powers"][label] = f"{meshes[mesh]:.4f} at {mesh_place(results, mesh)}"
            facts["Pin powers"][label] = f"{pins[pin]:.4f} at {pin_place(results, pin)}"
    facts["Run"] = _run_facts(results)
    return facts


def comparison_facts(comparison: Comparison) -> Facts:
    facts: Facts = {}
    for label, name, results in zip("AB", comparison.names, comparison.results, strict=True):
        facts[label] = {"From": name}
        if results:
            facts[label] |= {"Title": results.title, "k": _k(results)}
        else:
            facts[label]["Scaled by"] = f"{comparison.csv_scale:.6g}, to a mean of 1"
    if comparison.delta_k_pcm is not None:
        facts["Eigenvalue"] = {
            "Δk": f"{comparison.delta_k_pcm:+.1f} ± {comparison.delta_k_sigma_pcm:.1f} pcm"
        }
    for heading, errors, (a, b), place in [
        ("Pin errors", comparison.pins, comparison.pin_power, pin_place),
        ("Mesh errors", comparison.meshes, comparison.mesh_power, mesh_place),
    ]:
        relative = percent(a, b)
        worst = int(np.nanargmax(np.abs(relative)))
        widest = int(np.nanargmax(np.where(b == 0, np.nan, np.abs(a - b))))
        facts[heading] = {
            "Mean": f"{errors.mean_percent:.3g}%",
            "RMS": f"{errors.rms_percent:.3g}%",
            "Relative L2": f"{errors.l2_percent:.3g}%",
            "Largest": f"{relative[worst]:+.3g}% at {place(comparison.core, worst)}",
            "Largest absolute": f"{a[widest] - b[widest]:+.3g} at {place(comparison.core, widest)}",
        }
    return facts
