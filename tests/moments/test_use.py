import shlex

import pytest
from hooking import Host

import memlint
from memlint.memory.freshness import freshness
from support import INDEX, days_ago, note

LOCKED = "Exit code 1\nERROR:  could not obtain lock on relation"


def usage(repo):
    return [[*row.values()] for row in repo.json("sql", "select session, event, path from usage")["rows"]]


def use_all(host):
    host.start()
    host.before_shell("npm install")
    host.before_shell("git push --force")
    host.before_shell("cat memory/port.md")


def test_use_is_recorded_outside_git_and_follows_a_rename(shop):
    use_all(Host(shop))
    assert shop.git("status", "--porcelain").stdout == ""
    shop.memlint("mv", "pnpm", "installs")
    events = [("shown", "installs"), ("enforced", "force"), ("opened", "port")]
    assert usage(shop) == [["first", event, f"memory/{name}.md"] for event, name in events]
    assert "in 1 session here: 1 shown, 1 opened, 1 enforced, 3 never used" in shop.memlint("status").stdout
    assert shop.json("status", env={"CI": "true"})["use"] is None
    assert shop.json("sql", "select * from usage", env={"CI": "true"})["rows"] == []


def test_forget_covers_the_record(shop):
    for session in ("first", "second"):
        use_all(Host(shop, session))
    assert shop.json("forget", "first", "--dry-run")["uses"] == 3
    shop.memlint("forget", "first")
    Host(shop, "first").before_shell("git push --force")
    shop.memlint("forget", "--note", "port")
    assert usage(shop) == [["second", "shown", "memory/pnpm.md"], ["second", "enforced", "memory/force.md"]]
    shop.memlint("forget", "--since", "2020-01-01")
    assert list((shop.root / ".git/memlint/usage").iterdir()) == []


def test_use_makes_no_note_fresh(repo):
    repo.store(days_ago(400), old=note("old", commands="[make deploy]"))
    assert Host(repo).before_shell("make deploy").refusal
    assert freshness(repo.memory(), "memory/old.md").is_stale


def test_a_lesson_that_is_ignored_is_offered_enforce(shop):
    for session in ("first", "second"):
        host = Host(shop, session)
        host.before_shell("npm install")
        host.shell("npm install", "Exit code 1\nnpm ERR! workspace:*")
    (item,) = (item for item in shop.json("curate")["items"] if item["kind"] == "ignored")
    assert (item["path"], "refuse `npm install`" in item["summary"]) == ("memory/pnpm.md", True)
    shop.memlint(*shlex.split(item["command"])[1:])
    assert memlint.route(command="npm install", project=shop.root)[0].effect == "refused"
    assert "ignored" not in [item.kind for item in memlint.curate(project=shop.root)]


def test_a_note_that_came_with_the_failure_was_not_ignored(shop):
    host = Host(shop)
    host.before_shell("alembic downgrade -1", call="one")
    host.shell("alembic downgrade -1", LOCKED, call="one")
    assert [event for _, event, _ in usage(shop)] == ["shown"]
    host.shell("alembic downgrade -1", LOCKED, call="two")
    assert [event for _, event, _ in usage(shop)] == ["shown", "recurred"]


def test_what_is_never_used_leaves_the_index_first(repo):
    repo.store(**{f"n{number}": note(f"n{number}") for number in range(190)})
    Host(repo).read("memory/n0.md")
    repo.memlint("curate", "--apply")
    assert ("(n0.md)" in repo.read(INDEX), "(n1.md)" in repo.read(INDEX)) == (True, False)


@pytest.mark.parametrize(
    ("body", "fields", "command"),
    [
        ("Set PYTHONPATH first.", {"errors": "[No module named]"}, "pytest tests"),
        ("Start postgres before `make migrate`.", {"commands": "[make migrate]"}, "make migrate"),
    ],
)
def test_enforce_is_not_offered_where_it_would_refuse_the_remedy(repo, body, fields, command):
    host = Host(repo.store(lesson=note("lesson", body, **fields)))
    host.before_shell(command)
    for _ in range(3):
        host.shell(command, "No module named app")
    assert [(item.kind, item.command) for item in memlint.curate(project=repo.root)] == [("ignored", ())]
