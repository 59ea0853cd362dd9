"""The best evidence that the code now has for each claim.

An answer is cached with the state of the code that it is for. In another state, only the files that differ are read.
"""

from collections.abc import Collection, Iterable, Sequence
from functools import partial
from zlib import crc32

from memlint.git.log import paths_between
from memlint.memory.truth.code import Code
from memlint.memory.truth.evidence_patterns import evidence_in
from memlint.memory.truth.finder import Finder
from memlint.memory.truth.grades import Evidence, Grade, Strength, grade_of, is_secondary, listing_grade, readings
from memlint.memory.truth.reader import Reader
from memlint.notes.claims.claim import LISTED, Claim

Evidences = dict[Claim, Evidence | None]


def evidence_for(code: Code, claims: Iterable[Claim], within: Collection[str] | None = None) -> Evidences:
    """Search the text of all the code, or only `within` some files. Raises OutOfReach."""
    if within is not None:
        return _best_evidence(code, claims, within)
    claims = list(claims)
    code.evidence |= _best_evidence(code, [claim for claim in claims if claim not in code.evidence], None)
    return {claim: code.evidence[claim] for claim in claims}


def _best_evidence(code: Code, claims: Iterable[Claim], within: Collection[str] | None) -> Evidences:
    asked = {claim: readings(claim) for claim in claims}
    listed = {claim: _in_the_listing(code, claim) for own in asked.values() for claim in own}
    textual = [claim for claim in listed if claim.kind not in LISTED]
    written = _in_the_text(code, textual) if within is None else _search(code, textual, within)
    return {
        claim: min((found for one in own for found in (listed[one], written.get(one)) if found), default=None)
        for claim, own in asked.items()
    }


def _in_the_listing(code: Code, claim: Claim) -> Evidence | None:
    strength = Strength.DECLARED if claim.kind in LISTED else Strength.USED
    found = (Evidence(listing_grade(claim, path), strength, path) for path in code.listed(claim))
    return min((evidence for evidence in found if evidence.grade != Grade.NOWHERE), default=None)


def _in_the_text(code: Code, claims: list[Claim]) -> Evidences:
    if not claims:
        return {}
    answers, uncommitted = code.answers("evidence"), _uncommitted(code)
    state = f"{code.head} {crc32(ascii(sorted(uncommitted.items())).encode()):08x}"
    cached = answers.get(claims)
    found: Evidences = {claim: row and Evidence(*row) for claim, (_, row) in cached.items()}
    behind = [claim for claim in claims if claim not in cached or cached[claim][0] != state]
    if not behind:
        return found
    earlier = answers.get({cached[claim][0] for claim in behind if claim in cached})
    differing = {old: _differing(code, head, then, uncommitted) for old, (_, (head, then)) in earlier.items()}
    known = [claim for claim in behind if claim in cached and differing.get(cached[claim][0]) is not None]
    changed = {path for paths in differing.values() for path in paths or ()}
    latest = _search(code, known, changed)
    lost = set(behind).difference(known)
    for claim in known:
        old, new = found[claim], latest.get(claim)
        if old and old.path in changed and not (new and new[:3] <= old[:3]):
            lost.add(claim)  # the next best may be in any file
        found[claim] = new if not old or old.path in changed else min(old, new or old)
    found |= dict.fromkeys(lost) | _search(code, lost, code.snapshot.files)
    rows = {claim: evidence and tuple(evidence) for claim in behind for evidence in [found[claim]]}
    answers.update(state, rows, cached)
    answers.put(state, {state: (code.head, uncommitted)})
    return found


def _uncommitted(code: Code) -> dict[str, str]:
    ids = {change.old_path: "" for change in code.pending} | {change.path: change.new for change in code.pending}
    return {path: blob for path, blob in ids.items() if code.includes(path)}


def _differing(code: Code, head: str | None, then: dict[str, str], now: dict[str, str]) -> set[str] | None:
    """Return the files that differ from an earlier state, or None if git no longer has it."""
    paths = {path for path, _ in then.items() ^ now.items()}
    if head == code.head:
        return paths
    committed = paths_between(code.layer.require_git("claims"), head, code.head) if head and code.head else None
    return None if committed is None else paths.union(committed)


def _search(code: Code, claims: Collection[Claim], paths: Iterable[str]) -> dict[Claim, Evidence]:
    best: dict[Claim, Evidence] = {}
    files = code.snapshot.files
    readable = sorted(path for path in paths if path in files and code.includes(path)) if claims else []
    for in_tests in (False, True):  # by then most claims are settled
        wanted = [c for c in claims if c.files or c not in best or best[c].grade == Grade.SECONDARY]
        wants = Finder(wanted).wants
        versions = [(path, files[path]) for path in readable if is_secondary(path) == in_tests and wants(path)]
        for claim, evidence in code.divide(partial(_best_in, wanted), versions, "Reading the code"):
            best[claim] = min(evidence, best.get(claim, evidence))
    return best


def _best_in(claims: list[Claim], reader: Reader, versions: Sequence[tuple[str, str]]) -> list[tuple[Claim, Evidence]]:
    best: dict[Claim, Evidence] = {}
    finder = Finder(claims)
    for source in filter(None, reader.read(versions)):
        for claim in finder.candidates(source):
            # An ordinary word is everywhere, and its definition is not worth the search.
            strongest, so_far = int(Strength.USED if claim.is_a_word else Strength.DECLARED), best.get(claim)
            could_be_better = so_far is None or (grade_of(claim, source.path), strongest) < so_far[:2]
            if could_be_better and (evidence := evidence_in(source, claim, strongest)):
                evidence = evidence._replace(strength=max(evidence.strength, strongest))
                best[claim] = min(evidence, so_far or evidence)
    return list(best.items())
