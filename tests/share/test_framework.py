"""With the real pre-commit, which stashes unstaged edits around each hook."""

import json
import sys

import pytest
from sharing import add, status, synced

from support import run

STAGES = ["pre-commit", "prepare-commit-msg", "commit-msg", "post-commit", "post-merge", "pre-push"]


def install(repo, command, stage):
    hook = {"id": "agent", "name": "agent", "language": "system", "always_run": True, "stages": [stage]}
    config = {"repos": [{"repo": "local", "hooks": [hook | {"entry": f"sh -c '{command}'"}]}]}
    repo.commit({".pre-commit-config.yaml": json.dumps(config), "draft.txt": "one\n"})
    repo.git("push")
    run(repo.root, sys.executable, "-m", "pre_commit", "install", "-t", stage)


@pytest.mark.parametrize("stage", STAGES)
def test_an_edit_that_is_made_while_a_hook_runs_is_kept(here, there, stage):
    install(here, "echo three >> draft.txt", stage)
    synced(add(there, "proxy"))
    assert synced(add(here.write({"draft.txt": "one\ntwo\n"}), "cache")).pushed
    assert here.read("draft.txt").startswith("one\ntwo\nthree\n")
    assert status(here) == [" M draft.txt"]


def test_the_framework_still_sees_the_change_and_can_refuse_it(here):
    install(here, 'echo "$0" "$@"; exit 1', "pre-commit")
    refused = add(here, "cache").memlint("sync", ok=1)
    assert "memory/cache.md" in refused.stderr
