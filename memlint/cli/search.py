"""`memlint search`, `index`, `transcript` and `forget`."""

from __future__ import annotations

import click

from memlint.cli.common import format_option, show, with_workspace
from memlint.cli.days import period
from memlint.hosts.turns import Period
from memlint.memory.workspace import Workspace
from memlint.notes.secrets import mask
from memlint.recall.archive.reading import read_excerpt
from memlint.recall.searching.reach import archive_folders
from memlint.recall.searching.results import KINDS, TRANSCRIPT, Filters
from memlint.recall.searching.search import MAX_LIMIT
from memlint.recall.searching.search import search as find
from memlint.render.search import excerpt_text, forgotten_text, indexed_text, results_text
from memlint.render.terminal import safe

_everywhere = click.option("--all", "everywhere", is_flag=True, help="Look in every scope and every indexed project.")
_since = click.option("--since", metavar="DATE", help="From this day on.")
_until = click.option("--until", metavar="DATE", help="Up to the end of this day.")


# A query may be a flag, such as `--no-verify`. So there are no short options, whose letters it could hold.
@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("words", metavar="QUERY", nargs=-1, required=True)
@click.option("--limit", type=click.IntRange(1, MAX_LIMIT), default=10, metavar="N", help="How many results.")
@click.option("--kind", "kinds", multiple=True, type=click.Choice(KINDS), help="Only results of this kind.")
@click.option("--type", "types", multiple=True, metavar="TYPE", help="Only notes of this type, such as decision.")
@_since
@_until
@_everywhere
@click.option("--semantic", is_flag=True, help="Match by meaning too. Run `memlint index --semantic` first.")
@format_option()
@with_workspace
def search(
    workspace: Workspace,
    words: tuple[str, ...],
    limit: int,
    kinds: tuple[str, ...],
    types: tuple[str, ...],
    since: str | None,
    until: str | None,
    everywhere: bool,
    semantic: bool,
    output: str,
) -> None:
    """Search notes, sources and past sessions.

    Anything is a query: a question, a path, a flag or an error message.

    \b
    Examples:
      memlint search why did we drop redis
      memlint search "ECONNRESET" --kind transcript --since 2026-03-01
    """
    if words == ("-h",):
        click.echo(click.get_current_context().get_help())
        return
    query, filters = (
        " ".join(words),
        Filters(kinds, tuple(map(str.lower, types)), Period(*period(since, until, workspace.today))),
    )
    results = find(workspace, query, limit, filters, everywhere=everywhere, semantic=semantic)
    base = "" if workspace.root == workspace.project.root else workspace.root  # so that a linked note can be opened
    show(output, lambda: results_text(results, query, base, everywhere), lambda: {"results": results})
    if not results and filters.types:
        used = sorted({note.type for note in workspace.memory().notes.values() if note.type})
        click.echo(safe(mask(f"The types in use here: {', '.join(used) or 'none'}.")), err=True)
    elif not results and filters.wants(TRANSCRIPT) and not archive_folders(workspace, everywhere):
        click.echo("NoteHistory sessions were not searched. `memlint index` takes them in.", err=True)


@click.command()
@click.option("--semantic", is_flag=True, help="Embed them too. The first time, this downloads two models (115 MB).")
@click.option("--model", metavar="NAME_OR_DIR", help="From now on, embed with this ONNX model.")
@click.option("--reranker", metavar="NAME_OR_DIR", help="From now on, rerank with this cross-encoder, or with `none`.")
@format_option()
@with_workspace
def index(workspace: Workspace, semantic: bool, model: str | None, reranker: str | None, output: str) -> None:
    """Archive and index this project's Claude Code sessions.

    Only what is new is read. Secrets are redacted first, and the archive stays on this machine.

    \b
    Examples:
      memlint index
      memlint index --semantic
    """
    from memlint.recall.searching.indexing import index_project
    from memlint.recall.semantic import prepare_models

    if (model or reranker) and not semantic:
        raise click.UsageError("--model and --reranker need --semantic.")
    for notice in prepare_models(model, reranker) if semantic else ():
        click.echo(safe(notice), err=True)
    indexed = index_project(workspace, semantic)
    show(output, lambda: indexed_text(indexed), lambda: indexed)


@click.command()
@click.argument("wanted", metavar="ID")
@click.option("--context", "-C", type=click.IntRange(0), default=3, metavar="N", help="Turns on each side of it.")
@click.option("--tools", is_flag=True, help="Show tool calls and their output too.")
@_everywhere
@format_option()
@with_workspace
def transcript(workspace: Workspace, wanted: str, context: int, tools: bool, everywhere: bool, output: str) -> None:
    """Print the turns around a search result, or a whole session.

    ID is the id of a turn or of a session, or its start.

    \b
    Example:
      memlint transcript 3f2a91c4 --context 5
    """
    excerpt = read_excerpt(archive_folders(workspace, everywhere), wanted, context, tools)
    show(output, lambda: excerpt_text(excerpt), lambda: excerpt)


@click.command()
@click.argument("session", required=False)
@_since
@_until
@click.option("--dry-run", is_flag=True, help="Only count what would go.")
@format_option()
@with_workspace
def forget(
    workspace: Workspace, session: str | None, since: str | None, until: str | None, dry_run: bool, output: str
) -> None:
    """Erase a session or a period from this project's archive, for good.

    \b
    Examples:
      memlint forget 785e0e4d
      memlint forget --until 2026-06-30
    """
    from memlint.agent.hooks.session import forget_steps
    from memlint.recall.searching.forgetting import forget as erase

    days = Period(*period(since, until, workspace.today))
    forgotten = erase(workspace, session, days, dry_run)
    if not dry_run:
        forget_steps(workspace.project.state_folder, session, days)
    show(output, lambda: forgotten_text(forgotten, dry_run), lambda: forgotten)
