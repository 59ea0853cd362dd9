"""The routing table in an instruction file: rows that say when to read which note."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memlint.notes.edits import blank
from memlint.recall.routing.candidates import Candidates
from memlint.recall.routing.signal import Signal, stated
from memlint.recall.routing.vocabulary import distinctive_stems
from memlint.recall.routing.work_context import WorkContext
from memlint.storage.layout import HOST_LOADED
from memlint.storage.matching import matching
from memlint.storage.tables import Extractor, File, Row

_CELL = r"(?:\[\[[^\]\n]*\]\]|\\\||[^|\n])+"
_GLOB = r"`([^`\s]*[*/.][^`\s]*)`"
_ALTERNATIVES = r"[,;/，、]|\b(?:or|and)\b"


class _Route(NamedTuple):
    line: int
    globs: list[str]
    topics: list[set[str]]  # the stems of each alternative, as in "billing, tax rates or invoices"
    targets: list[tuple[str, str]]  # the kind and the target of each link


def routing_table(candidates: Candidates, context: WorkContext) -> Signal:
    memory, reasons = candidates.memory, {}

    tables = memory.tables.rows_of(memory.paths_with_role(*HOST_LOADED), _ROUTES)
    routes = [(source, _Route(*row)) for source, rows in tables.items() for row in rows]
    said = [distinctive_stems(topic.text) for topic in context.topics] if routes else []
    for source, route in routes:
        is_meant = any(2 * len(topic & stems) > len(topic) for topic in route.topics for stems in said)
        if is_meant or matching(memory.layer.cache, route.globs, context.paths):
            from memlint.notes.links import Link

            for kind, written in route.targets:
                if (target := memory.graph.resolve(source, Link(kind, written, "", 0, 0))) in candidates.paths:
                    reasons[str(target)] = f"the table at {source}:{route.line} leads here"
    return stated(reasons)


def _routes(file: File, earlier: Row | None) -> Row:
    return tuple(tuple(route) for route in _read_routes(file) if route.targets and (route.globs or route.topics))


def _read_routes(file: File) -> Iterator[_Route]:
    from memlint.notes.links import LINK, links

    document = file.document
    text = blank(document.text, document.markdown.find("block", "html-block"))
    linked = [link for link in links(document) if link.target]
    for row in re.finditer(r"(?m)^ *\|.*", text):
        route = _Route(document.position(row.start())[0], [], [], [])
        for cell in re.compile(_CELL).finditer(text, *row.span()):
            targets = [(link.kind, link.target) for link in linked if cell.start() <= link.start < cell.end()]
            targets = targets or [(LINK, path) for path in re.findall(r"(?<![\w./*-])[\w./-]+\.md\b", cell[0])]
            if targets:
                route.targets.extend(targets)
            elif not (route.globs or route.topics):  # a later cell only comments
                route.globs.extend(re.findall(_GLOB, cell[0]))
                prose = re.sub(_GLOB, ",", cell[0])
                route.topics.extend(filter(None, map(distinctive_stems, re.split(_ALTERNATIVES, prose))))
        yield route


_ROUTES = Extractor("routes", _routes)
