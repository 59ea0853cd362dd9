"""Setting memlint up in a project, checking that, and taking it out again."""

from collections.abc import Callable, Sequence
from pathlib import Path

from memlint.api.calls import AnyProject, disclose, opened
from memlint.records import masked
from memlint.setup.diagnosis import Diagnosis
from memlint.setup.doctor import diagnose
from memlint.setup.init import Initialised, initialise
from memlint.setup.link import Linked, link_project
from memlint.setup.uninstall import Removed, remove_memlint
from memlint.storage.layer import ProjectOptions


def init(
    folder: str | Path = ".", *, team: bool = False, stores: Sequence[str | Path] = (), source: str | None = None
) -> Initialised:
    """Start a memory repository, or gate the one that is there. `source` is memlint's git URL, for CI workflows."""
    options = ProjectOptions(Path(folder).absolute(), [Path(store).absolute() for store in stores])
    return masked(initialise(options, team, source))


def link(
    memory: str | Path | None = None, *, scope: str | None = None, sync: bool | None = None, project: AnyProject = None
) -> Linked:
    """Connect a project to its own memory or to a memory repository, and wire the agent. What is left out stays."""
    with opened(project, unlinked=True) as view:
        return disclose(view, link_project(view.project, None if memory is None else Path(memory), scope, sync))


def doctor(*, project: AnyProject = None) -> list[Diagnosis]:
    """Return whether commits are really gated, and the agent is wired."""
    with opened(project) as view:
        return disclose(view, diagnose(view))


def uninstall(*, copy_back: bool | Callable[[int], bool] = False, project: AnyProject = None) -> Removed:
    """Undo `init` and `link`.

    `copy_back` gives the agent's own memory the notes written since. A function is asked, with their number.
    """
    with opened(project, unlinked=True) as view:
        return disclose(view, remove_memlint(view.project, copy_back if callable(copy_back) else lambda _: copy_back))
