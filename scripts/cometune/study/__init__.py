"""Solves one problem many ways, and measures each answer against the best of them."""

from cometune.study.cases import Case, Study, study_convergence, study_order
from cometune.study.output import write_study

__all__ = ["Case", "Study", "study_convergence", "study_order", "write_study"]
