"""`memlint report`."""

from functools import partial
from pathlib import Path

import click

import memlint
from memlint.cli.common import store_options, with_project
from memlint.errors import MemlintError, Refused
from memlint.files import replace_file, within
from memlint.git.repository import Repository
from memlint.notes.text import plural
from memlint.render.output import Output, formatted
from memlint.storage.layer import ProjectOptions
from memlint.storage.project import Project
from memlint.storage.stand_in import is_writable

_DEFAULT = "memlint-report.html"


@click.command()
@click.option(
    "--output", "-o", "file", default=_DEFAULT, show_default=True, metavar="FILE",
    type=click.Path(path_type=Path, dir_okay=False, allow_dash=True), help="Where to write the page; - for stdout.",
)  # fmt: skip
@with_project
def report(project: ProjectOptions, file: Path) -> None:
    """Write a picture of memory as one HTML page.

    It shows what the agent believes, what is false, what gets used and what to do first. It works offline. Private
    notes and transcripts are left out, and secrets are masked.

    \b
    Examples:
      memlint report
      memlint report --output site/memory.html
    """

    from memlint.render.report.page import report_html

    to_stdout = str(file) == "-"
    if not to_stdout and _holds_other_data(file):
        raise Refused(f"{file} exists, and is no HTML file. Give --output a name that ends in .html.")
    found, output = Project.find(project), Output()
    repository = found.checkout.repository
    path = None if to_stdout else within(file.resolve(), found.checkout.root)
    # What was used stays on this machine, so a page that git may commit goes without it.
    may_be_committed = bool(repository and path and not _can_be_ignored(repository, path))
    overview = memlint.report(project=project._replace(reader="others") if may_be_committed else project)
    page = formatted(overview, partial(report_html, options=store_options(project, found.checkout.root)))
    if to_stdout:
        output.send(page)
        return
    is_personal = overview.totals.sessions or (found.main.is_elsewhere and str(file) == _DEFAULT)
    try:
        if repository and path and is_personal and not may_be_committed:
            repository.exclude(path)
        replace_file(file, page.encode())
    except OSError as error:
        raise MemlintError(f"{file} can't be written: {error.strerror}. Give --output another place.") from None
    notes, hidden = sum(page.decay is not None for page in overview.pages), overview.private_files
    left_out = f", and left out {plural(hidden, 'private file')}" if hidden else ""
    output.say(f"Wrote {plural(notes, 'note')} to {file}{left_out}. Open it in a browser.")
    if repository and path and overview.totals.sessions:
        output.say("Git ignores it, since it says what was used here. MEMLINT_READER=others leaves that out.")


def _can_be_ignored(repository: Repository, path: str) -> bool:
    if repository.is_tracked(path) or repository.unignores(path):
        return False
    return is_writable(repository.exclude_file) or bool(repository.ignored([path]))


def _holds_other_data(file: Path) -> bool:
    if not file.exists():
        return False
    return not file.is_file() or (file.suffix.lower() not in (".html", ".htm") and file.stat().st_size > 0)
