"""`memlint report`."""

from __future__ import annotations

from pathlib import Path

import click

from memlint.cli.common import echo, require_memory, store_options, with_workspace
from memlint.errors import MemlintError, Refused
from memlint.files import replace_file
from memlint.memory.workspace import Workspace
from memlint.notes.text import plural
from memlint.render.terminal import safe


@click.command()
@click.option(
    "--output", "-o", "file", default="memlint-report.html", show_default=True, metavar="FILE",
    type=click.Path(path_type=Path, dir_okay=False, allow_dash=True), help="Where to write the page; - for stdout.",
)  # fmt: skip
@with_workspace
def report(workspace: Workspace, file: Path) -> None:
    """Write a picture of memory as one HTML page.

    It shows what the agent loads, what is going stale, how notes link, who changed what, and what to do first. It
    works offline. Private notes and transcripts are left out, and secrets are masked.

    \b
    Examples:
      memlint report
      memlint report --output site/memory.html
    """
    from memlint.curation.overview.gather import gather
    from memlint.recall.semantic import paraphrases
    from memlint.render.report.page import report_html

    to_stdout = str(file) == "-"
    if not to_stdout and _holds_other_data(file):
        raise Refused(f"{file} exists, and is no HTML file. Give --output a name that ends in .html.")
    memory = require_memory(workspace)
    overview = gather(memory, paraphrases(memory))
    page = report_html(overview, store_options(workspace)).encode()
    if to_stdout:
        click.echo(page, nl=False)
        return
    try:
        replace_file(file, page)
    except OSError as error:
        raise MemlintError(f"{file} can't be written: {error.strerror}. Give --output another place.") from None
    notes, hidden = sum(page.decay is not None for page in overview.pages), overview.left_out.files
    left_out = f", and left out {plural(hidden, 'private file')}" if hidden else ""
    echo(f"Wrote {plural(notes, 'note')} to {safe(str(file))}{left_out}. Open it in a browser.")


def _holds_other_data(file: Path) -> bool:
    if not file.exists():
        return False
    return not file.is_file() or (file.suffix.lower() not in (".html", ".htm") and file.stat().st_size > 0)
