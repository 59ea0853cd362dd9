"""What `route` suggests."""

import os
from pathlib import Path

from memlint.recall.routing.router import Route
from memlint.render.terminal import bold, dim

_DESCRIPTION_LENGTH = 80
_CORRECTIONS = 3


def routes_text(routes: list[Route], project: Path) -> str:
    return "\n".join(line for route in routes for line in _lines(route, project))


def _lines(route: Route, project: Path) -> list[str]:
    # A path that opens from here, also when the memory is in another repository.
    path = os.path.relpath(route.file) if route.file.is_relative_to(project) else str(route.file)
    description = route.description
    if len(description) > _DESCRIPTION_LENGTH:
        description = f"{description[:_DESCRIPTION_LENGTH].rsplit(' ', 1)[0].rstrip(',;:')}…"
    about = [f"  {description}"] if description else []
    wrong = [f"  ! {line}" for line in route.corrections[:_CORRECTIONS]]
    if more := len(route.corrections[_CORRECTIONS:]):
        wrong.append(f"  ! and {more:,} more: `memlint claims --broken` lists them")
    about += [f"  > {line}" for line in route.passage.splitlines()]
    reasons = route.reasons if route.effect == "shown" else [f"{route.effect}: {route.reasons[0]}", *route.reasons[1:]]
    origin = f"shared by {route.shared_by}, " if route.shared_by else ""
    return [f"{bold(path)} ({origin}{route.tokens:,} tokens)", *about, dim(f"  {'; '.join(reasons)}"), *wrong]
