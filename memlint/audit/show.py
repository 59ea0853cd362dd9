"""`show`: a note as it was."""

from datetime import date, datetime
from typing import NamedTuple

from memlint.audit.actions import Action
from memlint.audit.events import Event
from memlint.audit.lineage import find_any, lineage
from memlint.audit.local_events import local_events
from memlint.audit.typed_dates import HOW_TO_WRITE, read_day, read_time
from memlint.errors import MemlintError
from memlint.git.log import commits_between, merges_touching
from memlint.git.repository import Repository
from memlint.git.snapshot import commit_snapshot
from memlint.memory.memory import Memory
from memlint.memory.view import View
from memlint.notes.text import short_id
from memlint.storage.layout import EVERY_ROLE
from memlint.storage.local_history import PREFIX


class Shown(NamedTuple):
    path: str  # as it was then
    commit: str
    text: str  # with secrets masked
    last_change: Event | None
    shared_by: str | None  # the shared layer that it is in


class Found(NamedTuple):
    path: str
    commit: str  # or the step of local history
    blob: str
    last_change: Event | None


def note_at(view: View, memory: Memory, wanted: str, moment: str) -> Shown:
    path, commit, blob, last = version_at(view, memory, wanted, moment)
    if (document := memory.past.document(blob)) is None:
        raise MemlintError(f"that version of {path} is not text, or this clone lacks it.")
    return Shown(path, commit, document.masked, last, memory.layer.shared_as or None)


def version_at(view: View, memory: Memory, wanted: str, moment: str) -> Found:
    """Return a note as it was at a revision, a step of local history, a timestamp or the end of a day."""
    if view.is_public:
        return _committed_at(view, memory, wanted, moment)
    if moment.startswith(PREFIX) and not (memory.layer.repository and memory.layer.repository.commit_id(moment)):
        return _at_step(memory, find_any(memory, wanted), moment)
    when = read_time(moment) or read_day(moment, memory.today)
    try:
        found = _committed_at(view, memory, wanted, moment)
    except MemlintError:
        if (when or moment == "HEAD") and (local := _local_by(memory, find_any(memory, wanted), when, 0)):
            return local
        raise
    times = [commit.time for commit in memory.layer.history.commits([found.commit])] if when else []
    return (_local_by(memory, find_any(memory, wanted), when, times[0]) if times else None) or found


def _at_step(memory: Memory, path: str, moment: str) -> Found:
    """Return the text that a step left or, for one that deleted it or with a `^`, the text that it replaced."""
    step_id = moment.removesuffix("^")
    names = {path, *(local.change.old_path for local in local_events(memory, path))}
    for step, change in (
        pair for name in sorted(names, key=path.__ne__) for pair in memory.layer.local_history.changes_to(name)
    ):
        if step.id == step_id and (blob := change.old if moment.endswith("^") else change.new or change.old):
            return Found(change.path, moment, blob, None)
    raise MemlintError(f"{moment} holds no text of {path}. `memlint log {path}` lists its versions.")


def _local_by(memory: Memory, path: str, when: date | datetime | None, after: float) -> Found | None:
    """Return the last text up to a moment that was never committed, if it is later than `after`."""
    end = when if isinstance(when, datetime) else datetime.combine(when or date.today(), datetime.max.time())
    for event, change, time, is_open in local_events(memory, path):
        if change.new and after + (not is_open) <= time <= end.timestamp():
            return Found(change.path, event.commit, change.new, event)
    return None


def _committed_at(view: View, memory: Memory, wanted: str, moment: str) -> Found:

    repository = memory.layer.require_git("show")
    commit = repository.commit_id(moment)
    when = None if commit else read_time(moment) or read_day(moment, memory.today)
    try:
        path = find_any(memory, wanted)
    except MemlintError:
        if commit is None:
            raise
        # It may be on a branch that has not been merged.
        path = view.read(memory.layer, commit_snapshot(repository, commit)).find_note(wanted, EVERY_ROLE)
    story = lineage(memory, path)
    if when:
        commit = _commit_by(memory, story, path, when)
    elif commit is None:
        raise MemlintError(f"{moment!r} is neither a commit here nor a date that reads one way. {HOW_TO_WRITE}")
    last = _latest_in(repository, story, commit) if commit else None
    # A note that came from another scope has no past here, and another note may have held its name.
    is_before = last is None and bool(story) and commit is not None and _is_behind(repository, commit, story[-1].commit)
    then = last.path if last else path
    if commit is None or is_before or (blob := repository.object_id(f"{commit}:{then}")) is None:
        raise MemlintError(_absence(memory, path, moment, story, last))
    return Found(then, commit, blob, last)


def _commit_by(memory: Memory, story: list[Event], path: str, when: date | datetime) -> str | None:
    """Return the last commit that had changed the note by then."""
    merges = merges_touching(memory.layer.require_git("show"), {path, *(event.path for event in story)})
    return memory.layer.history.commit_by(
        when, [*(event.commit for event in story), *(merge.commit for merge in merges)]
    )


def _latest_in(repository: Repository, story: list[Event], commit: str) -> Event | None:
    later = set(commits_between(repository, [commit], f"{repository.head}")) if story else set()
    return next((event for event in story if event.commit not in later), None)


def _is_behind(repository: Repository, commit: str, other: str) -> bool:
    """Return whether `commit` comes before the other in a history that is known from its start."""
    return not repository.shallow_commits() and not commits_between(repository, [other], commit)


def _absence(memory: Memory, path: str, moment: str, story: list[Event], last: Event | None) -> str:
    if last and last.action == Action.DELETED:
        return f"{path} was deleted on {last.date}. `--at {short_id(last.commit)}^` shows its last version."
    if gap := memory.layer.history.gap:
        return f"{path} is not known at {moment}: {gap}."
    first = (
        f"It was added on {story[-1].date}, in {short_id(story[-1].commit)}." if story else "It has not been committed."
    )
    return f"{path} did not exist at {moment}. {first}"
