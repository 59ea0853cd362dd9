import pytest

import memlint
from memlint.errors import NotFound
from support import note

STALE = "It broke yesterday."
FILES = ("memory/a.md", "memory/ops/b.md", "memory/with space.md")


def by(repo, author, files):
    repo.stage(files).git("commit", "-qm", "Change", f"--author={author} <{author.lower()}-login@example.invalid>")


@pytest.fixture
def team(repo):
    by(repo, "First", {path: note(f"n{number}", f"{STALE} {number}") for number, path in enumerate(FILES)})
    return repo


def of(repo, owner):
    return sorted({finding.path for finding in memlint.check(owner=owner, project=repo.root).findings})


@pytest.mark.parametrize(
    ("text", "owned"),
    [
        ("* @org/all\n/memory/ @org/Ops\na.md @other", [1, 2]),
        ("\ufeff# Who\r\nmemory/* @org/ops # not @other\r\n", [0, 2]),
        ("memory/with\\ space.md @other @org/ops", [2]),
        ("memory/ @org/ops\nmemory/ops/", [0, 2]),
        ("[Runbooks][2] @org/ops\nops/\n^[All]\n*.md @other", [1]),
    ],
    ids=["the last wins", "one level", "two owners", "no owner", "sections"],
)
@pytest.mark.parametrize("place", ["CODEOWNERS", ".github/CODEOWNERS"])
def test_by_codeowners(team, place, text, owned):
    team.write({place: text})
    assert of(team, "@org/ops") == of(team, "org/OPS") == of(team, "ops") == [FILES[number] for number in owned]


def test_else_by_who_wrote_most_of_it(team):
    team.write({"CODEOWNERS": "ops/ @org/ops"})
    for turn in range(2):
        by(team, "Second", {FILES[0]: team.read(FILES[0]) + f"More {turn}.\n"})
    by(team, "Second", {FILES[2]: team.read(FILES[2]) + "More.\n"})
    team.git("mv", FILES[0], "memory/moved.md")
    by(team, "Third", {})
    team.write({"memory/new.md": note("new", STALE)})
    assert of(team, "second") == of(team, "second-login") == ["memory/moved.md"]
    assert (of(team, "first-login@example.invalid"), of(team, "Tester"), of(team, "Third")) == (
        [FILES[2]],
        ["memory/new.md"],
        [],
    )
    with pytest.raises(NotFound, match="Second"):
        of(team, "Secnd")


@pytest.mark.parametrize("command", [["curate", "--apply"], ["check", "--fix"]])
def test_only_ones_own_is_planned_and_mended(team, command):
    team.commit({"CODEOWNERS": "ops/ @org/ops"})
    assert {path for item in team.json("curate", "--owner", "ops")["items"] for path in item["paths"]} == {FILES[1]}
    text = team.memlint("curate", "--by-owner").stdout
    assert all(part in text for part in ("== @org/ops", "== First", "curate --apply --owner @org/ops"))
    team.memlint(*command, "--owner", "ops")
    assert ["yesterday" in team.read(path) for path in FILES] == [True, False, True]
