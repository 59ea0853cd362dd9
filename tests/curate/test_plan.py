import os
import pty
import shlex
import subprocess
from datetime import date, timedelta

import pytest

import memlint
from memlint.curation.due import days_overdue
from memlint.curation.plan import make_plan
from memlint.storage.layer import ProjectOptions
from support import INDEX, Repo, days_ago, note

DEPLOYS = "Deploys go through staging first, and wait there for the smoke tests to pass."


def items(repo, kind, **options):
    return [item for item in make_plan(repo.view(**options), repo.findings(**options)) if item.kind == kind]


def test_following_the_plan_leaves_no_error(repo):
    repo.store(
        a=note("a", DEPLOYS),
        b=note("b", DEPLOYS),
        c=note("c", "See [[gone]].", description="Cut: here"),
        gone=note("gone"),
        old=note("old", expires="2020-01-01"),
    )
    sections = "".join(f"## Part {name}\n\n" + f"- {name}\n" * 70 for name in ("one", "two", "three", "four"))
    repo.commit({"memory/gone.md": None, "CLAUDE.md": sections, "memory/c.conflict-1a2b.md": note("c", "Theirs.")})
    plan = repo.json("curate")["items"]
    kinds = ["over-cap", "over-cap", "fix", "deleted-note", "expired", "conflict-copy", "duplicate"]
    assert [item["kind"] for item in plan] == kinds
    assert plan[5]["evidence"][0].startswith("First mend memory/c.md:3.")
    while plan := repo.json("curate")["items"]:
        repo.memlint(*shlex.split(plan[0]["command"])[1:])
    assert [finding for finding in repo.findings() if finding.severity == "error"] == []
    assert "Theirs." in repo.read("memory/c.md")


def test_apply_archives_what_is_over_and_nothing_for_its_age(repo):
    staying = {
        "ancient": note("ancient", kind="project"),
        "decayed": note("decayed", decay="fast"),
        "lesson": note("lesson", kind="blocker", status="resolved"),
        "new": note("new", supersedes="replaced"),
        "ring1": note("ring1", supersedes="ring2"),
        "ring2": note("ring2", supersedes="ring1"),
        f"{days_ago(3)}-log": note("recent", kind="session"),
    }
    leaving = {
        "answered": note("answered", status="resolved"),
        "expired": note("expired", expires=days_ago(1)),
        "old-log": note("log", kind="session"),
        "replaced": note("replaced", kind="decision"),
    }
    repo.store(days_ago(900), **staying, **leaving)
    assert "+++ b/memory/archive/old-log.md" in repo.memlint("curate", "--diff").stdout
    assert not repo.git("status", "--porcelain").stdout
    repo.memlint("curate", "--apply")
    assert sorted(file.stem for file in (repo.root / "memory/archive").iterdir()) == list(leaving)
    assert not repo.found("broken-link")
    assert repo.json("curate", "--apply")["files"] == []


@pytest.mark.parametrize(
    ("head", "line", "newline"),
    [
        ("", "- [{0}]({0}.md) — about {0}\n  - and more on {0}", "\r\n"),
        ("| Note | About |\n|---|---|\n", "| [[{0}]] | {0} " + "long " * 30 + "|", "\n"),
    ],
)
def test_a_full_index_is_split_with_no_entry_lost(repo, head, line, newline):
    groups = {kind: [f"{kind}{number}" for number in range(80)] for kind in ("feedback", "project", "reference")}
    lines = [line.format(name) for names in groups.values() for name in names]
    index = "A fact with no link.\n" + "".join(
        f"\n## {kind}\n\n{head}" + "".join(f"{line.format(name)}\n" for name in names) for kind, names in groups.items()
    )
    notes = {f"memory/{name}.md": note(name, kind=kind) for kind, names in groups.items() for name in names}
    repo.commit(notes | {INDEX: index.replace("\n", newline)})
    assert items(repo, "over-cap")[0].mechanical
    repo.memlint("curate", "--apply")
    texts = [repo.read(file) for file in (repo.root / "memory").glob("MEMORY*.md")]
    assert all("".join(texts).count(entry.replace("\n", newline) + newline) == 1 for entry in lines)
    assert all(head in text for text in texts)
    assert "A fact with no link." in repo.read(INDEX)
    assert "feedback79" in repo.read(INDEX)
    assert not {finding.rule for finding in repo.findings()} & {"size-cap", "orphan", "broken-link"}


@pytest.mark.parametrize("linked", [False, True])
def test_the_code_gives_evidence(tmp_path, repo, linked):
    project = Repo.create(tmp_path / "code") if linked else repo
    if linked:
        project.write({".git/memlint.json": f'{{"memory": "{repo.root}"}}'})
    project.commit({"src/tax.py": "def add_tax(): '--dry-run'\ndef kept_name(): ..."}, days_ago(301))
    text = "In `src/tax.py`, `add_tax()` takes `tax --dry-run`. See `kept_name` and the library's `never_ours`."
    repo.store(days_ago(300), tax=note("tax", text))
    project.commit({"src/tax.py": "def add_vat(): ...\ndef kept_name(): ..."}, days_ago(10), "Call it VAT")
    (gone,) = items(project, "gone-reference")
    assert gone.summary.startswith("`add_tax` is gone from the code")
    project.memlint(*gone.command)
    assert not make_plan(project.view(), project.findings())
    project.commit({"src/tax.py": "def kept_name(): ..."}, days_ago(-10), "Drop VAT")
    (stale,) = items(project, "stale", today=days_ago(-900))
    assert "Drop VAT" in stale.evidence[0]
    assert "-def add_vat" in stale.diff


def test_inbox_items_get_their_likely_homes(repo):
    repo.store(deploys=note("deploys", DEPLOYS), ports=note("ports"))
    repo.commit({"wiki/inbox.md": "# Inbox\n\n- smoke tests for deploys take 9 minutes\n- [x] done\n- buy milk\n"})
    homely, homeless = items(repo, "inbox")
    assert (homely.evidence, homeless.command) == (("likely home: memory/deploys.md",), ())
    repo.memlint(*homely.command)
    assert repo.read("memory/deploys.md").endswith("smoke tests for deploys take 9 minutes\n")
    assert repo.read("wiki/inbox.md") == "# Inbox\n\n- [x] done\n- buy milk\n"


def test_routing_gaps(repo):
    repo.store(a=note("a", "See `cited.py`.", paths="[src/ruled/**]"))
    pages = {"wiki/named.md": "# N\n", "wiki/lost.md": "# L\n", "CLAUDE.md": "Read wiki/named.md.\n"}
    for number in range(9):
        repo.commit(pages | dict.fromkeys(("src/busy.py", "src/cited.py", "src/ruled/x.py"), str(number)))
    assert {item.path: item.evidence for item in items(repo, "routing-gap")} == {
        "CLAUDE.md": ("wiki/lost.md",),
        "src/busy.py": ("Write down what its editors should know, in a note that has this file in its `paths`.",),
    }


def test_conflicts_are_never_offered_as_merges_and_paraphrases_are(repo):
    freeze = "The release freeze starts on the {}th."
    repo.store(a=note("a", freeze.format(15)), b=note("b", freeze.format(16)), c=note("c"))
    paraphrases = {("memory/a.md", "memory/b.md"): 0.99, ("memory/a.md", "memory/c.md"): 0.9}
    plan = make_plan(repo.view(), repo.findings(), paraphrases)
    assert [(item.kind, item.other) for item in plan] == [("conflict", None), ("similar", "memory/a.md")]


def test_the_walk_through_on_a_terminal(repo):
    repo.store(days_ago(900), **{name: note(name) for name in ("a", "b", "c", "d")})
    repo.commit({"memory/x.md": note("x", DEPLOYS), "memory/y.md": note("y", DEPLOYS)})
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"y\nm\nv\nk\na\ne\n\n")
    editor = {"EDITOR": "sh -c 'echo Edited. >> $0'"}
    subprocess.run(
        ("memlint", "curate"),
        cwd=repo.root,
        stdin=terminal,
        stdout=terminal,
        env=os.environ | editor,
        timeout=60,
        check=True,
    )
    assert b"Facts on a." in os.read(keyboard, 65536)
    os.close(keyboard)
    os.close(terminal)
    assert "verified" in repo.read("memory/a.md")
    assert sorted(file.name for file in (repo.root / "memory/archive").iterdir()) == ["b.md", "x.md"]
    assert repo.read("memory/c.md").endswith("Edited.\n")
    assert [(finding.rule, finding.path) for finding in repo.findings()] == [("stale", "memory/d.md")]


def test_curating_is_due_a_week_after_the_last_time(repo):
    def overdue(days):
        return days_overdue(repo.project(today=date.today() + timedelta(days)).main)

    assert [overdue(-30), overdue(-24), overdue(0)] == [None, None, 30]
    repo.memlint("curate")
    assert [overdue(6), overdue(7)] == [None, 7]


def test_a_folder_without_git_can_be_curated(tmp_path):
    folder = Repo(tmp_path / "plain").write({INDEX: "", "memory/a.md": note("a", "See `some_name` in `a/b.py`.")})
    assert [item["kind"] for item in folder.json("curate")["items"]] == ["orphan"]
    for command in ("curate --apply", "archive a", "restore a", "mv a b"):
        folder.memlint(*command.split())
    assert folder.read(INDEX) == "- [b](b.md) — About a\n"


def test_a_conflict_copy_takes_the_place_of_a_deleted_original(repo):
    repo.store(b=note("b")).commit({"memory/a.conflict-1a2b.md": note("a")})
    repo.memlint(*items(repo, "conflict-copy")[0].command)
    assert repo.read("memory/a.md") == note("a")


def test_planning_shows_its_progress(repo):
    repo.write({"a.py": ""}).store(tax=note("tax", "Use `round_line`."))
    steps = []
    memlint.curate(project=ProjectOptions(repo.root, progress=lambda *step: steps.append(step)))
    assert ("Making the plan", 0) in [step[:2] for step in steps]
    assert steps[-1][1] == steps[-1][2]


@pytest.mark.parametrize("order", [("route", "curate"), ("curate", "route")])
def test_curate_and_route_keep_their_symbols_apart(repo, order):
    repo.write({"tax.py": "round_line = 1\n"}).store(vat=note("vat", "Use `round_line`."))
    options = {"route": ("--path", "tax.py", "--limit", "1"), "curate": ()}
    printed = {command: repo.memlint(command, *options[command]).stdout for command in order}
    assert "names `round_line`" in printed["route"]


def test_rules_are_the_last_to_leave_a_full_index(repo):
    notes = {f"rule{n}": note(f"rule{n}", kind="feedback") for n in range(20)}
    repo.store(**notes, **{f"fact{n}": note(f"fact{n}", kind="project") for n in range(190)})
    repo.memlint("curate", "--apply")
    assert (repo.read(INDEX).count("(rule"), repo.found("size-cap")) == (20, [])


def test_a_note_that_its_owner_delisted_is_not_listed_again(repo):
    repo.store(a=note("a"), plan=note("plan", kind="project")).commit({INDEX: "- [a](a.md)\n"})
    repo.commit({"memory/new.md": note("new")})
    repo.memlint("curate", "--apply")
    assert ("plan.md" in repo.read(INDEX), "new.md" in repo.read(INDEX)) == (False, True)


@pytest.mark.parametrize(("verified", "is_retired"), [(days_ago(3), False), ("2999-01-01", True)])
def test_verifying_keeps_an_old_session_log_unless_the_day_is_yet_to_come(repo, verified, is_retired):
    repo.store(a=note("a")).commit({"memory/sessions/2020-01-01-uploads.md": note("uploads", verified=verified)})
    assert bool(items(repo, "old-session")) == is_retired


@pytest.mark.parametrize("name", ["2020-01-02-call", "20200102-call", "call 2 Jan 2020"])
def test_a_session_log_is_as_old_as_the_day_in_its_name(repo, name):
    repo.commit({f"memory/{name}.md": note("call", kind="session")})
    assert items(repo, "old-session")


def test_folding_many_supplements_loses_nothing(repo):
    repo.store(a=note("a"))
    for name in "bcd":
        repo.commit({f"memory/{name}.md": note(name), f"memory/MEMORY+{name}.md": f"- [{name}]({name}.md)\n"})
    repo.memlint("curate", "--apply")
    assert "(d.md)" in repo.read(INDEX)
    assert repo.stage().staged() == []


def test_the_merges_of_one_plan_can_be_done_in_any_order(repo):
    repo.store(**{name: note(name, DEPLOYS + " Yes." * more) for more, name in enumerate("abcd")})
    for item in reversed(merges := items(repo, "duplicate")):
        repo.memlint(*item.command)
    assert merges


def test_no_command_takes_the_projects_file_for_the_memorys(repo, tmp_path):
    sections = "".join(f"## Part {name}\n\n" + f"- {name}\n" * 70 for name in ("one", "two", "three"))
    project = Repo.create(tmp_path / "project")
    project.serve_from(repo.write({"CLAUDE.md": sections}).store(a=note("a")), None)
    assert items(project, "over-cap")[0].command[:1] == ("mv",)
    project.commit({"CLAUDE.md": "## Part one\n\nOurs.\n"})
    assert [item.command for item in items(project, "over-cap")] == [()]


def test_a_nested_instruction_file_is_no_emergency_in_the_plan_either(repo):
    sections = "".join(f"## Part {name}\n\n" + f"- {name}\n" * 70 for name in ("one", "two", "three"))
    repo.write({"pkg/CLAUDE.md": sections}).store(a=note("a"))
    assert [finding.severity for finding in repo.findings("size-cap")] == ["info"]
    assert items(repo, "over-cap") == []
    assert "whenever the agent works in this folder" in items(repo, "situational")[0].summary
