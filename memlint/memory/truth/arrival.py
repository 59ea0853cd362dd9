"""Whether a file got its evidence for a claim only after some commit."""

from collections.abc import Iterable

from memlint.memory.truth.code import Code
from memlint.memory.truth.evidence_patterns import evidence_in
from memlint.memory.truth.grades import Evidence
from memlint.notes.claims.claim import Claim

Arrival = tuple[Claim, str, bool, str]  # a claim, the path of its evidence, whether that is in the text, and a commit


def arrival(claim: Claim, evidence: Evidence, since: str) -> Arrival:
    return claim._replace(files=(evidence.path,)), evidence.path, bool(evidence.line), since


def came_later(code: Code, arrivals: Iterable[Arrival]) -> set[Arrival]:
    """Return those for which the file lacked the evidence in the commit. In doubt, as after a rename, it had it."""
    answers, asked = code.answers("arrivals"), set(arrivals)
    known = {question: answer for question, (_, answer) in answers.get(asked).items()}
    fresh = {question: _lacked(code, *question) for question in asked - known.keys()}
    answers.put("", fresh)
    return {question for question, has_lacked in (known | fresh).items() if has_lacked}


def _lacked(code: Code, claim: Claim, path: str, is_in_the_text: bool, since: str) -> bool:
    if not (edits := code.edits_since(path, since)) or (first := edits[-1][1]).source:
        return False
    if not (first.old and is_in_the_text):
        return not first.old
    then = code.source(path, first.old)
    return then is not None and evidence_in(then, claim) is None
