"""A wikilink names a note that never existed.

Claude Code invites links to notes that are still to be written, so this is only information. It is a warning when
the name is a near miss of a note that does exist, except in a wiki.

Given, `memory/database-rules.md`:

    Every table has a primary key.

Bad, `memory/schema.md`:

    See [[databse-rules]].

Good, `memory/schema.md`:

    See [[database-rules]].

Fix: write the note, or correct the name. `--fix --unsafe` corrects a near miss.
"""

from collections.abc import Iterator

from memlint.memory.affected_files import linking_files
from memlint.memory.memory import Memory
from memlint.notes.link_edits import retarget
from memlint.notes.links import WIKILINK, Link
from memlint.rules.base import Fault, Fix, Rule, Severity, span_of
from memlint.storage.layout import stem_of


def check(memory: Memory, others: list[Memory]) -> Iterator[Fault]:
    graph = memory.graph
    shared = {stem_of(path) for other in others if other.layer.shared_as for path in other.places}
    for source, link, _ in graph.unresolved(linking_files(memory)):
        if link.kind != WIKILINK or link.target in shared or graph.former_target(source, link):
            continue
        span = (link.start, link.end)
        if meant := graph.near_miss(source, link.target):
            message = f"No note is called [[{link.target}]], but {meant} nearly is."
            # Among a wiki's many names, a near miss is as often a page that is still to come.
            severity = Severity.WARNING if memory.places[source].is_in_agent_store else None
            yield Fault(source, span, message, "Correct the name.", link.target, severity, detail=meant)
        else:
            yield Fault(
                source, span, f"[[{link.target}]] has not been written.", "Write it, or drop the link.", link.target
            )


def fix(fault: Fault, memory: Memory) -> Fix | None:
    if not fault.detail:
        return None
    name = memory.graph.name_for(fault.path, fault.detail)
    edit = retarget(memory.document(fault.path), Link(WIKILINK, fault.subject, "", *span_of(fault)), name)
    return Fix(f"write [[{name}]]", (edit,), safe=False) if edit else None


RULE = Rule("unwritten-link", Severity.INFO, __doc__, check_layers=check, fix=fix)
