"""Real processes that race, are killed, and run out of room."""

import os
import resource
import shutil
import signal
import subprocess
import sys
from itertools import count

import pytest

import memlint
from support import AS_A_USER, INDEX, Repo, note, run

# The real command, with a line of Python that runs just before its Nth step on the disk.
INTERRUPTED = """
import os, signal, subprocess, sys
from memlint.cli.main import run

events, remaining, action = sys.argv.pop(1).split(), int(sys.argv.pop(1)), sys.argv.pop(1)

def before(event, args):
    global remaining
    path = str(args[0]) if event in events else ""
    is_ours = any(mark in path for mark in (".memlint-", "write.prep", "write.comm", ".md"))
    if is_ours and (event != "open" or "w" in args[1]):
        remaining -= 1
        if remaining == 0:
            exec(action)

sys.addaudithook(before)
run()
"""
KILL = "os.kill(os.getpid(), signal.SIGKILL)"
AGENT = "subprocess.run(['sh', '-c', 'echo From the agent. >> memory/{}.md'])"
MOVE = ("mv", "a", "z")


@pytest.fixture
def store(repo):
    return repo.store(a=note("a", "The only copy."), b=note("b", "See [a](a.md)."))


def interrupted(repo, events, step, action):
    return run(repo.root, sys.executable, "-c", INTERRUPTED, events, str(step), action, *MOVE, ok=None)


def contents(repo):
    return {file.name: file.read_text() for file in (repo.root / "memory").iterdir()}


def next_writer(repo):
    memlint.verify(project=repo.root)


def test_twenty_processes_add_at_once(repo):
    words = "ant bee cat dog eel fox gnu hen ibis jay kiwi lark mole newt owl pig quail ram seal toad".split()
    commands = [("memlint", "add", "--type", "reference", "--description", word) for word in [*words, "ant", "ant"]]
    processes = [subprocess.Popen(command, cwd=repo.root, stdout=subprocess.DEVNULL) for command in commands]
    assert sorted(process.wait() for process in processes) == [0] * 20 + [1] * 2
    assert sorted(repo.read(INDEX).splitlines()[2:]) == [f"- [{word}]({word}.md) — {word}" for word in words]
    assert len(contents(repo)) == 21


def test_a_kill_at_any_step_leaves_all_or_nothing(tmp_path, store):
    before, outcomes = contents(store), []
    for step in count(1):
        copy = Repo(shutil.copytree(store.root, tmp_path / str(step)))
        status = interrupted(copy, "open os.rename os.remove", step, KILL).returncode
        assert any("The only copy." in text for name, text in contents(copy).items() if name.endswith(".md"))
        assert not copy.found("broken-link")
        next_writer(copy)
        outcomes.append(contents(copy))
        if status != -signal.SIGKILL:
            break
    assert sorted(outcomes[-1]) == ["MEMORY.md", "b.md", "z.md"]
    assert all(outcome in (before, outcomes[-1]) for outcome in outcomes)
    assert outcomes.count(before) > 3
    assert outcomes.count(outcomes[-1]) > 3


def test_cleaning_up_after_a_kill_does_not_cost_the_note(store):
    store.write({"memory/a.md": note("a", "Never committed.")})
    interrupted(store, "os.rename", 2, KILL)
    store.git("clean", "-fq")
    next_writer(store)
    assert "Never committed." in store.read("memory/a.md")


@pytest.mark.parametrize("edited", ["a", "b", "z"])
def test_an_edit_between_reading_and_writing_refuses_the_change(store, edited):
    before = contents(store)
    done = interrupted(store, "open", 1, AGENT.format(edited))
    assert (done.returncode, "changed while" in done.stderr) == (1, True)
    assert contents(store) == before | {f"{edited}.md": before.get(f"{edited}.md", "") + "From the agent.\n"}


@pytest.mark.parametrize(
    ("edited", "events", "step"),
    [("a", "os.rename", 2), ("b", "os.rename", 2), ("b", "os.rename", 4), ("a", "os.remove", 4)],
)
def test_an_edit_while_files_are_being_replaced_is_kept_and_reported(store, edited, events, step):
    """In the last two, it comes after the last look at that file."""
    done = interrupted(store, events, step, AGENT.format(edited))
    assert (done.returncode, "That edit stands" in done.stderr) == (2, True)
    assert "From the agent." in store.read(f"memory/{edited}.md")
    assert not store.found("broken-link")


def test_a_full_disk_changes_nothing(store):
    """The system refuses to let a file grow past a limit, which only the last of the new files reaches."""
    store.commit({"memory/b.md": note("b", "See [a](a.md).\n" + "Words.\n" * 30_000)})
    before = contents(store)
    done = subprocess.run(
        (*AS_A_USER, "memlint", *MOVE),
        cwd=store.root,
        capture_output=True,
        text=True,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},  # or it could be cut short too
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)),
    )
    assert (done.returncode, "b.md: File too large. Nothing was changed." in done.stderr) == (2, True), done.stderr
    assert contents(store) == before
    store.memlint(*MOVE)


def test_an_index_outside_a_sparse_checkout_is_not_replaced(store):
    store.git("sparse-checkout", "set", "src")
    assert "sparse" in store.memlint("add", "--type", "reference", "--description", "New", ok=1).stderr
