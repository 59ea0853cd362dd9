"""What the agent loads, against the caps."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from memlint.curation.status import Status, Tier
from memlint.hosts import HOST
from memlint.memory.loading import StartupFile
from memlint.memory.privacy import is_private_instructions
from memlint.memory.privacy_filter import PrivacyFilter
from memlint.memory.view import View
from memlint.rules import size_cap


class Cap(NamedTuple):
    path: str
    used: int
    limit: int
    unit: str
    warning: str  # empty if all is well

    @property
    def share(self) -> float:
        return self.used / max(1, self.limit)


class Cost(NamedTuple):
    always_loaded: list[StartupFile]  # the largest first
    budget: int
    tiers: list[Tier]
    caps: list[Cap]  # those with a warning first, then the fullest


def cost(view: View, health: Status, privacy: PrivacyFilter) -> Cost:
    """Return what loads in every session. A private file counts like any other, without its name."""

    def named(path: str) -> str:
        return "a private file" if path in privacy.paths else path

    loaded = [StartupFile(named(f.path), f.tier, f.tokens) for f in health.always_loaded]
    caps = [cap._replace(path=named(cap.path)) for cap in _caps(view, health)]
    return Cost(
        always_loaded=sorted(loaded, key=lambda file: -file.tokens),
        budget=health.budget,
        tiers=health.tiers,
        caps=sorted(caps, key=lambda cap: (not cap.warning, -cap.share)),
    )


def _caps(view: View, health: Status) -> Iterator[Cap]:
    """Yield the caps of instruction files and, of each index's two, the nearer."""
    for index in health.indexes:
        lines = Cap(index.path, index.lines, index.max_lines, "lines", index.warning)
        characters = Cap(index.path, index.characters, index.max_characters, "characters", index.warning)
        yield max(lines, characters, key=lambda cap: cap.share)
    names = [name for name in HOST.files.at_launch if not is_private_instructions(name)]
    for memory, path in product(view.checked, names):
        if facts := memory.host.facts(path):
            limit = memory.config.options(size_cap.RULE.name, size_cap.Options(), path).max_lines
            yield Cap(
                view.label(memory, path), facts.lines, limit, "lines", "over its cap" if facts.lines > limit else ""
            )
