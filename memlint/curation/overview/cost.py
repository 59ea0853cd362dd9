"""What the agent loads, against the caps."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from memlint.curation.overview.screen import Screen
from memlint.curation.status import Status, Tier, status
from memlint.memory.loading import Loaded
from memlint.memory.memory import Memory
from memlint.notes.secrets import mask
from memlint.rules import size_cap

_OWN_TIER = "user"  # the instructions in the home folder of whoever runs memlint


class Cap(NamedTuple):
    path: str
    used: int
    limit: int
    unit: str

    @property
    def share(self) -> float:
        return self.used / max(1, self.limit)


class Cost(NamedTuple):
    always_loaded: list[Loaded]  # the largest first
    budget: int
    tiers: list[Tier]
    caps: list[Cap]  # the fullest first


def cost(memory: Memory, screen: Screen) -> Cost:
    """A private file costs tokens like any other, so it counts here, without its name."""

    def named(path: str) -> str:
        return "a private file" if path in screen.paths else mask(path)

    health = status(memory)
    loaded = [Loaded(named(f.path), f.tier, f.tokens) for f in health.always_loaded if f.tier != _OWN_TIER]
    caps = [cap._replace(path=named(cap.path)) for cap in _caps(memory, health)]
    return Cost(
        always_loaded=sorted(loaded, key=lambda file: -file.tokens),
        budget=health.budget,
        tiers=[tier for tier in health.tiers if tier.name != _OWN_TIER],
        caps=sorted(caps, key=lambda cap: -cap.share),
    )


def _caps(memory: Memory, health: Status) -> Iterator[Cap]:
    """Of an index's two caps, the nearer."""
    for index in health.indexes:
        lines = Cap(index.path, index.lines, index.max_lines, "lines")
        characters = Cap(index.path, index.characters, index.max_characters, "characters")
        yield max(lines, characters, key=lambda cap: cap.share)
    for path in ("CLAUDE.md", ".claude/CLAUDE.md"):
        if facts := memory.host.facts(path):
            options = memory.config.options(size_cap.RULE.name, size_cap.Options(), path)
            yield Cap(path, facts.lines, options.max_lines, "lines")
