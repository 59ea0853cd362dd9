"""When a claim was made, as a commit of the code.

It dates from when its sentence was written or the note last verified. Rewrapping a sentence, mending another name in
it or moving it to another note doesn't write it anew.
"""

import re
from collections.abc import Iterable, Sequence
from datetime import UTC, date, datetime, time
from functools import cache, cached_property, lru_cache, partial
from itertools import dropwhile
from typing import NamedTuple

from memlint.files import saved_at
from memlint.git.log import merges_touching
from memlint.hosts import HOST
from memlint.memory.lifecycle import verified_on
from memlint.memory.memory import Memory
from memlint.memory.truth.code import Code
from memlint.memory.truth.mentions import Mentions, Said
from memlint.notes.claims.claim import Mention
from memlint.notes.fields import parse_day
from memlint.notes.words import spaced
from memlint.storage.answers import Answers
from memlint.storage.history import SWEEP, Version
from memlint.storage.layout import is_markdown

_NOT_WORDING = (
    r"(?a)\]\([^()]{0,200}\)|\[\[[^\[\]]{0,200}\]\]|<!--[^<>]{0,200}-->"  # links, which fixes and `mv` rewrite
    r"|(?<![\w./:-])(?=[A-Za-z]*+(?:[_\d]|[./:-]\w)|[A-Z]*[a-z]+[A-Z]|[./:-])[\w./:-]+"  # names and numbers
)
_MOST_MOVES = 3


class Origin(NamedTuple):
    """Where a claim came into memory's own history."""

    commit: str  # empty while uncommitted
    time: float  # 0 while uncommitted, unless `is_earlier`
    is_earlier: bool  # a stamp shows that it was written before it came into git
    is_cut_off: bool  # a shallow clone ends here, so it may be older


class Written(NamedTuple):
    since: str | None  # the code's last commit at that moment; None if there was none yet
    is_uncommitted: bool = False  # beside the code, and so as new as the code's own changes
    is_cut_off: bool = False


class _Wording:
    def __init__(self, text: str) -> None:
        self.text = " ".join(text.split())

    @cached_property
    def words(self) -> str:
        """The ordinary words alone."""
        return " ".join(["", *spaced(re.sub(_NOT_WORDING, " ", self.text)).split(), ""])

    def says(self, name: str, sentence: "_Wording") -> bool:
        return sentence.text in self.text or (name in self.text and sentence.words in self.words)


def when_written(memory: Memory, code: Code, claims: Iterable[Said]) -> dict[Said, Written]:
    """Return when each claim was made."""
    mentions: Mentions = {}
    for path, mention in claims:
        mentions.setdefault(path, []).append(mention)
    if not mentions:
        return {}
    answers, tracer = Answers(memory.layer.worktree_cache, "origins"), _Tracer(memory)
    latest = memory.layer.history.last_commits(mentions)
    notes = {path: (memory.tables.key(path), latest.get(path), path in memory.uncommitted) for path in mentions}
    state = ascii(
        (memory.layer.history.gap, sorted(change.source for change in memory.pending if is_markdown(change.source)))
    )
    cached = {note: rows for note, (then, rows) in answers.get(notes.values()).items() if then == state}
    found: dict[Said, Written] = {}
    fresh, in_the_code = {}, cache(partial(_in_the_code, memory, code))
    for path, own in mentions.items():
        rows = cached.get(notes[path], {})
        if missing := [mention for mention in own if mention.span not in rows]:
            rows = fresh[notes[path]] = rows | tracer.origins(path, missing)
        found |= {(path, mention): in_the_code(path, Origin(*rows[mention.span])) for mention in own}
    answers.put(state, fresh)
    return found


def _in_the_code(memory: Memory, code: Code, path: str, origin: Origin) -> Written:
    if code.layer is memory.layer and not origin.is_earlier:
        return Written(origin.commit or code.head, not origin.commit, origin.is_cut_off)
    moment = origin.time or saved_at(memory.snapshot.root / path)
    since = code.layer.history.commit_by(datetime.fromtimestamp(moment, UTC))
    is_cut_off = origin.is_cut_off or (since is None and code.layer.history.gap is not None)
    return Written(since, False, is_cut_off)


class _Tracer:
    """Follows sentences back through a note's versions, reading each version once."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._history = memory.layer.history
        self._sentence = lru_cache(256)(_Wording)
        self._version = lru_cache(512)(self._read)
        self._origin_at = lru_cache(None)(self._describe)
        self._changes_in = lru_cache(None)(lambda commit: self._history.changes_in([commit])[commit])
        self._replaced = lru_cache(None)(self._replaced_beside)

    def origins(self, path: str, mentions: list[Mention]) -> dict[tuple[int, int], tuple[object, ...]]:
        """Return the origin of each of a note's claims, by its span."""
        text, versions = self._memory.document(path).text, self._versions(path)
        verified, rows = self._verification(path, versions), {}
        for mention in mentions:
            name, sentence = (
                " ".join(text[slice(*mention.span)].split()),
                self._sentence(text[slice(*mention.sentence)]),
            )
            origin = self._origin(versions, name, sentence)
            rows[mention.span] = tuple(
                verified if verified and (not verified.time or 0 < origin.time <= verified.time) else origin
            )
        return rows

    def _versions(self, path: str) -> list[Version]:
        """Return a note's changes, with the merge that wrote its text: history keeps no changes of merges."""
        memory = self._memory
        versions, blob, repository = memory.past.versions(path), memory.snapshot.files[path], memory.layer.repository
        if repository and all(version.new != blob for version in versions):
            for merge in merges_touching(repository, [path])[:1]:
                old = versions[0].new if versions else ""
                return [Version(merge.commit, merge.date.toordinal(), path, old, blob, False, False, False), *versions]
        return versions

    def _origin(self, versions: Sequence[Version], name: str, sentence: _Wording, moves: int = 0) -> Origin:
        for version in versions:
            if (before := self._version(version.old)) and before.says(name, sentence):
                continue
            for path, blob in self._replaced(version) if moves < _MOST_MOVES and sentence.words.count(" ") > 3 else ():
                if (other := self._version(blob)) and sentence.text in other.text:
                    earlier = self._memory.past.versions(path)
                    return self._origin(_up_to(earlier, blob), name, sentence, moves + 1)
            return self._origin_at(version)
        return self._origin_at(versions[-1]) if versions else Origin("", 0, False, True)

    def _verification(self, path: str, versions: Sequence[Version]) -> Origin | None:
        """Return where the note's `verified` was set, or the end of its day if that was committed later."""
        if (day := verified_on(self._memory, path)) is None:
            return None
        document = self._memory.document(path)
        place = document.header.place("verified")
        stamp = _Wording(document.text[place.start : place.end] if place else "")
        setting = (v for v in versions if not ((old := self._version(v.old)) and f"{stamp.text} " in old.text))
        version = next(setting, None)
        if version is None or date.fromordinal(version.day - 1) > day:
            return Origin("", _end_of(day), True, False)
        return self._origin_at(version._replace(old=version.new))

    def _read(self, blob: str) -> _Wording | None:
        data = self._memory.blob(blob) if blob else None
        return None if data is None else _Wording(data.decode(errors="replace"))

    def _replaced_beside(self, version: Version) -> list[tuple[str, str]]:
        """Return the earlier text of the other notes that changed together with a version."""
        memory, commit = self._memory, version.commit
        changes = self._changes_in(commit) if commit else memory.pending
        others = (change for change in changes if change.old not in ("", change.new, version.old))
        notes = [(change.old_path, change.old) for change in others if memory.could_hold(change.old_path)]
        return notes if len(notes) < SWEEP else []

    def _describe(self, version: Version) -> Origin:
        moment = next((commit.time for commit in self._history.commits([version.commit])), 0)
        is_cut_off = bool(version.commit and version.boundary) or bool(version.old and not self._version(version.old))
        first = None if version.old else self._version(version.new)
        document = self._memory.past.document(version.new) if first and HOST.files.edit_stamp in first.text else None
        stamp = _moment_of(document.header.fields.get(HOST.files.edit_stamp)) if document else None
        if stamp and datetime.fromtimestamp(stamp, UTC).toordinal() < version.day - 1:
            return Origin(version.commit, stamp, True, is_cut_off)
        return Origin(version.commit, moment, False, is_cut_off)


def _up_to(versions: Iterable[Version], blob: str) -> list[Version]:
    """Return the versions from the one that wrote this content, back."""
    return list(dropwhile(lambda version: version.new != blob, versions))


def _moment_of(stamp: object) -> float | None:
    return _end_of(day) if (day := parse_day(stamp)) and day.year > 1970 else None


def _end_of(day: date) -> float:
    return datetime.combine(day, time.max, UTC).timestamp()
