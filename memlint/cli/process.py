"""A command's process: where it runs, and how it ends. It needs no click, which takes as long to import as a commit."""

import os
import sys
import time
from contextlib import suppress
from functools import cache
from typing import NoReturn

import memlint
from memlint.errors import MemlintError, explain
from memlint.render.output import PUBLIC_FORMATS, Output
from memlint.render.terminal import coloured
from memlint.storage.layer import ProjectOptions

_PATIENCE = 0.7  # seconds of work before progress is shown
_INTERRUPTED = 130
_CLOSED_PIPE = 141


def run_check(staged: bool) -> NoReturn:
    """Do `check` with no other option, as a commit does with `--staged`."""
    try:
        report = memlint.check(staged=staged, project=project_here())
        from memlint.render.findings import report_text  # only now, so that git is started sooner

        Output().emit(report, text=report_text)
    except Exception as error:
        fail(error)
    sys.exit(int(report.fails()))


def fail(error: BaseException) -> NoReturn:
    """Say what went wrong, unless the user has stopped reading, and exit."""
    if isinstance(error, KeyboardInterrupt):
        sys.exit(_INTERRUPTED)
    if not isinstance(error, BrokenPipeError):
        with suppress(OSError):
            Output().warn(explain(error), f"{coloured('memlint:', 'error')} ")
    if isinstance(error, OSError) and sys.stdout:
        # After a write has failed, Python would flush again at exit, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(
        _CLOSED_PIPE if isinstance(error, BrokenPipeError) else getattr(error, "exit_code", MemlintError.exit_code)
    )


def project_here(output: Output | None = None) -> ProjectOptions:
    """Return the options of a command that runs in the current folder."""
    started = time.monotonic()

    def progress(what: str, done: int, total: int) -> None:
        if time.monotonic() - started > _PATIENCE:
            Output().show_progress(what, done, total)

    options = ProjectOptions(parallel=True, progress=progress if sys.stderr and sys.stderr.isatty() else None)
    if output and output.format in PUBLIC_FORMATS:
        return options._replace(reader="others")
    return options._replace(on_withheld=_say_withheld)


@cache
def _say_withheld() -> None:
    Output().warn("What is private is left out, since others may read a CI log. MEMLINT_READER=owner shows it.")
