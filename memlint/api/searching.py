"""Searching notes, sources and past sessions."""

from collections.abc import Sequence
from datetime import date
from functools import partial

from memlint.api.calls import AnyProject, disclose, opened, several, several_of
from memlint.recall.archive.period import period_of
from memlint.recall.searching.question import Filters
from memlint.recall.searching.results import KINDS, Result
from memlint.recall.searching.search import best_matches


def search(
    query: str,
    *,
    limit: int = 10,
    kinds: Sequence[str] = (),
    types: Sequence[str] = (),
    since: date | None = None,
    until: date | None = None,
    everywhere: bool = False,
    semantic: bool = False,
    project: AnyProject = None,
) -> list[Result]:
    """Return the best matches first. `kinds` are among note, source, transcript and activity.

    `everywhere` crosses scopes and projects, so never offer it to an agent.
    """
    filters = Filters(tuple(several_of(kinds, KINDS)), tuple(map(str.lower, several(types))), period_of(since, until))
    with opened(project) as view:
        find = partial(
            best_matches, query=query, limit=limit, filters=filters, everywhere=everywhere, semantic=semantic
        )
        results = find(view)
        if (shared := view.main_checkout) is not view and (new := shared.main.notes.keys() - view.main.notes.keys()):
            results += (r._replace(path=str(shared.layer.root / r.path)) for r in find(shared) if r.path in new)
            results = sorted(results, key=lambda result: -result.score)[:limit]
        return disclose(view, results)
