"""Loads the compiled module, which reading and drawing results do without."""

import os
import sys

import cometune
from cometune.errors import CometuneError
from cometune.installation import own_prefix

_folder = own_prefix() / "lib/cometune"
cometune.__path__.append(str(_folder))
try:
    import cometune._native as native
except ImportError as error:
    raise CometuneError(
        f"cannot load the compiled module in {_folder} ({error}); install Cometune with pip, or "
        f"build it for {sys.executable} with nanobind installed there"
    ) from error
finally:
    cometune.__path__.remove(str(_folder))

# A forked child, as of multiprocessing, would wait for ever for threads that it does not have.
os.register_at_fork(before=native.release_threads)

__all__ = ["native"]
