"""`setup`, with the real agents."""

import shutil

import pytest
from agents import needs_clients, session
from clients import CLAUDE, CODEX, GEMINI, shell, write

from memlint.hosts import HOST
from support import INDEX, Repo, note, run

pytestmark = needs_clients

LESSON = "The migration locks the orders table, so give it --online."


@pytest.fixture
def machine(home, tmp_path, monkeypatch):
    """Move to a new machine, which has these agents."""

    def move(name, *agents):
        for agent in agents:
            (tmp_path / name / f".{agent}").mkdir(parents=True)
        shutil.copy(home / ".gitconfig", tmp_path / name)
        monkeypatch.setenv("HOME", str(tmp_path / name))
        return Repo(tmp_path / name)

    return move


def shop(folder, url):
    project = Repo.create(folder).write({"migrate": "#!/bin/sh\ntouch migrated\n"})
    (folder / "migrate").chmod(0o755)
    project.commit()
    project.git("remote", "add", "origin", url)
    return project


def test_what_codex_learns_stops_gemini_and_claude_code_on_another_machine(machine, tmp_path):
    run(tmp_path, "git", "init", "-q", "--bare", "remote.git")
    desk = machine("desk", "codex")
    desk.memlint("setup", "--yes", "--remote", tmp_path / "remote.git")
    first = shop(desk.root / "code/shop", "git@example.invalid:acme/shop.git")
    save = f"memlint add --type feedback --description '{LESSON}' --why Outage --how Flag --set commands=./migrate"
    session(CODEX, first.root, shell(save), "Saved.")
    assert first.git("status", "--porcelain").stdout == ""

    laptop = machine("laptop", "gemini", "claude")
    laptop.memlint("setup", "--yes", "--remote", tmp_path / "remote.git")
    other = shop(laptop.root / "code/shop", "git@example.invalid:globex/shop.git")
    assert LESSON not in session(GEMINI, other.root, shell("./migrate")).seen()
    for client in (GEMINI, CLAUDE):
        second = shop(laptop.root / client.name, "https://example.invalid/Acme/shop")
        result = session(client, second.root, shell("./migrate"), "I see.")
        assert result.seen(0).count(LESSON) == 1  # its line in the index
        assert "not made yet" in result.seen(1)
        assert result.seen(1).count(LESSON) > 1
        assert second.git("status", "--porcelain").stdout == ""


def test_claude_codes_own_notes_reach_the_store_from_a_projects_first_session_on(machine):
    desk = machine("desk", "claude")
    desk.memlint("setup", "--yes")
    project = shop(desk.root / "shop", "git@example.invalid:acme/shop.git")
    own = next(iter(HOST.settings.own_folders([project.root], {})))
    session(
        CLAUDE, project.root, write(own / "first.md", note("first")), write(own / "MEMORY.md", "- [One](first.md)\n")
    )
    (scope,) = (desk.root / "memory/projects").iterdir()
    assert "- [One](first.md)" in (scope / INDEX).read_text()
    later = session(CLAUDE, project.root, write(scope / "memory/second.md", note("second")), shell("touch logged"))
    assert [later.seen(0).count(part) for part in ("[One](first.md)", "End a working session by saving")] == [1, 1]
    assert project.json("search", "logged", "--kind", "activity")["results"][1:] == []  # each hook ran once
    assert "second.md" in Repo(scope).git("ls-files").stdout
