"""Reaction rates by group and material, as charts."""

from cometune.edits import Edits, ReactionRates
from cometune.viewer.progress import Chart

MOST_MATERIALS = 10  # more curves could not be told apart


def strongest_absorbers(edits: Edits) -> dict[str, ReactionRates]:
    ranked = sorted(edits.reaction_rates.items(), key=lambda item: -item[1].absorption.sum())
    return dict(ranked[:MOST_MATERIALS])


def rate_charts(edits: Edits | None) -> list[Chart]:
    materials = strongest_absorbers(edits) if edits else {}
    charts = [
        Chart(
            f"{reaction.capitalize()} by material",
            "Group",
            "For each fission neutron",
            {
                name: rates
                for name, each in materials.items()
                if (rates := getattr(each, reaction)).any()
            },
        )
        for reaction in ("absorption", "production")
    ]
    return [chart for chart in charts if chart.curves]
