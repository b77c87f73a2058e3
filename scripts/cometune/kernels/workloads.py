"""Arrays as a target of `tune` and `bench`."""

from typing import Any

from cometune.compiled import native
from cometune.errors import InputError
from cometune.kernels.contexts import device_name
from cometune.kernels.frameworks import Array, common_framework
from cometune.kernels.products import widened


def workload_of(a: Array, x: Array, constant: bool) -> tuple[dict[str, Any], dict[str, Any]]:
    """The workload file of the product of these arrays, and the options that they imply."""
    framework = common_framework(x, a)
    vectors = widened(framework, x)
    batch = native.describe(framework.export(a), framework.export(vectors))
    if batch is None:
        return workload_of(framework.packed(a), x, constant)
    if batch["count"] == 0:
        raise InputError("the arrays are empty, so there is nothing to time")
    keys = ["rows", "columns", "count", "vectors", "leading_dimension"]
    keys += ["step"] if batch["count"] > 1 else []
    workload = {
        "name": "{rows}x{columns}-count{count}-vectors{vectors}".format(**batch),
        "applications_per_update": 0 if constant else 1,
        "layout": "row-major" if batch["row_major"] else "column-major",
        "numbers": ["real", "fp16", "bf16", "complex"][batch["numbers"]],
        "matrices": [{key: batch[key] for key in keys}],
    }
    accuracy = "fp64" if batch["is_double"] else "fp32"
    return workload, {"device": device_name(framework.place(a)), "accuracy": accuracy}
