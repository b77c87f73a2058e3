"""Batched matrix-vector products on any DLPack array. docs/api/python.md is the manual."""

from cometune.kernels.contexts import forget_plans, load
from cometune.kernels.products import Plan, gemv_batched

__all__ = ["Plan", "forget_plans", "gemv_batched", "load"]
