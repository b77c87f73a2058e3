"""Users' kernels for the tests, built as a user would build them."""

import os
import shutil
import subprocess
from pathlib import Path
from string import Template

ROOT = Path(__file__).resolve().parents[2]
ROW_SUMS = ROOT / "examples/kernels/row-sums.cu"

# It leaves a file in the current folder when it is loaded, and another when it first runs.
PLAIN_KERNEL = Template(r"""
#include <cometune/kernel.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

COMETUNE_KERNEL("$description");

__attribute__((constructor)) static void mark_loading(void) { fclose(fopen("loaded", "w")); }

static double get(const struct cometune_kernel_batch* b, const void* numbers, int64_t at) {
  return b->real_bytes == 8 ? ((const double*)numbers)[at] : ((const float*)numbers)[at];
}

const char* cometune_kernel_gemv(const struct cometune_kernel_batch* b) {
  static int calls;
  if (calls++ == 0) fclose(fopen("ran", "w"));
  for (int64_t at = 0; at < b->count * b->vectors * b->rows; ++at) {
    const int64_t p = at / b->rows;
    const int64_t row = p / b->vectors * b->step + at % b->rows * b->row_stride;
    double sum = 0;
    for (int64_t j = 0; j < b->columns; ++j) {
      sum += get(b, b->a, row + j * b->column_stride) * get(b, b->x, p * b->columns + j);
    }
    $change;
    sum = b->alpha * sum + (b->beta == 0 ? 0 : b->beta * get(b, b->y, at));
    if (b->real_bytes == 8) ((double*)b->y)[at] = sum; else ((float*)b->y)[at] = sum;
  }
  return NULL;
}
""")


def build_kernel(folder, name, change="", description=""):
    """A plain kernel for the CPU, which runs the statement `change` after each row's sum."""
    header = folder / "include/cometune/kernel.h"
    header.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(ROOT / "kernels/user/cometune_kernel.h", header)
    source = PLAIN_KERNEL.substitute(change=change, description=description.replace("\n", r"\n"))
    file = folder / f"{name}.so"
    options = ["-O1", "-shared", "-fPIC", "-I", folder / "include", "-o", file, "-x", "c", "-"]
    subprocess.run([os.environ.get("CC", "cc"), *options], input=source, text=True, check=True)
    return file


def loading(*files):
    return [word for file in files for word in ("--load", file)]
