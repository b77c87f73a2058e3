"""The libraries whose arrays the kernels take. One that is absent, or has no GPU, skips."""

import numpy as np
import pytest

NAMES = ["numpy", "torch", "jax", "torch-cuda", "cupy", "jax-cuda"]
MUTABLE = [name for name in NAMES if not name.startswith("jax")]


def torch_on(device):
    torch = pytest.importorskip("torch")
    if device == "cuda" and not torch.cuda.is_available():
        pytest.skip("PyTorch has no GPU")
    return torch


def cupy_with_gpu():
    cupy = pytest.importorskip("cupy")
    if not cupy.cuda.is_available():
        pytest.skip("CuPy has no GPU")
    return cupy


def converter(name):
    """Gives the function that copies a NumPy array into that library."""
    library, _, device = name.partition("-")
    if library == "numpy":
        return np.array
    if library == "cupy":
        return cupy_with_gpu().array
    if library == "torch":
        torch = torch_on(device)
        return lambda values: torch.tensor(values, device=device or "cpu")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
        jax = pytest.importorskip("jax")
        jax.config.update("jax_enable_x64", True)
        if device and jax.default_backend() != "gpu":
            pytest.skip("JAX has no GPU")
        place = jax.devices("gpu" if device else "cpu")[0]
    return lambda values: jax.device_put(values, place)


def on_host(array):
    return np.array(array.tolist()).reshape(array.shape)


def whole_numbers(*shape, dtype=np.float32, seed=0):
    """They keep every sum exact."""
    real, imaginary = np.random.default_rng([seed, *shape]).integers(-4, 5, (2, *shape))
    return (real + 1j * imaginary if np.dtype(dtype).kind == "c" else real).astype(dtype)


def product(a, x):
    a, x = on_host(a), on_host(x)
    return x @ a.swapaxes(-1, -2) if x.ndim >= a.ndim else (a @ x[..., None])[..., 0]
