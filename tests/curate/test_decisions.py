import shlex

import pytest
from hooking import Host

import memlint
from sessions import TOKEN, Session, call, output
from support import days_ago, note

SUBJECTS = "kafka redis billing deploys backups alerts quotas tokens invoices search uploads fonts".split()


@pytest.fixture
def neglected(repo):
    diaries = {f"memory/sessions/2020-01-{day:02}.md": note(f"day-{day}", kind="session") for day in range(1, 29)}
    stale = {name: note(name, kind="project") for name in SUBJECTS}
    return repo.write(diaries).store(days_ago(400), freeze=note("freeze", expires="2020-01-01"), **stale)


def plan(repo, *arguments):
    return repo.json("curate", *arguments)["items"]


def follow(repo, item):
    repo.memlint(*shlex.split(item["command"])[1:])


def test_like_items_are_one_decision_and_the_costliest_comes_first(neglected):
    decisions = plan(neglected)
    assert [(item["kind"], len(item["paths"])) for item in decisions] == [
        ("expired", 1),
        ("old-session", 28),
        ("stale", 12),
    ]
    assert decisions[0]["description"] == "About freeze"
    assert "28 session logs are old. Archive them." in neglected.memlint("curate").stdout
    assert (len(plan(neglected, "stale")), len(plan(neglected, "--limit", "0"))) == (10, 41)
    Host(neglected).read("memory/uploads.md")
    assert plan(neglected, "stale")[0]["path"] == "memory/uploads.md"


def test_a_decision_does_only_what_it_says_and_can_be_undone(neglected):
    follow(neglected, plan(neglected)[1])
    assert [item["kind"] for item in plan(neglected)] == ["expired", "stale"]
    neglected.memlint("undo")
    assert neglected.git("status", "--porcelain").stdout == ""
    assert "takes your judgement" in neglected.memlint("curate", "--apply", "stale", ok=1).stderr


def test_a_snoozed_decision_is_left_alone_until_its_day(neglected):
    expired, *_ = plan(neglected)
    neglected.memlint("curate", "--snooze", expired["id"])
    neglected.memlint("curate", "--snooze", "stale", "--until", str(days_ago(-3)))
    neglected.memlint("curate", "--apply")
    assert (plan(neglected), "About freeze" in neglected.read("memory/freeze.md")) == ([], True)
    later = [{item["kind"] for item in plan(neglected, "--today", str(days_ago(-days)))} for days in (3, 28)]
    assert later == [{"stale"}, {"stale", "expired"}]
    assert "nothing called 'nope'" in neglected.memlint("curate", "--snooze", "nope", ok=2).stderr


def test_triggers_are_suggested_from_a_lessons_own_words(repo):
    body = 'Never run `git push --force origin/main`, but `git pull`. It says "fatal: refusing to merge histories".'
    repo.store(push=note("push", body, "feedback"), tests=note("tests", "Do this before `npm test`.", "feedback"))
    (item,) = plan(repo)
    follow(repo, item)
    saved = memlint.read("push", project=repo.root)
    assert (saved["commands"], saved["errors"]) == (["git push --force"], ["fatal: refusing to merge histories"])
    assert plan(repo) == []


def test_a_correction_that_recurs_is_offered_as_a_note(repo):
    repo.store(other=note("other"))
    Session(repo.root).say("No, don't mock the payment gateway in tests", "Sorry", "Never touch the proxy")
    Session(repo.root).say("Add a test for the payment gateway", "Done", "Never mind the proxy, touch it")
    repo.memlint("index")
    assert plan(repo) == []
    Session(repo.root).say("I told you: stop mocking the payment gateway!")
    repo.memlint("index")
    (item,) = plan(repo)
    assert ("in 2 sessions" in item["summary"], len(item["evidence"])) == (True, 2)
    assert repo.json("curate", env={"CI": "true"})["items"] == []
    assert memlint.report(project=repo.root).plan.decisions == []
    follow(repo, item)
    assert plan(repo) == []


def test_a_fix_that_recurs_is_offered_and_ordinary_work_is_not(repo):
    repo.store(other=note("other"))

    def ran(command, error=None):
        return output(f"Exit code 1\n{error}", is_error=True) if error else output("ok"), call("Bash", command=command)

    for port in (5432, 5433):
        steps = [
            ran("make seed", f"connection refused on port {port}"),
            ran("docker compose up -d db"),
            ran("make seed"),
        ]
        steps += [ran("pytest", "1 failed, 3 passed"), (output("ok"), call("Edit", file_path="a.py")), ran("pytest")]
        steps += [ran("git push", "failed to push some refs"), ran("git push --force")]
        Session(repo.root).say("Seed it", *(turn for result, made in steps for turn in (made, result)))
    repo.memlint("index")
    (item,) = plan(repo)
    follow(repo, item)
    assert "docker compose up -d db" in Host(repo).shell("make seed", "connection refused on port 5432")
    assert plan(repo) == []


def test_a_leak_cannot_be_snoozed(repo):
    repo.store(key=note("key", f"Use {TOKEN}."))
    assert "can't wait" in repo.memlint("curate", "--snooze", plan(repo)[0]["id"], ok=1).stderr


def test_others_get_no_trigger_from_a_line_that_is_withheld(repo):
    body = "For [[health]], never run `ssh zanzibar` by day."
    repo.write({"memlint.toml": 'audience = "personal"\n'}).store(
        health=note("health", kind="user"), ssh=note("ssh", body)
    )
    assert "zanzibar" in repo.memlint("curate").stdout
    for command in (["curate"], ["route", "--command", "ssh zanzibar"]):
        assert "zanzibar" not in repo.memlint(*command, env={"CI": "true"}).stdout
