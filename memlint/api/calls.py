"""What every function of the API does: open its project, and disclose its result."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar, cast

from memlint.errors import MemlintError
from memlint.memory.view import View
from memlint.notes.secrets import mask
from memlint.records import masked
from memlint.storage.layer import ProjectOptions
from memlint.storage.project import Project

T = TypeVar("T")
# Callers give a folder of the project, options, or None for the current folder. Hooks pass on what they have open.
AnyProject = str | Path | ProjectOptions | None | Project | View


def options_of(where: AnyProject) -> ProjectOptions:
    if isinstance(where, Project | View):
        return (where.project if isinstance(where, View) else where).options
    options = where if isinstance(where, ProjectOptions) else ProjectOptions(None if where is None else Path(where))
    folder = None if options.folder is None else Path(options.folder).expanduser().absolute()
    if folder and not folder.is_dir():
        raise MemlintError(f"{folder} is not a folder.")
    return options._replace(folder=folder)


@contextmanager
def opened(where: AnyProject, unlinked: bool = False) -> Iterator[View]:
    """Yield a project's view. With `unlinked` its own memory is meant, wherever it is linked to."""

    view = None
    try:
        if isinstance(where, Project | View):
            view = where if isinstance(where, View) else View(where)
        else:
            options = options_of(where)
            view = View(Project.here(options) if unlinked and not options.stores else Project.find(options))
        yield view
    except MemlintError as error:
        message = disclose(view, str(error)) if view and view.seen else mask(str(error))
        error.args = (message or "it concerns a private note. Run it in your own clone to see why.",)
        raise


def disclose(view: View, result: T, public: bool = False) -> T:
    """Return a result as its reader may see it: with secrets masked and, for others, with nothing private."""
    if public or view.is_public:
        from memlint.api.screening import Screening

        whole, result = result, Screening(view).require(result)
        if result != whole:
            view.note_withheld()
    return masked(result)


def several(given: Iterable[T]) -> list[T]:
    """Return a list of what was given, in which one text or path counts as one, and not as its letters."""
    return [cast(T, given)] if isinstance(given, str | Path) else list(given)


def several_of(given: Iterable[str], known: Collection[str]) -> list[str]:
    """Return `several`. Raises MemlintError unless each is one of `known`."""
    if unknown := [word for word in several(given) if word not in known]:
        raise MemlintError(f"{unknown[0]!r} is none of {', '.join(known)}.")
    return several(given)
