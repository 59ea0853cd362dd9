"""Invisible or direction-changing characters hide text from a reviewer.

The model reads what a person can't see, so they are a way to slip instructions past a pull request. The joiners and
marks that emoji and some scripts need are left alone. In logs, raw copies and vendored skills, so are stray zero-width
characters and a terminal's colours.

Bad, `memory/style.md`:

    Use four<U+200B> spaces.

Good, `memory/style.md`:

    Use four spaces.

Fix: `--fix` removes zero-width characters, and spells out those in code. Look at the others first;
`--fix --unsafe` removes them too.
"""

import re
from collections.abc import Iterator
from itertools import islice

from memlint.memory.memory import Memory
from memlint.notes.edits import Edit, line_span
from memlint.notes.text import HIDDEN, JOINERS, ZERO_WIDTH, plural, quoted
from memlint.rules.base import Context, Fault, Fix, Rule, Severity, span_of
from memlint.storage.layout import EVERY_ROLE, Role
from memlint.storage.tables import File

_STRAY = f"[{ZERO_WIDTH}{JOINERS}]{{1,3}}"
_COLOUR = r"\x1b\[(?:(?:[0-7]|2\d|3[1-7]|39|9[0-7])[;m])+(?<=m)"  # a terminal's, but not one that conceals
_RUN = f"[{HIDDEN}{JOINERS}]+"
_RIGHT_TO_LEFT = "[\u0590-\u08ff]"
# A selector picks a glyph only for a symbol, a keycap, an ideograph or a letter of a few scripts.
_HAS_VARIANTS = (
    "[#*0-9\xa9\xae\u2000-\u33ff\U0001f000-\U0001faff][\ufe0e\ufe0f]"
    "|[0\u1000-\u109f\u2100-\u303f\ua840-\uaa7f\uff01-\uff1f\U00010ac0-\U0001d7ff][\ufe00-\ufe02]"
    "|[\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff][\ufe00-\ufe02\U000e0100-\U000e01ef]"
)
_TAGS = 0xE0000
_REACH = 200


def check(file: File, context: Context) -> Iterator[Fault]:
    faults = _faults_in(file.document.path, file.document.text)
    # Copied pages and pasted output are full of stray marks, which can hide nothing.
    is_pasted = file.place.role in (Role.MATERIAL, Role.LOG)
    return (fault for fault in faults if fault.detail) if is_pasted else faults


def check_imported_data(memory: Memory) -> Iterator[Fault]:
    for path in memory.host.imported_data:
        text = (memory.snapshot.read(path) or b"").decode("utf-8-sig", errors="replace")
        yield from (fault._replace(where=None) for fault in islice(_faults_in(path, text), 100))


def _faults_in(path: str, text: str) -> Iterator[Fault]:
    if text.isascii() and "\x1b" not in text and "\x08" not in text:
        return
    for run in re.finditer(_RUN, text):
        if _is_needed(run, text):
            continue
        names = ", ".join(f"U+{ord(char):04X}" for char in list(dict.fromkeys(run[0]))[:3])
        spelt = "".join(chr(ord(char) - _TAGS) for char in run[0] if _TAGS + 32 <= ord(char) < _TAGS + 127)
        what = f"They spell {quoted(spelt, 200)}" if spelt else "The agent reads what a reviewer can't see"
        message = f"{plural(len(run[0]), 'hidden character')} ({names}). {what}."
        yield Fault(
            path,
            run.span(),
            message,
            "Remove them.",
            ascii(run[0][:40]),
            detail="" if re.fullmatch(_STRAY, run[0]) or re.compile(_COLOUR).match(text, run.start()) else "hides",
        )


def _is_needed(run: re.Match[str], text: str) -> bool:
    before, hidden, after = text[run.start() - 1 : run.start()], run[0], text[run.end() : run.end() + 1]
    if re.fullmatch("[\ufe00-\ufe0f\U000e0100-\U000e01ef]", hidden):
        return re.fullmatch(_HAS_VARIANTS, before + hidden) is not None
    if re.fullmatch("\ufe0f?[\u200c\u200d]", hidden):
        return not before.isascii()  # joins emoji, or shapes a script
    if hidden == "\u200b":
        return "`" in (before, after) or "\u0e00" <= before <= "\u17ff"  # escapes a fence, or parts Thai words
    if before == "\U0001f3f4":
        return re.fullmatch("[\U000e0061-\U000e007a]{5}\U000e007f", hidden) is not None  # a regional flag
    nearby = text[max(0, run.start() - _REACH) : run.end() + _REACH]
    line = nearby[slice(*line_span(nearby, min(run.start(), _REACH)))]
    return bool(re.fullmatch("[\u202a-\u202c\u2066-\u2069]{1,2}", hidden) and re.search(_RIGHT_TO_LEFT, line))


def fix(fault: Fault, memory: Memory) -> Fix | None:
    if fault.path not in memory.notes:
        return None
    (start, end), document = span_of(fault), memory.document(fault.path)
    hidden = document.text[start:end]
    harmless = not hidden.strip(ZERO_WIDTH)
    code = next((code for code in document.markdown.find("code", "block") if code.start <= start < code.end), None)
    if code and harmless:  # it may be shown on purpose; or, in a block, be part of a command that would no longer run
        spelt = "".join(f"<U+{ord(char):04X}>" for char in hidden)
        return Fix(f"write {spelt}", (Edit(start, end, spelt),), safe=code.kind == "code")
    return Fix("remove them", (Edit(start, end, ""),), safe=harmless)


RULE = Rule(
    "hidden-text",
    Severity.ERROR,
    __doc__,
    check_note=check,
    check_memory=check_imported_data,
    fix=fix,
    roles=EVERY_ROLE,
    reads_material=True,
    is_safety=True,
)
