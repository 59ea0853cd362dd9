"""The tools that only read. The model is shown their docstrings and the descriptions of their parameters."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date
from typing import Annotated, Literal

from click import unstyle
from pydantic import Field

from memlint.agent.mcp.replies import CAUTION, listing, page
from memlint.errors import MemlintError
from memlint.hosts.turns import Period
from memlint.lint.check import check_all
from memlint.memory.draft import Draft, drafting
from memlint.memory.freshness import expiry, freshness, is_expired
from memlint.memory.workspace import Workspace
from memlint.notes.limits import Unreadable
from memlint.recall.archive.reading import read_excerpt
from memlint.recall.routing import router
from memlint.recall.routing.work_context import read_context
from memlint.recall.searching.reach import archive_folders
from memlint.recall.searching.results import Filters
from memlint.recall.searching.search import search as find
from memlint.recall.sql.running import describe, run_query
from memlint.render.findings import report_data, tally
from memlint.render.search import excerpt_text
from memlint.render.sql import answer_data, tables_text
from memlint.rules.base import ERROR, INFO, WARNING
from memlint.storage.layout import EVERY_ROLE, INDEX, LIVE
from memlint.write.change import Located, locate

_MAX_RESULTS = 50
Kind = Literal["note", "source", "transcript", "activity"]


def search(
    workspace: Workspace,
    query: Annotated[str, Field(description="A question, words, a path or an error message.")],
    limit: Annotated[int, Field(ge=1, le=_MAX_RESULTS)] = 10,
    kinds: Annotated[Sequence[Kind], Field(description="Only results of these kinds.")] = (),
    types: Annotated[Sequence[str], Field(description="Only notes of these types, such as decision.")] = (),
    since: Annotated[date | None, Field(description="From this day on.")] = None,
    until: Annotated[date | None, Field(description="Up to the end of this day.")] = None,
    semantic: Annotated[bool, Field(description="Match by meaning too, if the user has set that up.")] = False,
) -> str:
    """Search this project's notes, sources and past sessions. Pass a result's `uuid`, or else its `path`, to read."""
    if since and until and since > until:
        raise MemlintError(f"since, {since}, is after until, {until}. Swap them.")
    filters = Filters(tuple(kinds), tuple(map(str.lower, types)), Period(since, until))
    results = find(workspace, query, limit, filters, semantic=semantic)
    return listing({"caution": CAUTION, "results": results}, "results", "Narrow the query.")


def read(
    workspace: Workspace,
    note: Annotated[str, Field(description="The path or name of a note, an index or a source.")] = "",
    uuid: Annotated[str, Field(description="In place of a note: a search result's `uuid`, or a session's id.")] = "",
    offset: Annotated[int, Field(ge=0, description="Where to go on in a long text, as the last reply gave it.")] = 0,
) -> str:
    """Read a note with its age, or the turns of a past session around a search result."""
    if bool(note) == bool(uuid):
        raise MemlintError("give either `note` or `uuid`.")
    if uuid:
        excerpt = read_excerpt(archive_folders(workspace), uuid)
        return page("From a past session.", unstyle(excerpt_text(excerpt)), offset)
    with drafting(workspace, preview=True) as draft:
        found = _locate(draft, note)
        path = found.shown_in(draft)
    try:
        document = found.draft.base.document(found.path)
        document.markdown  # noqa: B018 - so that a file past a limit is refused here
    except Unreadable as error:
        raise MemlintError(f"{path} can't be read, since {error}.") from None
    return page(f"{path} ({_standing(found)})", document.text, offset)


def _locate(draft: Draft, wanted: str) -> Located:
    """A name means the note that holds, and only then an archived one or a source."""
    try:
        return locate(draft, wanted, LIVE)
    except MemlintError:
        return locate(draft, wanted, EVERY_ROLE)


def _standing(found: Located) -> str:
    memory = found.draft.base
    if (role := memory.places[found.path].role) == INDEX:
        return role  # its age says nothing of the notes that it lists
    fresh = freshness(memory, found.path)
    facts = [role, f"edited or verified on {fresh.since}" if fresh.since else "age unknown"]
    if is_expired(memory, found.path):
        facts.append(f"expired on {expiry(memory, found.path)}")
    elif fresh.is_stale:
        facts.append("stale")
    return ", ".join(facts)


def route(
    workspace: Workspace,
    paths: Annotated[Sequence[str], Field(description="Files or folders, absolute or from the project's root.")] = (),
    query: Annotated[str, Field(description="What the work is about.")] = "",
    limit: Annotated[int, Field(ge=0, le=_MAX_RESULTS, description="Give the best so many, however weak.")] = 0,
) -> str:
    """Name the few notes that matter for the work at hand, and why; often none.

    Without `paths`, it goes by the branch, uncommitted changes and recent commits.
    """
    memory = workspace.memory()
    context = read_context(memory, [workspace.project.relative(path) for path in paths], query)
    routes = router.route(memory, context, limit or None)
    return listing({"caution": CAUTION, "results": routes}, "results", "Lower the limit.")


def check(
    workspace: Workspace,
    paths: Annotated[Sequence[str], Field(description="Only these files or folders of memory.")] = (),
) -> str:
    """List what is wrong with memory, errors first: dead links, stale or duplicate notes, secrets and more."""
    memory = workspace.memory()
    selected = [workspace.relative(workspace.root / path) for path in paths]
    # Judged by the snapshot and not the disk, which would tell what another scope holds.
    for path in filter(None, selected):
        if not any(f"{place}/".startswith(f"{path}/") for place in memory.places):
            raise MemlintError(f"{path} is not part of this project's memory. Give a path that another tool gave.")
    if not memory.places:
        raise MemlintError("no memory was found. `memlint init` starts one, and so does adding a note.")
    report = check_all(memory, selected)
    findings = sorted(report.findings, key=lambda finding: (ERROR, WARNING, INFO).index(finding.severity))
    summary = tally(finding.severity for finding in findings) or "no findings"
    data = {"summary": summary, **report_data(report._replace(findings=findings))}
    return listing(data, "findings", "Mend these and check again, or give `paths`.")


def sql(
    workspace: Workspace,
    query: Annotated[str, Field(description="One SQLite SELECT. Leave it out to list the tables and columns.")] = "",
) -> str:
    """Query the tables `notes`, `links`, `events` and `sessions`. Every frontmatter field is a column of `notes`.

    Example: select path, description from notes where type = 'decision' order by last_edit desc limit 10
    """
    if not query.strip():
        return page("Tables and their columns.", unstyle(tables_text(describe(workspace))), 0)
    data = {"caution": CAUTION, **answer_data(run_query(workspace, query))}
    return listing(data, "rows", "Select fewer or shorter columns, or page with LIMIT and OFFSET.")
