"""The cards that answer a tool's hook follow each change, and equal those that are written from nothing."""

import random
import time
from datetime import date

import pytest

from memlint.recall.moments.cards import due_cards
from memlint.recall.moments.index import LessonIndex
from support import INDEX, days_ago, note

FIELDS = [
    {},
    {"commands": "[make deploy]"},
    {"paths": "[src/**]"},
    {"supersedes": "a"},
    {"supersedes": "b", "status": "proposed"},
    {"expires": date.today().isoformat(), "commands": "[make test]"},
]


def cards(repo, **options):
    view = repo.view(**options)
    return LessonIndex(view, view.layer)._query("select * from cards order by path")


@pytest.mark.parametrize("seed", range(3))
def test_cards_that_were_kept_up_equal_new_ones(repo, seed):
    rng, most = random.Random(seed), 0
    repo.commit({INDEX: "", "src/tax.py": ""}, when=days_ago(100))
    for step in range(40):
        name = rng.choice("abcd")
        match rng.choice(["write"] * 4 + ["delete", "import", "commit", "commit"]):
            case "write":
                repo.write({f"memory/{name}.md": note(name, f"Step {step}.", "decision", **rng.choice(FIELDS))})
            case "delete" if (repo.root / f"memory/{name}.md").exists():
                repo.write({f"memory/{name}.md": None})
            case "import":
                repo.write({"CLAUDE.md": f"@memory/{name}.md\n"})
            case "commit":
                repo.commit(when=days_ago(90 - step))
                continue  # the cards wait for a file to change
            case _:
                continue
        today = days_ago(-(step // 30))
        kept_up = cards(repo, today=today)
        assert kept_up == cards(repo, today=today, cached=False)
        most = max(most, len(kept_up))
    assert most > 1


def test_cards_follow_a_folder_that_moves(repo):
    repo.commit({INDEX: "", "memory/ops/a.md": note("a", commands="[make deploy]")})
    time.sleep(0.05)  # a file that was just written is never trusted to be as it was read
    assert [path for path, *_ in cards(repo)] == [b"memory/ops/a.md"]
    (repo.root / "memory/ops").rename(repo.root / "memory/archive")
    assert cards(repo) == []


def test_a_hook_that_another_overtakes_leaves_no_stale_card(repo, monkeypatch):
    def overtaken(database, memory):
        monkeypatch.setattr("memlint.recall.moments.cards.due_cards", due_cards)
        repo.write({"memory/a.md": note("a", commands="[make deploy]")}).memlint("search", "facts")
        return due_cards(database, memory)

    repo.commit({INDEX: "", "memory/a.md": note("a")})
    monkeypatch.setattr("memlint.recall.moments.cards.due_cards", overtaken)
    cards(repo)
    assert cards(repo) == cards(repo, cached=False)
