"""The health of a memory, in figures."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from memlint.hosts import HOSTS
from memlint.hosts.agents import HOST_AGENT, Agent, agent_named
from memlint.hosts.loading import INDEX_LINES, INDEX_UNITS
from memlint.lint.engine import Linter
from memlint.lint.findings import Finding
from memlint.memory.freshness import state_of
from memlint.memory.loading import StartupFile
from memlint.memory.memory import Memory
from memlint.memory.startup import agents_in_use, startup_files, user_files
from memlint.memory.truth.judged_claims import claims_of
from memlint.memory.truth.verdict import State
from memlint.memory.use import usage_record, uses_by_path
from memlint.memory.view import View
from memlint.rules import context_budget
from memlint.rules.base import RANKS, RatedFault, Severity
from memlint.storage.layout import Role
from memlint.storage.usage import Use

STATES = ("fresh", "stale", "expired", "unknown")
_TIERS = {
    Role.PROCEDURE: ("procedures", "on demand"),
    Role.INDEX: ("other indexes", "on demand"),
    Role.GUIDE: ("guides", "on demand"),
    Role.LOG: ("logs", "on demand"),
    Role.CONFLICT: ("conflict copies", "on demand"),
    Role.SOURCE: ("sources", "by search"),
    Role.MATERIAL: ("material", "by search"),
    Role.ARCHIVE: ("archive", "by search"),
}


class Tier(NamedTuple):
    name: str
    loaded: str  # always, by path, on demand or by search
    files: int
    tokens: int


class AgentCost(NamedTuple):
    """What one agent loads from the project and its memory in every session."""

    agent: str
    tokens: int
    files: list[StartupFile]  # the largest first


class Headroom(NamedTuple):
    path: str
    lines: int
    max_lines: int
    characters: int
    max_characters: int

    @property
    def share(self) -> float:
        """How much of its nearer cap the index uses."""
        return max(self.lines / self.max_lines, self.characters / self.max_characters)

    @property
    def warning(self) -> str:
        return "over its cap" if self.share > 1 else "nearly full" if self.share >= context_budget.NEARLY_FULL else ""


class RuleCount(NamedTuple):
    rule: str
    severity: str
    findings: int


class Personal(NamedTuple):
    """This project's part of the personal store."""

    folder: str
    notes: int
    errors: int


class SharedLayer(NamedTuple):
    name: str
    folder: str
    notes: int


class UseCounts(NamedTuple):
    """What the hooks have recorded on this machine."""

    sessions: int
    notes: dict[str, int]  # how many were shown, opened or enforced, or saw their failure recur
    never_used: int
    most_used: list[str]


class Status(NamedTuple):
    stores: list[str]
    audience: str | None
    notes: dict[str, dict[str, int]]  # type -> state -> count
    tiers: list[Tier]
    always_loaded: list[StartupFile]
    agents: list[AgentCost]
    budget: int
    indexes: list[Headroom]
    findings: list[RuleCount]
    age_unknown: str | None  # why
    personal: Personal | None
    claims: dict[str, int]  # by verdict
    use: UseCounts | None = None
    shared: tuple[SharedLayer, ...] = ()
    notices: tuple[str, ...] = ()  # what is not being checked


def measure_health(view: View, found: Iterable[Finding | RatedFault] | None = None) -> Status:
    """Return the figures. `found` is what `check` finds, if that has been run."""
    memory, personal = view.main, view.personal
    if found is None:
        found = (rated for each in view.checked for rated in Linter(each, view if each is memory else None).faults())
    counts = Counter((each.rule, each.severity) for each in found)
    findings = sorted(
        (RuleCount(*key, n) for key, n in counts.items()), key=lambda c: (-RANKS[c.severity], -c.findings, c.rule)
    )
    notes: dict[str, dict[str, int]] = {}
    for path, note in memory.with_role(Role.NOTE).items():
        notes.setdefault(note.type or "untyped", dict.fromkeys(STATES, 0))[state_of(memory, path)] += 1
    verdicts = Counter(claim.verdict.state for each in view.checked for claim in claims_of(each, each.places))
    wired = [agent_named(HOSTS[key].name) for key in view.project.agents if HOSTS[key].has_hooks]
    first, *_ = agents = agents_in_use(*view.layers)
    loaded = user_files() if first is HOST_AGENT and not view.is_public else []
    for each in view.layers:  # what comes from the personal store is the user's own, as their home folder's files are
        files = startup_files(each, agent=first)
        loaded += [
            StartupFile(view.label(each, f.path), "user" if each is personal else f.tier, f.tokens) for f in files
        ]
    costs = [_cost_for(view, agent, agent in wired) for agent in dict.fromkeys([*agents, *wired])]
    sizes = {path: memory.host.files[path] for path in memory.host.capped_indexes}
    return Status(
        stores=[store.root or "." for store in memory.stores],
        audience=memory.config.audience,
        notes=dict(sorted(notes.items(), key=lambda item: (-sum(item[1].values()), item[0]))),
        tiers=_tiers(view, loaded, costs),
        always_loaded=loaded,
        agents=costs,
        budget=memory.config.options(context_budget.RULE.name, context_budget.Options()).max_tokens,
        indexes=[Headroom(path, size.lines, INDEX_LINES, size.units, INDEX_UNITS) for path, size in sizes.items()],
        findings=findings,
        age_unknown=memory.layer.history.gap,
        personal=_personal(personal) if personal and personal.with_role(Role.NOTE) else None,
        claims={str(state): verdicts[state] for state in State},
        use=None if view.is_public else count_uses(memory),
        shared=tuple(
            SharedLayer(m.layer.shared_as, str(m.layer.root), len(m.with_role(Role.NOTE))) for m in view.shared
        ),
    )


def _cost_for(view: View, agent: Agent, is_wired: bool) -> AgentCost:
    # Hooks bring an agent all that the default host loads.
    sources = [(memory, HOST_AGENT) for memory in (*view.checked, *view.shared) if agent is HOST_AGENT or is_wired]
    loaded = (
        (memory, file) for memory, own in [*sources, (view.code, agent)] for file in startup_files(memory, agent=own)
    )
    files = list(dict.fromkeys(StartupFile(view.label(memory, f.path), f.tier, f.tokens) for memory, f in loaded))
    return AgentCost(agent.name, sum(file.tokens for file in files), sorted(files, key=lambda file: -file.tokens))


def count_uses(memory: Memory) -> UseCounts | None:
    if not (record := usage_record(memory)):
        return None
    notes = memory.with_role(Role.NOTE)
    used = {path: counts for path, counts in uses_by_path(memory).items() if path in notes}
    return UseCounts(
        sessions=len({usage.session for usage in record} - {""}),
        notes={str(use): sum(use in counts for counts in used.values()) for use in Use if use != Use.SESSION},
        never_used=len(notes) - len(used),
        most_used=sorted(used, key=lambda path: (-used[path].total(), path))[:3],
    )


def _personal(memory: Memory) -> Personal:
    errors = sum(rated.severity == Severity.ERROR for rated in Linter(memory).faults())
    return Personal(str(memory.layer.root / memory.home().root), len(memory.with_role(Role.NOTE)), errors)


def _tiers(view: View, loaded: list[StartupFile], costs: list[AgentCost]) -> list[Tier]:
    sizes: dict[tuple[str, str], list[int]] = {}
    for file in loaded:
        sizes.setdefault((file.tier, "always"), []).append(file.tokens)
    always = {file.path for files in (loaded, *(cost.files for cost in costs)) for file in files}
    for memory, path in ((each, path) for each in view.checked for path in each.notes):
        role, store = memory.places[path]
        if role in _TIERS:
            tier = _TIERS[role]
        elif store is None:
            tier = ("rules" if role == Role.RULE_FILE else "instructions", "by path")
        else:
            tier = ("notes" if store.profile == "memory" else "wiki", "on demand")
        if view.label(memory, path) not in always:
            sizes.setdefault(tier, []).append(memory.notes[path].tokens)
    order = ("always", "by path", "on demand", "by search")
    tiers = [Tier(name, when, len(tokens), sum(tokens)) for (name, when), tokens in sizes.items()]
    return sorted(tiers, key=lambda tier: order.index(tier.loaded))
