"""Expected failures. Each message names the cause and the next step."""


class MemlintError(Exception):
    """memlint could not run."""

    exit_code = 2


class NotFound(MemlintError):
    """No note answers to a name."""


class Refused(MemlintError):
    """A write was refused, and nothing was changed."""

    exit_code = 1
