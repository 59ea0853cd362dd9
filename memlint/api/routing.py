"""The notes that matter for the work at hand."""

from collections.abc import Sequence
from pathlib import Path

from memlint.api.calls import AnyProject, disclose, opened, several
from memlint.errors import MemlintError
from memlint.recall.routing.router import Route, rank_notes
from memlint.recall.routing.work_context import prompt_context, read_context


def route(
    paths: Sequence[str | Path] = (),
    query: str = "",
    *,
    command: str = "",
    error: str = "",
    limit: int | None = None,
    infer: bool = True,
    project: AnyProject = None,
) -> list[Route]:
    """Return the few notes that clearly matter, and often none; or, with `limit`, that many of the best.

    Without `paths`, the files at hand are those that `query` names and, with `infer`, those of the branch,
    uncommitted changes and recent commits. A shell `command`, or the output of one that failed as `error`, gets the
    hooks' answer.
    """
    with opened(project) as view:
        if command or error:
            from memlint.recall.moments.action import shell_action
            from memlint.recall.moments.answer import routes_for

            if paths or query or limit:
                raise MemlintError("a command or an error is asked about alone, without paths, a query or a limit.")
            action = shell_action(command, view.project.options.folder or Path.cwd(), error or None)
            return disclose(view, list(routes_for(view, action)))
        if infer or paths:
            checkout = view.project.checkout
            context = read_context(
                view, [checkout.relative(path) for path in several(paths)], query, checkout.relative(".")
            )
        else:
            context = prompt_context(view, query)
        return disclose(view, rank_notes(view, context, limit))
