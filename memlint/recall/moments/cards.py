"""Filling the cards of a `LessonIndex`: all that a hook needs to know of a note, beside its words."""

import marshal
import os
import sqlite3
from collections.abc import Iterator

from memlint.hosts.agents import HOST_AGENT, rule_reader
from memlint.memory.freshness import last_confirmed
from memlint.memory.memory import Memory
from memlint.memory.recording import watched_places
from memlint.memory.template import is_template_page
from memlint.notes.triggers import Triggers, triggers_of
from memlint.recall.routing.candidates import Candidates
from memlint.storage.config_file import CONFIG_FILE
from memlint.storage.layout import Role


def write_cards(database: sqlite3.Connection, memory: Memory) -> None:
    cards = [*_note_cards(memory), *_rule_cards(memory)]
    database.execute("delete from cards")
    columns = "path, type, tokens, description, day, triggers, is_loaded, is_a_rule"
    database.executemany(f"insert into cards ({columns}) values (?, ?, ?, ?, ?, ?, ?, ?)", cards)


def places_to_watch(memory: Memory) -> list[str]:
    """Return the folders and files whose change would change the cards."""
    return [str(memory.layer.root / place) for place in (*watched_places(memory), CONFIG_FILE, ".gitignore")]


def _note_cards(memory: Memory) -> Iterator[tuple[object, ...]]:
    candidates = Candidates(memory)
    for path, note in candidates.notes.items():
        triggers = triggers_of(note.fields)
        if triggers.paths or triggers.commands or triggers.errors:
            if candidates.is_in_force(path):
                yield _card(memory, path, triggers, is_loaded=candidates.is_loaded(path))
        elif candidates.allows(path) and not is_template_page(memory, path):
            yield _card(memory, path, None)


def _rule_cards(memory: Memory) -> Iterator[tuple[object, ...]]:
    for path, note in memory.with_role(Role.RULE_FILE).items():
        if rule_reader(path)[0] is HOST_AGENT and (facts := memory.host.facts(path)) and facts.conditional:
            globs = [glob for glob in note.listed("paths") if not glob.startswith("./")]  # as the host reads them
            yield _card(memory, path, Triggers(globs, [], [], False), is_a_rule=True)


def _card(
    memory: Memory, path: str, triggers: Triggers | None, is_loaded: bool = False, is_a_rule: bool = False
) -> tuple[object, ...]:
    note = memory.notes[path]
    about = (
        note.type,
        note.tokens,
        (note.description or note.title).encode(errors="replace"),
        last_confirmed(memory, path),
    )
    return os.fsencode(path), *about, triggers and marshal.dumps(tuple(triggers)), is_loaded, is_a_rule
