"""Items for what loads in every session: a full index, and long instructions."""

from collections.abc import Iterator

from memlint.curation.items import APPLY, Item
from memlint.hosts.loading import measure
from memlint.lint.findings import Finding
from memlint.memory.index_parts import plan_split
from memlint.memory.memory import Memory
from memlint.memory.startup import agents_in_use, startup_files
from memlint.notes.document import Document
from memlint.notes.edits import Edit, apply_edits
from memlint.notes.outline import Section, sections
from memlint.notes.text import plural, quoted
from memlint.rules import size_cap
from memlint.rules.base import Severity
from memlint.rules.context_budget import NEARLY_FULL
from memlint.storage.layout import scope_of
from memlint.write.sections import is_movable

_WORTH_MOVING = 6  # lines; the heading and the pointer stay
_WHOLE = 0.9  # a section with this share of the text is the file itself, under its title
_POINTER = f"{'.' * 150}\n\n"  # as much as takes a section's place


def is_full(memory: Memory, index: str) -> bool:
    return index in memory.host.capped_indexes and memory.host.files[index].fullness >= NEARLY_FULL


def index_item(memory: Memory, index: str, findings: list[Finding]) -> Item:
    over = next((finding.message for finding in findings if finding.rule == "size-cap"), None)
    near = f"The index is {memory.host.files[index].fullness:.0%} full. Past its cap, the newest entries stop loading."
    item = Item("over-cap" if over else "near-cap", index, over or near)
    if not (parts := plan_split(memory, index)):
        return item._replace(evidence=("It has no list of links to move. Shorten it.",))
    evidence = tuple(f"{plural(len(part.entries), 'entry')} would move to a sub-index: {part.title}" for part in parts)
    return item._replace(evidence=evidence, command=APPLY, mechanical=True)


def instruction_items(memory: Memory, path: str, findings: list[Finding]) -> Iterator[Item]:
    """Yield the sections that read as situational and, in a file that is over its cap, the longest."""
    document = memory.document(path)
    found = [section for section in sections(document) if is_movable(memory, path, section)]
    flagged = {finding.location.line for finding in findings if finding.rule == "misplaced-content"}
    over = next((finding for finding in findings if finding.rule == "size-cap"), None)

    def lines(section: Section) -> int:
        return document.text.count("\n", section.body, section.end)

    chosen = [section for section in found if document.position(section.start)[0] in flagged]
    for section in sorted(found, key=lines, reverse=True) if over else ():
        overlaps_none = all(section.end <= other.start or other.end <= section.start for other in chosen)
        is_a_part = lines(section) >= _WORTH_MOVING and section.end - section.start < _WHOLE * len(document.text)
        if overlaps_none and is_a_part and not _is_enough(memory, path, chosen):
            chosen.append(section)
    # A cap that is only advice, on a file for one part of the code, is no emergency.
    kind = "over-cap" if over and over.severity != Severity.INFO else "situational"
    if over and not chosen:
        yield Item(kind, path, over.message, (over.advice,))
    always = {file.path for agent in agents_in_use(memory) for file in startup_files(memory, scope_of(path), agent)}
    when = "in every session" if path in always else "whenever the agent works in this folder"
    for section in chosen:
        yield Item(
            kind,
            path,
            f"{quoted(section.title)} takes {lines(section)} lines {when}. If few need it, make it a note.",
            (over.message,) if over else (),
            ("mv", f"{path}#{section.anchor}"),
            line=document.position(section.start)[0],
            weight=lines(section),
        )


def _is_enough(memory: Memory, path: str, leaving: list[Section]) -> bool:
    """Return whether the file is within its cap without these sections."""
    document, caps = memory.document(path), memory.config.options(size_cap.RULE.name, size_cap.Options(), path)
    rest = Document(path, apply_edits(document.data, [Edit(s.body, s.end, _POINTER) for s in leaving]))
    return measure(rest).lines <= caps.max_lines and len(rest.data) <= caps.max_bytes
