import os
import sys

import pytest
from sharing import add, edit, hook, shown, status, synced, tip

from support import INDEX, run

PORTS = "memory/ports.md"
# memlint, with some Python run just before it renames a file onto the given path.
INTERRUPTED = """
import os, sys
path, action = sys.argv.pop(1), [sys.argv.pop(1)]
def watch(event, args):
    if event == "os.rename" and str(args[1]).endswith(path) and action:
        exec(action.pop())
sys.addaudithook(watch)
from memlint.__main__ import main
main()
"""
KILL = "os.kill(os.getpid(), 9)"


def interrupted(repo, path, action, ok):
    run(repo.root, sys.executable, "-c", INTERRUPTED, path, action, "sync", ok=ok)


@pytest.mark.parametrize("path", ["landing.json", INDEX, PORTS, ".git/index"])
def test_an_edit_after_a_kill_is_merged_by_the_next_sync(here, there, remote, path):
    synced(edit(add(there, "cache"), PORTS, "8080", "9090"))
    interrupted(here, path, KILL, -9)
    outcome = synced(add(here, "proxy").write({PORTS: here.read(PORTS) + "Behind a proxy.\n"}))
    assert shown(remote, PORTS).endswith("9090.\nBehind a proxy.\n")
    assert shown(remote, INDEX).endswith("- [cache](cache.md)\n- [proxy](proxy.md)\n")
    assert (outcome.conflicts, status(here), tip(here)) == ([], [], tip(remote))


def test_an_edit_during_the_landing_is_kept(here, there):
    synced(edit(add(there, "cache"), PORTS, "8080", "9090"))
    interrupted(here, INDEX, f"open({PORTS!r}, 'a').write('Meanwhile.\\n')", 0)
    assert here.read(PORTS).endswith("9090.\nMeanwhile.\n")


def test_the_locks_of_a_killed_git_are_cleared(here, remote):
    interrupted(add(here, "cache"), ".git/index", KILL, -9)
    here.write({".git/refs/heads/main.lock": "", ".git/HEAD.lock": ""})
    for name in ("memlint/sync/running", "refs/heads/main.lock", "HEAD.lock"):
        os.utime(here.root / ".git" / name, (1, 1))
    assert (synced(here).pushed, status(here)) == (1, [])


def test_a_commit_made_meanwhile_is_not_undone(here, remote):
    hook(here, "commit-msg", "rm $0; echo Hello > README.md; git add README.md; git commit -qm Meanwhile")
    assert "sync again" in add(here, "cache").memlint("sync", ok=1).stderr
    synced(here)
    assert (shown(remote, "README.md"), status(here)) == ("Hello\n", [])


def test_a_kill_half_way_through_a_rename_is_no_removal(here, there, remote):
    synced(edit(there.write({PORTS: None, "memory/new.md": there.read(PORTS)}), INDEX, "ports.md", "new.md"))
    interrupted(here, "memory/new.md", KILL, -9)
    synced(here)
    assert ("8080" in shown(remote, "memory/new.md"), status(here)) == (True, [])


def test_a_reset_after_a_kill_does_not_undo_upstream(here, there, remote):
    synced(edit(add(there, "cache"), PORTS, "8080", "9090"))
    interrupted(here, PORTS, KILL, -9)
    here.write({".git/index.lock": None}).git("stash", "--include-untracked")
    synced(here)
    assert (tip(here), tip(remote), status(here)) == (tip(there), tip(there), [])
