"""The program's exit statuses, as exceptions."""


class CometuneError(Exception):
    """Valid work could not be finished (exit status 1)."""


class InputError(CometuneError, ValueError):
    """The input or usage is wrong (exit status 2). The message names the cause and the remedy."""


class NotConvergedError(CometuneError):
    """A solve ended without converging. Its last iterate is in its output folder."""
