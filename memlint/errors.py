"""Expected failures. Each message names the cause and the next step."""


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
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error}."
    import traceback

    return "this is a bug in memlint; please report it.\n" + "".join(traceback.format_exception(error))
