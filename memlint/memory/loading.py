"""What agents load by themselves: instructions, their imports, rules and the index."""

import posixpath
from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

from memlint.git.snapshot import Snapshot
from memlint.hosts import HOST
from memlint.hosts.agents import AGENTS, HOST_AGENT, Agent
from memlint.notes.links import Link
from memlint.storage.facts import LOADING, LoadedSize
from memlint.storage.layer import Layer
from memlint.storage.layout import HOST_INDEX, FileRole, Layout, Role, holds_code, is_markdown, runs_by_place
from memlint.storage.roles import LayoutSigns
from memlint.storage.tables import Tables


class StartupFile(NamedTuple):
    path: str
    tier: str  # instructions, rules, index, or user for the user's own
    tokens: int
    via: str | None = None  # the file that imports it


class HostFiles:
    def __init__(self, layer: Layer, snapshot: Snapshot, layout: Layout, signs: LayoutSigns) -> None:
        self._snapshot = snapshot
        self._layer = layer
        self._layout = layout
        self._configured = signs.instructions
        runs = runs_by_place(layout.places)
        self.entries = [
            path for place, paths in runs if place.role in (Role.INSTRUCTIONS, Role.RULE_FILE) for path in paths
        ]
        self.indexes = [store.index_path for store in layout.stores if store.index_path == store.prefix + HOST_INDEX]
        self.files: dict[str, LoadedSize] = {}  # by the path that symlinks lead to
        self.supplements = {  # each with its index
            path: place.store.index_path
            for place, paths in runs
            if place.role == Role.INDEX and place.store and place.store.index_path
            for path in filter(place.is_supplement, paths)
        }
        self._read(self.indexes)
        self.importers = self.reached_from(self.entries)  # each file that loads, and what imports it

    @property
    def imported(self) -> dict[str, FileRole]:
        return {path: FileRole(Role.IMPORTED) for path, via in self.importers.items() if via and is_markdown(path)}

    @property
    def imported_data(self) -> list[str]:
        """What instructions import that is neither markdown nor code."""
        return [path for path, via in self.importers.items() if via and not (is_markdown(path) or holds_code([path]))]

    @property
    def capped_indexes(self) -> list[str]:
        """The indexes that the host cuts off. One that instructions import loads whole."""
        real = dict.fromkeys(map(self._snapshot.follow, self.indexes))
        return [path for path in real if path and path in self.files and path not in self.importers]

    def dead_imports(self) -> Iterator[tuple[str, Link, str]]:
        """Yield each import of a path in the repository that is no file: its file, itself and that path."""
        for path in filter(is_markdown, self.importers):
            for link in map(Link._make, self.files[path].imports):
                target = self.import_target(path, link.target)
                if target and (real := self._snapshot.follow(target)) and real not in self._snapshot.files:
                    yield path, link, target

    def facts(self, path: str) -> LoadedSize | None:
        return self.files.get(self._snapshot.follow(path) or "")

    def import_target(self, importer: str, written: str) -> str | None:
        """Return where an import points, whether or not a file is there, or None if it leaves the repository."""
        target = posixpath.normpath(posixpath.join(posixpath.dirname(importer), written))
        return None if written.startswith("~") or f"{target}/".startswith(("/", "../")) else target

    def agents(self, base: str = "") -> list[Agent]:
        """Return the agents that show signs of use in `base`, a scope's prefix."""
        return [
            agent
            for agent in AGENTS
            if (any(base + mark in self._snapshot.files for mark in agent.marks) and self.at_launch(base, agent))
            or self._rules_of(agent, base)
            or (agent is HOST_AGENT and self._launch_index(base))
        ]

    def _rules_of(self, agent: Agent, base: str) -> list[str]:
        if agent.rules is None:
            return []
        folders, suffix = tuple(base + folder for folder in agent.rules.folders), agent.rules.suffix
        return [
            path for path in self.entries if path.startswith(folders) and path.endswith(suffix) and self.facts(path)
        ]

    def at_launch(self, base: str = "", agent: Agent = HOST_AGENT) -> list[StartupFile]:
        """Return all that a session started in `base`, a scope's prefix, has in context: each file once."""
        groups = ([base + name for name in group] for group in agent.at_launch)
        present = ([path for path in group if (facts := self.facts(path)) and facts.bytes] for group in groups)
        roots = next(filter(None, present), []) + [path for name, path in self._configured if name == agent.name]
        rules = self._rules_of(agent, base)
        # A rule with `paths:` waits for its files, but what it imports does not.
        waiting = {self._snapshot.follow(path) for path in rules if (facts := self.facts(path)) and facts.conditional}
        loaded: dict[str, StartupFile] = {}
        for tier, starts in (("instructions", roots), ("rules", rules)):
            for path, via in self.reached_from(starts).items():
                if path not in waiting and (agent.imports or not via):
                    loaded.setdefault(path, StartupFile(path, tier, self.files[path].tokens, via))
        for index in self._launch_index(base) if agent is HOST_AGENT else ():
            facts = self.files[index]
            loaded.setdefault(index, StartupFile(index, "index", round(facts.tokens / max(1, facts.fullness))))
            self._read(more := sorted(p for p, own in self.supplements.items() if self._snapshot.follow(own) == index))
            loaded |= {path: StartupFile(path, "index", self.files[path].tokens) for path in more if path in self.files}
        return list(loaded.values())

    def _launch_index(self, base: str) -> list[str]:
        """Return the one index that the host loads: the shallowest that is no subagent's."""
        candidates = [
            path
            for store in self._layout.stores
            if store.index_path in self.indexes
            and store.scope == (base.split("/")[1] if base else None)
            and HOST.files.subagent_stores not in store.root
            and (path := self._snapshot.follow(store.index_path or "")) in self.files
        ]
        return sorted(filter(None, candidates), key=lambda path: path.count("/"))[:1]

    def reached_from(self, starts: Iterable[str], avoiding: Container[str] = ()) -> dict[str, str | None]:
        """Return each file that loads with these, through their imports, and the file that imports it."""
        reached: dict[str, str | None] = {}
        level: dict[str, str | None] = dict.fromkeys(starts)
        for _ in range(HOST.limits.import_hops + 1):
            self._read(level)
            found = {
                real: via
                for path, via in reversed(level.items())
                if (real := self._snapshot.follow(path)) in self.files and real not in reached and real not in avoiding
            }
            reached |= {path: found[path] for path in reversed(found) if path}
            level = {target: path for path in found if path for target in self._imports(path)}
        return reached

    def _imports(self, path: str) -> Iterator[str]:
        for _, written, *_ in self.files[path].imports if is_markdown(path) else ():
            if target := self.import_target(path, written):
                yield target

    def _read(self, paths: Iterable[str]) -> None:
        real = {self._snapshot.follow(path) for path in paths}
        places = {
            path: FileRole(Role.IMPORTED)
            for path in real
            if path and path in self._snapshot.files and path not in self.files
        }
        if places:
            rows = Tables(self._layer, self._snapshot, places).rows(LOADING)
            self.files |= {path: LoadedSize(*row) for path, row in rows.items()}
