"""All of memory in one picture."""

from memlint.api.calls import AnyProject, opened, options_of
from memlint.api.screening import Screening
from memlint.curation.overview.gather import Overview, gather
from memlint.curation.plan import make_plan
from memlint.curation.snoozing import is_snoozed, snoozed_ids
from memlint.lint.check import check_layers
from memlint.memory.view import View
from memlint.recall.semantic import paraphrases
from memlint.records import map_text, masked


def report(*, project: AnyProject = None) -> Overview:
    """Return all that the HTML report shows. It is made to be passed on, so it only counts what is private.

    How often each note was used is in it unless the reader is "others".
    """
    options = options_of(project)
    with_use = not options.is_public
    with opened(options._replace(reader="others", on_withheld=None)) as view:
        memory, findings, snoozed = view.require_memory(), check_layers(view).findings, snoozed_ids(view.layer)
        plan = make_plan(view, findings, paraphrases(memory), with_use)
        due = [item for item in plan if not is_snoozed(item, snoozed)]
        screening = Screening(view)
        return masked(_portable(view, gather(view, screening.privacy, screening.screen, findings, due, with_use)))


def _portable(view: View, overview: Overview) -> Overview:
    """Return the overview without this machine's paths to the other layers."""
    names = {f"{memory.layer.root.as_posix()}/": f"{memory.layer.shared_as or '.'}/" for memory in view.beside_main}

    def shorten(text: str, field: str) -> str:
        for root, name in names.items() if field != "text" else ():
            text = text.replace(root, name)
        return text

    return map_text(overview, shorten) if names else overview
