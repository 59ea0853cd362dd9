"""Commands where git's folder can't be written, as in an agent's sandbox."""

import sqlite3
from contextlib import closing

import pytest
from hooking import KAFKA

from support import AS_A_USER, note, run


@pytest.fixture
def project(repo, tmp_path, monkeypatch):
    (tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))
    return repo.store(kafka=KAFKA)


def shut_in(project, *args, ok=True):
    run(project.root, "chmod", "-R", "a-w", ".git")
    try:
        return run(project.root, *AS_A_USER, "memlint", *args, ok=ok)
    finally:
        run(project.root, "chmod", "-R", "u+w", ".git")


def test_undo_goes_back_through_changes_from_inside_and_outside(project, tmp_path):
    def body():
        return project.read("memory/kafka.md").split()[-1]

    project.write({"memory/kafka.md": f"{KAFKA}Unsaved.\n"})
    shut_in(project, "add", "--update", "kafka", "--append", "First.")
    project.memlint("add", "--update", "kafka", "--append", "Second.")
    shut_in(project, "add", "--update", "kafka", "--append", "Third.")
    shut_in(project, "undo")
    assert body() == "Second."
    project.memlint("undo")
    assert body() == "First."
    shut_in(project, "undo")
    assert body() == "Unsaved."
    assert "nothing to undo" in project.memlint("undo", ok=1).stderr
    assert not list(tmp_path.glob("tmp/*/*.sqlite"))


def test_a_snooze_from_inside_holds(project):
    project.commit({"memory/alone.md": note("alone")})
    (item,) = (item for item in project.json("curate")["items"] if item["path"] == "memory/alone.md")
    shut_in(project, "curate", "--snooze", item["id"])
    assert item not in project.json("curate")["items"]


def test_sync_says_why_it_cant(project):
    assert "outside it" in shut_in(project, "sync", ok=2).stderr


@pytest.mark.parametrize("path", ["../outside.md", "/outside.md", ".git/hooks/x.md", "memory/../../outside.md"])
def test_a_history_from_inside_is_not_believed_about_other_places(project, tmp_path, path):
    shut_in(project, "add", "--update", "kafka", "--append", "First.")
    with closing(sqlite3.connect(*tmp_path.glob("tmp/*/*.sqlite"))) as copy, copy:
        copy.execute("update changes set path = ?, new = ''", [path])
    assert "nothing to undo" in project.memlint("undo", ok=1).stderr
