"""What history says about a snapshot's files: when they were really edited, and where the missing ones went."""

import re
from collections.abc import Collection, Mapping, Set
from datetime import date
from functools import cached_property, lru_cache
from itertools import filterfalse, repeat
from typing import TYPE_CHECKING, NamedTuple
from zlib import crc32

from memlint.files import saved_at
from memlint.git.log import Change
from memlint.git.snapshot import Snapshot
from memlint.hosts import HOST
from memlint.memory.contents import Contents
from memlint.notes.document import Document
from memlint.notes.edits import Span
from memlint.notes.limits import Unreadable
from memlint.notes.phrase_patterns import only_writes_dates
from memlint.notes.suppressions import DIRECTIVE
from memlint.notes.text import ZERO_WIDTH
from memlint.notes.words import words
from memlint.storage.history import IMPORT, SWEEP, History, Version, count_notes
from memlint.storage.layout import HOST_LOADED, MEMORY, Role, is_markdown, stem_of

if TYPE_CHECKING:
    from memlint.storage.local_history import LocalChange, LocalStep

# The ordinal of the day (None if unknown), and whether the host's `modified` stamp dates from that edit.
LastEdit = tuple[int | None, int]
_UNKNOWN = (None, False)
_A_FEW = 100
_MAX_RENAMES = 20
# Following a rename, silencing a finding or naming a fence's language says nothing new.
_NOT_WORDING = (
    rf"\]\([^()\n]*\)|\[\[[^\[\]\n]*\]\]|<!--\s*{DIRECTIVE}[^<>]*-->|```\w+|(?m:^\s*\d+[.)])"
    r"|(?<![\w./-])(?:[\w./-]+\.md|[\w.-]+/[\w./-]+\.[a-z]{1,5})\b"
)
_INVISIBLE = f"[\u00ad{ZERO_WIDTH}]"
_CONTEXT_WORDS = 4
# These commands put text in a file long after it was written.
_BRINGS_OLD_TEXT = ("link", "merge", "mv", "restore", "undo", "ingest")


class _Gist(NamedTuple):
    wording: list[str]
    stamp: object


class NoteHistory:
    def __init__(self, memory: Contents) -> None:
        self._memory = memory

        # A file with many findings asks for the same few versions again and again.
        self._wording = lru_cache(64)(self._read_wording)
        self._gist = lru_cache(64)(self._read_gist)
        self._replaced_in = lru_cache(64)(self._read_replaced)
        self._asked = 0
        self._days_changed: dict[str, list[int]] = {}

    @property
    def _history(self) -> History:
        return self._memory.layer.history

    @cached_property
    def _pending(self) -> dict[str, Change]:
        return {change.path: change for change in self._memory.pending}

    @cached_property
    def _view(self) -> str:
        """Stands for the folders whose files count towards a sweep."""
        return f"{crc32(ascii(self._memory.layout.folders).encode()):08x}"

    def _committed(self, path: str) -> list[Version]:
        return self._history.versions(path, self._memory.could_hold)

    def versions(self, path: str) -> list[Version]:
        """Return a file's changes, newest first. An uncommitted one counts as made today."""
        if (change := self._pending.get(path)) is None:
            return self._committed(path)
        committed = self._committed(change.old_path)
        old = change.old or (committed[0].new if committed else "")  # a deleted note, restored
        added, modified = self._pending_counts
        unknown = self._memory.layer.repository is None
        today = self._memory.layer.today.toordinal()
        return [
            Version("", today, path, old, change.new, modified >= SWEEP, not old and added >= IMPORT, unknown),
            *committed,
        ]

    @cached_property
    def last_edits(self) -> dict[str, LastEdit]:
        """For each note and instruction file, the last change that was no rename, reformat, stamp or sweep."""
        return self._look_up(self._history.known_edits(self._view), self._memory.places.keys())

    def last_edit(self, path: str) -> LastEdit:
        """Return when `path` was last reworded."""
        return self.last_edits_of([path])[path]

    def last_edits_of(self, paths: Collection[str]) -> dict[str, LastEdit]:
        """Return some `last_edits`. A hook asks about few files, so all are loaded only once many were."""
        self._asked += len(paths)
        if self._asked > _A_FEW:
            edits = self.last_edits
        else:
            edits = self._look_up(self._history.known_edits(self._view, paths), self._memory.places.keys() & paths)
        return dict(zip(paths, map(edits.get, paths, repeat(_UNKNOWN)), strict=True))

    def _look_up(self, edits: dict[str, LastEdit], paths: Set[str]) -> dict[str, LastEdit]:
        places, dated = self._memory.places, HOST_LOADED | {Role.NOTE}
        unknown = filterfalse(edits.__contains__, paths)
        missing = [path for path in unknown if places[path].role in dated and path not in self._pending]
        if missing:
            found = {path: self._last_edit(self._committed(path)) for path in missing}
            self._history.keep_edits(self._view, found)
            edits |= found
        edits.update((path, self._last_edit(self.versions(path))) for path in self._pending if path in paths)
        return edits

    def commits_since(self, path: str, day: int) -> int:
        """Return how many commits edited a file after that day."""
        if path not in self._days_changed:
            self._days_changed[path] = self._history.days_edited(path)
        return sum(changed > day for changed in self._days_changed[path])

    @cached_property
    def gone(self) -> set[str]:
        """The paths that were tracked once, and aren't now."""
        removed = {change.old_path for change in self._pending.values() if change.frees_path}
        gone = (removed | self._history.removed.keys()) - self._memory.snapshot.files.keys()
        return set(filter(self._memory.layer.sees, gone))

    def successor(self, path: str) -> str | None:
        """Return what a renamed file is called now, or None if it was deleted."""
        return successor(self._history, self._memory.snapshot, self._pending, path)

    def is_surely_the_same(self, old_path: str, path: str) -> bool:
        """Return whether a renamed note kept its name, description or text, so that a fix may follow it unasked."""
        removal = next((change for change in self._pending.values() if change.old_path == old_path), None)
        last = removal.old if removal else next((version.new for version in self._committed(old_path)), "")
        if path not in self._memory.notes or (old := self.document(last)) is None:
            return True
        new = self._memory.document(path)
        labels = [(old.header.fields.get(key), new.header.fields.get(key)) for key in ("name", "description")]
        kept = [before == after for before, after in labels if before]
        return not kept or any(kept) or words(old.body) == words(new.body)

    def rewords(self, change: Change) -> bool:
        """Return whether a change says something new, and doesn't just follow a rename or reformat."""
        reworded, _ = self._compare(change.old, change.new)
        return reworded

    @cached_property
    def former_names(self) -> dict[str, str]:
        """Each `name` that a note has had, and the path that it had then."""
        memory = self._memory
        changes = self._history.changes_under(store.prefix for store in memory.stores if store.profile == MEMORY)
        earlier = {change.old: change.path for _, change in changes if change.old and is_markdown(change.path)}
        earlier |= {c.old: c.old_path for c in self._pending.values() if c.old and is_markdown(c.old_path)}
        names = memory.layer.cache.table("former names")
        names.add({blob: self._name_in(blob) for blob in earlier if blob not in names.rows}, earlier)
        return {names.rows[blob]: path for blob, path in sorted(earlier.items()) if names.rows[blob]}

    def was_delisted(self, path: str, index: str) -> bool:
        """Return whether a commit took a note out of an index, and kept the note."""
        versions = [version for version in self._committed(index) if version.old]
        dropped = self._memory.layer.cache.table("delisted")
        keys = {version.old + version.new: version for version in versions}
        dropped.add(
            {
                key: sorted(self._listed_in(v.old) - self._listed_in(v.new))
                for key, v in keys.items()
                if key not in dropped.rows
            },
            keys,
        )
        commits = [version.commit for key, version in keys.items() if stem_of(path) in dropped.rows[key]]
        return bool(commits) and path not in self._memory.added and self._history.removed.get(path) not in commits

    def _listed_in(self, blob: str) -> set[str]:
        text = (self._memory.blob(blob) or b"").decode(errors="replace")
        return {
            linked or named
            for linked, named in re.findall(r"\[\[(?:[^\[\]|#]*/)?([^\[\]|#/]+)|(?<![\w.%-])([\w.%-]+)\.md\b", text)
        }

    def day_written(self, path: str, span: Span) -> date | None:
        """Return the day on which these words came into the file, or None if that can't be known for sure."""
        text = self._memory.document(path).text
        phrase = _joined(text[span.start : span.end])
        before, after = words(text[max(0, span.start - 200) : span.start]), words(text[span.end : span.end + 200])
        sides = (" ".join(["", *before[-_CONTEXT_WORDS:]]) + phrase, phrase + " ".join([*after[:_CONTEXT_WORDS], ""]))
        sides = (sides[0] if before else "\0", sides[1] if after else "\0")
        current = self._wording(self._memory.snapshot.files[path]) or ""
        for version in self.versions(path):
            if (previous := self._wording(version.old)) is None:
                return None
            kept = [previous.count(side) for side in sides]
            if any(kept) and all(n in (0, current.count(side)) for n, side in zip(kept, sides, strict=True)):
                current = previous
                continue
            # Unless the phrase is an addition, its sentence was reworded, and either day could be right.
            added = not any(kept) and previous.count(phrase) < current.count(phrase)
            if not added or self._came_from_elsewhere(version, sides):
                return None
            return self._day_of_writing(version, sides)
        return None

    def _came_from_elsewhere(self, version: Version, passages: tuple[str, ...]) -> bool:
        """Return whether another file that changed at the same time already held the words."""
        return any(passage in self._replaced_in(version.commit) for passage in passages)

    def _read_replaced(self, commit: str) -> str:
        """Return the words of each file that a commit, or what is uncommitted, replaced."""
        changes = self._history.changes_in([commit])[commit] if commit else self._memory.pending
        replaced = [change.old for change in changes if is_markdown(change.path) and not (commit and change.source)]
        return "\n".join(filter(None, map(self._wording, replaced)))

    def _read_wording(self, blob: str) -> str | None:
        """Return all the words of a version; none before the first."""
        document = self.document(blob)
        return _joined(document.text) if document else None if blob else ""

    def _day_of_writing(self, version: Version, passages: tuple[str, ...]) -> date | None:
        """Return the day on which the words that a version brought were written, which may be before its commit."""
        step, change = self._first_seen(version.path, passages) or (None, None)
        if step and step.author.command.removeprefix("memlint ").partition(" ")[0] in _BRINGS_OLD_TEXT:
            return None
        was_watched = bool(step and step.author.command)
        if version.boundary or ((version.imported or version.swept) and not was_watched):
            return None
        saved = change.written if change else saved_at(self._memory.snapshot.root / version.path)
        # Counted back from the layer's day, which need not be the real one.
        day = self._memory.layer.today - (date.today() - date.fromtimestamp(saved))
        if version.commit and date.fromtimestamp(saved).toordinal() >= version.day - (not change):
            day = date.fromordinal(version.day)
        elif version.commit and not change:
            return None  # it lay for days before its commit, and may have been copied here
        new, old = self._gist(version.new), self._gist(version.old)
        stamp = new.stamp if new and (old is None or old.stamp != new.stamp) else None
        return day if not stamp or was_watched or str(stamp)[:10] >= day.isoformat() else None

    def _first_seen(self, path: str, passages: tuple[str, ...]) -> "tuple[LocalStep, LocalChange] | None":
        """Return the step of local history that last brought these words into a file."""

        def has_them(blob: str) -> bool:
            return any(passage in (self._wording(blob) or "") for passage in passages)

        changes = self._memory.layer.local_history.changes_to(path)
        return next(
            ((step, change) for step, change in changes if has_them(change.new) and not has_them(change.old)), None
        )

    @cached_property
    def _pending_counts(self) -> tuple[int, int]:
        return count_notes(self._memory.pending, self._memory.could_hold)

    def _last_edit(self, versions: list[Version]) -> LastEdit:
        for version in versions:
            if version.boundary:
                break
            if not version.old:
                return version.day, True
            if version.old != version.new and not version.swept:
                reworded, restamped = self._difference(version)
                if reworded:
                    return version.day, restamped
        return _UNKNOWN

    def _difference(self, version: Version) -> tuple[bool, bool]:
        if version.commit:
            return self._compare(version.old, version.new)
        # Every hook asks again about what is uncommitted, and would have to load the parsers each time.
        known, key = self._memory.layer.cache.table("uncommitted edits"), version.old + version.new
        if key not in known.rows:
            current = [key, *(change.old + change.new for change in self._pending.values())]
            known.add({key: self._compare(version.old, version.new)}, current)
        reworded, restamped = known.rows[key]
        return reworded, restamped

    def _compare(self, old_blob: str, new_blob: str) -> tuple[bool, bool]:
        """Return whether the wording changed, and whether the host's stamp did."""
        old, new = self._gist(old_blob), self._gist(new_blob)
        if old is None or new is None:
            return True, True
        return old.wording != new.wording and not only_writes_dates(old.wording, new.wording), old.stamp != new.stamp

    def _read_gist(self, blob: str) -> _Gist | None:
        if (document := self.document(blob)) is None:
            return None
        fields = document.header.fields
        text = re.sub(_INVISIBLE, "", f"{fields.get('description', '')}\n{document.body}")
        wording = words(re.sub(_NOT_WORDING, " ", text))
        return _Gist(wording, fields.get(HOST.files.edit_stamp))

    def _name_in(self, blob: str) -> str:
        document = self.document(blob)
        return str(document.header.fields.get("name") or "") if document else ""

    def document(self, blob: str) -> Document | None:
        """Return a version by its content id, or None if the clone lacks it or it can't be read."""
        data = self._memory.blob(blob)
        try:
            document = None if data is None else Document("", data)
            return document if document and document.header else None
        except Unreadable:
            return None


def successor(history: History, snapshot: Snapshot, pending: Mapping[str, Change], path: str) -> str | None:
    """Return the file of a snapshot that another became, by commits and then by the `pending` changes."""
    # Among identical copies git pairs renames at random, so a change of case is taken first.
    namesakes = snapshot.files_named(path.rpartition("/")[2])
    if recased := [other for other in namesakes if other.casefold() == path.casefold()]:
        return path if path in recased else recased[0]
    moved = {change.source: change.path for change in pending.values() if change.source}
    current: str | None = path
    for _ in range(_MAX_RENAMES):
        if current is None or current in snapshot.files:
            return current
        current = moved.get(current) or (None if current in pending else history.renamed_to(current))
    return None


def _joined(text: str) -> str:
    return " ".join(["", *words(text), ""])
