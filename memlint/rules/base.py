"""What a rule is, and what it reports."""

import shlex
from collections.abc import Callable, Iterable
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from memlint.memory.lifecycle import authority
from memlint.memory.memory import Memory
from memlint.notes.edits import Edit
from memlint.storage.config import Config
from memlint.storage.layout import LIVE
from memlint.storage.schemas import OwnSchemas
from memlint.storage.tables import File

if TYPE_CHECKING:
    from memlint.memory.draft import Draft


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    INFO = "info"
    OFF = "off"


RANKS: dict[str, int] = {Severity.OFF: 0, Severity.INFO: 1, Severity.WARNING: 2, Severity.ERROR: 3}

# A span of the text, the name of a frontmatter field, or None for the file as a whole.
Where = tuple[int, int] | str | None


class Fault(NamedTuple):
    """Built-in types only, so that it can be cached. Severity, suppression and printing are the engine's."""

    path: str
    where: Where
    message: str  # what is wrong, and what it will cost
    advice: str  # how to mend it
    subject: str = ""  # what it is about, in words that stay the same when its line moves
    severity: str | None = None  # where this case is more or less certain than the rule's default
    related: tuple[tuple[str, Where], ...] = ()
    amount: int = 0  # how far past a limit: the fault is new again when this grows
    detail: str = ""  # for the rule's own fix
    habit: str = ""  # completes "These notes ...", if it is no fault where most of a store does the same
    may_be_meant: bool = False  # so it is only information in a file that is committed and unchanged


class RatedFault(NamedTuple):
    """A fault that stands, with its severity, before it is located for display."""

    rule: str
    severity: Severity
    fault: Fault


class Fix(NamedTuple):
    description: str
    edits: tuple[Edit, ...] = ()  # in the fault's own file
    change: "Callable[[Draft, list[str]], object] | None" = None  # or anything larger, for all such files at once
    safe: bool = True  # it keeps the meaning, and loses nothing


class Context(NamedTuple):
    """All that a per-note check may depend on besides its file."""

    config: Config
    schemas: OwnSchemas


class Rule(NamedTuple):
    """A rule, with one or more checks.

    `check_note` sees one file, and runs only when that changes. `check_memory` sees tables of them all, and
    `check_layers` the project's other layers too. Those two may keep to `Memory.asked_about` and, given
    `Memory.earlier`, to the other files that the change may have brought a fault to.
    """

    name: str
    severity: Severity
    doc: str | None
    check_note: Callable[[File, Context], Iterable[Fault]] | None = None
    check_memory: Callable[[Memory], Iterable[Fault]] | None = None
    check_layers: Callable[[Memory, list[Memory]], Iterable[Fault]] | None = None
    fix: Callable[[Fault, Memory], Fix | None] | None = None
    # A costly second look at its faults, which may drop or reword them. In a comparison only the new ones get it.
    confirm: Callable[[list[Fault], Memory], Iterable[Fault]] | None = None
    roles: frozenset[str] = LIVE  # the files that `check_note` sees
    header_only: bool = False  # `check_note` reads nothing but the frontmatter
    reads_material: bool = False  # templates, raw copies and the like, which other rules leave alone
    is_safety: bool = False  # it guards against a leak or hidden text, so ingest, restore and import must pass it too
    sees_code: bool = False  # renaming or deleting code can bring a fault
    is_of_claims: bool = False  # so can any edit of code. In a comparison it reports only what that brings
    is_local: bool = False  # a change brings a fault only where it changes its file, or a related one
    by_the_clock: bool = False  # time alone can bring one
    options: "NamedTuple | None" = None  # the defaults


def span_of(fault: Fault) -> tuple[int, int]:
    assert isinstance(fault.where, tuple)
    return fault.where


def merge_command(memory: Memory, *pair: str) -> str:
    """Return the command that merges the less binding of two notes, or else the newer, into the other."""
    kept, merged = sorted(pair, key=lambda path: (-authority(memory.notes[path]), path in memory.added, path))
    return shlex.join(["memlint", "merge", merged, "--into", kept])
