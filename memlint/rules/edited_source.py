"""A change edits a file that `ingest` filed, other than to redact or delete it.

Sources are the evidence that pages are checked against, and are worth nothing once they are rewritten. Text may be
removed, or replaced by `[redacted]` or asterisks.

Given, `sources/2026-03-09-call.md`:

    ---
    ingested: 2026-03-09T10:00:00Z
    ---
    Their budget is 40,000 a year.

Bad, `sources/2026-03-09-call.md`:

    ---
    ingested: 2026-03-09T10:00:00Z
    ---
    Their budget is 60,000 a year.

Good, `sources/2026-03-09-call.md`:

    ---
    ingested: 2026-03-09T10:00:00Z
    ---
    Their budget is [redacted] a year.

Fix: restore the file, and put the correction in a note.
"""

import re
from collections.abc import Iterator

from memlint.memory.memory import Memory
from memlint.notes.document import Document
from memlint.notes.words import words
from memlint.rules.base import Fault, Rule, Severity
from memlint.storage.layout import Role

_REDACTION = r"(?i)[\[<][^\[\]<>\n]{0,40}(?:redacted|removed)[^\[\]<>\n]{0,40}[\]>]|\bredacted\b|x{4,}"


def check(memory: Memory) -> Iterator[Fault]:
    for change in memory.changes:
        if (
            change.old in ("", change.new)
            or change.path not in memory.notes
            or memory.places[change.path].role != Role.SOURCE
        ):
            continue
        filed = memory.past.document(change.old)
        if filed and "ingested" in filed.header.fields and not _only_redacts(filed, memory.document(change.path)):
            message = "This source was filed as evidence, and the change rewrites it."
            advice = "Restore it, and put the correction in a note. To redact, write `[redacted]`."
            yield Fault(change.path, None, message, advice, subject=change.new)


def _only_redacts(filed: Document, now: Document) -> bool:
    """Return whether every word that is left was there before, in that order."""
    remaining = iter(words(filed.body))
    is_still_filed = now.header.fields.get("ingested") == filed.header.fields["ingested"]
    return is_still_filed and all(word in remaining for word in words(re.sub(_REDACTION, " ", now.body)))


RULE = Rule("edited-source", Severity.ERROR, __doc__, check_memory=check)
