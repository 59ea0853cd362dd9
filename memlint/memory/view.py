"""The memory in view: the layers that a project sees, read for one command or one hook."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from memlint.errors import MemlintError, NotFound
from memlint.files import within
from memlint.git.snapshot import Snapshot
from memlint.storage.layer import Layer
from memlint.storage.layout import scope_of
from memlint.storage.project import Project
from memlint.storage.watching import FileStamps

if TYPE_CHECKING:
    from memlint.memory.memory import Memory
    from memlint.storage.config import Config

NO_MEMORY = "No memory was found. `memlint init` starts one, and `--store DIR` names a folder of notes."


class View:
    def __init__(self, project: Project, seen: list[Memory] | None = None) -> None:
        self.project = project
        self.layer = project.main
        self.stamps = FileStamps()
        self.seen = [] if seen is None else seen  # all that was read. What is private in any of it stays so

    @property
    def is_public(self) -> bool:
        return self.project.options.is_public

    def note_withheld(self) -> None:
        if self.project.options.on_withheld:
            self.project.options.on_withheld()

    def read(self, layer: Layer, snapshot: Snapshot | None = None, config: Config | None = None) -> Memory:
        """Return a layer's memory at a snapshot, by default that of its work tree."""
        from memlint.memory.memory import Memory  # the hook before most tools reads none

        self.seen.append(Memory(layer, snapshot, config))
        return self.seen[-1]

    def with_main(self, layer: Layer) -> View:
        """Return a fresh view, whose notes are in `layer`."""
        return View(self.project if layer is self.layer else Project(layer), self.seen)

    def unlinked(self) -> View:
        """Return the view in which to judge a commit, which is the project's own wherever its memory is."""
        checkout = self.project.checkout
        return self if self.layer.stores else self.with_main(checkout.with_scope(None))

    def unscoped(self) -> View:
        """Return the view with every scope in sight, for a person's `--all`."""
        view = self.with_main(self.layer.with_scope(None))
        if self.personal:
            view.personal = view.read(self.project.personal.with_scope(None))
        return view

    @cached_property
    def main_checkout(self) -> View:
        """The view from the main checkout, in which all of a linked project's worktrees keep their new notes."""
        project = self.project
        is_own = project.checkout.root == project.main_checkout or self.layer.is_elsewhere or self.layer.stores
        if is_own or not project.settings_file.exists():
            return self
        return View(Project.find(project.at(project.main_checkout)), self.seen)

    def from_folder(self) -> View:
        """Return the view of someone who stands in a scope's folder, and so means that scope."""
        folder, layer = (self.project.options.folder or Path.cwd()).resolve(), self.layer
        if layer.scope or layer.stores or not folder.is_relative_to(layer.root):
            return self
        scope = scope_of(f"{folder.relative_to(layer.root).as_posix()}/")
        is_known = scope and any(store.scope == scope for store in self.main.stores)
        return self.with_main(layer.with_scope(scope)) if is_known else self

    @cached_property
    def main(self) -> Memory:
        return self.read(self.layer)

    @cached_property
    def personal(self) -> Memory | None:
        """The project's part of the personal store, if there is one and the reader is its owner."""
        return self.read(self.project.personal) if self.own_layers[1:] else None

    @cached_property
    def shared(self) -> list[Memory]:
        return list(map(self.read, self.project.shared))

    @property
    def note_layers(self) -> list[Layer]:
        """The layers of `with_notes`, unread."""
        return [*self.own_layers, *self.project.shared]

    @property
    def own_layers(self) -> list[Layer]:
        """Those of them that new notes go to."""
        has_personal = self.project.has_personal
        if has_personal and self.is_public:
            self.note_withheld()
        return [self.layer, self.project.personal] if has_personal and not self.is_public else [self.layer]

    def memory_of(self, layer: Layer) -> Memory:
        """Return the memory of one of `note_layers`, or of the main checkout."""
        if layer is self.layer:
            return self.main
        return next(memory for memory in (*self.with_notes, self.main_checkout.main) if memory.layer is layer)

    @cached_property
    def code(self) -> Memory:
        """The project's own checkout. If its notes are elsewhere, only its instructions count as memory."""
        checkout = self.project.checkout
        if not self.layer.is_elsewhere:
            return self.main
        return self.read(Layer(checkout.root, checkout.repository, checkout.options, only_instructions=True))

    @property
    def with_notes(self) -> list[Memory]:
        """The layers that hold notes, the nearest first."""
        return [*self.with_own_notes, *self.shared]

    @property
    def with_own_notes(self) -> list[Memory]:
        return [self.main, self.personal] if self.personal else [self.main]

    @property
    def elsewhere(self) -> list[Memory]:
        """The layers that serve this checkout from other repositories, which a view of it alone leaves out."""
        served = self if self.layer.stores else View(self.project.with_its_memory(), self.seen)
        return list(filter(None, [served.main if served.project.is_linked else None, served.personal, *served.shared]))

    @property
    def beside_main(self) -> list[Memory]:
        """The other layers: a linked project's own instructions, the personal store and the shared layers."""
        return list(filter(None, [self.code if self.project.is_linked else None, self.personal, *self.shared]))

    @property
    def layers(self) -> list[Memory]:
        return [self.main, *self.beside_main]

    @property
    def writable(self) -> list[Memory]:
        """All that a session here may write to: the layers and, from a worktree, the main checkout's memory."""
        return self.layers if self.main_checkout is self else [*self.layers, self.main_checkout.main]

    @property
    def checked(self) -> list[Memory]:
        """The layers that are the project's to mend, which the personal store and the shared ones are not."""
        return [self.main, self.code] if self.project.is_linked else [self.main]

    def label(self, memory: Memory, path: str) -> str:
        """Return a path as output gives it: from the root in the main layer, and whole in any other."""
        return path if memory.layer.root == self.layer.root else (memory.layer.root / path).as_posix()

    def labelled(self, label: str) -> tuple[Memory, str] | None:
        """Return the layer and the path that a `label` stands for."""
        if not Path(label).is_absolute():
            return self.main, label
        innermost = sorted(self.beside_main, key=lambda memory: -len(memory.layer.root.parts))
        return next(((each, path) for each in innermost if (path := within(Path(label), each.layer.root))), None)

    def require_memory(self) -> Memory:
        if not self.main.places:
            raise MemlintError(NO_MEMORY)
        return self.main

    def is_in_checkout(self, typed: str | Path) -> bool:
        """Return whether a user typed the path of a linked project's own file."""
        location = os.path.realpath((self.project.options.folder or Path.cwd()) / typed)
        in_checkout, in_main = (
            Path(location).is_relative_to(layer.root) for layer in (self.project.checkout, self.layer)
        )
        return self.project.is_linked and in_checkout and not in_main and os.path.exists(location)

    def find(
        self, wanted: str, lookup: Callable[[Memory, str], str] = lambda memory, name: memory.find_note(name)
    ) -> tuple[Memory, str]:
        """Return the nearest layer that has a note, and its path there. Raises NotFound."""
        if self.is_in_checkout(wanted):
            with suppress(NotFound):
                return self.code, lookup(self.code, wanted)
        try:
            return self.main, lookup(self.main, wanted)
        except NotFound:
            for memory in dict.fromkeys(filter(None, [self.personal, *self.beside_main])):
                with suppress(MemlintError):
                    return memory, lookup(memory, wanted)
            raise
