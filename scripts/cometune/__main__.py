"""`python -m cometune COMMAND`: the commands that the program hands over to Python.

Each is a module of `cometune.commands` with `main(words)`.
"""

import importlib
import sys


def lacking(error: ModuleNotFoundError) -> str:
    return (
        f"{sys.executable} lacks {error.name}; install numpy, h5py, matplotlib and plotly for it, "
        "or set COMETUNE_PYTHON to a Python that has them"
    )


try:
    from cometune.errors import CometuneError, InputError
except ModuleNotFoundError as absent:
    sys.exit(f"cometune: {lacking(absent)}")


def main() -> int:
    words = sys.argv[1:]
    try:
        if not words:
            raise InputError("name a command, such as: python -m cometune view RESULTS")
        module = f"cometune.commands.{words[0]}"
        try:
            importlib.import_module(module).main(words[1:])
        except ModuleNotFoundError as error:
            if error.name == module:
                raise InputError(f"there is no Python command '{words[0]}'") from error
            raise CometuneError(lacking(error)) from error
    except (CometuneError, OSError) as error:
        print(f"cometune: {error}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
