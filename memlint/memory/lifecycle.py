"""Whether a note still counts: which are live, which are superseded, and which are records of the past."""

import re
from datetime import date
from functools import partial

from memlint.memory.memory import Memory, once_per_memory
from memlint.notes.fields import RETIRED, TYPES
from memlint.notes.phrase_patterns import ON_A_DAY
from memlint.storage.cache import digest
from memlint.storage.facts import Note
from memlint.storage.layout import LIVE, Role, scope_of

_BUNDLE = 10  # files
_UNDECIDED = ("proposed", "draft")
_PIECE_OF_WORK = (
    r"(?i)(?<![a-z])(?:(?:(?:sub)?task|batch|round|sprint|story|epic|wave|pr|issue|bug|phase|milestone)[-_ ]?[a-z]?\d|"
    r"review[-_ ]\d|(?:verdict|hand-?off|next[-_ ]session|wip|final|completed?|summary|analysis|fixed)(?![a-z]))"
    r"|\d[-_ ](?:review|progress)|[-_ ]plan\.md|(?<![a-z])v\d+[._]\d"
)


def authority(note: Note) -> int:
    """Return how much a note's type binds the agent: 2 for what the user said of how to work, 1 for a decision."""
    return 2 if note.type in ("user", "feedback") else int(note.type == "decision")


def is_jotting(memory: Memory, path: str) -> bool:
    """Return whether a note is one that an agent saved, and not a document that was filed in a folder of its store."""
    place = memory.places[path]
    is_beside_the_index = place.store is not None and path.rpartition("/")[0] == place.store.root
    return place.is_in_agent_store and (is_beside_the_index or memory.notes[path].type in TYPES)


def reports_on_work(memory: Memory, path: str) -> bool:
    """Return whether a note is about one piece of work, such as a review, whose details nobody keeps up to date."""
    note = memory.notes[path]
    if memory.places[path].role != Role.NOTE or authority(note) or note.type == "pattern" or note.status == "open":
        return False
    labels = (label for label in (note.name, note.description, note.title) if "20" in label)
    return bool(
        note.opens_with_date
        or re.search(_PIECE_OF_WORK, "/".join(path.split("/")[-2:]))
        or any(re.search(ON_A_DAY, text) for text in labels)
    )


def is_live(memory: Memory, path: str) -> bool:
    """Return whether a note is in force: not archived, rejected or superseded. Expiry is judged apart."""
    is_current = memory.places[path].role in LIVE and memory.notes[path].status not in RETIRED
    return is_current and path not in successors(memory)


def speaks_of_today(memory: Memory, path: str) -> bool:
    """Return whether what a file says of the code is meant to hold now."""
    note = memory.notes[path]
    is_past = memory.places[path].role == Role.LOG or note.status == "resolved" or note.is_of_the_past
    return not is_past and is_live(memory, path)


def verified_on(memory: Memory, path: str) -> date | None:
    """Return the day on which a note was last checked. One in the future doesn't count."""
    day = memory.notes[path].day("verified")
    return None if day is None or is_ahead(day, memory.layer.today) else day


def is_ahead(day: date, today: date) -> bool:
    """Return whether a day is in the future, with a day's grace for a teammate in an earlier time zone."""
    return (day - today).days > 1


def is_kept_up(memory: Memory, path: str) -> bool:
    """Return whether a file is meant to be corrected as the code changes."""
    return speaks_of_today(memory, path) and not reports_on_work(memory, path)


def only_proposes_to_supersede(note: Note) -> bool:
    return "supersedes" in note.fields and note.status in _UNDECIDED


@once_per_memory
def successors(memory: Memory) -> dict[str, str]:
    """Return each superseded note, and the one that replaces it. Notes that replace each other in a ring all stay."""
    if not memory.file_lists.succession:
        return {}
    # Nearly every command asks, and it can take thousands of links to tell.
    paths = "\0".join(memory.snapshot.files)
    key = digest(ascii((memory.file_lists.succession, memory.config.id, memory.signs)) + paths)
    return memory.layer.cache.remember(f"successors {memory.layer.view_id}", key, partial(_find_successors, memory))


def _find_successors(memory: Memory) -> dict[str, str]:
    claimed = {
        target: path
        for path, note in memory.with_field("supersedes").items()
        if note.status not in ("rejected", *_UNDECIDED)
        if memory.places[path].role in LIVE
        for link in memory.graph.links(path)
        if link.kind == "supersedes" and not link.anchor and (target := memory.graph.resolve(path, link))
        if scope_of(path) in (None, scope_of(target))  # one project doesn't retire what all of them read
    }

    ends: dict[str, bool] = {}  # whether a note's chain of successors does
    for path in claimed:
        chain: dict[str, None] = {}
        while path in claimed and path not in chain and path not in ends:
            chain[path] = None
            path = claimed[path]
        ends |= dict.fromkeys(chain, ends.get(path, path not in chain))
    return {path: successor for path, successor in claimed.items() if ends[path]}


def seems_installed(memory: Memory, path: str) -> bool:
    """Return whether a rule or procedure came in a bundle, as those of a framework do, and nobody has edited it."""
    place = memory.places.get(path)
    if place is None or place.role not in (Role.PROCEDURE, Role.RULE_FILE):
        return False
    versions = memory.past.versions(path) if len(memory.by_place.get(place, ())) >= _BUNDLE else []
    return len(versions) == 1 and versions[0].imported
