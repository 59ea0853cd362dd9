"""A phrase such as "yesterday" or "next Friday" has no absolute date by it.

A note is read months after it is written, and the agent takes "last week" at its word. Code, quotations, durations,
"the last week of each month", "today" meaning at present, and dated logs are left alone. So is a standing rule, such
as "orders placed before noon ship tomorrow". Only what plainly tells of one event is an error: a doubtful phrase is a
warning where a short note tells of the past or of a plan, and otherwise information. So is one in a page on an outside
document. In a wiki only phrases such as "yesterday" count, and only until they are committed. Only English is
recognised.

Bad, `memory/deploy.md`:

    The deploy broke yesterday.

Good, `memory/deploy.md`:

    The deploy broke on 2026-03-09.

Fix: `--fix` writes the date, counted from the day on which the phrase was written, in its author's time zone.
There is no fix where that day is unknown (an import, a shallow clone, moved text) or the phrase is ambiguous.
"""

import re
from collections.abc import Iterator

from memlint.memory.memory import Memory
from memlint.notes.edits import Edit, Span
from memlint.notes.phrase_dates import absolute
from memlint.notes.phrases import Phrase, find_phrases
from memlint.notes.records import is_dated
from memlint.notes.text import quoted
from memlint.notes.words import estimate_tokens, words
from memlint.rules.base import Context, Fault, Fix, Rule, Severity, span_of
from memlint.storage.facts import ONE_FACT, is_of_another_author
from memlint.storage.layout import LIVE, Role
from memlint.storage.tables import File

_OF_NEWS = r"(?i)yesterday|today|tomorrow|(?:last|next) (?:week|\w+day)"


def check(file: File, context: Context) -> Iterator[Fault]:
    document = file.document
    is_short = estimate_tokens(document.text) <= ONE_FACT
    for phrase in find_phrases(document):
        if is_dated(document.path) or document.header.fields.get("type") == "session":
            return
        start, end, text, *_ = phrase
        yield Fault(
            document.path,
            (start, end),
            f"{quoted(text)} will mean another time when the agent reads it.",
            "Write the date, as YYYY-MM-DD.",
            subject=" ".join([*words(document.text[max(0, start - 40) : start])[-1:], *words(text)]),
            severity=_severity(file, phrase, is_short),
            detail="" if phrase.certain else "doubtful",
            may_be_meant=file.place.is_a_page,
        )


def _severity(file: File, phrase: Phrase, is_short: bool) -> Severity | None:
    fields = file.document.header.fields
    # A page that counts back is mostly telling a story, from that story's present.
    is_a_story = file.place.is_a_page and not re.search(_OF_NEWS, phrase.text)
    if is_a_story or is_of_another_author(file.place, fields):
        return Severity.INFO
    if phrase.certain:
        return Severity.WARNING if "date" in fields else None
    # Instructions, wikis and long notes mostly describe a product, with its own Fridays and last months.
    return Severity.WARNING if phrase.has_a_tense and file.place.is_in_agent_store and is_short else Severity.INFO


def fix(fault: Fault, memory: Memory) -> Fix | None:
    span = Span(*span_of(fault))
    written = memory.past.day_written(fault.path, span)
    document = memory.document(fault.path)
    if not (dated := written and absolute(document.prose, span.start, written)):
        return None
    # A heading's words are its anchor, which links may use.
    in_heading = any(heading.start <= span.start < heading.end for heading in document.markdown.find("heading"))
    is_settled = fault.may_be_meant and fault.path not in memory.uncommitted
    is_doubtful = fault.detail or fault.severity == Severity.INFO or is_settled
    return Fix(f'write "{dated}"', (Edit(*span, dated),), safe=not (is_doubtful or in_heading))


RULE = Rule(
    "relative-date", Severity.ERROR, __doc__, check_note=check, fix=fix, roles=LIVE - {Role.LOG, Role.PROCEDURE}
)
