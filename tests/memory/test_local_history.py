"""Every text that a hook or a verb has seen can be got back, committed or not."""

import os
import shutil
import sqlite3
import time
from contextlib import closing

import pytest
from hooking import Host

import memlint
from memlint.memory.recording import record_state
from memlint.storage import local_history
from memlint.storage.local_history import Author
from support import CHECKOUT, INDEX, Repo, days_ago, note, run

PATH = "memory/rule.md"
RULE = "Always run the whole test suite before you push, and never push to the release branch without asking me first."


@pytest.fixture
def project(repo):
    return repo.store(old=note("old", "Committed."))


def kept_file(repo):
    return repo.root / ".git/memlint/local-history.sqlite"


def files(repo):
    return {file: file.read_bytes() for file in (repo.root / "memory").rglob("*") if file.is_file()}


def test_a_note_that_was_never_committed_comes_back_with_its_author(project):
    host = Host(project, session="chat-1")
    host.write(PATH, note("rule", "First."))
    host.write(PATH, note("rule", "Second."))
    project.write({PATH: None})
    host.shell(f"rm {PATH}")
    deleted, _, added = memlint.log("rule", project=project.root).events
    assert (deleted.action, added.action) == ("deleted", "added")
    assert (added.author, added.session) == ("Claude Code", "chat-1")
    assert "First." in project.memlint("show", "rule", "--at", added.commit).stdout
    project.memlint("restore", "rule")
    assert "Second." in project.read(PATH)
    project.memlint("restore", "rule", "--at", added.commit)
    assert "First." in project.read(PATH)


def test_what_a_shell_command_wrote_is_kept_too(project):
    host = Host(project)
    host.start()
    for text in ("By echo.", "By sed."):
        project.write({PATH: note("rule", text)})
        host.shell("sh edit.sh")
    project.memlint("restore", "rule")
    assert "By echo." in project.read(PATH)


def test_the_users_own_edit_is_kept_before_the_agent_replaces_it(project):
    host = Host(project)
    host.start()
    project.write({"memory/old.md": note("old", "Typed by hand.")})
    host.prompt("Go on.")
    host.write("memory/old.md", note("old", "By the agent."))
    assert [event.author for event in memlint.log("old", project=project.root).events] == [
        "Claude Code",
        "this machine",
        "Tester",
    ]
    project.memlint("undo")
    assert "Typed by hand." in project.read("memory/old.md")


def test_it_touches_no_branch_or_index_and_no_push_carries_it(project, tmp_path):
    refs = project.git("for-each-ref").stdout
    memlint.add("reference", "Ports", "Only here.", name="ports", project=project.root)
    memlint.update("ports", body="Replaced.", project=project.root)
    assert (project.git("for-each-ref").stdout, project.git("diff", "--cached").stdout) == (refs, "")
    bare = Repo.create(tmp_path / "bare", "--bare")
    project.git("push", "-q", "--mirror", bare.root)
    assert "Only here." not in bare.git("cat-file", "--batch-all-objects", "--batch").stdout
    project.git("gc", "-q", "--prune=now")
    project.memlint("restore", "ports")
    assert "Only here." in project.read("memory/ports.md")


def test_undo_goes_back_one_whole_command_at_a_time(repo):
    expired = {f"n{n}": note(f"n{n}", f"Subject {n}.", "project", expires=days_ago(40)) for n in range(3)}
    repo.store(days_ago(60), keep=note("keep", "See [it](n0.md)."), **expired)
    states = []
    for command in ("add --type reference --description Ports", "mv keep kept", "curate --apply"):
        states.append(files(repo))
        repo.memlint(*command.split())
        assert files(repo) != states[-1]
    assert "curate --apply" in repo.memlint("undo", "--diff").stdout
    while states:
        repo.memlint("undo")
        assert files(repo) == states.pop()
    assert "nothing to undo" in repo.memlint("undo", ok=1).stderr


def test_undo_keeps_later_edits_and_refuses_to_lose_one(project):
    memlint.add("reference", "Ports", name="ports", project=project.root)
    project.write({INDEX: project.read(INDEX) + "- A line by hand\n"})
    original = project.read("memory/ports.md")
    project.write({"memory/ports.md": f"{original}More.\n"})
    assert "has changed since" in project.memlint("undo", ok=1).stderr
    project.write({"memory/ports.md": original}).memlint("undo")
    assert project.read(INDEX) == "- [old](old.md)\n- A line by hand\n"


@pytest.mark.parametrize("what", [("--note", "rule"), ("chat-1",), ("--since", str(days_ago(1)))])
def test_forget_erases_the_text_from_the_disk(project, what):
    host = Host(project, session="chat-1")
    host.write(PATH, note("rule", "An indiscretion."))
    host.write(PATH, note("rule", "Harmless."))
    assert project.json("forget", *what)["versions"] == 2
    history = project.project().checkout.local_history
    assert not history.changes_to(PATH)
    with closing(sqlite3.connect(kept_file(project))) as database:
        texts = [history.text(key) for (key,) in database.execute("select id from texts")]
    assert not any(b"indiscretion" in text for text in texts)
    assert "Harmless." in project.read(PATH)


@pytest.mark.parametrize(("limit", "value"), [("MAX_STEPS", 8), ("MAX_BYTES", 20_000)])
def test_the_oldest_steps_go_first(project, monkeypatch, limit, value):
    monkeypatch.setattr(local_history, limit, value)
    for number in range(20):
        memlint.update("old", body=f"Version {number}: {' '.join(map(str, os.urandom(1500)))}", project=project.root)
    assert 2 <= len(project.project().checkout.local_history.steps()) <= 8
    project.memlint("undo")
    assert "Version 18:" in project.read("memory/old.md")


def test_a_damaged_file_is_set_aside_and_history_goes_on(project):
    memlint.update("old", body="One.", project=project.root)
    kept_file(project).write_bytes(b"junk" * 5000)
    memlint.update("old", body="Two.", project=project.root)
    project.memlint("undo")
    assert "One." in project.read("memory/old.md")
    assert list(kept_file(project).parent.glob("*.damaged-*"))


def test_format_1_opens(project):
    kept_file(project).parent.mkdir(exist_ok=True)
    with closing(sqlite3.connect(kept_file(project))) as database:
        database.executescript((CHECKOUT / "tests/samples/local-history-format-1.sql").read_text())
    project.memlint("restore", "ports")
    assert "Staging listens on 8080." in project.read("memory/ports.md")


@pytest.mark.parametrize("text", [note("rule", "Be careful.", "feedback"), None])
def test_a_gutted_rule_is_told_at_once(repo, text):
    host = Host(repo.store(rule=note("rule", RULE, "feedback")))
    host.start()
    repo.write({PATH: text})
    assert "said how to work in" in host.shell("sh edit.sh")
    assert host.shell("ls") == ""
    assert ("lost-content", "warning", PATH) in repo.stage().staged()


def test_a_rule_that_only_moved_is_not_lost(repo):
    host = Host(repo.store(rule=note("rule", RULE, "feedback"), other=note("other")))
    host.start()
    repo.write({PATH: note("rule", "See the other.", "feedback"), "memory/other.md": note("other", RULE)})
    assert "said how to work" not in host.shell("sh edit.sh")


def test_many_notes_that_vanish_are_told_and_come_back(repo):
    host = Host(repo.store(**{f"n{n}": note(f"n{n}") for n in range(12)}))
    host.start()
    before = files(repo)
    repo.write({f"memory/n{n}.md": None for n in range(12)})
    assert "12 notes vanished" in host.shell("rm memory/n*.md")
    repo.memlint("undo")
    assert files(repo) == before


def test_a_note_from_a_worktree_outlives_it(project, tmp_path):
    tree = Repo(tmp_path / "tree")
    project.serve_from(None, None)
    project.git("worktree", "add", "-q", tree.root)
    assert str(project.root) in tree.memlint("add", "--type", "reference", "--description", "Ports").stdout
    Host(tree).write(PATH, note("rule", "By a tool."))
    project.git("worktree", "remove", "--force", tree.root)
    assert "Ports" in project.read("memory/ports.md")
    project.memlint("restore", "rule")
    assert "By a tool." in project.read(PATH)


def test_a_note_is_kept_before_there_is_an_index(tmp_path):
    repo = Repo.create(tmp_path / "code")
    repo.commit({"app.py": "", "memlint.toml": 'audience = "personal"\n'})
    repo.memlint("link")
    for text in ("First.", "Second."):
        Host(repo).write(PATH, note("rule", text))
    repo.memlint("restore", "rule")
    assert "First." in repo.read(PATH)


def test_a_note_comes_back_though_its_whole_store_is_gone(project):
    host = Host(project)
    host.write(PATH, note("rule", "Never committed."))
    shutil.rmtree(project.root / "memory")
    host.shell("rm -rf memory")
    project.memlint("restore", "rule")
    assert ("Never committed." in project.read(PATH), "(rule.md)" in project.read(INDEX)) == (True, True)


def test_what_a_reset_drops_comes_back(project):
    project.commit({PATH: note("rule", RULE, "feedback")})
    host = Host(project)
    host.start()
    project.git("reset", "-q", "--hard", "HEAD~1")
    assert "is gone" in host.shell("git reset --hard HEAD~1")
    project.memlint("undo")
    assert RULE in project.read(PATH)


@pytest.mark.parametrize("command", ["git stash -u", "git switch -c b; git add .; git commit -m B; git switch main"])
def test_what_git_only_put_aside_is_no_loss(project, command):
    host = Host(project)
    memlint.add("reference", "Earlier", project=project.root)
    project.commit()
    memlint.add("feedback", "Testing", RULE, name="rule", project=project.root)
    host.start()
    run(project.root, "sh", "-c", command)
    assert host.shell(command) == ""
    assert "already gone" in project.memlint("undo").stdout
    assert project.git("status", "--short").stdout == ""


def test_an_edit_from_before_a_command_is_not_that_commands(project):
    memory = project.write({PATH: note("rule")}).memory()
    with memory.layer.local_history.locked():
        assert record_state(memory, Author("Agent"), started=time.time() + 60) == []
    assert memlint.log("rule", project=project.root).events[0].author == "this machine"


def test_it_moves_with_the_project(project, tmp_path):
    memlint.update("old", body="Replaced.", project=project.root)
    moved = Repo(project.root.rename(tmp_path / "moved"))
    moved.memlint("undo")
    assert "Committed." in moved.read("memory/old.md")


@pytest.mark.parametrize("move", [("renamed",), ("--personal",)])
def test_forget_follows_a_note_through_a_move(project, move):
    Host(project).write(PATH, note("rule", "An indiscretion."))
    project.memlint("mv", "rule", *move)
    project.memlint("forget", "--note", "renamed" if "renamed" in move else "rule")
    assert not project.project().checkout.local_history.changes_to(PATH)
    assert "nothing to undo" in project.memlint("undo", ok=1).stderr
