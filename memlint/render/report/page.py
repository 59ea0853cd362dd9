"""An overview as a page. Its policy lets the browser run only these styles and scripts, and request nothing."""

import json
from base64 import b64encode
from collections.abc import Iterator, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from memlint import __version__
from memlint.curation.items import APPLY, KINDS
from memlint.curation.overview.gather import Overview
from memlint.curation.overview.pages import Page
from memlint.curation.overview.tasks import Tasks
from memlint.notes.text import join_first, plural
from memlint.records import plain
from memlint.render.plan import command_line, item_data
from memlint.render.report.markup import markup
from memlint.storage.workers import in_parallel

_BATCH = 50  # pages
_WORTH_A_PROCESS = 400_000  # characters
_FOLDER = Path(__file__).parent
_STYLES = ("theme", "layout", "charts", "lists", "reader", "markdown")
# They share one scope, and each may use those before it. The first run before anything is drawn.
_HEAD_SCRIPTS = ("storage", "theme")
_SCRIPTS = (
    *("dom", "data", "address", "charts", "decay", "plan", "history", "graded", "claims", "findings", "use"),
    *("search", "notes", "markdown", "reader", "clusters", "trees", "map", "overview", "scrolling", "main"),
)


def report_html(overview: Overview, options: Sequence[str] = ()) -> str:
    """Return the page. `options` are added to each suggested command."""
    style = "".join(_read(f"styles/{name}.css") for name in _STYLES)
    head_scripts, scripts = ([_read(f"scripts/{name}.js") for name in names] for names in (_HEAD_SCRIPTS, _SCRIPTS))
    templates = Environment(
        loader=FileSystemLoader(_FOLDER / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"plural": plural, "some": join_first, "number": "{:,}".format}
    return templates.get_template("page.html").render(
        overview._asdict(),
        version=__version__,
        policy=_policy(style, [*head_scripts, *scripts]),
        style=style,
        head_scripts=head_scripts,
        scripts=scripts,
        data=_embedded(_data(overview, options)),
        page_batches=_page_batches(overview.pages),
    )


def _data(overview: Overview, options: Sequence[str]) -> dict[str, Any]:
    return {
        "today": overview.today.isoformat(),
        "totals": plain(overview.totals),
        "loaded": [file.path for file in overview.cost.always_loaded],
        "findings": plain(overview.findings),
        "plan": _plan_data(overview.plan, options),
        "commits": plain(overview.commits),
    }


def _page_batches(pages: list[Page]) -> Iterator[str]:
    """Yield the pages as JSON, some at a time. Their markup is most of the work, so it is done on all cores."""
    batches = [pages[start : start + _BATCH] for start in range(0, len(pages), _BATCH)]
    return in_parallel(_batch_json, batches, sum(len(page.text) for page in pages) // _WORTH_A_PROCESS)


def _batch_json(pages: list[Page]) -> str:
    return _embedded(list(map(_page_data, pages)))


def _page_data(page: Page) -> dict[str, Any]:
    links = dict.fromkeys(each.target for each in page.references if each.target not in (None, page.path))
    return {**plain(page._replace(references=[])), "links": list(links), "markup": markup(page)}


def _plan_data(plan: Tasks, options: Sequence[str]) -> dict[str, Any]:
    decisions = [
        task._asdict()
        | {
            "items": [item_data(item, options) for item in task.items],
            "command": command_line(task.command, options) if task.command else None,
        }
        for task in plan.decisions
    ]
    effects = {name: kind.in_bulk for name, kind in KINDS.items()}
    return plan._asdict() | {"decisions": decisions, "apply": command_line(APPLY, options), "effects": effects}


def _embedded(data: object) -> str:
    """Return JSON that can't end its element."""
    return json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")


def _policy(style: str, scripts: list[str]) -> str:
    def allowed(*sources: str) -> str:
        return " ".join(f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'" for source in sources)

    return (
        f"default-src 'none'; style-src {allowed(style)}; script-src {allowed(*scripts)}; img-src data:; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )


def _read(name: str) -> str:
    return (_FOLDER / name).read_text(encoding="utf-8")
