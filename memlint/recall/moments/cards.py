"""Filling the cards of a `LessonIndex`: all that a hook needs to know of a note, beside its words."""

import marshal
import os
import sqlite3
from collections.abc import Iterator
from operator import xor
from typing import NamedTuple

from memlint.hosts.agents import HOST_AGENT, rule_reader
from memlint.memory.freshness import last_confirmed
from memlint.memory.lifecycle import successors
from memlint.memory.memory import Memory
from memlint.memory.recording import watched_places
from memlint.memory.template import is_template_page
from memlint.notes.triggers import Triggers, triggers_of
from memlint.recall.routing.candidates import Candidates
from memlint.storage.config_file import CONFIG_FILE
from memlint.storage.database import unpack
from memlint.storage.facts import CLAIMS, Claims
from memlint.storage.layout import Role


class CardUpdate(NamedTuple):
    paths: set[str]  # whose cards are replaced
    cards: list[tuple[object, ...]]
    day: int
    standings: list[set[str]]  # the notes that are superseded, those always loaded, and those uncommitted


def due_cards(database: sqlite3.Connection, memory: Memory) -> CardUpdate:
    """Return the cards of the files that are new to the index, or whose standing has changed. Each day, all."""
    candidates, today = Candidates(memory), memory.today.toordinal()
    row = database.execute("select * from standings").fetchone()
    day, earlier = unpack(row[0]) if row else (None, [])
    standings = [set(successors(memory)), candidates.loaded, memory.uncommitted & memory.places.keys()]
    if day == today:
        paths = {os.fsdecode(path) for (path,) in database.execute("select path from uncarded")}
        paths.update(*map(xor, earlier, standings))
    else:
        paths = set(memory.places)
    cards = list(_cards(candidates, sorted(filter(memory.notes.__contains__, paths))))
    return CardUpdate(paths, cards, today, standings)


def write_cards(database: sqlite3.Connection, update: CardUpdate) -> None:
    database.executemany("delete from cards where path = ?", ((os.fsencode(path),) for path in update.paths))
    database.executemany("insert into cards values (?, ?, ?, ?, ?, ?, ?, ?, ?)", update.cards)
    database.execute("delete from uncarded")
    database.execute("delete from standings")
    database.execute("insert into standings values (?)", [marshal.dumps((update.day, update.standings))])


def places_to_watch(memory: Memory) -> list[str]:
    """Return the folders and files whose change would change the cards."""
    return [str(memory.layer.root / place) for place in (*watched_places(memory), CONFIG_FILE, ".gitignore")]


def _cards(candidates: Candidates, paths: list[str]) -> Iterator[tuple[object, ...]]:
    memory = candidates.memory
    declared = {path: triggers for path in paths if (triggers := _triggers_of(memory, path))}
    claims = memory.tables.rows_of(declared, CLAIMS)
    for path in paths:
        note, role, triggers = memory.notes[path], memory.places[path].role, declared.get(path)
        if triggers:
            is_wanted = role == Role.RULE_FILE or candidates.is_in_force(path)
        else:
            is_wanted = role == Role.NOTE and candidates.allows(path) and not is_template_page(memory, path)
        if is_wanted:
            yield (
                os.fsencode(path),
                note.type,
                note.tokens,
                note.summary.encode(errors="replace"),
                last_confirmed(memory, path),
                triggers and marshal.dumps(tuple(triggers)),
                role == Role.NOTE and path in candidates.loaded,
                role == Role.RULE_FILE,
                bool(triggers and Claims(*claims[path]).names.difference(triggers.paths)),
            )


def _triggers_of(memory: Memory, path: str) -> Triggers | None:
    """Return what a note declares, or when the host would load one of its own rule files."""
    note, role = memory.notes[path], memory.places[path].role
    if role == Role.NOTE and note.fields:
        triggers = triggers_of(note.fields)
        return triggers if triggers.paths or triggers.commands or triggers.errors else None
    facts = memory.host.facts(path) if role == Role.RULE_FILE and rule_reader(path)[0] is HOST_AGENT else None
    if facts and facts.conditional:
        return Triggers([glob for glob in note.listed("paths") if not glob.startswith("./")], [], [], False)
    return None
