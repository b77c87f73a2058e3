"""One context for each device, kept until the process ends since CUDA graphs may need its plans."""

import threading
import warnings
from pathlib import Path

from cometune.compiled import native
from cometune.files import PathLike

CPU = -1

_contexts: dict[int, native.Context] = {}
_lock = threading.RLock()
_loaded: list[Path] = []


def loaded() -> list[Path]:
    """The files that `load` was given, but for those that have since gone."""
    with _lock:
        for file in [file for file in _loaded if not file.exists()]:
            warnings.warn(f"passing over the kernel {file}, which is no longer there", stacklevel=3)
            _loaded.remove(file)
        return list(_loaded)


def device_name(place: int) -> str:
    return "cpu" if place == CPU else f"cuda:{place}"


def context_on(place: int) -> native.Context:
    """`place` is the number of a GPU, or `CPU`."""
    if place not in _contexts:
        with _lock:
            context = native.Context(device_name(place), None)
            for file in loaded():
                context.load_kernel(file)
            _contexts.setdefault(place, context)
    return _contexts[place]


def load(file: PathLike) -> None:
    """Lets `tune` and `bench` try a kernel of your own, and profiles choose it, from now on."""
    path = Path(file).absolute()
    with _lock:
        context_on(CPU)
        for context in _contexts.values():
            context.load_kernel(path)
        if path not in _loaded:
            _loaded.append(path)


def forget_plans() -> None:
    """Frees the plans that `gemv_batched` has kept, so that the next ones read the profiles."""
    with _lock:
        for context in _contexts.values():
            context.forget_plans()


def follow_changes() -> None:
    """For after a search, which has read the kernels' files anew and may have stored a profile."""
    for file in loaded():
        load(file)
    forget_plans()
