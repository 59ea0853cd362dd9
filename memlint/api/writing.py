"""Writing notes. Each function saves all of its change or none, and raises Refused if a commit would be."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any, Literal

from memlint.api.calls import AnyProject, disclose, opened, options_of, several
from memlint.errors import MemlintError, NotFound
from memlint.memory.draft import Draft
from memlint.memory.view import View
from memlint.notes.fields import canonical_key, canonical_value
from memlint.records import masked
from memlint.storage.stand_in import is_writable
from memlint.write.apply import apply
from memlint.write.archiving import archive_notes
from memlint.write.change import Outcome, WriteResult, result_of
from memlint.write.gate import Gate
from memlint.write.ingest import ingest_files
from memlint.write.merging import merge_notes
from memlint.write.moving import SHARED, move_note, promote_note
from memlint.write.restoring import restore_note
from memlint.write.sections import move_section
from memlint.write.undoing import undo_last
from memlint.write.writing import add_note, update_note, verify_note

_PROPOSING_SECONDS = 60


def add(
    type: str,
    description: str,
    body: str = "",
    *,
    name: str | None = None,
    parts: Mapping[str, str] | None = None,
    fields: Mapping[str, Any] | None = None,
    common: bool = False,
    preview: bool = False,
    project: AnyProject = None,
) -> WriteResult:
    """Write a new note and its index line.

    `parts` are labelled paragraphs, such as Why. With `common` it goes to the top level, which every scope sees.
    """
    extra = _canonical(fields)
    verb = partial(add_note, kind=type, description=description, body=body, name=name, parts=parts, common=common)
    return _write(project, preview, "add", lambda draft: [verb(draft, fields=extra)])


def update(
    note: str,
    *,
    body: str | None = None,
    append: str | None = None,
    description: str | None = None,
    fields: Mapping[str, Any] | None = None,
    preview: bool = False,
    project: AnyProject = None,
) -> WriteResult:
    """Replace a note's body, add to it, or set its fields. None removes a field."""
    verb = partial(update_note, body=body, append=append, description=description, fields=_canonical(fields))
    return _write(project, preview, "add --update", lambda draft: [verb(draft, note)])


def verify(*notes: str, expires: date | None = None, preview: bool = False, project: AnyProject = None) -> WriteResult:
    """Record that notes were read today, and still hold."""
    return _write(project, preview, "verify", lambda draft: [verify_note(draft, note, expires) for note in notes])


def move(
    note: str,
    new: str | None = None,
    *,
    to: Literal["personal", "team", "common", "shared"] | None = None,
    layer: str | None = None,
    preview: bool = False,
    project: AnyProject = None,
) -> WriteResult:
    """Rename or move a note, and mend every link to it. `FILE.md#anchor` makes a note of one section.

    A move to a shared layer, which `layer` names if there are several, is proposed to its remote.
    """
    if to == SHARED:
        moved = _write(project, preview, "mv", lambda draft: [promote_note(draft, note, new, layer)])
        return masked(moved if preview else moved._replace(outcomes=[_proposed(moved.outcomes[0], project)]))
    file, _, anchor = note.rpartition("#")
    if file and anchor and not (to or note.endswith(".md")):
        return _write(project, preview, "mv", lambda draft: [move_section(draft, file, anchor, new)])
    if not (new or to):
        raise MemlintError("give a new name, or one of --personal, --team, --common and --shared.")
    return _write(project, preview, "mv", lambda draft: [move_note(draft, note, new, to)])


def merge(
    note: str, into: str, *, keep_both: bool = False, preview: bool = False, project: AnyProject = None
) -> WriteResult:
    """Add what a note says to another, and archive it. `keep_both` merges even statements that contradict."""
    return _write(project, preview, "merge", lambda draft: [merge_notes(draft, note, into, keep_both)])


def archive(*notes: str, preview: bool = False, project: AnyProject = None) -> WriteResult:
    """Move notes to the archive, where only search finds them."""
    return _write(project, preview, "archive", lambda draft: archive_notes(draft, notes))


def restore(
    *notes: str, at: str | None = None, to_archive: bool = False, preview: bool = False, project: AnyProject = None
) -> WriteResult:
    """Bring back notes that were archived, deleted or overwritten; or the text that they had `at` a revision or day."""
    return _write(
        project, preview, "restore", lambda draft: [restore_note(draft, n, at, to_archive) for n in notes], Gate.SAFETY
    )


def ingest(
    *files: str | Path,
    origin: str | None = None,
    day: date | None = None,
    pages: Sequence[str] = (),
    redact: bool = False,
    common: bool = False,
    preview: bool = False,
    project: AnyProject = None,
) -> WriteResult:
    """File raw material under `sources/`, and queue it in the inbox. `pages` are those that it bears on."""
    paths = [(options_of(project).folder or Path()) / file for file in files]
    verb = partial(
        ingest_files, files=paths, origin=origin, day=day, pages=several(pages), redact=redact, common=common
    )
    return _write(project, preview, "ingest", verb, Gate.SAFETY)


def undo(*, preview: bool = False, project: AnyProject = None) -> WriteResult:
    """Take back the last command that changed memory: one of memlint's, or an agent's tool. Repeat it to go further."""
    return _write(project, preview, "undo", undo_last)


def _write(
    project: AnyProject, preview: bool, command: str, verb: Callable[[Draft], list[Outcome]], gate: Gate = Gate.FULL
) -> WriteResult:
    def write(view: View) -> WriteResult:
        return result_of(apply(view.from_folder(), command, verb, gate, preview), preview)

    with opened(project) as view:
        if view.main_checkout is not view and is_writable(view.main_checkout.layer.root):  # a sandbox may shut it
            if command not in ("add", "ingest"):  # a new note must not vanish with a worktree
                with suppress(NotFound):
                    return disclose(view, write(view))
            result = write(view.main_checkout)
            notice = f"It is in {view.project.main_checkout}, whose memory all worktrees share."
            return disclose(
                view, result._replace(outcomes=[o._replace(notices=(*o.notices, notice)) for o in result.outcomes])
            )
        return disclose(view, write(view))


def _proposed(moved: Outcome, project: AnyProject) -> Outcome:
    from memlint.api.syncing import sync

    try:
        done = sync(moved.path, shared=True, seconds=_PROPOSING_SECONDS, project=options_of(project))
        proposal = next((each for each in done.proposals[-1:] if each.updated), None)
        trouble = " ".join([*done.notices, *(held.reason for held in done.held)])
    except MemlintError as error:
        proposal, trouble = None, str(error)
    if proposal:
        notice = f"Proposed on {proposal.branch}. Open a pull request{f': {proposal.url}' if proposal.url else '.'}"
    else:
        notice = f"It is not proposed yet: {trouble} `memlint sync --shared` tries again."
    return moved._replace(notices=(*moved.notices, notice))


def _canonical(fields: Mapping[str, Any] | None) -> dict[str, Any]:
    named = {canonical_key(key): value for key, value in (fields or {}).items()}
    return {key: None if value == "" else canonical_value(key, value) for key, value in named.items()}
