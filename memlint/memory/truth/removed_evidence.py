"""What evidence a change takes away.

That shows in one file's two versions, so no old tree is ever searched, and the commit that is being made is judged
like any before it.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from memlint.git.log import Change
from memlint.memory.truth.code import Code, label_of, labels, names_path
from memlint.memory.truth.evidence_patterns import definitions, evidence_in, strength_at
from memlint.memory.truth.finder import Finder
from memlint.memory.truth.grades import Evidence, Strength, is_secondary, listing_grade
from memlint.memory.truth.reader import Reader
from memlint.memory.truth.source import Excerpt, Source
from memlint.memory.truth.touched import touched
from memlint.notes.claims.claim import LISTED, Claim, Kind

Wanted = Mapping[Claim, int]  # for each claim, a mask of those who ask about it


class Step(NamedTuple):
    commit: str  # empty while uncommitted
    generation: int
    askers: int  # a mask of those to whom it is news
    change: Change


class Taken(NamedTuple):
    claim: Claim
    step: Step
    evidence: Evidence  # as it was
    heirs: tuple[str, ...] = ()  # names that may have taken its place: a symbol's new name, or a class's bases


def taken_by(code: Code, steps: Sequence[Step], wanted: Wanted) -> Iterator[Taken]:
    """Yield what the steps, which come newest first, take away. Raises OutOfReach."""
    yield from _freed_paths(code, steps, wanted)
    finder = Finder(wanted)
    edits = [step for step in steps if code.is_an_edit(step.change) and finder.wants(step.change.old_path)]
    edits.sort(key=lambda step: step.change.path)
    yield from code.divide(partial(_from_text, wanted), edits, "Reading earlier code")


def _freed_paths(code: Code, steps: Iterable[Step], claims: Iterable[Claim]) -> Iterator[Taken]:
    """Yield the claims that name a file that a step renames or deletes, or a folder around it."""
    by_label: dict[str, list[Claim]] = {}
    for claim in (claim for claim in claims if not claim.files):
        by_label.setdefault(label_of(claim), []).append(claim)
    for step in (step for step in steps if step.change.frees_path and code.layer.sees(step.change.old_path)):
        path = step.change.old_path
        while path:
            for claim in (claim for label in labels(path) for claim in by_label.get(label, ())):
                if names_path(claim, path) and (claim.kind in LISTED or not code.is_memory(path)):
                    strength = Strength.DECLARED if claim.kind in LISTED else Strength.DEFINED
                    yield Taken(claim, step, Evidence(listing_grade(claim, path), strength, path))
            path = path.rpartition("/")[0]


def _from_text(wanted: Wanted, reader: Reader, steps: Sequence[Step]) -> list[Taken]:
    found = []
    # Of all that tests hold, only what they declare is lost with them.
    finders = Finder(wanted), Finder(c for c in wanted if c.files or c.kind in (Kind.SYMBOL, Kind.COMMAND))
    for step, (old, new) in zip(steps, reader.edits([step.change for step in steps]), strict=True):
        if old is None:
            continue
        part = Excerpt(old.path, touched(old.data, new.data)) if new else old
        for claim in finders[is_secondary(old.path)].candidates(old, part.data):
            # A cited file that moves is a dead reference, and takes no symbol with it.
            is_asked = wanted[claim] & step.askers and not (claim.files and step.change.frees_path)
            # Of the past only definitions count, and looking for one in the part spares reading the whole.
            if is_asked and (not step.commit or _may_define(part, claim)) and (was := _lost(claim, old, new, step)):
                found.append(Taken(claim, step, was, tuple(_heirs(claim, old, new)) if new else ()))
    return found


def _may_define(part: Source, claim: Claim) -> bool:
    if claim.kind in (Kind.FLAG, Kind.QUOTE, Kind.VERSION):  # these can take more than a line to tell
        return True
    found = evidence_in(part, Claim(Kind.SYMBOL, claim.name) if claim.kind == Kind.MEMBER else claim, Strength.DEFINED)
    return found is not None and found.strength <= Strength.DEFINED


def _lost(claim: Claim, old: Source, new: Source | None, step: Step) -> Evidence | None:
    was = evidence_in(old, claim)
    if was is None and not step.commit and not claim.files and claim.kind in (Kind.SYMBOL, Kind.FLAG, Kind.TEXT):
        # Even a comment shows that the code knew of the thing, and whoever removes it knows whether it still does.
        old, new = Excerpt(old.path, old.data), new and Excerpt(new.path, new.data)
        was = (found := evidence_in(old, claim)) and found._replace(strength=max(found.strength, Strength.USED))
    if was is None or was.strength > (Strength.DEFINED if step.commit else Strength.QUOTED):
        return None
    now = new and evidence_in(new, claim)
    return was if not now or now.strength > was.strength else None


def _heirs(claim: Claim, old: Source, new: Source) -> Iterator[str]:
    if claim.kind == Kind.MEMBER:
        for place in definitions(new, claim.detail):
            yield from re.findall(r"\b[A-Z]\w+", place.after)
    elif claim.kind in (Kind.SYMBOL, Kind.FLAG, Kind.COMMAND):
        # A new name on an otherwise unchanged line. Where the name is all that the line has, that proves nothing.
        places = [place for place in old.places(claim.name) if re.search(r"\w", place.before + place.after)]
        for place in sorted(places, key=strength_at)[:3]:
            line = rf"(?m)^{re.escape(place.before)}([\w:-]+){re.escape(place.after)}$"
            found = (match for match in re.finditer(line, new.code) if not old.places(match[1]))
            following = old.line_after(place.offset)
            names = {m[1] for m in found if new.line_after(m.start()) == following or _are_alike(m[1], claim.name)}
            if len(names) == 1:
                yield from names
                return


def _are_alike(*names: str) -> bool:
    first, second = ({part.lower() for part in re.findall(r"[A-Z]?[a-z]{3,}|[A-Z]{4,}", name)} for name in names)
    return not first.isdisjoint(second)
