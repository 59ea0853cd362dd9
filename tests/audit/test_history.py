from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memlint.audit.events import Filter, events
from memlint.audit.lineage import find_any
from memlint.errors import MemlintError
from memlint.memory.view import View
from memlint.notes.document import Document
from memlint.notes.sentences import sentences
from support import Repo, note

TOKEN = "ghp_" + "a1B2c3D4e5" * 4
DEPLOY = "Migrations run before each deploy. The workers restart afterwards, one region at a time."


def day(number):
    return date(2026, 3, number)


def by(repo, author, files, when, message="Change"):
    repo.git("config", "user.name", author)
    repo.commit(files, day(when), message)


def story(repo, *args):
    return [(event["action"], event["path"]) for event in repo.json("log", *args, ok=True)["events"]]


def authors(repo, name):
    return {s["text"]: s["author"] or s["state"] for s in repo.json("blame", name, ok=True)["statements"]}


@pytest.fixture
def lived(repo):
    """A note that is written, edited, verified, renamed and merged into."""
    cache = note("cache", "The cache is flushed nightly.", "project")
    by(repo, "one", {"memory/deploy.md": note("deploy", DEPLOY, originSessionId="s-first"), "app.py": "x"}, 1)
    by(repo, "two", {"memory/cache.md": cache, "README.md": "Not memory."}, 2)
    body = f"{DEPLOY} Rollbacks need approval."
    by(repo, "three", {"memory/deploy.md": note("deploy", body)}, 3, "Edit\n\nClaude-Session: s-second")
    verified = note("deploy", body, verified="2026-03-04")
    by(repo, "four", {"memory/deploy.md": verified}, 4)
    by(repo, "four", {"memory/deploy.md": None, "memory/ship.md": verified.replace("before each", "before\neach")}, 5)
    merged = {
        "memory/ship.md": note("deploy", f"{body}\n\nThe cache is flushed nightly.", supersedes="[cache]"),
        "memory/cache.md": None,
        "memory/archive/cache.md": cache.replace("type:", "status: superseded\ntype:"),
    }
    by(repo, "five", merged, 6)
    return repo


def test_a_notes_life(lived):
    found = lived.json("log", "memory/ship.md")["events"]
    assert [(e["action"], e["date"], e["author"], e["session"]) for e in found] == [
        ("merged", "2026-03-06", "five", None),
        ("renamed", "2026-03-05", "four", None),
        ("verified", "2026-03-04", "four", None),
        ("edited", "2026-03-03", "three", "s-second"),
        ("added", "2026-03-01", "one", "s-first"),
    ]
    assert (found[1]["old_path"], found[1]["fields"]) == ("memory/deploy.md", [])
    assert "body" in found[3]["fields"]
    assert lived.json("log", "memory/deploy.md")["events"] == found
    assert lived.json("log", "cache")["events"][0]["merged_into"] == "memory/ship.md"
    assert "memory/cache.md into memory/ship.md" in lived.memlint("log").stdout


def test_filters(lived):
    assert {path for _, path in story(lived)} == {
        f"memory/{name}.md" for name in ("MEMORY", "deploy", "ship", "cache", "archive/cache")
    }
    assert story(lived, "--since", "3 March 2026", "--until", "2026-03-03") == [("edited", "memory/deploy.md")]
    assert story(lived, "--author", "TWO") == [("added", "memory/cache.md")]
    assert story(lived, "--type", "Project", "--action", "merged") == [("merged", "memory/archive/cache.md")]
    assert story(lived, "--session", "s-sec") == [("edited", "memory/deploy.md")]
    assert story(lived, "--until", "1 week ago", "--today", "2026-03-09") == story(lived, "--until", "2026-03-02")
    assert lived.json("log", "-n", "1")["more"]
    assert "reads two ways" in lived.memlint("log", "--since", "03/04/2026", ok=2).stderr


def test_archiving_deleting_and_restoring(repo):
    text = note("a")
    repo.commit({"memory/a.md": text}, day(1))
    repo.commit({"memory/a.md": None, "memory/archive/a.md": note("a", "Quite another text. " * 20)}, day(2))
    repo.commit({"memory/a.md": text, "memory/archive/a.md": None}, day(3))
    repo.commit({"memory/a.md": None}, day(4))
    assert story(repo, "a")[0] == ("deleted", "memory/a.md")
    assert "was deleted on 2026-03-04" in repo.memlint("show", "a", ok=2).stderr
    assert repo.memlint("show", "a", "--at", "2026-03-03").stdout == text
    by(repo, "restorer", {"memory/a.md": text}, 5)
    assert [action for action, _ in story(repo, "a")] == ["restored", "deleted", "restored", "archived", "added"]
    assert set(authors(repo, "a").values()) == {"Tester"}


def test_a_reused_name_is_another_note(repo):
    repo.commit({"memory/a.md": note("first", DEPLOY)}, day(1))
    repo.commit({"memory/a.md": None, "memory/b.md": note("first", DEPLOY)}, day(2))
    repo.commit({"memory/a.md": note("second")}, day(3))
    assert story(repo, "memory/a.md") == [("added", "memory/a.md")]
    assert story(repo, "b") == [("renamed", "memory/b.md"), ("added", "memory/a.md")]
    assert "did not exist" in repo.memlint("show", "second", "--at", "HEAD~2", ok=2).stderr


def test_a_copy_at_the_old_path_and_another_wikilink_are_new_writing(repo):
    text = note("a", "Install with [[pnpm]].")
    by(repo, "one", {"memory/a.md": text}, 1)
    by(repo, "one", {"memory/a.md": None, "memory/b.md": text}, 2)
    by(repo, "two", {"memory/a.md": text, "memory/b.md": text.replace("pnpm", "npm")}, 3)
    assert story(repo, "memory/a.md") == [("added", "memory/a.md")]
    assert set(authors(repo, "memory/a.md").values()) == {"two"}
    assert authors(repo, "memory/b.md").items() >= {("name: a", "one"), ("Install with [[npm]].", "two")}


def test_blame_sees_through_wrapping_renames_and_merges(lived):
    lived.write({"memory/ship.md": lived.read("memory/ship.md") + "\nA new thought.\n"})
    found = authors(lived, "ship")
    assert found["Migrations run before each deploy."] == "one"
    assert found["Rollbacks need approval."] == "three"
    assert found["The cache is flushed nightly."] == "two"
    assert found["A new thought."] == "uncommitted"
    assert "not committed yet" in lived.memlint("blame", "ship").stdout


def test_show_by_date_and_revision(lived):
    early = lived.json("show", "ship", "--at", "March 2, 2026")
    assert (early["path"], early["text"]) == ("memory/deploy.md", note("deploy", DEPLOY, originSessionId="s-first"))
    assert "Rollbacks" in lived.memlint("show", "ship", "--at", "HEAD~3").stdout
    assert "added on 2026-03-01" in lived.memlint("show", "ship", "--at", "2026-02-01", ok=2).stderr
    assert "Rollbacks" not in lived.memlint("show", "ship", "--at", "2026-03-03T12:30+01:00").stdout
    assert "Rollbacks" in lived.memlint("show", "ship", "--at", "2026-03-03 12:30").stdout
    assert "neither a commit" in lived.memlint("show", "ship", "--at", "--nonsense", ok=2).stderr


def test_work_on_two_branches(repo):
    by(repo, "one", {"memory/a.md": note("a", DEPLOY)}, 1)
    repo.git("switch", "-qc", "side")
    by(repo, "two", {"memory/only-here.md": note("only-here")}, 2)
    by(repo, "two", {"memory/a.md": note("a", f"{DEPLOY}\n\nFrom the side.")}, 3)
    repo.git("switch", "-q", "main")
    by(repo, "one", {"memory/a.md": None, "memory/b.md": note("a", DEPLOY)}, 2)
    assert "Facts on only-here" in repo.memlint("show", "only-here", "--at", "side").stdout
    repo.git("merge", "-q", "--no-commit", "side")
    by(repo, "merger", {"memory/b.md": repo.read("memory/b.md") + "\nWhile merging.\n"}, 4)
    found = authors(repo, "b")
    assert (found["From the side."], found["While merging."]) == ("two", "merger")
    assert "While merging." in repo.memlint("show", "b", "--at", "2026-03-04").stdout


def test_a_scope_sees_no_other(repo):
    theirs, ours = "projects/other/memory", "projects/acme/memory"
    files = {f"{theirs}/MEMORY.md": "", f"{ours}/MEMORY.md": "# Acme\n", f"{theirs}/plan.md": note("plan", DEPLOY)}
    repo.commit(files, day(1), "Add the other plan")
    repo.commit({f"{theirs}/plan.md": None, f"{ours}/plan.md": note("plan", DEPLOY)}, day(2), "Move from other")
    found = list(events(View(repo.project().linked_to(repo.root, "acme")).main))
    assert (found[0].action, found[0].path) == ("added", f"{ours}/plan.md")
    assert "other" not in repr(found)
    assert next(events(repo.memory(), Filter(since=day(2)))).action == "renamed"


def test_a_former_name_in_another_scope_is_not_found(repo):
    repo.commit({"MEMORY.md": "", "projects/other/memory/a.md": note("hidden-plan")})
    repo.commit({"projects/other/memory/a.md": None})
    assert find_any(repo.memory(), "hidden-plan") == "projects/other/memory/a.md"
    with pytest.raises(MemlintError, match="no note is called"):
        find_any(View(repo.project().linked_to(repo.root, "acme")).main, "hidden-plan")


def test_a_shallow_clone_guesses_nothing(lived, tmp_path):
    shallow = lived.clone(tmp_path / "shallow", "--depth", "1")
    log = shallow.json("log")
    assert log["events"] == []
    assert "unshallow" in log["notices"][0]
    assert set(authors(shallow, "ship").values()) == {"unknown"}
    assert "unshallow" in shallow.memlint("show", "ship", "--at", "2026-03-02", ok=2).stderr
    assert "Rollbacks" in shallow.memlint("show", "ship").stdout


def test_a_blobless_clone_fetches_nothing(lived, tmp_path):
    lived.git("config", "uploadpack.allowFilter", "true")
    partial = lived.clone(tmp_path / "partial", "--filter=blob:none")
    partial.git("remote", "set-url", "origin", str(tmp_path / "gone"))
    assert ("added", "memory/deploy.md") in story(partial)
    assert authors(partial, "ship")["Rollbacks need approval."] == "unknown"


def test_secrets_and_control_characters_are_not_printed(repo):
    repo.commit({"memory/a.md": note("a", f"Use {TOKEN} \x1b[2J now.")}, message=f"Add {TOKEN}")
    for command in (["log"], ["blame", "a"], ["show", "a"]):
        for output in ("text", "json"):
            printed = repo.memlint(*command, "--format", output).stdout
            assert TOKEN not in printed
            assert "\x1b" not in printed


def test_without_history(repo, tmp_path):
    assert "not committed yet" in repo.memlint("log").stdout
    assert set(authors(repo, "MEMORY").values()) == {"uncommitted"}
    plain = Repo(tmp_path / "plain").write({"memory/MEMORY.md": "# Memory\n"})
    assert "needs git" in plain.memlint("log", ok=2).stderr
    assert list(events(plain.memory())) == []


def test_saving_with_a_bom_and_crlf_writes_nothing_new(repo):
    by(repo, "one", {"memory/笔记.md": note("笔记", "先迁移。再部署。")}, 1)
    by(repo, "two", {"memory/笔记.md": "\ufeff" + repo.read("memory/笔记.md").replace("\n", "\r\n")}, 2)
    assert repo.json("log", "笔记")["events"][0]["fields"] == []
    assert authors(repo, "笔记").items() >= {("先迁移。", "one"), ("再部署。", "one")}


@given(
    st.lists(st.sampled_from(["One. ", "two ", "\n", "\n\n", "- ", "1. ", "```\n", "# ", "| ", "é。", "    ", "> "]))
)
def test_statements_lose_no_text(pieces):
    text = "".join(pieces)
    found = "".join(statement.exact for statement in sentences(Document("a.md", text.encode())))
    assert "".join(found.replace("-", "").split()) == "".join(text.replace("-", "").split())
