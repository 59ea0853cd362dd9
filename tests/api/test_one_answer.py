"""Commands that ask the same question get the same answer."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import memlint
from memlint.notes.globs import glob_regex
from memlint.storage.renames import find_renames
from support import INDEX, Repo, days_ago, note, run

TOKEN = "ghp_" + "R7c2Lq9Zx4Tb8Nw1Kd5Vh3Jm6Fs0Yp2Ga4Ue"


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("memory/ship.md", note("deploy", "All is new here.", description="And here")),
        ("memory/ops/deploy.md", note("other", "All is new here.", description="And here")),
        (
            "memory/ship.md",
            note("ship", "Facts on deploy.", description="About deploy", tags=list("abcdefghijklmnop" * 3)),
        ),
    ],
)
def test_a_moved_and_rewritten_note_is_a_rename_everywhere(repo, path, text):
    repo.store(deploy=note("deploy")).write({"memory/deploy.md": None, path: text})
    assert "has moved" in repo.findings("broken-link")[0].message
    repo.commit()
    assert "has moved" in repo.findings("broken-link")[0].message
    assert memlint.log(project=repo.root).events[0].old_path == "memory/deploy.md"
    assert [told.old_path for told in memlint.review("HEAD~1", "HEAD", project=repo.root).notes] == ["memory/deploy.md"]


FILES = st.dictionaries(st.sampled_from(["a.md", "b.md", "x/a.md", "x/c.md"]), st.sampled_from("pqrs"))


@given(FILES, FILES)
def test_renames_pair_each_file_at_most_once(removed, added):
    added = {f"new/{path}": blob for path, blob in added.items()}
    renames = find_renames(removed, added, lambda blob: note("n" if blob in "pq" else blob, "One line.").encode())
    assert renames.keys() <= removed.keys()
    assert len(set(renames.values()) & added.keys()) == len(renames)


@pytest.mark.parametrize(("status", "supersedes"), [("active", True), ("proposed", False), ("rejected", False)])
def test_only_a_decided_note_supersedes(repo, status, supersedes):
    old = note("old", kind="decision", paths="[src/**]")
    repo.store(old=old).store(old=old, new=note("new", kind="decision", status=status, supersedes="old"))
    assert bool(memlint.route(["src/a.py"], project=repo.root)) != supersedes
    assert any(item.kind == "superseded" for item in memlint.curate(project=repo.root)) == supersedes
    assert any(told.action == "superseded" for told in memlint.review("HEAD~1", project=repo.root).notes) == supersedes


@pytest.mark.parametrize("cited", ["src/tax.py", "tax.py"])
def test_a_file_cited_in_part_ages_its_note_too(repo, cited):
    repo.write({"src/tax.py": "1"}).store(days_ago(200), tax=note("tax", f"See `{cited}`.")).commit({"src/tax.py": "2"})
    assert "1 change since: src/tax.py" in repo.findings("stale")[0].message


@pytest.mark.parametrize("globs", [["*.py", "!a.py", "src/a.py"], ["/src/*", "!*.py"], ["!b.py", "*.py"], ["src/"]])
def test_globs_match_as_git_does(repo, globs):
    files = ["a.py", "b.py", "src/a.py", "src/b.txt", "lib/src/c.py"]
    ignored = repo.write({".gitignore": "\n".join(globs)}).git("check-ignore", *files, ok=None).stdout.split()
    assert [file for file in files if re.match(glob_regex(globs), file)] == ignored


def test_editing_many_docs_beside_a_note_is_no_sweep(repo):
    docs = [f"docs/{number}.md" for number in range(25)]
    repo.write(dict.fromkeys(docs, "Old")).store(days_ago(400), a=note("a"))
    repo.commit(dict.fromkeys(docs, "New") | {"memory/a.md": note("a", "Rewritten.")})
    assert not repo.found("stale")


def test_search_dates_a_note_by_the_hosts_stamp(repo):
    repo.store(a=note("a", modified=days_ago(300)))
    assert memlint.search("facts", project=repo.root)[0].date == days_ago(300)


def test_named_stores_stand_alone(repo):
    repo.commit({"app.py": ""})
    repo.memlint("add", "--type", "user", "--description", "Likes quokkas")
    assert repo.git("status", "--porcelain").stdout == ""
    for command in (["search", "quokkas"], ["route", "--query", "likes quokkas"]):
        assert repo.json(*command)["results"]
        assert not repo.json(*command, "--store", "memory")["results"]


def test_a_linked_project_keeps_its_instructions_in_view(repo, tmp_path):
    shop = Repo.create(tmp_path / "shop")
    shop.commit({"app.py": "", "CLAUDE.md": "Feed the quokka, as [this](Docs/a.md) says.\n", "docs/a.md": "Hay."})
    shop.memlint("link", repo.store(a=note("a")).root)
    own = str(shop.root / "CLAUDE.md")
    assert (
        shop.found("broken-link") == [own] == [found["path"] for found in shop.json("check", "CLAUDE.md")["findings"]]
    )
    assert own in [file["path"] for file in shop.json("status")["always_loaded"]]
    assert shop.json("search", "quokka")["results"][0]["path"] == own
    assert "quokka" in shop.memlint("blame", "CLAUDE.md").stdout
    shop.memlint("check", "--fix")
    shop.memlint("report")
    assert shop.git("status", "--porcelain").stdout == " M CLAUDE.md\n"


@pytest.mark.parametrize(
    "command",
    [
        "merge leaky --into a",
        "add --update old --append More.",
        "mv CLAUDE.md#deploys",
        "verify a --expires 2020-01-01",
    ],
)
def test_a_write_that_a_commit_would_refuse_is_refused(repo, command):
    repo.write({"CLAUDE.md": f"# Us\n\n## Deploys\n\nUse {TOKEN}.\n"})
    repo.store(a=note("a"), leaky=note("leaky", f"Use {TOKEN}."), old=note("old", expires="2020-01-01"))
    assert "nothing was written" in repo.memlint(*command.split(), ok=1).stderr
    assert repo.git("status", "--porcelain").stdout == ""


def test_a_fix_that_would_bring_an_error_leaves_the_others_to_be_made(repo):
    hidden = f"Use {TOKEN[:10]}\u200b{TOKEN[10:]}."
    repo.store(a=note("a", hidden), b=note("b", "Due tomorrow."))
    fixed = memlint.fix(project=repo.root)
    assert ([finding.path for finding in fixed.findings], fixed.skipped) == (["memory/b.md"], ("memory/a.md",))


def test_adding_to_an_index_of_plain_text_keeps_it_within_its_cap(repo):
    facts = [f"Fact {number} holds.\n" for number in range(200)]
    repo.commit({INDEX: "".join(facts)})
    repo.memlint("add", "--type", "reference", "--description", "One more")
    assert not repo.found("size-cap") + repo.found("orphan")
    assert set(facts) <= set(run(repo.root, "sh", "-c", "cat memory/MEMORY*").stdout.splitlines(keepends=True))


def test_an_imported_private_note_holds_up_no_other_fix(repo):
    repo.commit({"memlint.toml": 'audience = "team"'})
    repo.write({"CLAUDE.md": "@memory/me.md\n", "memory/me.md": note("me", kind="user"), "memory/b.md": note("b")})
    assert [finding.rule for finding in memlint.fix(project=repo.root).findings] == ["orphan"]


def test_a_glob_covers_what_git_would_ignore(repo):
    globs, files = ["src/*", "/lib", "*.css", "docs/**/x"], ["src/a.py", "src/gen/b.py", "a/lib/c", "lib/c", "docs/x/y"]
    repo.write({".gitignore": "\n".join(globs)})
    assert list(filter(re.compile(glob_regex(globs)).match, files)) == repo.git("check-ignore", *files).stdout.split()
