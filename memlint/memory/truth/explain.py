"""What the code says now, where it has lost a claim's evidence. A closer look may also clear the claim."""

import posixpath
import re
from collections.abc import Mapping

from memlint.memory.truth.code import Code
from memlint.memory.truth.evidence_patterns import setting_at, version_at
from memlint.memory.truth.grades import Evidence, Grade, Strength
from memlint.memory.truth.losses import Loss
from memlint.memory.truth.present import Evidences
from memlint.memory.truth.verdict import State, Verdict
from memlint.notes.claims.claim import ANY, LISTED, Claim, Kind
from memlint.notes.claims.values import LITERAL, LOOSELY, NUMBER, is_distinct, is_stated, readings_of, simplest
from memlint.notes.secrets import mask
from memlint.notes.symbols import is_symbol

_LONGEST_LINE = 120


def alternatives(claim: Claim, loss: Loss) -> list[Claim]:
    """Return the claims that may hold in place of a broken one."""
    if claim.kind == Kind.MEMBER:
        return [claim._replace(detail=base) for base in loss.heirs]
    if claim.kind in (Kind.VALUE, Kind.VERSION):
        return [claim._replace(detail=ANY, files=(loss.evidence.path,))]
    return [claim._replace(name=heir) for heir in loss.heirs]


def explain(code: Code, claim: Claim, loss: Loss, evidence: Evidences) -> Verdict | None:
    """Return a claim's verdict, given the evidence for it and its alternatives. None if the loss tells nothing."""
    was, now = loss.evidence, evidence[claim]
    broken = Verdict(State.BROKEN, was.path, was.line, loss.commit)
    found = ((other, evidence[other]) for other in alternatives(claim, loss))
    other, there = next(((o, e) for o, e in found if e and e.strength != Strength.HINTED), (claim, None))
    if claim.kind == Kind.VERSION:
        return _new_version(code, claim, broken, there)
    if claim.kind == Kind.VALUE:
        return _new_value(code, claim, broken, there) if was.strength <= Strength.DEFINED else None
    if claim.kind == Kind.MEMBER and there:
        return Verdict(State.HOLDS, there.path, there.line)  # by inheritance
    if claim.kind == Kind.TEXT and not was.line:
        return None  # the same path's own claim tells that
    if claim.kind in LISTED:
        if code.comes_and_goes(was.path):
            return None
        moved = code.successor(was.path)
        swap = (claim.name, moved) if moved and claim.kind != Kind.TREE else None
        return broken._replace(now=f"is now {moved}" if moved else "was deleted", swap=swap)
    if not _is_telling(claim, was, now) or (now and now.grade == was.grade and was.strength != Strength.DECLARED):
        return None
    broken = broken._replace(is_doubtful=not _is_certain(was, now))
    if there:
        return broken._replace(now=f"is now `{other.name}`, in {there.place}", swap=(claim.name, other.name))
    # A namesake that was there all along is not where the thing went.
    has_moved = now is not None and code.is_changed_in(loss.commit, now.path)
    if has_moved and now and now[:2] == (Grade.SECONDARY, Strength.DECLARED) and was.grade != Grade.CITED:
        return None  # a helper that has joined the tests
    return broken._replace(now=_whereabouts(claim, was, now, has_moved, broken.is_doubtful))


def misplaced(code: Code, claim: Claim, drawn: Mapping[Claim, Evidence | None]) -> Verdict | None:
    """Return the verdict of a file that a tree draws under one of its folders, though it lies in another."""
    present = {found.path for found in drawn.values() if found}
    namesakes = code.listed(Claim(Kind.PATH, posixpath.basename(claim.name)))
    if len(namesakes) != 1 or namesakes[0] in present or 2 * len(present) <= len(drawn):
        return None
    (path,), folder = namesakes, Claim(Kind.TREE, posixpath.dirname(claim.name), posixpath.dirname(claim.detail))
    if code.listed(folder) and posixpath.dirname(path) in present and path in code.snapshot.files:
        return Verdict(State.BROKEN, path, now=f"is drawn in the wrong folder: it is {path}")
    return None


def _is_telling(claim: Claim, was: Evidence, now: Evidence | None) -> bool:
    """Return whether a loss says anything of a claim. An ordinary word, or a test's data, comes and goes by chance."""
    if was.strength == Strength.DECLARED and not now:
        return True
    is_still_used = now is not None and now.grade == Grade.SECONDARY and was.strength >= Strength.USED
    is_a_tests_data = was.grade == Grade.SECONDARY and (was.strength >= Strength.USED or not is_symbol(claim.name))
    return not (claim.is_a_word or (is_still_used and claim.kind != Kind.TEXT) or is_a_tests_data)


def _is_certain(was: Evidence, now: Evidence | None) -> bool:
    """Return whether what is gone was the project's own. A library's name stays true when the code stops using it."""
    if now is None:
        return was.strength <= (Strength.DECLARED if was.grade == Grade.SECONDARY else Strength.DEFINED)
    return was.strength == Strength.DECLARED and was.grade < now.grade


def _whereabouts(claim: Claim, was: Evidence, now: Evidence | None, has_moved: bool, is_doubtful: bool) -> str:
    if claim.kind == Kind.MEMBER:
        return f"is no longer part of `{claim.detail}`, in {was.path}"
    if now and now.grade == was.grade:
        return f"is no longer defined in {was.path}, though {now.place} still has the name"
    if now and (has_moved or now.grade == Grade.SECONDARY) and now.strength != Strength.HINTED:
        where = "survives only in tests or samples, as" if now.grade == Grade.SECONDARY else "is now"
        return f"has left {was.path}, and {where} in {now.place}"
    if claim.kind in (Kind.QUOTE, Kind.COMMAND) or now or is_doubtful:
        return f"is no longer in {was.path}"
    return f"is gone from the code (it was in {was.path})"


def _new_version(code: Code, claim: Claim, broken: Verdict, there: Evidence | None) -> Verdict | None:
    if there is None:
        is_dropped = broken.path in code.snapshot.files
        return broken._replace(now=f"is no longer a dependency in {broken.path}") if is_dropped else None
    if there.grade != Grade.CITED or (source := code.source(there.path)) is None:
        return None
    found = (version_at(source.lowercase, place, claim.name) for place in source.lowercase.places(claim.name))
    if len(versions := set(filter(None, found))) != 1:
        return None
    (version,) = versions
    as_exact = ".".join(version.split(".")[: claim.detail.count(".") + 1])
    return broken._replace(now=f"is out of date: {there.place} has {version}", swap=(claim.detail, as_exact))


def _new_value(code: Code, claim: Claim, broken: Verdict, there: Evidence | None) -> Verdict | None:
    source = code.source(there.path) if there and there.strength <= Strength.DEFINED else None
    if not (there and source):
        return None
    settings = list(dict.fromkeys(filter(None, map(setting_at, source.places(claim.name)))))
    # An ordinary word may be set in many places, each for its own purpose, and so may a key in another file.
    if there.grade == Grade.CITED:
        is_the_same_setting = is_distinct(claim.name) or len(settings) == 1
    else:
        is_the_same_setting = is_distinct(claim.name) and there[:2] == (Grade.CODE, Strength.DECLARED)
    if not is_the_same_setting or any(claim.detail in readings_of(setting) for setting in settings):
        return None
    old, new = claim.detail.lstrip(LOOSELY), simplest(settings[0])
    if re.fullmatch(NUMBER, old) and not is_stated(new):
        return None  # it is worked out now, and may come to the same
    line = source.line(there.line)
    shown = mask(line).rstrip(",;")
    shown = shown if len(shown) <= _LONGEST_LINE else f"{shown[:_LONGEST_LINE]}…"
    # Only a literal can stand in prose.
    can_be_copied = mask(line) == line and (old == claim.detail or re.fullmatch(LITERAL, new)) and new[-1] not in "[({"
    return broken._replace(
        now=f"is out of date: {there.place} has `{shown}`", swap=(claim.detail, new) if can_be_copied else None
    )
