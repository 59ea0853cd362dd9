"""The health of a memory, in figures."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from memlint.hosts.loading import INDEX_LINES, INDEX_UNITS
from memlint.lint.engine import RANKS, Linter
from memlint.memory.freshness import freshness, is_expired
from memlint.memory.loading import Loaded
from memlint.memory.memory import Memory
from memlint.memory.personal import personal_workspace
from memlint.memory.startup import StartupFile, startup_files
from memlint.memory.user_files import user_instructions
from memlint.rules import context_budget
from memlint.rules.base import ERROR
from memlint.storage.layout import ARCHIVE, NOTE, RULE_FILE, SOURCE

STATES = ("fresh", "stale", "expired", "unknown")


class Tier(NamedTuple):
    name: str
    loaded: str  # always, by path, on demand or by search
    files: int
    tokens: int


class Headroom(NamedTuple):
    path: str
    lines: int
    max_lines: int
    characters: int
    max_characters: int


class RuleCount(NamedTuple):
    rule: str
    severity: str
    findings: int


class Personal(NamedTuple):
    """This project's part of the personal store."""

    folder: str
    notes: int
    errors: int


class Status(NamedTuple):
    stores: list[str]
    audience: str | None
    notes: dict[str, dict[str, int]]  # type -> state -> count
    tiers: list[Tier]
    always_loaded: list[Loaded]
    budget: int
    indexes: list[Headroom]
    findings: list[RuleCount]
    age_unknown: str | None  # why
    personal: Personal | None


def status(memory: Memory) -> Status:
    counts = Counter((rated.rule, rated.severity) for rated in Linter(memory).faults())
    findings = sorted(
        (RuleCount(*key, n) for key, n in counts.items()), key=lambda c: (-RANKS[c.severity], -c.findings, c.rule)
    )
    notes: dict[str, dict[str, int]] = {}
    for path, note in memory.with_role(NOTE).items():
        notes.setdefault(note.type or "untyped", dict.fromkeys(STATES, 0))[state_of(memory, path)] += 1
    loaded = [*user_instructions(), *(_loaded(memory, file) for file in startup_files(memory))]
    sizes = {path: memory.host.files[path] for path in memory.host.capped_indexes}
    return Status(
        stores=[store.root or "." for store in memory.stores],
        audience=memory.config.audience,
        notes=dict(sorted(notes.items(), key=lambda item: (-sum(item[1].values()), item[0]))),
        tiers=_tiers(memory, loaded),
        always_loaded=loaded,
        budget=memory.config.options(context_budget.RULE.name, context_budget.Options()).max_tokens,
        indexes=[Headroom(path, size.lines, INDEX_LINES, size.units, INDEX_UNITS) for path, size in sizes.items()],
        findings=findings,
        age_unknown=memory.workspace.history.gap,
        personal=personal_status(memory),
    )


def personal_status(memory: Memory) -> Personal | None:
    workspace = personal_workspace(memory.workspace)
    if memory.workspace.stores or workspace.root == memory.workspace.root or not workspace.root.is_dir():
        return None
    personal = workspace.memory()
    if not (notes := personal.with_role(NOTE)):
        return None
    errors = sum(rated.severity == ERROR for rated in Linter(personal).faults())
    return Personal(str(workspace.root / personal.home().root), len(notes), errors)


def state_of(memory: Memory, path: str) -> str:
    if is_expired(memory, path):
        return "expired"
    fresh = freshness(memory, path)
    return "unknown" if fresh.value is None else "stale" if fresh.is_stale else "fresh"


def _loaded(memory: Memory, file: StartupFile) -> Loaded:
    """What comes from the personal store is the user's own, as `~/.claude` is."""
    if file.memory is memory:
        return Loaded(file.path, file.tier, file.tokens)
    return Loaded(str(file.location), "user", file.tokens)


def _tiers(memory: Memory, loaded: list[Loaded]) -> list[Tier]:
    sizes: dict[tuple[str, str], list[int]] = {}
    for file in loaded:
        sizes.setdefault((file.tier, "always"), []).append(file.tokens)
    always = {file.path for file in loaded}
    for path, note in memory.notes.items():
        role, store = memory.places[path]
        if role in (SOURCE, ARCHIVE):
            tier = ("sources" if role == SOURCE else "archive", "by search")
        elif store is None:
            tier = ("rules" if role == RULE_FILE else "instructions", "by path")
        else:
            tier = ("notes" if store.profile == "memory" else "wiki", "on demand")
        if path not in always:
            sizes.setdefault(tier, []).append(note.tokens)
    order = ("always", "by path", "on demand", "by search")
    tiers = [Tier(name, when, len(tokens), sum(tokens)) for (name, when), tokens in sizes.items()]
    return sorted(tiers, key=lambda tier: order.index(tier.loaded))
