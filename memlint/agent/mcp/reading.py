"""The tools that only read. The model is shown their docstrings and the descriptions of their parameters."""

import os
from collections.abc import Sequence
from datetime import date
from typing import Annotated, Literal

from pydantic import Field

import memlint
from memlint.agent.mcp.replies import CAUTION, listing, page
from memlint.errors import MemlintError
from memlint.files import within
from memlint.hosts import running_session
from memlint.memory.note_text import NoteText
from memlint.memory.view import View
from memlint.render.findings import report_data, tally
from memlint.render.output import formatted, unstyled
from memlint.render.search import excerpt_text
from memlint.render.sql import answer_data, tables_text
from memlint.rules.base import RANKS
from memlint.storage.layout import Role
from memlint.storage.usage import Use, record_use

_MAX_RESULTS = 50
_MAX_CORRECTIONS = 20
Kind = Literal["note", "source", "transcript", "activity"]


def search(
    view: View,
    query: Annotated[str, Field(description="A question, words, a path or an error message.")],
    limit: Annotated[int, Field(ge=1, le=_MAX_RESULTS)] = 10,
    kinds: Annotated[Sequence[Kind], Field(description="Only results of these kinds.")] = (),
    types: Annotated[Sequence[str], Field(description="Only notes of these types, such as decision.")] = (),
    since: Annotated[date | None, Field(description="From this day on.")] = None,
    until: Annotated[date | None, Field(description="Up to the end of this day.")] = None,
    semantic: Annotated[bool, Field(description="Match by meaning too, if the user has set that up.")] = False,
) -> str:
    """Search this project's notes, sources and past sessions. Pass a result's `uuid`, or else its `path`, to read."""
    results = memlint.search(
        query, limit=limit, kinds=kinds, types=types, since=since, until=until, semantic=semantic, project=view
    )
    return listing({"caution": CAUTION, "results": results}, "results", "Narrow the query.")


def read(
    view: View,
    note: Annotated[str, Field(description="The path or name of a note, an index or a source.")] = "",
    uuid: Annotated[str, Field(description="In place of a note: a search result's `uuid`, or a session's id.")] = "",
    offset: Annotated[int, Field(ge=0, description="Where to go on in a long text, as the last reply gave it.")] = 0,
) -> str:
    """Read a note with its age, or the turns of a past session around a search result."""
    if bool(note) == bool(uuid):
        raise MemlintError("give either `note` or `uuid`.")
    if uuid:
        return page(
            "From a past session.", unstyled(formatted(memlint.transcript(uuid, project=view), excerpt_text)), offset
        )
    # Other tools give paths from the memory's root, where the project may have a file of the same name.
    file = memlint.read(str(view.layer.root / note) if note in view.main.places else note, project=view).file
    for memory in view.layers:
        if not offset and (path := within(view.layer.root / file.path, memory.layer.root)) in memory.places:
            record_use(memory.layer, running_session()[1], Use.OPENED, path)
    wrong = "".join(f"The code contradicts {line}\n" for line in file.corrections[:_MAX_CORRECTIONS])
    origin = f"shared by {file.shared_by}, " if file.shared_by else ""
    return page(f"{file.path} ({origin}{_trust(file)})", f"{wrong}\n{file.text}" if wrong else file.text, offset)


def _trust(file: NoteText) -> str:
    if file.role == Role.INDEX:
        return Role.INDEX  # its age says nothing of the notes that it lists
    age = f"edited or verified on {file.confirmed}" if file.confirmed else "age unknown"
    warning = {"expired": f", expired on {file.expires}", "stale": ", stale"}.get(file.state, "")
    return f"{file.role}, {age}{warning}"


def route(
    view: View,
    paths: Annotated[Sequence[str], Field(description="Files or folders, absolute or from the project's root.")] = (),
    query: Annotated[str, Field(description="What the work is about.")] = "",
    command: Annotated[str, Field(description="In place of those: a shell command that you are about to run.")] = "",
    error: Annotated[str, Field(description="The output of a command that failed.")] = "",
    limit: Annotated[int, Field(ge=0, le=_MAX_RESULTS, description="Give the best so many, however weak.")] = 0,
) -> str:
    """Name the few notes that matter for the work at hand, and why; often none.

    Without `paths`, it goes by the branch, uncommitted changes and recent commits.
    """
    root = view.project.checkout.root
    routes = memlint.route(
        [root / path for path in paths], query, command=command, error=error, limit=limit or None, project=view
    )
    return listing({"caution": CAUTION, "results": routes}, "results", "Lower the limit.")


def check(
    view: View,
    paths: Annotated[Sequence[str], Field(description="Only these files or folders of memory.")] = (),
) -> str:
    """List what is wrong with memory, errors first: dead links, stale or duplicate notes, secrets and more."""
    files = [os.path.normpath(view.layer.root / path) for path in paths]
    known = [f"{memory.layer.root / place}/" for memory in view.checked for place in memory.places]
    # Judged by the snapshot and not the disk, which would tell what another scope holds.
    for path, file in zip(paths, files, strict=True):
        if known and not any(place.startswith(f"{file}/") for place in known):
            raise MemlintError(f"{path} is not part of this project's memory. Give a path that another tool gave.")
    if not known:
        raise MemlintError("no memory was found. `memlint init` starts one, and so does adding a note.")
    report = memlint.check(files, project=view)
    findings = sorted(report.findings, key=lambda finding: -RANKS[finding.severity])
    summary = tally(finding.severity for finding in findings) or "no findings"
    data = {"summary": summary, **report_data(report._replace(findings=findings))}
    return listing(data, "findings", "Mend these and check again, or give `paths`.")


def sql(
    view: View,
    query: Annotated[str, Field(description="One SQLite SELECT. Leave it out to list the tables and columns.")] = "",
) -> str:
    """Query the tables `notes`, `links`, `claims`, `events`, `sessions` and `usage`.

    Every frontmatter field is a column of `notes`.

    Example: select path, description from notes where type = 'decision' order by last_edit desc limit 10
    """
    if not query.strip():
        return page("Tables and their columns.", unstyled(formatted(memlint.sql(project=view), tables_text)), 0)
    data = {"caution": CAUTION, **answer_data(memlint.sql(query, project=view))}
    return listing(data, "rows", "Select fewer or shorter columns, or page with LIMIT and OFFSET.")
