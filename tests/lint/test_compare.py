"""What a change introduces."""

import os

import pytest

from support import INDEX, Repo, days_ago, note

ROTTEN = note("a", "It broke yesterday. See [x](gone.md).\n\nThe importer reads one file at a time, in order.")


def test_old_findings_do_not_block_a_clean_note(repo):
    repo.commit({f"memory/o{i}.md": note(f"o{i}") for i in range(28)})
    repo.stage({"memory/a.md": note("a"), INDEX: "- [a](a.md)\n"})
    assert "no new findings. 28 old findings" in repo.memlint("check", "--staged", "--strict").stdout


def test_a_large_store_counts_all_its_old_findings_for_a_branch_and_some_at_a_commit(repo):
    repo.commit({INDEX: "", "memory/rotten.md": ROTTEN} | {f"memory/o{i}.md": note(f"o{i}") for i in range(120)})
    repo.stage({"memory/o1.md": note("o1", "More.")})
    assert "no new findings. At least 1 old finding" in repo.memlint("check", "--staged").stdout
    assert repo.json("check", "--since", "HEAD")["old"] == len(repo.json("check", ok=1)["findings"]) > 1


def test_deleting_a_note_fails_on_the_link_in_an_untouched_file(repo):
    assert repo.store(a=note("a")).stage({"memory/a.md": None}).staged() == [("broken-link", "error", INDEX)]


def test_an_old_finding_stays_old_when_its_line_moves_or_its_file_is_renamed(repo):
    moved = ROTTEN.replace("It broke", "New.\n\nIt broke")
    repo.store(a=ROTTEN).stage({"memory/a.md": None, "memory/sub/b.md": moved, INDEX: "- [b](sub/b.md)\n"})
    assert repo.staged() == []


def test_a_second_fault_of_a_kind_is_new_and_is_the_one_shown(repo):
    repo.store(a=ROTTEN).stage({"memory/a.md": ROTTEN.replace("It broke", "Fixed yesterday.\n\nIt broke")})
    assert [finding["line"] for finding in repo.json("check", "--staged", ok=1)["findings"]] == [7]


def test_what_is_staged_is_what_is_judged(repo):
    repo.store(a=note("a")).stage({"memory/a.md": ROTTEN}).write(
        {"memory/a.md": note("a"), "memory/gone.md": note("g")}
    )
    assert len(repo.staged()) == 2
    assert (
        repo.stage({"memory/gone.md": None, "memory/a.md": note("a", "New.")}).write({"memory/a.md": ROTTEN}).staged()
        == []
    )


def test_a_file_that_is_only_intended_to_be_added_does_not_exist(repo):
    repo.store(a=note("a")).stage({"memory/a.md": note("a", "[b](b.md)")}).write({"memory/b.md": note("b")})
    repo.git("add", "-N", "memory/b.md")
    assert repo.staged() == [("broken-link", "error", "memory/a.md")]


@pytest.mark.parametrize(("lines", "is_refused"), [(249, False), (251, True)])
def test_an_over_cap_file_may_shrink_but_not_grow(repo, lines, is_refused):
    repo.commit({"CLAUDE.md": "x\n" * 250})
    assert bool(repo.stage({"CLAUDE.md": "x\n" * lines}).staged()) is is_refused


def test_time_alone_warns_once_and_an_edit_to_an_expired_note_is_refused(repo):
    expiring = note("e", expires=days_ago(5))
    repo.store(days_ago(200), a=note("a"), b=note("b"), e=expiring).stage({"memory/b.md": note("b", "New.")})
    assert repo.staged() == [("stale", "warning", "memory/a.md"), ("expired", "warning", "memory/e.md")]
    repo.memlint("check", "--staged", "--strict", ok=1)
    repo.commit()
    assert repo.stage({"memory/b.md": note("b", "Newer.")}).staged() == []
    assert repo.stage({"memory/e.md": expiring + "More.\n"}).staged() == [("expired", "error", "memory/e.md")]


def test_a_commit_that_touches_no_memory_is_never_blocked(repo):
    repo.write({"src/tax.py": "rate = 1\n"}).store(a=note("a", "[x](../src/tax.py) and `src/tax.py`"))
    repo.git("mv", "src/tax.py", "src/vat.py")
    findings = repo.json("check", "--staged", "--strict", ok=0)["findings"]
    assert [(f["rule"], f["severity"]) for f in findings] == [("broken-link", "warning"), ("dead-reference", "warning")]
    repo.commit({"memlint.toml": "broken ="})
    assert repo.stage({"src/vat.py": None, "README.md": "x"}).memlint("check", "--staged").stdout == ""
    repo.stage({"memory/a.md": note("a")}).memlint("check", "--staged", ok=2)


def test_naming_a_store_does_not_make_its_findings_new(repo):
    repo.commit({"notes/a.md": ROTTEN})
    assert repo.stage({"memlint.toml": 'stores = ["notes"]'}).staged() == []


def test_before_the_first_commit_all_is_new(repo):
    assert repo.stage({INDEX: "- [a](a.md)\n"}).staged() == [("broken-link", "error", INDEX)]


def test_since_counts_from_the_merge_base(repo):
    repo.store(a=ROTTEN, b=note("b")).git("checkout", "-q", "-b", "topic")
    repo.commit({"memory/b.md": note("b", "Due next week.")})
    repo.git("checkout", "-q", "main")
    repo.commit({"memory/a.md": note("a")})
    repo.git("checkout", "-q", "topic")
    report = repo.json("check", "--since", "main", ok=1)
    assert ([finding["path"] for finding in report["findings"]], report["old"]) == (["memory/b.md"], 2)
    assert "not a commit here" in repo.memlint("check", "--since", "nowhere", ok=2).stderr


def test_sha256_and_linked_worktrees(tmp_path):
    repo = Repo.create(tmp_path / "r", "--object-format=sha256").store(a=note("a"))
    repo.git("worktree", "add", "-q", "../w")
    assert Repo(tmp_path / "w").stage({"memory/a.md": None}).staged() == [("broken-link", "error", INDEX)]


def test_a_file_that_was_only_touched_has_not_changed(repo):
    repo.write({"src/tax.py": "rate = 1"}).store(a=note("a"))
    os.utime(repo.root / "src/tax.py", (0, 0))
    assert repo.memory().pending == []


def test_a_clone_that_lacks_a_deleted_files_contents_is_still_compared(repo):
    repo.write({"big.bin": "a" * 999}).store(a=note("a"))
    blob = repo.git("rev-parse", "HEAD:big.bin").stdout.strip()
    repo.stage({"big.bin": None, "other.bin": "b" * 999, "memory/a.md": None})
    (repo.root / ".git/objects" / blob[:2] / blob[2:]).unlink()
    assert repo.staged() == [("broken-link", "error", INDEX)]


def test_deleting_the_index_does_not_switch_the_rules_off(repo):
    repo.store(a=note("a")).stage({INDEX: None, "memory/b.md": note("b", "Due tomorrow.")})
    assert repo.staged() == [("relative-date", "error", "memory/b.md")]


def test_findings_stay_old_when_claude_md_hands_its_text_to_agents_md(repo):
    repo.commit({"CLAUDE.md": "See [x](gone.md).\n"})
    assert repo.stage({"AGENTS.md": "See [x](gone.md).\n", "CLAUDE.md": "@AGENTS.md\n"}).staged() == []


def test_a_new_fault_does_not_inherit_the_pardon_of_a_mended_one(repo):
    repo.store(a=note("a", "The deploy broke yesterday."))
    repo.stage({"memory/a.md": note("a", "The deploy broke on 2026-12-01.\nWe rotated keys yesterday.")})
    assert repo.staged() == [("relative-date", "error", "memory/a.md")]


def test_following_a_rename_is_no_edit_of_an_expired_note_but_unarchiving_is(repo):
    expired = note("a", "See [b](b.md).", expires=days_ago(5))
    repo.write({"memory/archive/z.md": note("z", expires=days_ago(5))}).store(a=expired, b=note("b"))
    repo.git("mv", "memory/b.md", "memory/c.md")
    repo.git("mv", "memory/archive/z.md", "memory/z.md")
    repo.memlint("check", "--fix", ok=1)
    assert repo.stage().staged() == [("expired", "error", "memory/z.md")]
