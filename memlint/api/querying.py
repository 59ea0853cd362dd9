"""SQL over memory."""

from memlint.api.calls import AnyProject, disclose, opened
from memlint.recall.sql.running import SECONDS, Answer, list_tables, run_query


def sql(
    query: str | None = None, *, every_scope: bool = False, seconds: float = SECONDS, project: AnyProject = None
) -> Answer:
    """Run one SELECT on notes, links, claims, history, use and sessions. Without a query, list the columns."""
    with opened(project) as view:
        view = view.unscoped() if every_scope else view
        if query is None:
            return disclose(view, list_tables(view))
        if not view.is_public:
            return disclose(view, run_query(view, query, seconds))
        from memlint.api.screening import Screening

        # A query can compute anything from its rows, so the private ones never reach it.
        return disclose(view, run_query(view, query, seconds, Screening(view).shows_row))
