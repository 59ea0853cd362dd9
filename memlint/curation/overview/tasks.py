"""Findings and the curation plan, less what concerns a private note."""

from __future__ import annotations

import re
from collections.abc import Iterator

from memlint.curation.items import Item
from memlint.curation.overview.screen import Screen
from memlint.lint.findings import Finding, Location
from memlint.memory.memory import Memory
from memlint.notes.secrets import mask
from memlint.storage.layout import SOURCE

# These are about a file as a whole. They may point at, or list, a private note's entry, and still must be told.
_RULES_OF_SIZE = ("size-cap", "context-budget")
_KINDS_OF_SIZE = ("over-cap", "near-cap")


def public_findings(screen: Screen, findings: list[Finding]) -> list[Finding]:
    def is_hidden(place: Location) -> bool:
        return place.path in screen.paths or bool(place.length and place.line in screen.withheld(place.path))

    def is_public(finding: Finding) -> bool:
        if finding.rule in _RULES_OF_SIZE:
            return finding.path not in screen.paths
        return not any(map(is_hidden, (finding.location, *finding.related)))

    return list(filter(is_public, findings))


def public_items(memory: Memory, screen: Screen, items: list[Item]) -> Iterator[Item]:
    sources = memory.with_role(SOURCE)
    for item in items:
        if item.path in screen.paths or item.other in screen.paths or screen.tells(" ".join(item.command)):
            continue
        is_withheld = item.line in screen.withheld(item.path) or screen.tells(item.summary)
        if is_withheld and item.kind not in _KINDS_OF_SIZE:
            continue
        evidence = () if item.path in sources else _evidence(screen, item)
        command = tuple(map(mask, item.command))
        yield item._replace(summary=screen.message(item.summary), evidence=tuple(evidence), command=command)


def _evidence(screen: Screen, item: Item) -> Iterator[str]:
    for text in item.evidence:
        line, commit = re.match(r"line (\d+): ", text), re.match(r"[0-9a-f]{8}(?= )", text)
        if line and int(line[1]) in screen.withheld(item.path):
            continue
        if commit and any(hidden.startswith(commit[0]) for hidden in screen.commits):
            continue
        if shown := screen.message(text) if item.kind in _KINDS_OF_SIZE else screen.clean(text):
            yield shown
