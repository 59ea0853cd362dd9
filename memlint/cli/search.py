"""`memlint search`, `index`, `transcript` and `forget`."""

from functools import partial

import click

import memlint
from memlint.cli.common import format_option, with_project
from memlint.cli.days import period, since_option, until_option
from memlint.memory.view import View
from memlint.recall.searching.question import Filters
from memlint.recall.searching.reach import archive_folders
from memlint.recall.searching.results import KINDS, TRANSCRIPT
from memlint.recall.searching.search import MAX_LIMIT
from memlint.render.output import Output
from memlint.render.search import excerpt_text, forgotten_text, indexed_text, results_text
from memlint.storage.layer import ProjectOptions
from memlint.storage.project import Project

_everywhere = click.option("--all", "everywhere", is_flag=True, help="Look in every scope and every indexed project.")


# A query may be a flag, such as `--no-verify`. So there are no short options, whose letters it could hold.
@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("words", metavar="QUERY", nargs=-1, required=True)
@click.option("--limit", type=click.IntRange(1, MAX_LIMIT), default=10, metavar="N", help="How many results.")
@click.option("--kind", "kinds", multiple=True, type=click.Choice(KINDS), help="Only results of this kind.")
@click.option("--type", "types", multiple=True, metavar="TYPE", help="Only notes of this type, such as decision.")
@since_option
@until_option
@_everywhere
@click.option("--semantic", is_flag=True, help="Match by meaning too. Run `memlint index --semantic` first.")
@format_option()
@with_project
def search(
    project: ProjectOptions,
    words: tuple[str, ...],
    limit: int,
    kinds: tuple[str, ...],
    types: tuple[str, ...],
    since: str | None,
    until: str | None,
    everywhere: bool,
    semantic: bool,
    output: Output,
) -> None:
    """Search notes, sources and past sessions.

    Anything is a query: a question, a path, a flag or an error message. Quotes ask for a phrase.

    \b
    Examples:
      memlint search why did we drop redis
      memlint search "ECONNRESET" --kind transcript --since 2026-03-01
      memlint search '"never on a Friday"'
    """
    if words == ("-h",):
        output.say(click.get_current_context().get_help())
        return
    query, view, (first, last) = " ".join(words), View(Project.find(project)), period(since, until, project)
    results = memlint.search(
        query, limit=limit, kinds=kinds, types=types, since=first, until=last,
        everywhere=everywhere, semantic=semantic, project=view,
    )  # fmt: skip
    base = view.layer.root if view.layer.is_elsewhere else ""  # so that a linked note can be opened
    output.emit(
        results, text=lambda found: results_text(found, query, base, everywhere), json=lambda found: {"results": found}
    )
    if not results and types and not view.is_public:
        used = sorted({note.type for note in view.main.notes.values() if note.type})
        output.warn(f"The types in use here: {', '.join(used) or 'none'}.")
    elif not (results or view.is_public or archive_folders(view, everywhere)) and Filters(kinds).wants(TRANSCRIPT):
        output.warn("Past sessions were not searched. `memlint index` takes them in.")


@click.command()
@click.option("--semantic", is_flag=True, help="Embed them too. The first time, this downloads two models (115 MB).")
@click.option("--model", metavar="NAME_OR_DIR", help="From now on, embed with this ONNX model.")
@click.option("--reranker", metavar="NAME_OR_DIR", help="From now on, rerank with this cross-encoder, or with `none`.")
@format_option()
@with_project
def index(project: ProjectOptions, semantic: bool, model: str | None, reranker: str | None, output: Output) -> None:
    """Archive and index the agent's sessions in this project.

    Only what is new is read. Secrets are redacted first, and the archive stays on this machine.

    \b
    Examples:
      memlint index
      memlint index --semantic
    """

    from memlint.recall.semantic import prepare_models

    if (model or reranker) and not semantic:
        raise click.UsageError("--model and --reranker need --semantic.")
    for notice in prepare_models(model, reranker) if semantic else ():
        output.warn(notice)
    output.emit(memlint.index(semantic=semantic, project=project), text=indexed_text)


@click.command()
@click.argument("wanted", metavar="ID")
@click.option("--context", "-C", type=click.IntRange(0), default=3, metavar="N", help="Turns on each side of it.")
@click.option("--tools", is_flag=True, help="Show tool calls and their output too.")
@_everywhere
@format_option()
@with_project
def transcript(
    project: ProjectOptions, wanted: str, context: int, tools: bool, everywhere: bool, output: Output
) -> None:
    """Print the turns around a search result, or a whole session.

    ID is the id of a turn or of a session, or its start.

    \b
    Example:
      memlint transcript 3f2a91c4 --context 5
    """
    excerpt = memlint.transcript(wanted, context=context, tools=tools, everywhere=everywhere, project=project)
    output.emit(excerpt, text=excerpt_text)


@click.command()
@click.argument("session", required=False)
@since_option
@until_option
@click.option("--note", metavar="NOTE", help="Erase only this note's versions from local history.")
@click.option("--dry-run", is_flag=True, help="Only count what would go.")
@format_option()
@with_project
def forget(
    project: ProjectOptions,
    session: str | None,
    since: str | None,
    until: str | None,
    note: str | None,
    dry_run: bool,
    output: Output,
) -> None:
    """Erase a session or a period from the archive, local history and the usage record, for good.

    \b
    Examples:
      memlint forget 785e0e4d
      memlint forget --until 2026-06-30
      memlint forget --note database
    """
    first, last = period(since, until, project)
    forgotten = memlint.forget(session, since=first, until=last, note=note, preview=dry_run, project=project)
    output.emit(forgotten, text=partial(forgotten_text, dry_run=dry_run))
