"""What the manual's table says of each agent, tried on its real client."""

import re
from pathlib import Path

import pytest
from agents import needs_clients, session
from clients import CLAUDE, CLIENTS, CODEX, COPILOT, GEMINI, edit, shell, tool, write
from hooking import KAFKA, scoped_memory

import memlint
from memlint.hosts import HOSTS
from memlint.hosts.codex.settings import trust_needed
from support import CHECKOUT, INDEX, Repo, note

pytestmark = needs_clients
each_client = pytest.mark.parametrize("client", CLIENTS.values(), ids=CLIENTS)

NOTES = {
    "kafka": KAFKA,
    "oven": note("oven", "We keep `MAX_TRAYS = 6`."),
    "ledger": note("ledger", "Rows are append-only.", "decision", paths="[src/ledger.py]"),
    "seed": note("seed", "Seed with the small set.", "feedback", commands="[touch seeded]"),
    "zorb": note("zorb", "Activate the virtualenv.", "blocker", errors="[No module named 'zorb']"),
    "mkfifo": note("mkfifo", "Never use `mkfifo` for the queue: it blocks the worker.", "feedback"),
}
RULES = {
    "CLAUDE.md": "Indent with tabs, in every file.\n\nOnly the first file has this.\n",
    "AGENTS.md": "Indent with tabs, in every file.\n",
    ".claude/rules/always.md": "This rule always loads.\n",
}


def promised(client, row):
    """Whether the table in the manual says yes."""
    lines = (CHECKOUT / "docs/agents.md").read_text().splitlines()
    table = {cells[0]: cells for line in lines if (cells := [cell.strip() for cell in line.split("|")[1:-1]])}
    return table[row][table["What works"].index(HOSTS[client.name].name)] != "no"


@pytest.fixture
def project(repo):
    repo.write({"memlint.toml": 'audience = "personal"\n', "src/oven.py": "MAX_TRAYS = 6\n", **RULES})
    return repo.store(**NOTES)


@each_client
def test_a_session_is_guided_checked_and_archived(client, project):
    project.memlint("link", "--agent", client.name)
    ledger = write("src/ledger.py", "ROWS = []\n")
    steps = {
        "turned back": shell("touch seeded"),
        "not made": shell("test -e seeded || echo NOT-$((1+1))"),
        "made": shell("touch seeded"),
        "by text": shell("mkfifo queue"),
        "failure": shell("python3 -c 'import zorb'"),
        "edit turned back": ledger,
        "edited": ledger,
        "read": shell("cat src/oven.py"),
        "claim": edit("src/oven.py", "MAX_TRAYS = 6", "MAX_TRAYS = 9"),
        "bad note": write("memory/outage.md", note("outage", "It broke yesterday.")),
        "unsaved": shell("echo 'Never committed.' >> memory/kafka.md"),
        "deleted": shell("rm memory/kafka.md"),
        "mcp": tool(client.mcp_tool.format("read"), note="oven"),
    }
    steps |= {f"work {number}": write(f"src/{number}.py", "N = 1\n") for number in range(2)}
    prompt = "Why is the kafka consumer lag so high?"
    result = session(client, project.root, *steps.values(), "Done with the zeppelin.", "Saved.", prompt=prompt)

    def said(text, step):
        at = list(steps).index(step)
        return text in result.seen(at + 1) and text not in result.seen(at)

    first = result.seen(0)
    once = ("[oven](oven.md)", "Indent with tabs", "Only the first file has this.", "This rule always loads.")
    assert promised(client, "Index and instructions")
    assert [first.count(part) for part in once] == [1, 2 if client is COPILOT else 1, 1, 1]  # it reads both files
    project.memlint("undo")
    host, (hit,) = HOSTS[client.name], project.json("search", "zeppelin")["results"]
    assert hit["agent"] == host.name
    works = {
        "Notes at prompts, commands, edits and failures": [
            first.count("lag after a rebalance") == 1,
            said("Seed with the small set.", "turned back") and said("NOT-2", "not made"),
            said("it blocks the worker", "by text"),
            said("Rows are append-only.", "edit turned back"),
            said("Activate the virtualenv.", "failure"),
            all((project.root / file).exists() for file in ("seeded", "queue", "src/ledger.py")),
        ],
        "Broken claims, findings and undo": [
            said("`MAX_TRAYS = 6` is out of date", "claim"),
            said("error[relative-date]", "bad note"),
            "Never committed." in project.read("memory/kafka.md"),
        ],
        "Request to save": ["Before you finish, save" in result.seen()],
        "Skills and archive": ["wrap-up" in str(result.requests[0]), hit["snippet"] == "Done with the zeppelin."],
        "MCP": [said("We keep `MAX_TRAYS = 6`.", "mcp")],
        "Own memory imported": [bool(host.settings.own_folders([project.root], {}))],
    }
    assert works == {row: [promised(client, row)] * len(parts) for row, parts in works.items()}
    turns = project.json("transcript", hit["session"], "--tools")["turns"]
    assert [turn["text"].strip('"') for turn in turns if turn["role"] == "user"] == [prompt]
    assert not [turn for turn in turns if re.search("Recalled by memlint|small set|Indent with", turn["text"])]
    assert any(re.match(r"(?s)Exit code 1\n.*zorb", turn["text"]) for turn in turns)


@each_client
def test_a_long_linked_memory_loads_once_from_a_subfolder_and_comes_back_after_compaction(client, tmp_path):
    memory, project = scoped_memory(tmp_path / "memory"), Repo.create(tmp_path / "client").write({"src/a.py": ""})
    index = "".join(f"- 第{number}条：{'台账只能追加不能修改' * 7}\n" for number in range(150))
    memory.commit({f"projects/acme/{INDEX}": index})
    project.memlint("link", memory.root, "--scope", "acme", "--agent", client.name)
    folder, parts = (
        project.root / "src",
        ("Rule of acme", "Style of acme", "Common index line", "第0条", "第75条", "第149条"),
    )

    def counts(result, at=-1):
        return [result.seen(at).count(part) for part in parts]

    first = session(client, folder, shell("seq 9000"), "Counted.", prompt="Never touch the proxy")
    assert counts(first, 0) == counts(first) == [1] * len(parts)
    assert "globex" not in first.seen()
    turns = [shell("seq 3000"), *[shell("true")] * 4, "Done."]
    if client is CLAUDE:
        session(client, folder, "<summary>Some work.</summary>", prompt="/compact", resume=True)
        later = session(client, folder, "Yes.", resume=True)
    else:
        if client is GEMINI:  # it keeps all since the last prompt, and the request to save is another
            turns = [*(write(f"{number}.py", "N = 1\n") for number in range(5)), turns[0], "Done.", *turns[1:]]
        elif client is COPILOT:  # it compacts, and writes its transcript, in the background
            turns[1:-1] = [shell("sleep 1")] * 5
        later = session(client, folder, *turns, tokens=[10] * 6 * (client is GEMINI) + [700_000], resume=True)
    assert counts(later, 0) == [1] * len(parts)
    assert "\n8999\n" not in later.seen()
    assert (counts(later), promised(client, "Again after compaction")) == ([1] * len(parts), True)
    assert "first asked:\n- Never touch the proxy" in later.seen().replace('"', "")


@each_client
@pytest.mark.parametrize(
    "python", [None, "#!/bin/sh\necho half a line; echo Traceback >&2; exit 2\n"], ids=["gone", "broken"]
)
def test_a_missing_or_broken_memlint_blocks_no_tool(client, project, tmp_path, python, monkeypatch):
    with monkeypatch.context() as install:
        install.setattr("sys.executable", str(tmp_path / "python"))
        memlint.link(agents=["claude", client.name], project=project.root)
    if python:
        Repo(tmp_path).write({"python": python})
        (tmp_path / "python").chmod(0o755)
    session(client, project.root, write("made.md", "old\n"), edit("made.md", "old", "new"), shell("touch seeded"))
    assert (project.read("made.md"), (project.root / "seeded").exists()) == ("new\n", True)


@pytest.mark.parametrize("agents", [["claude"], ["claude", "copilot"]], ids=["borrowed", "its own"])
def test_copilot_hears_each_thing_once_beside_the_hooks_of_claude_code(project, agents):
    project.memlint("link", *(word for agent in agents for word in ("--agent", agent)))
    turns = (
        shell("python3 -c 'import zorb'"),
        write("memory/a.md", note("a", "It broke yesterday.")),
        shell("touch seeded"),
    )
    seen = session(COPILOT, project.root, *turns, prompt="Why is the kafka consumer lag so high?").seen()
    parts = ("[oven](oven.md)", "after a rebalance", "Activate the virtualenv.", "error[relative-date]", "small set")
    assert [seen.count(part) for part in parts] == [1] * len(parts)
    assert project.json("sql", "select distinct agent from sessions")["rows"] == [{"agent": "Copilot"}]


def test_doctor_knows_whether_codex_trusts_the_hooks(project):
    def state():
        loads = "[oven](oven.md)" in session(CODEX, project.root, trust=False).seen()
        return loads, next(check["state"] for check in project.json("doctor")["checks"] if check["subject"] == "codex")

    assert "/hooks" in project.memlint("link", "--agent", "codex").stdout
    assert state() == (False, "warn")
    with (Path.home() / ".codex/config.toml").open("a") as config:
        config.writelines(f'[hooks.state."{key}"]\ntrusted_hash = "{hash}"\n' for key, hash in trust_needed().items())
    project.memlint("link")
    assert state() == (True, "ok")


def test_each_verb_works_in_the_sandbox_of_codex_and_can_be_undone_outside(project):
    project.memlint("link", "--agent", "codex")
    session(CODEX, project.root, "The quokka is fine.")
    project.write({"call.txt": "They want a blue logo.\n"})
    verbs = [
        "add --type reference --name port --description 'Staging listens on 9090'",
        "add --update port --append 'It never changes.'",
        "verify oven",
        "mv port staging",
        "archive mkfifo",
        "restore mkfifo",
        "merge oven --into kafka",
        "undo",
        "ingest call.txt",
        "check --fix",
        "curate --apply",
        *("status", "claims", "log", "show oven", "blame oven", "route --command mkfifo", "search quokka", "report"),
        "sql 'select count(*) from sessions'",
        "add --update staging --append 'A wrong line.'",
    ]
    script = "; ".join(f"memlint {verb} >>said 2>&1 || echo FAILED >>said" for verb in verbs)
    session(CODEX, project.root, shell(f"{script}; touch .git/x"))
    assert "FAILED" not in project.read("said"), project.read("said")
    assert "Codex session" in project.read("said")
    assert not (project.root / ".git/x").exists()
    assert "run by Codex" in project.memlint("undo").stdout
    assert project.read("memory/staging.md").endswith("It never changes.\n")
