"""Each place where a file's text leads to another file: its links, its imports and the names that it mentions."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from memlint.memory.citations import files_meant
from memlint.memory.graph import ELSEWHERE
from memlint.memory.memory import Memory, once_per_memory
from memlint.memory.relink import MENTION
from memlint.notes.anchors import by_its_words
from memlint.notes.edits import blank
from memlint.notes.links import WIKILINK, Link
from memlint.notes.outline import sections


class Reference(NamedTuple):
    line: int
    text: str  # as it is written
    target: str | None  # a file or a folder; None if it leads nowhere
    target_line: int | None


def references(memory: Memory, path: str) -> Iterator[Reference]:
    document = memory.document(path)
    edges = [(link, target) for _, link, target in memory.graph.edges(path)] + list(_imports(memory, path))
    for link, target in (*edges, *_mentions(memory, path, [link for link, _ in edges])):
        if target != ELSEWHERE:
            line, text = document.position(link.start)[0], document.masked[link.start : link.end]
            yield Reference(line, text, target, _line_meant(memory, target, link))


def _imports(memory: Memory, path: str) -> Iterator[tuple[Link, str | None]]:
    host = memory.host
    for link in map(Link._make, host.files[path].imports) if path in host.importers else ():
        if (target := memory.snapshot.follow(host.import_target(path, link.target) or "")) in memory.snapshot.files:
            yield link, target


def _mentions(memory: Memory, path: str, links: list[Link]) -> Iterator[tuple[Link, str | None]]:
    """Yield the file names outside the links that can mean only one file."""
    if memory.references[path].mentions:
        text = blank(memory.document(path).text, [(link.start, link.end) for link in links])
        for name in re.finditer(f"(?<!:){MENTION}", text):
            if len(files := files_meant(memory.snapshot, path, name[0])) == 1 and memory.layer.sees(files[0]):
                yield Link(WIKILINK, name[0], "", *name.span()), files[0]


def _line_meant(memory: Memory, target: str | None, link: Link) -> int | None:
    if target is None or target not in memory.notes:
        return None
    if number := re.search(r"(?i)(?:#L|\.md:)(\d{1,7})\b", link.written):
        return int(number[1])
    return _heading_lines(memory)(target).get(by_its_words(link.anchor)) if link.anchor else None


@once_per_memory
def _heading_lines(memory: Memory) -> Callable[[str], dict[str, int]]:
    @cache
    def lines_of(path: str) -> dict[str, int]:
        document = memory.document(path)
        return {by_its_words(each.anchor): document.position(each.start)[0] for each in reversed(sections(document))}

    return lines_of
