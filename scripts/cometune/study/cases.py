"""The solves of a study."""

import tempfile
import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from cometune.comparison import compare
from cometune.errors import InputError, NotConvergedError
from cometune.program import Target, fixed_settings, solve
from cometune.results import Results, load_results

# The range of chapter 5 of Burke's thesis.
THRESHOLDS = tuple(float(f"{value:.3g}") for value in np.geomspace(1.78e-4, 3.16e-7, 12))
GOLD_TOLERANCE = 1e-13


@dataclass(frozen=True)
class Case:
    """One solve, and its errors against the study's standard."""

    series: str
    setting: float  # the threshold, or the order in space
    converged: bool
    k: float
    k_sigma_pcm: float
    k_error_pcm: float
    pin_mean_percent: float
    pin_largest_percent: float
    mesh_mean_percent: float
    mesh_largest_percent: float
    estimated_pin_percent: float  # what the solve itself said of its iteration's error
    applications: int
    seconds: float


@dataclass(frozen=True)
class Study:
    kind: str  # "convergence" or "order"
    title: str
    standard: str  # in words
    standard_k: float
    cases: list[Case]
    warnings: list[str]  # of the standard


Listener = Callable[[Case], None]


def solve_anyway(problem: Target, options: Mapping[str, Any]) -> Results:
    """A threshold that a method cannot reach is a finding, not an error."""
    with tempfile.TemporaryDirectory() as folder:
        with suppress(NotConvergedError), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "not converged")
            solve(problem, folder, **options)
        return load_results(folder)


def _require_same_problem(results: Results, standard: Results) -> None:
    def layout(core: Results) -> list[Any]:
        digests = np.array(core.type_digests)[core.meshes.type]
        return [digests, core.meshes.turns, core.meshes.neighbours]

    if not all(map(np.array_equal, layout(results), layout(standard))):
        raise InputError(
            f"the given results, of '{standard.title}', are of other materials, meshes or "
            "boundaries than this problem has; run `reference` on it"
        )


def _case(series: str, setting: float, results: Results, standard: Results) -> Case:
    comparison = compare(results, standard)
    return Case(
        series=series,
        setting=setting,
        converged=results.converged,
        k=results.k,
        k_sigma_pcm=1e5 * results.k_sigma,
        k_error_pcm=1e5 * (results.k - standard.k),
        pin_mean_percent=comparison.pins.mean_percent,
        pin_largest_percent=comparison.pins.largest_percent,
        mesh_mean_percent=comparison.meshes.mean_percent,
        mesh_largest_percent=comparison.meshes.largest_percent,
        estimated_pin_percent=100 * results.summary["estimated_error"]["powers"],
        applications=results.summary["applications"],
        seconds=results.summary["seconds"]["solve"],
    )


def study_convergence(
    problem: Target,
    methods: Sequence[str] = ("chebyshev", "two-level"),
    precisions: Sequence[str] = ("single", "double"),
    thresholds: Sequence[float] = THRESHOLDS,
    most_applications: int = 20_000,
    listener: Listener = lambda _: None,
    **options: Any,
) -> Study:
    """Sets both residual thresholds to each value, against a solve converged to 1e-13."""
    options = fixed_settings(problem, options)
    gold = solve(problem, tolerance=GOLD_TOLERANCE, precision="double", **options)
    cases = []
    for method in methods:
        for precision in precisions:
            for threshold in thresholds:
                scheme = {
                    "method": method,
                    "precision": precision,
                    "currents_epsilon": threshold,
                    "eigenvalue_epsilon": threshold,
                    "max_applications": most_applications,
                }
                results = solve_anyway(problem, options | scheme)
                cases.append(_case(f"{method}, {precision}", threshold, results, gold))
                listener(cases[-1])
    standard = f"the same library converged to {GOLD_TOLERANCE:g} in double precision"
    return Study("convergence", gold.title, standard, gold.k, cases, gold.warnings)


def study_order(
    problem: Target,
    spaces: Sequence[int] = (1, 2, 4, 6),
    angles: Sequence[int] = (1, 2, 3),
    standard: Results | None = None,
    listener: Listener = lambda _: None,
    **options: Any,
) -> Study:
    """Solves at each pair of orders, against `standard` or else the highest pair."""
    if standard and not standard.converged:
        raise InputError("the given results are not converged, so they cannot be the standard")
    highest = (max(spaces), max(angles))
    words = "the given results" if standard else f"orders {highest}"
    options = fixed_settings(problem, options)
    finest: dict[str, Any] = options | {"space": highest[0], "angle": highest[1]}
    standard = standard or solve(problem, **finest)
    cases = []
    for angle in sorted(set(angles)):
        for space in sorted(set(spaces)):
            results = solve_anyway(problem, options | {"space": space, "angle": angle})
            _require_same_problem(results, standard)
            cases.append(_case(f"angle {angle}", space, results, standard))
            listener(cases[-1])
    return Study("order", results.title, words, standard.k, cases, standard.warnings)
