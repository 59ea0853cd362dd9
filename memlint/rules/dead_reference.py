"""A note cites a path that was tracked and is gone.

The agent goes looking for the file, or writes it again. History decides, not the disk: a path that was never tracked
is an example or a build product, and a sentence that was written after the file had gone tells of the past. It also
reports a path that the code no longer spells out, and a file that a drawn tree puts in the wrong folder. See
[claims](claims.md).

Given, `src/tax.py`:

    RATE = 20

Given, `memory/tax.md`:

    Rates are in `src/tax.py`.

Bad, `src/tax.py`, deleted.

Good, `src/tax.py`:

    RATE = 21

Fix: `--fix` follows a rename. That needs `--unsafe` where the sentence forbids something, or cites both paths.
"""

import posixpath
from collections.abc import Iterator

from memlint.memory.memory import Memory
from memlint.memory.truth.changes import broken_claims, may_be_history
from memlint.notes.claims.claim import Kind
from memlint.notes.claims.past_and_planned import is_forbidding
from memlint.notes.edits import Edit, line_span
from memlint.rules.base import Fault, Fix, Rule, Severity, span_of


def check(memory: Memory) -> Iterator[Fault]:
    for claim in broken_claims(memory):
        (kind, cited, *_), verdict = claim.mention.claim, claim.verdict
        if claim.mention.claim.rule == RULE.name:
            shown = claim.mention.text if kind == Kind.MODULE else cited
            yield Fault(
                claim.path,
                claim.mention.span,
                f"{shown} {verdict.now}, so the agent will look for it in vain.",
                "Cite its new path." if verdict.swap else "Check whether the note still holds without it.",
                subject=cited,
                severity=Severity.INFO if may_be_history(memory, claim) else None,
                detail=f"{verdict.path}\0{verdict.swap[1]}" if verdict.swap else "",
            )


def fix(fault: Fault, memory: Memory) -> Fix | None:
    gone, _, moved = fault.detail.partition("\0")
    text = memory.document(fault.path).text
    if not moved or (start := text.find(fault.subject, *span_of(fault))) < 0:
        return None
    end = start + len(fault.subject)
    new = moved if "/" in fault.subject else posixpath.basename(moved)  # a bare name stays bare
    # "Never import from old.py" is about the old path, and would forbid the new one.
    is_about_the_old = is_forbidding(text, start, end) or new in text[slice(*line_span(text, start))].replace(
        fault.subject, ""
    )
    # One project's code says little of a note that others may share.
    is_safe = not (is_about_the_old or memory.layer.is_elsewhere) and memory.past.is_surely_the_same(gone, moved)
    is_a_file = moved in memory.snapshot.files  # where a folder went is a guess
    return Fix(f"cite {new}", (Edit(start, end, new),), safe=is_safe and is_a_file) if new != fault.subject else None


RULE = Rule("dead-reference", Severity.WARNING, __doc__, check_memory=check, fix=fix, sees_code=True, is_of_claims=True)
