"""Line numbers and counts, which are judged against the code as it was when they were written."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

from memlint.memory.truth.code import Code
from memlint.memory.truth.source import Source
from memlint.memory.truth.verdict import State, Verdict
from memlint.notes.claims.claim import Claim, Kind
from memlint.storage.matching import matching

_SLACK = 2  # lines by which code may move, and still be found at a glance
_LANDMARKS = 3  # lines from the cited one on, any of which shows where it went
_WINDOW = 8


def judge_anchored(code: Code, claims: Iterable[tuple[Claim, str]]) -> dict[tuple[Claim, str], Verdict]:
    """Return the verdict of each claim that held in the commit given with it. Raises OutOfReach."""
    questions = {(claim, since, _subject(code, claim)) for claim, since in claims}
    answers, state = code.answers("anchored"), f"{code.head}"
    cached = answers.get(questions).items()
    rows = {question: row for question, (then, row) in cached if then == state or _still_holds(code, row, then)}
    code.learn_order(since for _, since, subject in questions - rows.keys() if subject)
    fresh = {
        (claim, since, subject): (_line if claim.kind == Kind.LINE else _count)(code, claim, since, subject)
        for claim, since, subject in questions - rows.keys()
        if subject
    }
    packed = {question: verdict and (str(verdict.state), *verdict[1:]) for question, verdict in fresh.items()}
    answers.put(state, packed)
    return {question[:2]: Verdict(*row) for question, row in (rows | packed).items() if row}


def _still_holds(code: Code, row: tuple[Any, ...] | None, head: str) -> bool:
    """Return whether an answer from another HEAD stands. Only which commit broke a claim depends on that."""
    if row is None or (verdict := Verdict(*row)).state != State.BROKEN:
        return True
    is_behind = verdict.line and verdict.broken_by and code.layer.history.commits([head])
    return bool(is_behind) and not code.edits_since(verdict.path or "", head)


def entries(code: Code, glob: str, files: Iterable[str]) -> dict[str, str]:
    """Return what each file counts as: itself if a glob matches it, or the entry of a folder that it lies in."""
    if not glob.endswith("/"):
        return {file: file for file in matching(code.layer.cache, [f"**/{glob}"], files)}
    inside = ((file, *f"/{file}".partition(f"/{glob}")) for file in files if glob in file)
    return {file: f"{above}/{glob}{below.partition('/')[0]}"[1:] for file, above, is_in, below in inside if is_in}


def _literal(glob: str) -> str:
    return max(re.split(r"[*{}]", glob), key=len)


def _subject(code: Code, claim: Claim) -> tuple[str, ...]:
    """Return all of the present code that a verdict depends on; nothing if the path itself is dead or unclear."""
    if claim.kind == Kind.COUNT:
        return tuple(sorted(set(entries(code, claim.name, code.snapshot.files).values())))
    files = [path for path in code.listed(claim) if path in code.snapshot.files and not code.is_memory(path)]
    files = [claim.name] if claim.name in files else files
    return (files[0], code.snapshot.files[files[0]]) if len(files) == 1 else ()


def _count(code: Code, claim: Claim, since: str, now: tuple[str, ...]) -> Verdict | None:
    stated, history = int(claim.detail), code.layer.history
    changes = history.arrivals_and_departures(_literal(claim.name)) | {"": code.pending}
    named = {path for own in changes.values() for change in own for path in (change.path, change.old_path)}
    entry_of = entries(code, claim.name, named | code.snapshot.files.keys())
    files_in = Counter(entry_of[file] for file in entry_of.keys() & code.snapshot.files.keys())
    broken_by = None
    for commit in (commit for commit in ["", *code.commits_since(since)] if commit in changes):
        arrivals = {change.path for change in changes[commit] if change.new and (change.source or not change.old)}
        departures = {change.old_path for change in changes[commit] if change.frees_path}
        files_in.update(entry_of[file] for file in departures & entry_of.keys())
        for file in arrivals & entry_of.keys():
            files_in[entry_of[file]] -= 1
            if files_in[entry_of[file]] <= 0:
                del files_in[entry_of[file]]
        broken_by = commit if broken_by is None and len(files_in) == stated else broken_by
    if len(files_in) != stated:
        return None
    folder = now[0].rpartition("/")[0] or "."
    if len(now) == stated:
        return Verdict(State.HOLDS, folder)
    swap = claim.detail, str(len(now))
    return Verdict(State.BROKEN, folder, 0, broken_by, f"is out of date: there are now {len(now)}", swap)


def _line(code: Code, claim: Claim, since: str, subject: tuple[str, ...]) -> Verdict | None:
    path, blob = subject
    first, _, last = claim.detail.partition("-")
    number = int(first)
    then = code.source_at(path, since)
    landmarks = _landmarks(then, number) if then else []
    now = code.source(path, blob)
    if not (landmarks and now):
        return None
    slack = max(_SLACK, (int(last or first) - number) * 2 // 3)

    def is_in_place(source: Source | None) -> bool:
        shift = _shift(source, landmarks) if source else None
        return shift is not None and abs(shift) <= slack

    if is_in_place(now):
        return Verdict(State.HOLDS, path, number)
    broken_by = next(
        commit for commit, change in code.edits_since(path, since) if is_in_place(code.source(path, change.old))
    )
    if (shift := _shift(now, landmarks)) is None:
        return Verdict(State.BROKEN, path, number, broken_by, "cites code that is no longer in that file")
    if _shift(now, landmarks[:1]) is None or landmarks[0][0] > number + _SLACK:
        return Verdict(State.BROKEN, path, number, broken_by, f"has moved to about line {number + shift}")
    moved = f"{number + shift}-{int(last) + shift}" if last else str(number + shift)
    return Verdict(State.BROKEN, path, number, broken_by, f"has moved to line {moved}", (claim.detail, moved))


def _lines(source: Source) -> list[bytes]:
    return [line.strip() for line in source.data.split(b"\n")]


def _landmarks(source: Source, number: int) -> list[tuple[int, bytes]]:
    """Return the first lines from a cited one on that stand only once in their file."""
    lines = _lines(source)
    window = enumerate(lines[number - 1 : number - 1 + _WINDOW], number - 1) if number else ()
    return [(at, line) for at, line in window if len(line) > 5 and lines.count(line) == 1][:_LANDMARKS]


def _shift(source: Source, landmarks: list[tuple[int, bytes]]) -> int | None:
    lines = _lines(source)
    for was_at, landmark in landmarks:
        if shifts := [at - was_at for at, line in enumerate(lines) if line == landmark]:
            return min(shifts, key=abs)
    return None
