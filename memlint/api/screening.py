"""Taking what is private out of a result that others may read."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any, TypeVar, cast

from memlint.audit.blame import Blame, Blamed, Origin
from memlint.audit.events import Event
from memlint.audit.revisions import Difference, Revision
from memlint.audit.show import Shown
from memlint.curation.items import Item
from memlint.errors import MemlintError
from memlint.lint.findings import HIDDEN_FINDING, Finding, Location, SuppressionChange
from memlint.memory.note_text import NoteText
from memlint.memory.privacy import is_private_version
from memlint.memory.privacy_filter import WITHHELD, PrivacyFilter
from memlint.memory.view import View
from memlint.notes.document import Document
from memlint.notes.text import short_id
from memlint.recall.routing.router import Route
from memlint.recall.searching.results import Result
from memlint.write.change import Outcome

T = TypeVar("T")

_PATH_FIELDS = ("path", "old_path", "other", "former")
_UNSCREENED_FIELDS = (
    "rule",
    "action",
    "severity",
    "kind",
    "verdict",
    "role",
    "state",
    "status",
    "effect",
    "id",
    "sign",
    "tier",
    "commit",
    "base",
    "head",
)
_QUOTE_NOTHING = ("private-note", "unreadable-file")
# These are about a file as a whole. They may point at a private note's entry, and still must be told.
_OF_SIZE = ("size-cap", "context-budget", "over-cap", "near-cap")


class Screening:
    def __init__(self, view: View) -> None:
        self._view = view

    @cached_property
    def privacy(self) -> PrivacyFilter:
        return PrivacyFilter(self._view.seen)

    def require(self, result: T) -> T:
        """Return a result without what is private. Raises MemlintError if all of it is."""
        if (shown := self.screen(result)) is None and result is not None:
            raise MemlintError("that is private, and others may read this output. If not, set MEMLINT_READER=owner.")
        return cast(T, shown)

    def shows_row(self, row: Sequence[object]) -> bool:
        texts, privacy = [cell for cell in row if isinstance(cell, str)], self.privacy
        return not any(
            text in privacy.commits or text in privacy.paths or privacy.mentions_private(text) for text in texts
        )

    def screen(self, value: Any) -> Any:
        """Return a value without what is private, or None if nothing of it is left."""
        if type(value) is str:
            return value and self.privacy.public_sentences(value)
        if isinstance(value, Finding):
            return self._finding(value)
        if hasattr(value, "_fields"):
            record = self._record(value)
            return record and type(record)._make(map(self._field, record._fields, record))
        if isinstance(value, list | tuple):
            return type(value)(shown for item in value if (shown := self.screen(item)) or shown == item)
        if isinstance(value, dict):
            return {key: self.screen(item) for key, item in value.items() if key not in self.privacy.paths}
        return value

    def _field(self, name: str, value: Any) -> Any:
        if name == "diff" and value:
            return {path: f"{WITHHELD}\n" if self.privacy.hides_any(path) else diff for path, diff in value.items()}
        is_settled = name in (*_PATH_FIELDS, *_UNSCREENED_FIELDS, "text", "rows", "columns", "loosened")
        return value if is_settled else self.screen(value)

    def _record(self, record: Any) -> Any:
        """Return a record without what its own kind gives away. Its other texts are screened like any."""
        paths = [path for name in _PATH_FIELDS if (path := getattr(record, name, None))]
        is_private = any(path in self.privacy.paths for path in paths)
        # What fails a check, or is in the change under review, keeps its path: the reader has to act on it.
        match record:
            case Revision() if self.privacy.is_published(record.path):
                return record._replace(description="")
            case Revision() if is_private:
                return record._replace(description="", statements=[], problem=record.problem or "it is a private note")
            case Revision():
                return record._replace(statements=[self._quote(said, *paths) for said in record.statements])
            case SuppressionChange():
                return self._quote(record, *paths)
            case Origin() if is_private:
                return record._replace(path=None)
            case Outcome() if is_private:
                return Outcome(record.action, "a private note")
            case _ if is_private:
                return record if hasattr(record, "rule") else None
            case Item():
                return self._item(record)
            case Event():
                return record._replace(subject="") if record.commit in self.privacy.commits else record
            case Blame():
                return record._replace(statements=[self._quote(said, *paths) for said in record.statements])
            case Shown() if is_private_version(record.path, record.text.encode()):
                return None
            case Shown() | NoteText():
                return record._replace(text=self.privacy.public_text(Document(record.path, record.text.encode())))
            case Result():
                return record._replace(snippet=WITHHELD) if self.privacy.hides_any(record.path) else record
            case Route() if self.privacy.hides_any(record.path):
                return record._replace(passage="", reasons=[WITHHELD])
            case Difference() | Blamed():
                return record
        return self._quote(record, *paths) if hasattr(record, "text") else record

    def _quote(self, record: Any, *paths: str) -> Any:
        is_hidden = any(self.privacy.hides(path, record.text) for path in paths or ("",))
        return record._replace(text=WITHHELD) if is_hidden else record

    def _finding(self, finding: Finding) -> Finding:
        places = [finding.location, *finding.related]
        is_hidden = any(self.privacy.hides(place.path, place.source) for place in places)
        location, *related = (Location(*place[:3]) if is_hidden else place for place in places)
        bare = finding._replace(location=location, related=related)
        if finding.rule in _QUOTE_NOTHING:
            return bare
        is_told = not is_hidden or (finding.rule in _OF_SIZE and finding.path not in self.privacy.paths)
        if is_told and (message := self.screen(finding.message)):
            fix = None if finding.fix and self.privacy.mentions_private(finding.fix.description) else finding.fix
            return bare._replace(message=message, advice=self.screen(finding.advice), fix=fix)
        return bare._replace(
            message=HIDDEN_FINDING, advice="Run `memlint check` in your own clone to see it.", fix=None
        )

    def _item(self, item: Item) -> Item | None:
        def is_hidden(line: int) -> bool:
            memory, path = self._view.labelled(item.path) or (self._view.main, "")
            lines = memory.document(path).masked.split("\n") if path in memory.notes else []
            return any(self.privacy.hides(item.path, text) for text in lines[line - 1 : line])

        def gives_away(evidence: str) -> bool:
            if line := re.match(r"line (\d+): ", evidence):
                return is_hidden(int(line[1]))
            commit = re.match(r"[0-9a-f]{8}(?= )", evidence)
            return bool(commit) and any(hidden.startswith(short_id(evidence)) for hidden in self.privacy.commits)

        is_about_private = is_hidden(item.line) or self.privacy.mentions_private(item.summary)
        if self.privacy.mentions_private(" ".join(item.command)) or (is_about_private and item.kind not in _OF_SIZE):
            return None
        if item.kind == "no-trigger" and any(map(gives_away, item.evidence)):  # its command quotes those lines
            return None
        # The code is not memory's to pass on.
        return item._replace(evidence=tuple(line for line in item.evidence if not gives_away(line)), diff="")
