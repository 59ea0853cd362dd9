"""Setting memlint up in a project, checking that, and taking it out again."""

from collections.abc import Callable, Sequence
from pathlib import Path

from memlint.api.calls import AnyProject, disclose, opened, several_of
from memlint.hosts import HOSTS
from memlint.progress import Progress
from memlint.records import masked
from memlint.setup.diagnosis import Diagnosis
from memlint.setup.doctor import diagnose
from memlint.setup.init import Initialised, initialise
from memlint.setup.link import Linked, link_project
from memlint.setup.machine import Plan, SetUp, set_up_machine
from memlint.setup.shared_layers import add_shared, remove_shared
from memlint.setup.uninstall import Removed, remove_everywhere, remove_memlint
from memlint.storage.layer import ProjectOptions
from memlint.storage.project import Project


def init(
    folder: str | Path = ".", *, team: bool = False, stores: Sequence[str | Path] = (), source: str | None = None
) -> Initialised:
    """Start a memory repository, or gate the one that is there. `source` is memlint's git URL, for CI workflows."""
    options = ProjectOptions(Path(folder).absolute(), [Path(store).absolute() for store in stores])
    return masked(initialise(options, team, source))


def set_up(
    folder: str | Path | None = None,
    *,
    remote: str | None = None,
    agrees: bool | Callable[[Plan], bool] = True,
    progress: Progress | None = None,
) -> SetUp:
    """Do `memlint setup`: give every agent and project on this machine one memory, by default in `~/memory`.

    If `agrees` is false, only the plan is made. A function is asked, with the plan.
    """
    asks = (lambda plan: agrees(masked(plan))) if callable(agrees) else lambda _: agrees
    return masked(set_up_machine(None if folder is None else Path(folder), remote, asks, progress))


def link(
    memory: str | Path | None = None,
    *,
    scope: str | None = None,
    sync: bool | None = None,
    shared: bool | None = None,
    agents: Sequence[str] = (),
    project: AnyProject = None,
) -> Linked:
    """Connect a project to its own memory or to a memory repository, and wire agents. What is left out stays.

    `agents` are among claude, codex, gemini, opencode, copilot and cursor; by default, those on this machine.
    With `shared`, `memory` is a folder or a git URL that is added as a shared layer or, if that is false, taken away.
    """
    with opened(project, unlinked=True) as view:
        keys, place = several_of(agents, HOSTS), None if memory is None else str(memory)
        if shared is None:
            return disclose(view, link_project(view.project, Path(place) if place else None, scope, sync, keys))
        if shared:
            add_shared(view.project, place, scope)
        else:
            remove_shared(view.project, place)
        return disclose(view, link_project(Project.here(view.project.options), None, None, sync, keys))


def doctor(*, project: AnyProject = None) -> list[Diagnosis]:
    """Return whether commits are really gated, and each agent is wired."""
    with opened(project) as view:
        return disclose(view, diagnose(view))


def uninstall(
    *, copy_back: bool | Callable[[int], bool] = False, everywhere: bool = False, project: AnyProject = None
) -> Removed:
    """Undo `init` and `link` or, `everywhere`, `setup` and every `link`.

    `copy_back` gives the agent's own memory the notes written since. A function is asked, with their number.
    """
    with opened(project, unlinked=True) as view:
        remove = remove_everywhere if everywhere else remove_memlint
        return disclose(view, remove(view.project, copy_back if callable(copy_back) else lambda _: copy_back))
