"""The quick ways to list files give what git itself would."""

import random
import time

import pytest

from memlint.git.repository import discover
from memlint.git.snapshot import commit_snapshot, start_worktree_snapshot
from memlint.git.trees import Objects
from memlint.storage.watching import FileStamps, Watch

PATHS = ["a.md", "b c.md", "? d.md", "# branch.oid é.md", "sub/a.md", "sub/new\nline.md"]


def random_edit(repo, rng):
    file = repo.root / rng.choice(PATHS)
    file.parent.mkdir(exist_ok=True)
    file.unlink(missing_ok=True)
    match rng.choice(["write", "write", "execute", "link", "delete"]):
        case "write":
            file.write_text(str(rng.randrange(3)))
        case "execute":
            file.touch(0o755)
        case "link":
            file.symlink_to("a.md")


def contents(snapshot):
    return snapshot.files, snapshot.symlinks, snapshot.submodules


@pytest.mark.parametrize("seed", range(3))
def test_the_work_tree_and_each_commit_are_read_as_git_records_them(repo, tmp_path, seed):
    rng, objects = random.Random(seed), Objects(discover(repo.root), tmp_path / "scratch")
    repo.commit({"README.md": ""})
    for _ in range(12):
        for _ in range(4):
            random_edit(repo, rng)
            repo.git("add", *rng.choice([["-A"], ["-u"], ["README.md"]]))
        earlier = discover(repo.root)
        on_disk = start_worktree_snapshot(earlier)()
        changed = {(change.path, change.new) for change in on_disk.changes_since(earlier.head)}
        repo.commit()
        head = repo.git("rev-parse", "HEAD").stdout.strip()
        committed = commit_snapshot(earlier, head)
        assert contents(on_disk) == contents(committed) == contents(objects.snapshot(head))
        assert changed >= committed.files.items() - commit_snapshot(earlier, earlier.head).files.items()
        assert objects.write(dict(objects.tree(head))) == repo.git("rev-parse", "HEAD^{tree}").stdout.strip()


def test_a_file_that_is_saved_while_memory_is_read_is_looked_at_again(tmp_path):
    note, places = tmp_path / "memory/a.md", [str(tmp_path / "memory")]
    note.parent.mkdir()

    def watch():
        return Watch(tmp_path / "watched", FileStamps())

    read_at = time.time_ns()
    note.write_text("Saved after the reading began.")
    watch().save(places, read_at)
    assert watch().has_changed
    watch().save(places, time.time_ns() + 10**9)
    assert not watch().has_changed
    note.unlink()
    assert watch().has_changed
