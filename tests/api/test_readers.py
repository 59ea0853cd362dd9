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
    private = note("ana", "Her Quokka doctor calls tomorrow. See [[Quokka]].", "user", "Ana has Quokka")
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
