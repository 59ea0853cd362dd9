import pytest

from support import INDEX, note

LINES = "".join(f"Line {number} says something about the project.\n" for number in range(600))


def loaded(repo):
    return [file.path for file in repo.memory().host.at_launch() if file.path != INDEX]


def test_the_lost_entry_is_named_and_no_fix_cuts_it(repo):
    repo.store(**{f"n{i}": note(f"n{i}") for i in range(201)})
    (finding,) = repo.findings("size-cap")
    assert (finding.location.line, finding.fix) == (201, None)
    assert "never sees 1 entry: n200.md" in finding.message
    assert not repo.write({"CLAUDE.md": f"@{INDEX}\n"}).found("size-cap")


def test_an_index_near_its_cap_is_a_warning(repo):
    assert repo.write({INDEX: "- a fact\n" * 160}).found("context-budget") == [INDEX]


def test_imports_count_once_through_a_cycle(repo):
    repo.write({"CLAUDE.md": "@docs/a.md @docs/a.md\n", "docs/a.md": f"@../CLAUDE.md\n\n{LINES}"})
    assert loaded(repo) == ["CLAUDE.md", "docs/a.md"]
    assert [finding.rule for finding in repo.findings()] == ["context-budget"]


def test_four_hops_load_and_the_fifth_does_not(repo):
    repo.write({"CLAUDE.md": "@1.md"} | {f"{hop}.md": f"@{hop + 1}.md" for hop in range(1, 6)})
    assert loaded(repo) == ["CLAUDE.md", "1.md", "2.md", "3.md", "4.md"]


def test_agents_md_is_a_fallback(repo):
    assert loaded(repo.write({"AGENTS.md": "a", "CLAUDE.md": ""})) == ["AGENTS.md"]
    assert loaded(repo.write({"CLAUDE.md": "b"})) == ["CLAUDE.md"]


def test_comments_do_not_count_and_symlinks_are_followed(repo):
    repo.write({"AGENTS.md": f"<!--\n{LINES}-->\n# Short\n"})
    (repo.root / "CLAUDE.md").symlink_to("AGENTS.md")
    assert not repo.findings()
    assert repo.write({"AGENTS.md": "x\n" * 201}).found("size-cap") == ["AGENTS.md"]


def test_a_path_rule_waits_but_its_import_does_not(repo):
    repo.write({".claude/rules/py.md": "---\npaths: src/*.{py,pyi}, lib\n---\n@../../style.md\n", "style.md": "x"})
    assert loaded(repo) == ["style.md"]
    assert not repo.findings()


@pytest.mark.parametrize("lines", ['globs: "*.py"', "paths: []", "paths:\n  - **/*.py", "Paths: src", "paths: [a"])
def test_a_rule_that_loads_always_by_mistake(repo, lines):
    (finding,) = repo.write({".claude/rules/py.md": f"---\n{lines}\n---\nUse types.\n"}).findings()
    assert "every session" in finding.message
    assert loaded(repo) == [".claude/rules/py.md"]


def test_status_counts_the_users_own_instructions(repo, home):
    (home / ".claude").mkdir()
    (home / ".claude/CLAUDE.md").write_text("@~/mine.md")
    (home / "mine.md").write_text("x" * 400)
    status = repo.write({"CLAUDE.md": "x" * 40}).store(a=note("a", "[x](gone.md)")).json("status")
    assert {tier["name"]: tier["tokens"] for tier in status["tiers"]}.items() >= {
        "user": 103,
        "instructions": 10,
    }.items()
    assert status["notes"]["reference"]["fresh"] == status["indexes"][0]["lines"] == 1
    assert status["findings"] == [{"rule": "broken-link", "severity": "error", "findings": 1}]
    assert "199 lines and" in repo.memlint("status").stdout
