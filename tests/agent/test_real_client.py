"""What reaches the model in the real Claude Code, beyond what all agents share."""

from functools import partial

import pytest
from agents import needs_clients, session
from clients import CLAUDE, tool
from hooking import KAFKA, personal_notes, scoped_memory, team_project

from memlint.hosts import HOST
from memlint.recall.archive.location import archive_folder
from memlint.recall.archive.store import open_archive
from support import CHECKOUT, Repo, note

PLUGIN = CHECKOUT / "plugin"
HANDOFF = note("retries", "Next, test the backoff.", "project", "Retries are half done", status="open", tags="handoff")
WRAP_UP = "End a working session by saving"

pytestmark = needs_clients
claude = partial(session, CLAUDE)


@pytest.fixture
def project(tmp_path):
    return team_project(tmp_path / "project")


def test_a_session_is_briefed_guided_checked_asked_to_save_and_archived(project):
    project.write({"memory/retries.md": HANDOFF, "AGENTS.md": "Agents prefer tabs.\n"}).memlint("link")
    root, check = project.root, tool("Bash", command="python3 src/ledger_new.py")
    new_file = tool("Write", file_path=f"{root}/src/ledger_new.py", content="print(1)\n")
    result = claude(
        root,
        check,
        new_file,
        new_file,
        check,
        tool("Write", file_path=f"{root}/memory/outage.md", content=note("outage", "It broke yesterday.")),
        tool("Write", file_path=f"{root}/memory/likes.md", content=note("likes", kind="user")),
        tool("Write", file_path=f"{root}/src/a.py", content=""),
        "Done with the zeppelin.",
        "Saved.",
        prompt="Why is the kafka consumer lag so high?",
    )
    first = result.seen(0)
    for part in (
        "Retries are half done",
        "lag after a rebalance",
        "[ledger](ledger.md)",
        "Agents prefer tabs",
        WRAP_UP,
    ):
        assert first.count(part) == 1, part
    assert "append-only" not in result.seen(1)
    assert ("not made yet" in result.seen(2), "Rows are append-only." in result.seen(2)) == (True, True)
    assert project.read("src/ledger_new.py") == "print(1)\n"
    assert "error[relative-date]" in result.seen(5)
    assert str(personal_notes()[-1]) in result.seen(6)
    assert "candidate blocker: `python3 src/ledger_new.py` failed" in result.seen(8)
    assert "end by giving your answer again" in result.seen(8)
    assert len(result.requests) == 9

    (transcript,) = HOST.home.glob("projects/*/*.jsonl")
    transcript.unlink()
    assert [hit["kind"] for hit in project.json("search", "zeppelin")["results"]] == ["transcript"]
    assert project.json("search", "recalled rely verify", "--kind", "transcript")["results"] == []


def test_a_launch_from_a_subfolder_gets_the_linked_scope_and_again_after_compaction(tmp_path):
    memory, project = scoped_memory(tmp_path / "memory"), Repo.create(tmp_path / "client").write({"src/ledger.py": ""})
    rules = "".join(f"Rule number {number} of acme, which takes some room.\n" for number in range(300))
    decision = note("ledger", "Rows are append-only.", "decision", paths="[src/ledger.py]")
    memory.write({"projects/acme/style.md": rules, "projects/acme/wiki/ledger.md": decision})
    project.memlint("link", memory.root, "--scope", "acme")
    folder, store = project.root / "src", memory.root / "projects/acme/memory"
    result = claude(
        folder,
        tool("Read", file_path=f"{folder}/ledger.py"),
        tool("Read", file_path=f"{memory.root}/projects/acme/wiki/ledger.md"),
        tool("Write", file_path=f"{store}/retries.md", content=HANDOFF),
        tool(
            "Agent", description="Look", prompt="Look around", subagent_type="general-purpose", run_in_background=False
        ),
        "Looked.",
        "Done.",
        prompt="Never touch the proxy",
    )
    for part in ("Rule of acme", "Rule number 0 ", "Rule number 299 ", "Common index line", "Index of acme", WRAP_UP):
        assert result.seen(0).count(part) == 1, part
    assert "Rows are append-only." in result.seen(1)
    assert "paths: [src/ledger.py]" in result.seen(2)
    assert "Rule number 299 " in result.seen(4)
    assert "globex" not in result.seen()

    assert claude(folder, "Yes.", args=["--continue"]).seen().count("Rule of acme") == 1
    claude(folder, "<summary>Some work.</summary>", prompt="/compact", args=["--continue"])
    after = claude(folder, "Yes.", args=["--continue"]).seen()
    for part in (
        "first asked:\n- Never touch the proxy",
        "Next, test the backoff.",
        "Rule of acme",
        "Rule number 299 ",
    ):
        assert after.count(part) == 1, part


def test_the_plugin_works_alone_and_doubles_nothing_beside_link(project):
    def counts(folder=project.root):
        seen = claude(folder, tool("Read", file_path=f"{folder}/src/ledger.py"), "Done.").seen()
        return [seen.count(part) for part in ("[ledger](ledger.md)", "Rows are append-only.", WRAP_UP)]

    claude(project.root, prompt=None, args=["plugin", "marketplace", "add", str(CHECKOUT)])
    claude(project.root, prompt=None, args=["plugin", "install", "memlint@memlint"])
    assert counts() == [1, 1, 1]
    project.memlint("link")
    assert counts() == [1, 1, 1]
    project.git("worktree", "add", "-q", "../branch")
    assert counts(project.root.with_name("branch")) == [1, 1, 1]


def test_link_finds_the_hosts_memory_of_a_project_with_a_long_path(tmp_path):
    project = team_project(tmp_path / ("long_é😀" * 12) / ("long" * 25))
    claude(project.root)
    (folder,) = HOST.home.glob("projects/*")
    Repo(folder).write({"memory/kafka.md": KAFKA})
    assert project.json("link", ok=0)["imported"]["notes"] == 1


@pytest.mark.parametrize("target", [PLUGIN, CHECKOUT])
def test_the_plugin_and_the_marketplace_are_valid(tmp_path, target):
    assert "passed" in claude(tmp_path, prompt=None, args=["plugin", "validate", "--strict", str(target)]).stdout


def test_a_prompt_typed_mid_turn_is_archived_and_a_tasks_notice_is_not(project):
    project.memlint("link")
    turns = tool("Bash", command="sleep 1", run_in_background=True), tool("Bash", command="sleep 3"), "Done."
    claude(project.root, *turns, prompt="Fix the build", typed=["Use the walrus cluster"])
    with open_archive(archive_folder(project.project())) as archive:
        said = [turn.text for turn in archive.turns_after(0, 100).values() if turn.role == "user"]
    assert said == ["Fix the build", "Use the walrus cluster"]


def test_a_note_comes_before_its_command_a_fix_after_its_failure_and_a_refusal_every_time(project):
    notes = {
        "seed": note("seed", "Seed with the small set.", "feedback", commands="[touch seeded]"),
        "wipe": note("wipe", "The ledger is never deleted.", "feedback", commands="[rm src/*]", enforce="true"),
        "zorb": note("zorb", "Activate the virtualenv.", "blocker", errors="[No module named 'zorb']"),
        "mkfifo": note("mkfifo", "Never use `mkfifo` for the queue: it blocks the worker.", "feedback"),
    }
    project.commit({f"memory/{name}.md": text for name, text in notes.items()})
    project.memlint("link")
    lines = ["touch seeded", "test -e seeded || echo NOT-$((1+1))", "touch seeded", "python3 -c 'import zorb'"]
    lines += ["cd src && cd .. && rm src/ledger.py", "bash -c 'rm -f src/ledger.py'", "mkfifo queue"]
    result = claude(project.root, *(tool("Bash", command=line) for line in lines), "Done.", "Saved.")
    assert ("Seed with the small set." in result.seen(1), "NOT-2" in result.seen(2)) == (True, True)
    assert ["Activate the virtualenv." in result.seen(turn) for turn in (3, 4)] == [False, True]
    assert result.seen(6).count("The ledger is never deleted.") == 2
    assert "it blocks the worker" in result.seen(7)
    assert all((project.root / file).exists() for file in ("seeded", "src/ledger.py", "queue"))
