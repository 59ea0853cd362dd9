"""The code no longer bears out what a note says of it.

The agent believes the note, and calls a function that is gone or relies on a value that has changed. History decides,
in any language: a claim is broken if the code has lost its evidence since its sentence was written. It warns at the
commit that breaks it, and never refuses a commit of code. [Claims](claims.md) lists what counts as one, and
when an old one is only information.

Given, `src/oven.py`:

    MAX_TRAYS = 6

Given, `memory/oven.md`:

    A batch is limited by `MAX_TRAYS = 6`.

Bad, `src/oven.py`:

    MAX_TRAYS = 9

Good, `src/oven.py`:

    MAX_TRAYS: int = 6

Fix: correct the sentence. `--fix --unsafe` writes in a new name or value. If the note is right as it is,
`memlint verify` says so.
"""

import re
from collections.abc import Iterator

from memlint.memory.memory import Memory
from memlint.memory.truth.changes import broken_claims, may_be_history
from memlint.notes.claims.claim import Kind
from memlint.notes.claims.past_and_planned import is_forbidding
from memlint.notes.claims.values import LITERAL, LOOSELY, plain_value
from memlint.notes.edits import Edit
from memlint.notes.text import short_id
from memlint.rules.base import Fault, Fix, Rule, Severity, span_of

_ASSIGNED = r"(?:=|:(?![^=]{1,30}=))[ `*]*(.+)"
_ADVICE = "Correct the sentence. If it is right as it is, run `memlint verify` on the note."


def check(memory: Memory) -> Iterator[Fault]:
    for claim in broken_claims(memory):
        (kind, name, *_), verdict = claim.mention.claim, claim.verdict
        if claim.mention.claim.rule == RULE.name:
            since = f" It broke in commit {short_id(verdict.broken_by)}." if verdict.broken_by else ""
            message = claim.correction + since
            detail = "\0".join(verdict.swap or ())
            severity = Severity.INFO if may_be_history(memory, claim) else None
            yield Fault(claim.path, claim.mention.span, message, _ADVICE, f"{kind} {name}", severity, detail=detail)


def fix(fault: Fault, memory: Memory) -> Fix | None:
    old, _, new = fault.detail.partition("\0")
    text, (start, end) = memory.document(fault.path).text, span_of(fault)
    if not new or is_forbidding(text, start, end):
        return None
    is_assigned = fault.subject.startswith(Kind.VALUE) and not old.startswith(LOOSELY)
    old = old.lstrip(LOOSELY)
    written = _ASSIGNED if is_assigned else rf"(?i)((?:(?<=\bv)|(?<![\w.])){re.escape(old)}(?!\w|\.\d)|{LITERAL})"
    matches = re.compile(written).finditer(text, start, end)
    if not (match := next((m for m in reversed(list(matches)) if plain_value(m[1]) == plain_value(old)), None)):
        return None
    # A text keeps the note's own quotes, and a number from the environment gets none.
    quote = match[1][0] * (match[1][0] in "\"'")
    new = f"{quote}{new[1:-1]}{quote}" if re.fullmatch(r"""(["']).*\1""", new) else new
    # The rest of the sentence may have been true only of the old one.
    return Fix(f"write {new}", (Edit(*match.span(1), new),), safe=False)


RULE = Rule("outdated-claim", Severity.WARNING, __doc__, check_memory=check, fix=fix, sees_code=True, is_of_claims=True)
