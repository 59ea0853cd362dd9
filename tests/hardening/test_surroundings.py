"""Commands when the machine lets them down, and files at the stated limits."""

import os
import signal
import subprocess
import sys

import pytest

from support import AS_A_USER, note, run

resource = pytest.importorskip("resource")

MIB = 2**20
READING = (
    *("check", "check --staged", "status", "curate --list", "log", "blame deploys", "show deploys", "review HEAD~1"),
    *("route --query deploys", "search deploys", "sql select(count(*))from(notes)"),
)
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits and devices")


@pytest.fixture
def store(repo):
    repo.commit()
    return repo.store(deploys=note("deploys"), backups=note("backups"))


def limited(repo, *args, stdout=subprocess.PIPE, **limits):
    def impose():
        for name, value in limits.items():
            resource.setrlimit(getattr(resource, f"RLIMIT_{name}"), (value, value))

    # Under a limit on file size, Python would leave truncated bytecode behind for every later test.
    env = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    return subprocess.run(
        [*AS_A_USER, "memlint", *args],
        cwd=repo.root,
        env=env,
        preexec_fn=impose,
        stdout=stdout,
        stderr=subprocess.PIPE,
        text=True,
    )


@pytest.mark.parametrize("command", READING)
def test_a_damaged_cache_changes_no_answer(store, command):
    answer = store.memlint(*command.split()).stdout
    store.memlint("check")
    caches = list(store.root.glob(".git/memlint/cache/*/*"))
    assert caches
    for file in caches:
        file.write_bytes(b"\xffjunk" * 1000)
    assert store.memlint(*command.split()).stdout == answer


@pytest.mark.parametrize("folder", [".", "memory"])
def test_a_read_only_repository_is_checked_and_refuses_a_write(store, folder):
    run(store.root, "chmod", "-R", "a-w", folder)
    try:
        assert "3 files" in limited(store, "check").stdout
        refused = limited(store, "verify", "deploys")
        assert (refused.returncode, "cannot write" in refused.stderr) == (2, True), refused.stderr
    finally:
        run(store.root, "chmod", "-R", "u+w", folder)
    assert store.git("status", "--porcelain").stdout == ""


def test_without_room_a_check_runs_and_a_write_changes_nothing(store):
    assert limited(store, "check", FSIZE=64).returncode == 0
    refused = limited(store, "archive", "deploys", FSIZE=64)
    assert (refused.returncode, "Nothing was changed" in refused.stderr) == (2, True)
    assert store.git("status", "--porcelain").stdout == ""


@linux_only
def test_output_that_cannot_be_written_is_one_error(store):
    with open("/dev/full", "w") as full:
        done = limited(store, "check", stdout=full)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)


def test_a_closed_pipe_ends_quietly(store):
    reader, writer = os.pipe()
    os.close(reader)
    done = limited(store, "log", stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, "")


def test_closed_input_is_no_terminal(store):
    assert run(store.root, "sh", "-c", "memlint curate <&-").stdout == store.memlint("curate", "--list").stdout


def test_ctrl_c_ends_quietly(store):
    with subprocess.Popen(
        ["memlint", "add", "--type", "reference", "--description", "Slow", "-"],
        cwd=store.root,
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdin.write(b"x" * MIB)  # more than a pipe holds, so memlint is reading when this returns
        process.send_signal(signal.SIGINT)
        assert (process.communicate()[1], process.returncode) == (b"", 130)
    assert store.git("status", "--porcelain").stdout == ""


@linux_only
def test_files_past_the_limits_are_refused_in_bounded_memory_and_time(repo):
    past = {
        "memory/deep-header.md": f"---\na: {'[' * 30_000}\n---\n",
        "memory/deep.md": ">" * 100_000,
        "memory/large.md": "x" * (4 * MIB + 1),
        "memory/long-header.md": f"---\na: {'x' * 70_000}\n---\n",
    }
    # A pattern that went back over these would never finish.
    repo.write(past | {"memory/comment.md": "<!-- memlint: ignore " + "a" * MIB, "memory/key.md": "mysql" * 200_000})
    done = limited(repo, "check", "--format", "github", AS=1024 * MIB, CPU=60)
    assert (done.returncode, done.stdout.count("No rule can check this file")) == (1, len(past))
