"""One thing to do in a plan."""

from typing import Any, NamedTuple

APPLY = ("curate", "--apply")

# Kinds, the costliest first: what misleads the agent now, then what may, then what it misses. Each has the words that
# follow a number when its items are one decision.
KINDS = {
    "outdated-claim": "notes say what the code contradicts. Correct them.",
    "gone-reference": "notes cite names that have left the code. Correct them.",
    "ignored": "notes were shown, and their failures came back. Enforce them.",
    "done-plan": "notes plan what the code has now. Say so in them.",
    "fix": "files have safe fixes. Apply them.",  # early, since the verbs refuse a note with broken frontmatter
    "error": "errors have no safe fix. Mend them.",
    "over-cap": "things take a file that always loads past its cap. Move them out.",
    "deleted-note": "deletions broke links. Restore the notes to the archive.",
    "expired": "notes have expired. Archive those that no longer hold.",
    "conflict-copy": "versions could not be merged. Settle them.",
    "conflict": "notes contradict another. Correct one of each pair.",
    "recurring": "lessons keep coming up, and are in no note. Save them.",
    "duplicate": "notes are duplicates. Merge them.",
    "behind-sources": "pages have new sources. Work them in.",
    "superseded": "notes are superseded. Archive them.",
    "near-cap": "indexes are nearly full. Split them.",
    "inbox": "lines wait in the inbox. File or clear them.",
    "orphan": "notes are in no index. List or archive them.",
    "no-trigger": "lessons name a command or an error, and have no trigger. Give them one.",
    "similar": "notes probably repeat another. Merge them.",
    "resolved": "notes are resolved. Archive them.",
    "old-session": "session logs are old. Archive them.",
    "old-report": "reports tell of code that has moved on. Archive them.",
    "situational": "sections load in every session, and few need them. Make them notes.",
    "stale": "notes have not been checked for long. Verify or archive them.",
    "changed-code": "notes speak of code that has changed. Read the diffs.",
    "routing-gap": "places have no note, or no route to theirs. Add one.",
}


class Item(NamedTuple):
    kind: str
    path: str
    summary: str
    evidence: tuple[str, ...] = ()
    command: tuple[str, ...] = ()  # memlint's arguments; none if it takes an edit
    mechanical: bool = False  # `--apply` does it
    other: str | None = None  # the note that it could be merged into
    line: int = 1
    weight: float = 0  # ranks it among its kind, the heaviest first
    diff: str = ""  # of the code that it cites, since its lines were written
    is_a_leak: bool = False  # it can't wait, whatever its kind
    id: str = ""  # by which to snooze it; for like items as one, their kind
    description: str = ""  # of its note
    cost: float = 0  # to the agent. It compares only within one plan
    members: tuple[Any, ...] = ()  # the like `Item`s that it stands for
