"""One thing to do in a plan."""

from typing import Any, NamedTuple

APPLY = ("curate", "--apply")


class Kind(NamedTuple):
    meaning: str  # for the manual
    as_one: str  # follows their number, when like items are one decision
    in_bulk: str = "archives the note"  # what `--apply` does with one


# The costliest first: what misleads the agent now, then what may, then what it misses.
KINDS = {
    "outdated-claim": Kind("a claim is broken", "notes say what the code contradicts. Correct them."),
    "gone-reference": Kind("a cited name has left the code", "notes cite names that have left the code. Correct them."),
    "ignored": Kind("its failure came back twice after it was shown", "notes are ignored. Enforce them."),
    "done-plan": Kind("the code has what was planned", "notes plan what the code has now. Say so in them."),
    "fix": Kind(
        "a finding has a safe fix (mechanical)", "files have safe fixes. Apply them.", "applies the file's safe fixes"
    ),
    "error": Kind("an error has no safe fix", "errors have no safe fix. Mend them."),
    "over-cap": Kind(
        "a file is past its cap (mechanical for an index)", "parts don't fit. Move them out.", "splits the index"
    ),
    "deleted-note": Kind("other notes still link to it", "deletions broke links. Restore the notes."),
    "expired": Kind("it has expired (mechanical past `expires`)", "notes have expired. Archive or verify them."),
    "conflict-copy": Kind("a version that `sync` couldn't merge", "versions could not be merged. Settle them."),
    "conflict": Kind("two notes disagree", "notes contradict another. Correct one of each pair."),
    "recurring": Kind("a correction or fix is in two sessions, and in no note", "lessons keep coming up. Save them."),
    "duplicate": Kind("two notes say the same", "notes are duplicates. Merge them."),
    "behind-sources": Kind("a filed source bears on the page", "pages have new sources. Work them in."),
    "superseded": Kind("another note replaces it (mechanical)", "notes are superseded. Archive them."),
    "near-cap": Kind("an index is 80% full (mechanical)", "indexes are nearly full. Split them.", "splits the index"),
    "inbox": Kind(
        "a line waits (mechanical once its source is worked in)",
        "lines wait in the inbox. File them.",
        "removes the line",
    ),
    "orphan": Kind(
        "no index has it (mechanical unless a commit took it out)",
        "notes are in no index. Settle them.",
        "lists the note in its index",
    ),
    "supplement": Kind(
        "a merged note's index line is apart (mechanical)",
        "index lines are apart. Fold them in.",
        "moves the line to its index",
    ),
    "no-trigger": Kind("a lesson names a command or an error", "lessons have no trigger. Give them one."),
    "similar": Kind("two notes probably say the same", "notes probably repeat another. Merge them."),
    "resolved": Kind("it is resolved, and no lesson (mechanical)", "notes are resolved. Archive them."),
    "old-session": Kind("a session log is 60 days old (mechanical)", "session logs are old. Archive them."),
    "old-report": Kind("the code has moved on from a report", "reports tell of code that has moved on. Archive them."),
    "situational": Kind("instructions hold a runbook or the like", "parts of instructions suit few tasks. Move them."),
    "stale": Kind("freshness is under 0.5", "notes have not been checked for long. Verify or archive them."),
    "changed-code": Kind("the code that it cites has changed", "notes speak of code that has changed. Read the diffs."),
    "routing-gap": Kind("a wiki page has no route, or a busy file no note", "places lack a note or a route. Add one."),
}


class Item(NamedTuple):
    kind: str
    path: str
    summary: str
    evidence: tuple[str, ...] = ()
    command: tuple[str, ...] = ()  # memlint's arguments, whole; none if it takes an edit or someone's own words
    mechanical: bool = False  # `--apply` does it
    other: str | None = None  # the note that it could be merged into
    line: int = 1
    weight: float = 0  # ranks it among its kind, the heaviest first
    diff: str = ""  # of the code that it cites, since its lines were written
    is_a_leak: bool = False  # it can't wait, whatever its kind
    id: str = ""  # by which to snooze it; for like items as one, their kind
    description: str = ""  # of its note
    cost: float = 0  # to the agent. It compares only within one plan
    owners: tuple[str, ...] = ()  # of its file, if they were asked for
    members: tuple[Any, ...] = ()  # the like `Item`s that it stands for


class Offer(NamedTuple):
    """A note that memory lacks."""

    summary: str
    evidence: tuple[str, ...]
    options: tuple[str, ...]  # for `add`
