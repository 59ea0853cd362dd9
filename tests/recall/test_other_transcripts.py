"""Real transcripts of the other agents, in which each did the same: wrote a port, changed it, and ran two commands."""

import json
import sqlite3
from contextlib import closing
from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st

import memlint
from memlint.hosts import HOSTS
from memlint.recall.archive.steps import steps_of
from sessions import TOKEN, is_on_disk
from support import CHECKOUT, Repo

SAMPLES = CHECKOUT / "tests/samples/transcripts"
PLACES = {
    "codex": ".codex/sessions/2027/01/01/rollout-2027-01-01T23-04-00-01a2d37e-ec26-7b53-8c1f-aa30bc349792.jsonl",
    "gemini": ".gemini/tmp/project/chats/session-2027-01-01T23-04-76d8131c.jsonl",
    "copilot": ".copilot/session-state/680914ea-6a1a-4048-9b00-0aacd2f4c044/events.jsonl",
}
each_agent = pytest.mark.parametrize("agent", [*PLACES, "opencode"])


def record(home, agent, folder, prompt="Set the staging port", share=1.0):
    """Put the agent's sample where it keeps it, or the first `share` of it."""
    text = next(SAMPLES.glob(f"{agent}.*")).read_text().replace("/home/user/project", str(folder))
    text = text.replace("Set the staging port", prompt)
    if agent != "opencode":
        Repo(home).write(
            {PLACES[agent]: text[: int(len(text) * share)], ".gemini/tmp/project/.project_root": str(folder)}
        )
        return
    export, file = json.loads(text), HOSTS[agent].database
    file.parent.mkdir(parents=True, exist_ok=True)
    file.unlink(missing_ok=True)
    session = export["info"]["id"]
    with closing(sqlite3.connect(file)) as database, database:
        database.execute(
            "create table session as select ? id, null parent_id, ? directory, 0 time_created", [session, str(folder)]
        )
        database.execute("create table message (id, time_created, data)")
        database.execute("create table part (id, message_id, session_id, time_created, time_updated, data)")
        for message in export["messages"][: int(len(export["messages"]) * share)]:
            key, time = message["info"]["id"], message["info"]["time"]["created"]
            database.execute("insert into message values (?, ?, ?)", (key, time, json.dumps(message["info"])))
            parts = [(part["id"], key, session, time, time, json.dumps(part)) for part in message["parts"]]
            database.executemany("insert into part values (?, ?, ?, ?, ?, ?)", parts)


@each_agent
def test_a_session_that_is_read_as_it_grows_has_each_turn_once(repo, home, agent):
    for share in (0.3, 0.55, 0.8, 1):
        record(home, agent, repo.root, share=share)
        indexed = memlint.index(project=repo.root)
    hit, *_ = memlint.search("staging port", project=repo.root)
    excerpt = memlint.transcript(hit.session, tools=True, project=repo.root)
    assert (indexed.sessions, hit.agent, excerpt.agent) == (1, HOSTS[agent].name, HOSTS[agent].name)
    assert [turn.role for turn in excerpt.turns] == ["user", *["call", "output"] * 5, "assistant"]
    assert excerpt.turns[0].text.strip('"') == "Set the staging port in notes.md."
    commands = [(step.kind, step.subject) for step in steps_of(excerpt.turns) if step.kind != "edited"]
    assert commands == [("passed", "cat notes.md"), ("failed", "echo oops >&2; exit 3")]


@each_agent
def test_another_projects_session_stays_out_and_a_secret_is_masked(repo, home, agent):
    record(home, agent, Repo.create(repo.root / "nested").root, prompt=f"Use {TOKEN}")
    assert memlint.index(project=repo.root).sessions == 0
    assert memlint.index(project=repo.root / "nested").sessions == 1
    assert not is_on_disk(TOKEN)


def rows_of(agent):
    if agent == "opencode":
        messages = json.loads((SAMPLES / "opencode.json").read_text())["messages"]
        return [{"id": "a", "role": "user", "part": part} for message in messages for part in message["parts"]]
    return list(map(json.loads, (SAMPLES / f"{agent}.jsonl").read_text().splitlines()))


def replaced(value, key, new):
    if isinstance(value, dict):
        return {name: new if name == key else replaced(item, key, new) for name, item in value.items()}
    return [replaced(item, key, new) for item in value] if isinstance(value, list) else value


KEYS = "payload data content type role id output arguments args toolCalls result response part state time text error"


@each_agent
@given(key=st.sampled_from(KEYS.split()), new=st.sampled_from([None, 1, "", "\ud800", "[1]", [], [None], {}, {"a": 1}]))
def test_no_change_of_shape_breaks_a_reader(agent, key, new):
    lines = "".join(json.dumps(replaced(row, key, new)) + "\n" for row in rows_of(agent)).encode()
    for line in HOSTS[agent].transcripts.read(BytesIO(lines), "session", ""):
        assert all(part.encode() is not None for turn in line.turns for part in turn)
