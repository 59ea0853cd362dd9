import pytest
from hypothesis import given
from hypothesis import strategies as st

from memlint.notes.document import Document
from memlint.write.passages import new_passages
from support import INDEX, Repo, days_ago, note

OWN_LINKS = "See [b](b.md#top), [code](../src/app.py), ![plot](img/p.png), [[b]] and [up](#rolling-back)."
INBOUND = "[x](a.md#rolling-back), [[a|alias]], [y][ref], `a.md`, memory/a.md. Not data.md.\n\n[ref]: ./a.md"


@pytest.fixture(params=["\n", "\r\n"])
def linked(repo, request):
    files = {
        INDEX: "# Memory\n\n## Ops\n\n- [a](a.md) — words of its own\n- [b](b.md)\n",
        "memory/a.md": note("a", f"# Rolling back\n\n{OWN_LINKS}"),
        "memory/b.md": note("b", INBOUND),
        "memory/img/p.png": "",
        "src/app.py": "",
        "CLAUDE.md": "Read [this](memory/a.md).\n",
    }
    repo.commit({path: text.replace("\n", request.param) for path, text in files.items()})
    assert not repo.findings()
    return repo


def body(repo, path):
    return repo.read(path).replace("\r\n", "\n").partition("---\n\n")[2]


def is_clean(repo):
    return not repo.git("status", "--porcelain").stdout


def test_mv_mends_every_kind_of_link(linked):
    linked.memlint("mv", "a", "memory/ops/deploys.md")
    assert body(linked, "memory/b.md") == (
        "[x](ops/deploys.md#rolling-back), [[deploys|alias]], [y][ref], `deploys.md`, memory/ops/deploys.md. "
        "Not data.md.\n\n[ref]: ops/deploys.md\n"
    )
    assert "[b](../b.md#top), [code](../../src/app.py), ![plot](../img/p.png), [[b]]" in body(
        linked, "memory/ops/deploys.md"
    )
    assert "- [deploys](ops/deploys.md) — words of its own" in linked.read(INDEX)
    assert "name: deploys" in linked.read("memory/ops/deploys.md")
    assert not linked.findings()
    assert len({"\r\n" in linked.read(path) for path in (INDEX, "memory/b.md", "memory/ops/deploys.md")}) == 1


def test_mv_follows_imports_and_changes_stores(repo):
    wiki = {"wiki/index.md": "| Page | About |\n|---|---|\n| [[p]] | one |\n", "wiki/p.md": "# P\n"}
    repo.store(a=note("a")).commit(wiki | {"CLAUDE.md": "@memory/a.md\n"})
    repo.memlint("mv", "a", "wiki")
    assert (repo.read(INDEX), repo.read("CLAUDE.md")) == ("", "@wiki/a.md\n")
    assert repo.read("wiki/index.md").endswith("| [[a]] | About a |\n")
    assert "imports" in repo.memlint("archive", "a", ok=1).stderr


def test_a_new_name_does_not_take_over_links_to_another_note(repo):
    repo.store(a=note("a"), b=note("b", "See [[target]]."), c=note("target"))
    repo.memlint("mv", "a", "target")
    assert "[[c]]" in repo.read("memory/b.md")


@pytest.mark.parametrize("new", ["../a.md", "../../a", "/tmp/a.md", "memory/../a", "memory/.git/a", "b", "B", ".."])
def test_mv_stays_in_a_store_and_overwrites_nothing(repo, new):
    repo.store(a=note("a"), b=note("b")).memlint("mv", "a", new, ok=1)
    assert is_clean(repo)


def test_mv_to_the_personal_store_and_back(repo, home):
    repo.store(a=note("a", "See [b](b.md)."), b=note("b", "As [a](a.md) says."), me=note("me", kind="user"))
    repo.commit({"memlint.toml": 'audience = "team"\n'})
    repo.memlint("mv", "me", "--personal")
    moved = repo.json("mv", "a", "--personal")["changes"][0]["path"]
    assert moved.startswith(str(home))
    assert "See b (`b.md`)." in repo.read(moved)
    assert not repo.findings()
    assert "whole team" in repo.memlint("mv", "me", "--team", ok=1).stderr
    repo.memlint("mv", "a", "--team")
    assert "(a.md)" in repo.read(INDEX)
    assert not (repo.root / moved).exists()


def test_a_scope_neither_sees_nor_breaks_another(tmp_path, repo):
    theirs = "projects/two/memory/"
    repo.store(shared=note("shared")).commit(
        {f"{theirs}MEMORY.md": "- [x](x.md)\n", f"{theirs}x.md": note("x", "[s](../../../memory/shared.md)")}
    )
    project = Repo.create(tmp_path / "one").write({".git/memlint.json": f'{{"memory": "{repo.root}", "scope": "one"}}'})
    add = ("add", "--type", "reference", "--description")
    assert project.json(*add, "Own")["changes"][0]["path"] == "projects/one/memory/own.md"
    assert project.json(*add, "For all", "--common")["changes"][0]["path"] == "memory/for-all.md"
    project.memlint("archive", "x", ok=2)
    project.memlint("mv", "own", f"{theirs}own.md", ok=1)
    assert "two" not in project.memlint("mv", "shared", "other", ok=1).stderr.replace(str(tmp_path), "")
    project.memlint("mv", "own", "--common")
    assert not repo.found("broken-link") + repo.found("orphan")


def test_a_section_becomes_a_note(repo):
    text = (
        "# P\n\n[go](#drain)\n\n## Rotating keys\n\nSee [doc](docs/k.md), [top](#p).\n\n### Drain\n\nWait.\n\n## End\n"
    )
    repo.commit({"CLAUDE.md": text, "docs/k.md": ""})
    repo.memlint("mv", "CLAUDE.md#rotating-keys")
    assert repo.read("CLAUDE.md") == (
        "# P\n\n[go](memory/rotating-keys.md#drain)\n\n## Rotating keys\n"
        "For this, read [rotating-keys](memory/rotating-keys.md).\n\n## End\n"
    )
    assert "See [doc](../docs/k.md), [top](../CLAUDE.md#p).\n\n### Drain" in repo.read("memory/rotating-keys.md")
    assert not repo.findings()


@pytest.mark.parametrize("committed", [False, True])
def test_restore_undoes_archive(linked, committed):
    before = {path: linked.read(path) for path in (INDEX, "memory/a.md", "CLAUDE.md")}
    linked.memlint("archive", "a")
    assert "a.md" not in linked.read(INDEX)
    assert "[code](../../src/app.py)" in linked.read("memory/archive/a.md")
    assert not linked.findings()
    if committed:
        linked.commit()
    linked.memlint("restore", "memory/a.md")
    assert {path: linked.read(path) for path in before} == before


def test_archiving_cuts_no_note_off_and_overwrites_none(repo):
    repo.store(a=note("a", "See [[c]].")).commit({"memory/c.md": note("c"), "memory/archive/a.md": "Older.\n"})
    repo.write({INDEX: "- [a](a.md)\n- `a.md`: named again\n"}).memlint("archive", "a")
    assert repo.read(INDEX) == "- [c](c.md) — About c\n"
    assert repo.read("memory/archive/a.md") == "Older.\n"
    assert "[[c]]" in repo.read("memory/archive/a-2.md")


def test_restore_brings_back_a_deleted_note(linked):
    before = linked.read(INDEX)
    linked.commit({"memory/a.md": None, INDEX: "".join(x for x in before.splitlines(True) if "a.md" not in x)})
    linked.memlint("restore", "a", "--to-archive")
    assert not linked.findings()
    linked.git("stash", "-u")
    linked.memlint("restore", "a")
    assert linked.read(INDEX) == before
    assert not linked.findings()


def test_restore_goes_back_and_keeps_what_was_never_committed(repo):
    repo.store(days_ago(9), a=note("a", "First.")).commit({"memory/a.md": note("a", "Second.")}, days_ago(5))
    assert "--at" in repo.memlint("restore", "a", ok=1).stderr
    repo.write({"memory/a.md": note("a", "Third.")}).memlint("restore", "a")
    assert "Second." in repo.read("memory/a.md")
    assert repo.git("status", "--short").stdout == ""  # the rejected text is nowhere that a commit would take
    repo.memlint("undo")
    assert "Third." in repo.read("memory/a.md")
    repo.memlint("restore", "a", "--at", str(days_ago(7)))
    assert "First." in repo.read("memory/a.md")


def test_merge_keeps_both_texts_and_restore_undoes_it(repo):
    repo.store(
        a=note("a", "Shared line.\n\n## Steps\n\n- one\n- two\n\n```\nx\n\n# y\n```", tags="[db]"),
        b=note("b", "Shared line.\n\n- one", tags="[ops]"),
        c=note("c", "[steps](a.md#steps) and [[a]]"),
    )
    repo.memlint("merge", "a", "--into", "b")
    assert (
        body(repo, "memory/b.md")
        == "Shared line.\n\n- one\n\nAbout a\n\n## Steps\n\n- one\n- two\n\n```\nx\n\n# y\n```\n"
    )
    assert repo.memory().notes["memory/b.md"].fields == {"tags": ["ops", "db"], "supersedes": ["a"]}
    assert repo.memory().notes["memory/archive/a.md"].status == "superseded"
    assert body(repo, "memory/c.md") == "[steps](b.md#steps) and [[b]]\n"
    assert not repo.findings()
    repo.commit()
    repo.memlint("restore", "a")
    assert "supersede" not in repo.read("memory/a.md") + repo.read("memory/b.md")


def test_merge_hides_no_contradiction_and_publishes_nothing_private(repo):
    freeze = "The release freeze starts on the {}th."
    repo.store(a=note("a", freeze.format(15)), b=note("b", freeze.format(16)), me=note("me", kind="user"))
    assert "15th" in repo.memlint("merge", "a", "--into", "b", ok=1).stderr
    assert "private" in repo.memlint("merge", "me", "--into", "b", ok=1).stderr
    repo.memlint("merge", "a", "--into", "a", ok=1)
    assert is_clean(repo)
    repo.memlint("merge", "a", "--into", "b", "--keep-both")


LINES = st.lists(
    st.sampled_from(["", "# h", "## g", "- a", "- b", "  - c", "x < 1", "x > 1", "    code", "| t |", "> q"])
)


@given(LINES, LINES)
def test_a_merge_loses_no_line(theirs, ours):
    added = new_passages(*(Document("", "\n".join(lines).encode()) for lines in (theirs, ours)))
    merged = "\n".join([*ours, *added])
    assert all(line.strip("#- ") in merged for line in theirs)


def test_merge_keeps_a_repeated_step_and_the_older_age(repo):
    repo.store(days_ago(400), a=note("a", "1. Stop it.\n2. Migrate.\n3. Stop it."), b=note("b", "Stop it."))
    repo.memlint("merge", "a", "--into", "b")
    repo.commit()
    assert "1. Stop it.\n2. Migrate.\n3. Stop it." in repo.read("memory/b.md")
    assert repo.memlint("sql", "select age_days from notes where name = 'b'").stdout.count("400")


def test_merge_does_not_turn_a_rule_into_a_fact(repo):
    repo.store(a=note("a", kind="feedback"), b=note("b"))
    assert "the other way round" in repo.memlint("merge", "a", "--into", "b", ok=1).stderr


@pytest.mark.parametrize(("gone", "left"), [("a", "- [B](b.md) — second\n"), ("b", "- [A](a.md) — first\n")])
def test_archive_takes_only_its_own_part_of_a_line_with_two_links(repo, gone, left):
    repo.store(a=note("a"), b=note("b")).commit({INDEX: "- [A](a.md) — first; [B](b.md) — second\n"})
    repo.memlint("archive", gone)
    assert repo.read(INDEX) == left


@pytest.mark.parametrize("command", ["mv a z", "archive a", "merge a --into b"])
def test_a_link_from_outside_memory_is_named_and_left(repo, command):
    repo.write({"docs/guide.md": "See [a](../memory/a.md#top).\n"}).store(a=note("a"), b=note("b"))
    assert "Mend the link to memory/a.md in docs/guide.md." in repo.memlint(*command.split()).stdout
    assert repo.read("docs/guide.md") == "See [a](../memory/a.md#top).\n"


def test_a_section_with_a_wikilink_is_split_off(repo):
    repo.store(a=note("a", "## Part\n\nSee [[b]]."), b=note("b")).memlint("mv", "a.md#part", "part")
    assert "See [[b]]." in repo.read("memory/part.md")


def test_merge_keeps_a_sentence_with_the_one_that_it_refers_to(repo):
    repo.store(
        **{name: note(name, f"{step}\n\nThis needs approval.") for name, step in (("a", "Wipe."), ("b", "Drain."))}
    )
    repo.memlint("merge", "a", "--into", "b")
    assert "Wipe.\n\nThis needs approval." in repo.read("memory/b.md")


def test_merge_does_not_let_one_label_stand_for_two_addresses(repo):
    repo.store(**{name: note(name, f"See [{name}][1].\n\n[1]: https://{name}.invalid") for name in "ab"})
    assert "both notes define [1]" in repo.memlint("merge", "a", "--into", "b", ok=1).stderr


@pytest.mark.parametrize("folder", ["archive", "Archives", "archived", "90 Archive"])
def test_any_archive_folder_is_the_archive(repo, folder):
    repo.store(a=note("a")).commit({f"memory/{folder}/old.md": note("old")})
    assert "is in the archive" in repo.memlint("mv", "a", f"memory/{folder}/a.md", ok=1).stderr
    repo.memlint("restore", "old")
    assert repo.read("memory/old.md") == note("old")
