"""Users' kernels on the GPU: the manual's source, spoilt copies of it, and a shared object."""

import shutil
import subprocess

import pytest
from one_group import small_core
from user_kernels import ROOT, ROW_SUMS, loading

pytestmark = pytest.mark.unaudited

BATCH = ("--rows", "12", "--columns", "7", "--count", "5000", "--device", "cuda")

SHARED_OBJECT = """
#include <cometune/kernel.h>

COMETUNE_KERNEL("device cuda\\nknob THREADS 64 128\\nrequire REAL_BYTES == 4");

__global__ void multiply(cometune_kernel_batch b) {
  const long long at = 1LL * blockIdx.x * blockDim.x + threadIdx.x;
  const long long p = at / b.rows;
  if (p >= b.count * b.vectors) return;
  const float* row = (const float*)b.a + p / b.vectors * b.step + at % b.rows * b.row_stride;
  const float* x = (const float*)b.x + p * b.columns;
  float sum = 0;
  for (int j = 0; j < b.columns; ++j) sum += row[j * b.column_stride] * x[j];
  float* y = (float*)b.y + at;
  *y = b.alpha * sum + (b.beta == 0 ? 0 : b.beta * *y);
}

const char* cometune_kernel_gemv(const cometune_kernel_batch* b) {
  const int threads = b->knobs[0];
  const int blocks = (b->count * b->vectors * b->rows + threads - 1) / threads;
  multiply<<<blocks, threads, 0, (cudaStream_t)b->stream>>>(*b);
  const cudaError_t status = cudaGetLastError();
  return status == cudaSuccess ? nullptr : cudaGetErrorString(status);
}
"""


@pytest.fixture
def on_gpu(cometune):
    if not cometune.json("info")["gpus"]:
        pytest.skip("needs a GPU")
    return cometune


def spoilt(folder, name, old, new):
    file = folder / f"{name}.cu"
    file.write_text(ROW_SUMS.read_text().replace(old, new))
    return file


def test_spoilt_sources_are_rejected_and_the_example_wins(on_gpu):
    wrong = spoilt(on_gpu.folder, "wrong", "column < COLUMNS", "column < COLUMNS - 1")
    mistyped = spoilt(on_gpu.folder, "mistyped", "x[column]", "x[colum]")
    scope = ["--kernel", "wrong,mistyped,row-sums", "--knob", "THREADS=256", "--knob", "REPEATS=2"]
    scope += ["--knob", "LANES=2", "--strategy", "exhaustive", "--force"]
    tuned = on_gpu.json("tune", *BATCH, *loading(wrong, mistyped, ROW_SUMS), *scope)
    faults = {fault["kernel"]: fault for fault in tuned["faults"]}
    assert faults["wrong"]["outcome"] == "inaccurate"
    assert 'mistyped.cu(26): error: identifier "colum"' in faults["mistyped"]["message"]
    assert tuned["kernel"] == "row-sums"


def test_a_solve_with_the_example_gives_our_answer(on_gpu):
    core = small_core(on_gpu.folder, ["F F P W", "F P P W"])
    solve = ["solve", core, "-o", "out", "--adjoint", "--tolerance", "1e-10", "--load", ROW_SUMS]
    ours = on_gpu.json(*solve)
    on_gpu("tune", core, "--load", ROW_SUMS, "--kernel", "row-sums", "--force", "--budget", "0")
    users = on_gpu.json(*solve)
    assert ours["kernel"] != users["kernel"] == "row-sums"
    assert users["k"] == pytest.approx(ours["k"], abs=1e-9)


def test_a_shared_object_runs_on_the_stream_that_it_is_given(on_gpu):
    if not shutil.which("nvcc"):
        pytest.skip("needs nvcc")
    header = on_gpu.folder / "cometune/kernel.h"
    header.parent.mkdir()
    shutil.copy(ROOT / "kernels/user/cometune_kernel.h", header)
    (on_gpu.folder / "mine.cu").write_text(SHARED_OBJECT)
    build = "nvcc -arch=native -shared -Xcompiler -fPIC -I . mine.cu -o mine.so"
    subprocess.run(build.split(), cwd=on_gpu.folder, check=True)
    scope = ["--load", "mine.so", "--kernel", "mine", "--strategy", "exhaustive", "--force"]
    tuned = on_gpu.json("tune", *BATCH, *scope)
    assert (tuned["kernel"], tuned["evaluations"], tuned["faults"]) == ("mine", 2, [])
