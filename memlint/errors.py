"""Expected failures. Each message names the cause and the next step."""

from errno import EROFS

OUTSIDE_THE_SANDBOX = "In an agent's sandbox, ask to run this command outside it."


class MemlintError(Exception):
    """memlint could not run."""

    exit_code = 2


class NotFound(MemlintError):
    """No note answers to a name."""


class Refused(MemlintError):
    """A write was refused, and nothing was changed."""

    exit_code = 1


def explain(error: BaseException) -> str:
    """Return what to tell the user of any failure."""
    if isinstance(error, MemlintError):
        return str(error)
    if isinstance(error, OSError):
        cause = f"{error.filename}: {error.strerror}." if error.filename else f"{error}."
        return f"{cause} {OUTSIDE_THE_SANDBOX}" if error.errno == EROFS else cause
    import traceback

    return "this is a bug in memlint; please report it.\n" + "".join(traceback.format_exception(error))
