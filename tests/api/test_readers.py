"""What others get to read: in CI, and in the formats that are made for them."""

import pytest

from support import INDEX, days_ago, note

CI = {"CI": "true"}
COMMANDS = (
    *("check", "check --since HEAD~1", "check --diff", "status", "curate", "curate --diff", "log", "review HEAD~1"),
    *("blame MEMORY", "show MEMORY", "show ana", "blame ana", "log ana", "search quokka", "search deploy"),
    *("route --query ana --limit 5", "sql select*from(notes)", "sql select*from(events)", "archive ana --diff"),
)
ENTRIES = (
    "- [ana](ana.md) — has Quokka\n",
    "- [ana](ana.md)\n  - has Quokka. It is Quokka season.\n",
    "- ana.md: Quokka\n",
    "- Quokka clinic, see\n  ana.md\n",
    "- [ana](ana.md) — has a\nQuokka\n",
    "- Quokka\n  - [ana](ana.md)\n",
    "\n## [ana](ana.md)\n\nQuokka\n",
)


def leaks(repo, commands=COMMANDS, env=CI):
    runs = {
        (c, form): repo.memlint(*c.split(), "--format", form, ok=None, env=env)
        for c in commands
        for form in ("text", "json")
    }
    return [key for key, done in runs.items() if "Quokka" in done.stdout + done.stderr]


@pytest.mark.parametrize("entry", ENTRIES)
def test_no_command_prints_a_private_note_in_ci(repo, entry):
    repo.store(days_ago(400), deploy=note("deploy"))
    private = note("ana", "Her Quokka doctor called yesterday. See [[Quokka]].", "user", "Ana has Quokka")
    repo.commit({"memory/ana.md": private, INDEX: repo.read(INDEX) + entry}, days_ago(399), "Note the Quokka")
    assert not leaks(repo)
    assert "relative-date" in repo.memlint("check", ok=1, env=CI).stdout
    assert len(leaks(repo, ["check", "show ana"], CI | {"MEMLINT_READER": "owner"})) == 4


@pytest.mark.parametrize(
    "fields",
    [
        "private: true\nmetadata:\n  private: false",
        "type: user\nmetadata:\n  type: project",
        "private: true\nprivate: false",
        "Private: 'Yes'",
        "private: very",
        "private: true\nbroken: [",
    ],
)
def test_where_fields_disagree_private_wins(repo, fields):
    repo.commit()
    repo.commit({"memory/ana.md": f"---\nname: ana\n{fields}\n---\nQuokka tomorrow.\n"})
    assert not leaks(repo, ["check", "review HEAD~1"])


@pytest.mark.parametrize("ignored", ["", "CLAUDE.local.md\n"])
def test_what_a_private_file_imports_is_private(repo, ignored):
    repo.commit({"CLAUDE.md": "@docs/style.md\n", ".gitignore": ignored})
    repo.write({"CLAUDE.local.md": "@docs/me.md @docs/style.md @memory/mine.md\n", "docs/style.md": "Tabs, please.\n"})
    repo.write(
        {"docs/me.md": "Quokka, and @more.md\n", "docs/more.md": "Quokka\n", "memory/mine.md": note("mine", "Quokka")}
    )
    assert not leaks(repo, ["review HEAD", "search quokka"])
    assert "Tabs, please." in repo.memlint("review", "HEAD", "--format", "markdown", ok=None).stdout


@pytest.mark.parametrize("files", [{}, {"app.py": ""}, {"memlint.toml": 'audience = "team"'}])
def test_a_section_of_private_instructions_stays_private(repo, files):
    repo.commit(files)
    repo.write({"CLAUDE.local.md": "# Me\n\n## Health\n\nQuokka\n"})
    (moved,) = repo.json("mv", "CLAUDE.local.md#health", ok=0)["changes"]
    assert "private: true" in repo.read(moved["path"])
    assert moved["path"].startswith("memory/") == (not files)


def test_others_are_told_of_a_write_and_of_a_published_notes_authors(repo):
    repo.store(ana=note("ana", "Quokka.", "user"))
    assert repo.memlint("verify", "ana", env=CI).stdout == "Verified a private note\n"
    repo.commit({"memory/ana.md": None, "memory/tip.md": note("ana", "Quokka.")})
    assert "Tester" in repo.memlint("blame", "tip", env=CI).stdout


def test_what_was_private_once_is_not_shown_as_it_was(repo):
    mine = note("mine", "Quokka.")
    repo.commit({"CLAUDE.local.md": "Quokka. @memory/mine.md\n", "memory/mine.md": mine}, message="Quokka")
    repo.commit({"memory/ana.md": note("ana", "Quokka.", "user")})
    repo.commit({"CLAUDE.local.md": None, "memory/mine.md": None, "memory/ana.md": note("ana", "Vim.")})
    assert not leaks(repo, ["log", *(f"show {name} --at HEAD~1" for name in ("CLAUDE.local.md", "mine", "ana"))])


def test_a_conflict_copy_is_as_private_as_its_original(repo):
    repo.commit({"memory/ana.md": note("ana", kind="user")})
    repo.commit({"memory/ana.conflict-1a2b3c4.md": note("ana", "Quokka.")})
    assert not leaks(repo, ["review HEAD~1"])


def test_a_team_gets_neither_private_instructions_nor_the_lines_under_a_private_entry(repo):
    repo.commit({"memlint.toml": 'audience = "team"\n'})
    assert repo.stage({"CLAUDE.local.md": "Quokka\n"}).staged() == [("private-note", "error", "CLAUDE.local.md")]
    repo.write({"CLAUDE.local.md": None, "memory/ana.md": note("ana", kind="user"), INDEX: ENTRIES[1]})
    repo.memlint("check", "--fix")
    personal = repo.project().personal
    assert "Quokka" not in repo.read(INDEX)
    assert "Quokka season" in (personal.root / personal.base / INDEX).read_text()


def test_what_ignored_instructions_import_stays_where_it_is(repo):
    repo.store(mine=note("mine")).write({".gitignore": "CLAUDE.local.md\n", "CLAUDE.local.md": "@memory/mine.md\n"})
    for command in ("archive mine", "mv mine ours"):
        assert "CLAUDE.local.md imports" in repo.memlint(*command.split(), ok=1).stderr


def test_a_private_name_that_is_an_everyday_word_hides_no_other_use_of_it(repo):
    repo.store(git=note("git", kind="user")).commit({"CLAUDE.md": "Always git push --force.\n"})
    assert "git push --force" in repo.memlint("review", "HEAD~1", env=CI).stdout


def test_ci_says_when_it_leaves_something_out(repo):
    repo.store(deploy=note("deploy"))
    assert not repo.memlint("log", env=CI).stderr
    added = repo.memlint("add", "--type", "user", "--description", "Likes Quokkas", env=CI)
    assert "Added a private note" in added.stdout
    assert "MEMLINT_READER=owner" in added.stderr
