"""The real server process, driven over stdio by the SDK's own client."""

import json
import os
import re
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import date, datetime, timedelta, timezone
from functools import partial
from pathlib import Path
from subprocess import PIPE, Popen
from typing import get_args

import pytest
from anyio.from_thread import start_blocking_portal
from hypothesis import given, settings
from hypothesis import strategies as st
from mcp import Client, StdioServerParameters

from memlint.agent.mcp import replies
from memlint.agent.mcp.reading import Kind
from memlint.notes.text import spell_out
from memlint.recall.searching.results import KINDS
from sessions import TOKEN, Session
from support import CHECKOUT, INDEX, Repo, days_ago, note

TOOLS = ["search", "read", "route", "add", "update", "verify", "check", "sql"]
MANUAL = (CHECKOUT / "docs/agents.md").read_text("utf-8")


class Agent:
    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def call(self, tool, is_error, **arguments):
        result = self.portal.call(partial(self.client.call_tool, tool, arguments, read_timeout_seconds=120))
        (content,) = result.content
        assert result.is_error == is_error, content.text
        assert "Traceback" not in content.text, content.text
        assert TOKEN not in content.text
        assert len(content.text.encode()) <= replies.MAX_BYTES
        return content.text

    def text(self, tool, **arguments):
        return self.call(tool, False, **arguments)

    def json(self, tool, **arguments):
        return json.loads(self.text(tool, **arguments))

    def error(self, tool, **arguments):
        return self.call(tool, True, **arguments)

    def paths(self, tool, **arguments):
        return [result["path"] for result in self.json(tool, **arguments)["results"]]


@contextmanager
def serving(folder, *options, mode="auto", command=("memlint",)):
    server = StdioServerParameters(
        command=command[0], args=[*command[1:], "mcp", *map(str, options)], cwd=folder, env=dict(os.environ)
    )
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server, mode=mode)) as client:
        yield Agent(portal, client)


@contextmanager
def serving_with_pid(folder, tmp_path):
    """A server that tells its process id, and that SIGUSR1 moves 26 hours east, which is always into another day."""
    script = f"""
import os, pathlib, signal, time
from memlint.__main__ import main
def move_to(zone):
    os.environ["TZ"] = zone
    time.tzset()
move_to("WEST+12")
signal.signal(signal.SIGUSR1, lambda *_: move_to("EAST-14"))
pathlib.Path({str(tmp_path / "pid")!r}).write_text(str(os.getpid()))
main()
"""
    with serving(folder, command=(sys.executable, "-c", script)) as agent:
        yield agent, int((tmp_path / "pid").read_text())


@pytest.fixture
def store(repo):
    repo.write({"src/tax.py": "RATE = 1\n", "README.md": "Not memory.\n"})
    tax = note("tax", "Round each line.", "decision", "Tax is rounded per line", paths="[src/tax.py]")
    return repo.store(days_ago(400), tax=tax, staging=note("staging", "Staging listens on port 9090."))


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_instructions_stand_in_for_deferred_descriptions(store, mode):
    with serving(store.root, mode=mode) as agent:
        tools = agent.portal.call(agent.client.list_tools).tools
        instructions = agent.client.instructions
        assert "9090" in agent.text("read", note="staging")
    assert [tool.name for tool in tools] == TOOLS
    assert len(instructions.encode()) <= 2000
    assert sorted(re.findall(r"^- (\w+):", instructions, re.M)) == sorted(TOOLS)
    assert [tool.name for tool in tools if not tool.annotations.read_only_hint] == ["add", "update", "verify"]
    assert not {"workspace", "all", "store", "scope"} & {name for t in tools for name in t.input_schema["properties"]}
    assert get_args(Kind) == KINDS


def test_reads_give_what_the_command_line_gives_even_from_a_subfolder(store):
    query = "select name, type from notes order by path"
    with serving(store.root / "src") as agent:
        assert agent.json("search", query="port")["results"] == store.json("search", "port")["results"] != []
        assert agent.paths("search", query="port line", types=["Decision"]) == ["memory/tax.md"]
        assert agent.paths("search", query="port", since=str(days_ago(5))) == []
        routed = agent.json("route", paths=["src/tax.py"])["results"]
        assert routed == store.json("route", "--path", "src/tax.py")["results"] != []
        assert agent.json("check")["findings"] == store.json("check")["findings"] != []
        assert agent.json("check", paths=["memory/tax.md"])["files"] == 1
        assert agent.json("sql", query=query)["rows"] == store.json("sql", query)["rows"]
        assert "freshness" in agent.text("sql")
        text = agent.text("read", note="staging")
    assert text.startswith(f"memory/staging.md (note, edited or verified on {days_ago(400)}, stale)\nDated context")
    assert text.endswith(store.read("memory/staging.md"))


def test_writes_give_what_the_command_line_gives(store, tmp_path):
    twin = store.clone(tmp_path / "twin")
    twin.memlint(
        "add", "--type", "feedback", "--name", "db", "--description", "No mocks", "--why", "It broke yesterday.",
        "--how", "Use postgres.", "--set", "tags=sql,tests", "--set", "source=a review",
    )  # fmt: skip
    twin.memlint("add", "--update", "db", "--append", "Always.", "--description", "No fakes", "--set", "source=")
    twin.memlint("verify", "db", "staging", "--expires", "2999-01-01")
    with serving(store.root) as agent:
        parts = {"how to apply": "Use postgres.", "Why": "It broke yesterday."}
        fields = {"Tags": ["sql", "tests"], "source": "a review"}
        added = agent.json("add", type="feedback", name="db", description="No mocks", parts=parts, fields=fields)
        agent.json("update", note="db", body=None, append="Always.", description="No fakes", fields={"source": None})
        agent.json("verify", notes=["db", "staging"], expires="2999-01-01")
    assert added["changes"][0]["path"] == "memory/db.md"
    assert str(days_ago(1)) in store.read("memory/db.md")
    for path in (INDEX, "memory/db.md", "memory/staging.md"):
        assert store.read(path) == twin.read(path)


def test_bad_calls_are_tool_errors_that_change_nothing(store):
    new = {"type": "reference", "description": "Something new"}
    twin = store.memlint("add", "--type", "reference", "--description", "About staging", ok=1)
    with serving(store.root) as agent:
        assert agent.error("add", type="reference", description="About staging") == twin.stderr.strip()
        assert (
            agent.error("sql", query="drop table notes") == store.memlint("sql", "drop table notes", ok=2).stderr[:-1]
        )
        for tool, arguments, expected in [
            ("add", new | {"body": f"The token is {TOKEN}"}, "nothing was written"),
            ("add", new | {"fields": {"token": TOKEN}}, "nothing was written"),
            ("add", new | {"content": "Text that would be lost"}, "no argument 'content'"),
            ("add", new | {"name": "../outside"}, "leaves the store"),
            ("add", new | {"fields": {"deep": json.loads("[" * 60 + "]" * 60)}}, "memlint: "),
            ("add", new | {"fields": {"expires": 5}}, "expires"),
            ("add", {"type": "reference"}, "`description`: Field required"),
            ("update", {"note": "tax", "fields": {"metadata": {"tags": ["a"]}}}, "as a whole"),
            ("check", {"paths": "memory"}, "`paths`"),
            ("update", {"note": "tax"}, "nothing to change"),
            ("update", {"note": "tax", "append": "See [it](gone.md)."}, "gone.md"),
            ("update", {"note": "tax", "fields": {"type": ["a"]}}, "not a type"),
            ("verify", {"notes": ["tax", "stagin"]}, "staging"),
            ("read", {"note": TOKEN}, "no note is called"),
            ("read", {"note": "x" * 100_000}, "memlint: "),
            ("read", {"note": "a\0b"}, "NUL"),
            ("read", {}, "either"),
            ("read", {"note": "tax", "offset": 9999}, "past the end"),
            ("search", {"query": "x", "limit": 0}, "limit"),
            ("search", {"query": "x", "since": "2026-02-01", "until": "2026-01-01"}, "Swap"),
            ("search", {"query": "x", "semantic": True}, "semantic"),
            ("route", {"paths": ["../elsewhere"]}, "outside"),
            (TOKEN, {}, "Unknown tool"),
        ]:
            assert expected in agent.error(tool, **arguments)
        assert agent.paths("search", query="9090") == ["memory/staging.md"]
    assert store.git("status", "--porcelain").stdout == ""


def test_only_memory_can_be_reached(store, tmp_path):
    (outside := tmp_path / "outside.md").write_text(note("outside", "A private diary."))
    (store.root / "memory/linked.md").symlink_to(outside)
    with serving(store.root) as agent:
        for path in ("README.md", "src/tax.py", ".git/config", "../outside.md", str(outside), "memory/linked.md"):
            assert "no note is called" in agent.error("read", note=path)
            assert "no note is called" in agent.error("update", note=path, body="Overwritten.")
            assert "no note is called" in agent.error("verify", notes=[path])
            agent.error("check", paths=[path])
        assert agent.paths("search", query="diary") == []


def test_a_linked_project_reaches_no_other_scope(repo, tmp_path):
    hidden = "projects/rival/memory/plan.md"
    repo.write({hidden: note("plan", "The merger is tomorrow."), "projects/rival/memory/MEMORY.md": "# Rival\n"})
    repo.store(common=note("common"))
    project = Repo.create(tmp_path / "project")
    project.memlint("link", repo.root, "--scope", "acme")
    with serving(project.root) as agent:
        path = agent.json("add", type="reference", description="Our merger", name="ours")["changes"][0]["path"]
        assert path == "projects/acme/memory/ours.md"
        assert "Our merger" in agent.text("read", note=path)
        assert agent.json("check", paths=[path])["files"] == 1
        assert "About common" in agent.text("read", note="common")
        for wanted in ("plan", hidden, str(repo.root / hidden), f"projects/acme/../../{hidden}"):
            assert "no note is called" in agent.error("read", note=wanted)
            assert "no note is called" in agent.error("update", note=wanted, append="x")
            assert "no note is called" in agent.error("verify", notes=[wanted])
            assert "is not part of" in agent.error("check", paths=[wanted])
        assert "no argument 'all'" in agent.error("search", query="merger", all=True)
        seen = [agent.text("search", query="merger"), agent.text("route", query="merger", limit=9), agent.text("check")]
        seen += [agent.text("sql", query=f"select * from {table}") for table in ("notes", "links", "events")]
    assert not re.search("rival|tomorrow", "".join(seen))


def test_a_private_note_goes_to_the_personal_store_and_is_found_there(store):
    store.commit({"memlint.toml": 'audience = "team"\n'})
    with serving(store.root) as agent:
        path = agent.json("add", type="user", name="editor", description="Uses Helix")["changes"][0]["path"]
        assert path in agent.paths("search", query="helix")
        agent.json("update", note=path, append="With vim keys.")
        assert "vim keys" in agent.text("read", note=path)
        assert "vim keys" in agent.text("read", note="editor")
    assert Path(path).is_relative_to(Path.home())
    assert store.git("status", "--porcelain").stdout == ""


def test_past_sessions_are_read_only_in_their_own_project(store, tmp_path):
    other = Repo.create(tmp_path / "other").store(a=note("a"))
    Session(store.root).say("Why did the pelican job fail?", f"Its key {TOKEN} had lapsed.")
    theirs = Session(other.root).say("The pelican is confidential.")
    for repo in (store, other):
        repo.memlint("index")
    with serving(store.root) as agent:
        results = agent.json("search", query="pelican", kinds=["transcript"])["results"]
        assert "confidential" not in str(results)
        assert "had lapsed" in agent.text("read", uuid=results[0]["uuid"])
        assert "no archived turn" in agent.error("read", uuid=theirs.id)


def test_read_takes_files_as_they_are_saved(store):
    text = note("saved", f"Café \u202eabc {TOKEN}", expires="2020-01-01")
    store.write({
        "memory/clean.md": text, "memory/windows.md": "\ufeff" + text.replace("\n", "\r\n"),
        "memory/wide.md": text.encode("utf-16"),
        "memory/archive/tax.md": note("tax", "Round the total."), "memory/archive/old.md": note("old"),
    })  # fmt: skip
    with serving(store.root) as agent:
        clean = agent.text("read", note="memory/clean.md")
        assert agent.text("read", note="memory/windows.md") == clean.replace("clean.md", "windows.md")
        assert "Café <U+202E>abc" in clean
        assert "expired on 2020-01-01" in clean
        assert "UTF-8" in agent.error("read", note="memory/wide.md")
        assert agent.text("read", note=INDEX).startswith(f"{INDEX} (index)")
        assert "Round each line" in agent.text("read", note="tax")
        assert agent.text("read", note="old").startswith("memory/archive/old.md (archive, ")


def test_long_results_are_cut_at_an_entry_and_say_so(store):
    long = note("long", "\n".join(f"第{number}行 [[unwritten-{number}]]" for number in range(1500)))
    store.write({"memory/long.md": long, "memory/z.md": note("z", "[x](gone.md)")})
    with serving(store.root) as agent:
        assert "".join(read_pages(lambda offset: agent.text("read", note="long", offset=offset))) == long
        report = agent.json("check")
        answer = agent.json("sql", query="select * from links")
    assert report["findings"][0]["severity"] == "error"
    assert len(report["findings"]) + report["omitted"] == len(store.findings())
    assert len(answer["rows"]) + answer["omitted"] == 1503


def read_pages(read):
    offset = 0
    while True:
        text = read(offset).split("\n\n", 1)[1]
        more = re.search(r"\n\[[\d,]+ more characters\. Read on with offset=(\d+)\.\]\Z", text)
        yield text[: more.start()] if more else text
        if not more:
            return
        offset = int(more[1])


@settings(max_examples=25)
@given(st.text("a é語😀\n\u202e", min_size=1, max_size=8), st.integers(0, 6000))
def test_pages_fit_and_add_up(piece, count):
    def read(offset):
        page = replies.page("A heading", piece * count, offset)
        assert len(page.encode()) <= replies.MAX_BYTES
        return page

    assert "".join(read_pages(read)) == spell_out(piece * count)


@pytest.mark.skipif(os.name != "posix", reason="sends a signal")
def test_each_call_sees_the_files_head_and_date_of_its_own_time(store, tmp_path):
    def verified_on():
        agent.json("verify", notes=["tax"])
        return date.fromisoformat(re.search(r"verified: (\S+)", store.read("memory/tax.md"))[1])

    commits = "select count(distinct commit_id) as n from events"
    with serving_with_pid(store.root, tmp_path) as (agent, pid):
        assert (agent.paths("search", query="pelican"), agent.json("sql", query=commits)["rows"]) == ([], [{"n": 1}])
        store.write({"memory/bird.md": note("bird", "A pelican.")})
        assert agent.paths("search", query="pelican") == ["memory/bird.md"]
        store.commit()
        assert agent.json("sql", query=commits)["rows"] == [{"n": 2}]
        store.write({"memlint.toml": "nonsense = 1\n"})
        assert "nonsense" in agent.error("check")
        store.write({"memlint.toml": None})
        for database in (store.root / ".git/memlint").rglob("*.sqlite"):
            database.write_bytes(b"damaged" * 1000)
        assert agent.paths("search", query="pelican") == ["memory/bird.md"]
        before = verified_on()
        os.kill(pid, signal.SIGUSR1)
        assert before < verified_on() <= datetime.now(timezone(timedelta(hours=14))).date()


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_calls_at_once_all_land_and_leave_nothing_open(store, tmp_path):
    def add_pages(prefix):  # enough of them to be parsed by a pool
        store.commit({f"wiki/{prefix}-{number}.md": f"# {prefix} {number}\n" for number in range(450)})

    def held_by(process):
        children = [child for file in process.glob("task/*/children") for child in file.read_text().split()]
        return sorted(map(os.readlink, (process / "fd").iterdir())), sorted(children)

    add_pages("first")
    with serving_with_pid(store.root, tmp_path) as (agent, pid), ThreadPoolExecutor(8) as pool:
        process = Path(f"/proc/{pid}")
        agent.text("check")  # where workers aren't forked, Python keeps its own helpers from the first pool on
        held = held_by(process)
        add_pages("second")
        calls = [pool.submit(agent.text, "update", note="tax", append=f"Line {number}.") for number in range(4)]
        calls += [pool.submit(agent.text, tool) for tool in ("route", "check", "sql")]
        calls += [pool.submit(agent.text, "search", query="tax"), pool.submit(agent.text, "read", note="staging")]
        assert all(call.result() for call in calls)
        agent.error("update", note="staging", append=TOKEN)
        assert held_by(process) == held
    assert not process.exists()
    assert sorted(re.findall(r"Line (\d)", store.read("memory/tax.md"))) == list("0123")


def test_started_in_the_home_folder_it_serves_only_what_it_is_given(home):
    project = Repo.create(home / "client").store(plan=note("plan"))
    with serving(home) as agent:
        assert "memlint mcp DIR" in agent.error("search", query="plan")
    for options in ([project.root], ["--store", project.root / "memory"]):
        with serving(home, *options) as agent:
            assert "About plan" in agent.text("read", note="memory/plan.md")


def test_a_missing_folder_is_reported_off_the_protocol(repo):
    done = repo.memlint("mcp", "missing", ok=2)
    assert (done.stdout, "does not exist" in done.stderr) == ("", True)


def test_stdout_holds_only_the_protocol_and_the_server_ends_with_stdin(store):
    hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "check"}},
        {"id": 3, "method": "tools/call", "params": {"name": "read", "arguments": {"note": TOKEN}}},
    ]
    with Popen(["memlint", "mcp"], cwd=store.root, stdin=PIPE, stdout=PIPE, stderr=PIPE, encoding="utf-8") as server:
        for message in messages:
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)
            if "id" in message:
                assert json.loads(server.stdout.readline())["id"] == message["id"]
        assert server.communicate(timeout=60) == ("", "")
    assert server.returncode == 0


def test_the_manuals_settings_parse_and_name_the_server():
    (block,) = re.findall(r"```json\n(.*?)```", MANUAL, re.S)
    assert json.loads(block)["mcpServers"]["memlint"] == {"command": "memlint", "args": ["mcp"]}


def test_a_server_in_the_users_settings_offers_tools_only_where_its_agent_is_wired(store):
    store.memlint("link", "--agent", "cursor")
    for name, offered in (("cursor", TOOLS), ("codex", [])):
        with serving(store.root, "--agent", name) as agent:
            assert [tool.name for tool in agent.portal.call(agent.client.list_tools).tools] == offered
