"""A note cites a path that was tracked and is gone.

The agent goes looking for the file, or writes it again. History decides, not the disk: a path that was never tracked
is an example or a build product. Records of the past (logs, reports, lists of changes), examples and sentences
that say themselves that the file is gone are left alone.

Given, `src/tax.py`:

    RATE = 20

Given, `memory/tax.md`:

    Rates are in `src/tax.py`.

Bad, `src/tax.py`, deleted.

Good, `src/tax.py`:

    RATE = 21

Fix: `--fix` follows a rename. That needs `--unsafe` where the sentence forbids something, or cites both paths.
"""

import posixpath
import re
from collections.abc import Iterator
from functools import cache

from memlint.memory.citations import gone_file
from memlint.memory.lifecycle import speaks_of_today
from memlint.memory.memory import Memory
from memlint.notes.edits import Edit
from memlint.notes.links import cited_paths
from memlint.notes.sentences import surroundings
from memlint.rules.base import Fault, Fix, Rule, Severity, span_of
from memlint.storage.tables import Extractor, File, Row

_SAYS_SO = (
    r"(?i)\b(?:(?:re)?moved?|delet(?:e|ed|ing|ion)|removal|renamed?|replac(?:ed|es)|retired?|dropp?(?:ed)?|gone|old|"
    r"former(?:ly)?|legacy|previous(?:ly)?|no longer|used to|was|were|had|deprecated|supersed(?:ed|es)|migrated|"
    r"archived|originally|obsolete|split|folded|merged|"
    r"updated|added|created|fixed|absent|until|e\.g|examples?|such as|(?:not|n't) exist|there is no)\b"
    r"|→|->|~~|\d%|\d{4}-\d\d-\d\d"
)
_PAST_SECTION = (
    r"(?i)\b(?:modified|changed|changes|created|added|updated|deleted|removed|moved|old|before|after|history|evidence|"
    r"results?|coverage|commits?|examples?|completed|implemented|phase \d|step \d|what happened|incident)\b"
)

_FORBIDS = r"(?i)\b(?:not|never|no|avoid|instead|rather|without|stop)\b|n['’]t\b"
_REACH = 160
_SECTION = 3000


def check(memory: Memory) -> Iterator[Fault]:
    files = set(memory.snapshot.files)
    dead: dict[str, dict[str, str]] = {}  # for each note, what it cites and the file that this was
    for path, references in memory.references.items():
        if not files.issuperset(references.cited_paths) and speaks_of_today(memory, path):
            meant = ((cited, gone_file(memory, path, cited)) for cited in references.cited_paths if cited not in files)
            if gone := {cited: file for cited, file in meant if file}:
                dead[path] = gone
    if not dead:
        return
    successor = cache(memory.past.successor)
    # A file that is now ignored has only stopped being tracked.
    ignored = memory.ignored(file for gone in dead.values() for file in gone.values())

    for path, current in memory.rows(_CURRENT, dead).items():
        for cited, start, end in current:
            if cited in dead[path] and dead[path][cited] not in ignored:
                yield _fault(path, (start, end), cited, dead[path][cited], successor(dead[path][cited]))


def _fault(path: str, span: tuple[int, int], cited: str, gone: str, moved: str | None) -> Fault:
    return Fault(
        path,
        span,
        f"{cited} {f'is now {moved}' if moved else 'was deleted'}, so the agent will look for it in vain.",
        "Cite its new path." if moved else "Check whether the note still holds without it.",
        subject=cited,
        detail=f"{gone}\0{moved}" if moved else "",
    )


def _current_citations(file: File, earlier: Row | None) -> Row:
    cited = cited_paths(file.document).items()
    return tuple((path, *span) for path, span in cited if not _tells_of_the_past(file.document.text, *span))


_CURRENT = Extractor("current citations", _current_citations)  # worked out only for notes that cite a missing file


def _tells_of_the_past(text: str, start: int, end: int) -> bool:
    """Return whether a citation's sentence, or the heading or label above it, puts it in the past."""
    above = re.findall(r"(?m)^(?:#+ .*|\*\*.*\*\*:?|.{1,60}:)$", text[max(0, start - _SECTION) : start])
    headings = [line for line in above if line.startswith("#")][-1:] + above[-1:]
    _, before, after = surroundings(text, start, end, _REACH)
    return bool(re.search(_SAYS_SO, f"{before} {after}") or re.search(_PAST_SECTION, " ".join(headings)))


def fix(fault: Fault, memory: Memory) -> Fix | None:
    gone, _, moved = fault.detail.partition("\0")
    if not moved:
        return None
    text = memory.document(fault.path).text
    start = text.index(fault.subject, *span_of(fault))
    end = start + len(fault.subject)
    new = moved if "/" in fault.subject else posixpath.basename(moved)  # a bare file name stays bare
    # "Never import from old.py" is about the old path, and would forbid the new one.
    _, before, after = surroundings(text, start, end, _REACH)
    is_about_the_old = re.search(_FORBIDS, f"{before} {after}") or new in f"{before} {after}"
    is_safe = not is_about_the_old and memory.past.is_surely_the_same(gone, moved)
    return Fix(f"cite {new}", (Edit(start, end, new),), safe=is_safe)


RULE = Rule("dead-reference", Severity.WARNING, __doc__, check_memory=check, fix=fix, sees_code=True)
