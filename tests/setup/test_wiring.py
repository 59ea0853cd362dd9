import json
import os
import shutil
import time

import pytest
from hooking import KAFKA, Host, personal_notes, remembered, scoped_memory, team_project

from memlint import __version__
from sessions import TOKEN
from support import CHECKOUT, INDEX, Repo, note

SETTINGS = ".claude/settings.local.json"
THEIRS = '{"permissions":{"allow":["Bash(ls)"]},\r\n"hooks":{"Stop":[{"hooks":[{"type":"command","command":"beep"}]}]}}'


@pytest.fixture
def project(tmp_path):
    return team_project(tmp_path / "project")


@pytest.fixture
def solo(repo):
    return repo.write({"memlint.toml": 'audience = "personal"\n'}).store(kafka=KAFKA)


def files(repo):
    return {file: file.read_bytes() for file in repo.root.rglob("*") if file.is_file() and ".git" not in file.parts}


def states(project):
    return {check["subject"]: check["state"] for check in project.json("doctor")["checks"]}


def test_clone_and_link_is_all_it_takes_and_git_sees_none_of_it(project, tmp_path):
    clone = project.clone(tmp_path / "clone")
    clone.memlint("link")
    assert json.loads(clone.read(SETTINGS))["autoMemoryDirectory"] == str(clone.root / "memory")
    assert clone.read(".claude/skills/recall/SKILL.md") == (CHECKOUT / "plugin/skills/recall/SKILL.md").read_text()
    assert clone.git("status", "--porcelain").stdout == ""
    assert set(states(clone).values()) == {"ok"}
    assert "relative-date" in clone.commit({"memory/kafka.md": KAFKA + "It broke yesterday.\n"}, ok=1).stderr


@pytest.mark.parametrize("settings", [None, THEIRS, "\ufeff" + THEIRS, '{"autoMemoryDirectory": "~/mine"}', ""])
def test_linking_twice_changes_nothing_and_uninstall_restores_every_byte(project, settings):
    project.write({".claude/skills/recall/SKILL.md": "Mine\n"} | ({} if settings is None else {SETTINGS: settings}))
    before, excluded = files(project), project.read(".git/info/exclude")
    assert "recall" in project.json("link", ok=0)["wired"]["kept_skills"]
    linked = files(project)
    assert ("beep" in project.read(SETTINGS)) == ("beep" in (settings or ""))
    project.memlint("link")
    assert files(project) == linked
    project.memlint("uninstall")
    assert (files(project), project.read(".git/info/exclude")) == (before, excluded)


def test_uninstall_keeps_what_was_added_or_changed_since(project):
    project.memlint("link")
    settings = json.loads(project.read(SETTINGS))
    settings["permissions"]["allow"], settings["autoMemoryDirectory"] = ["Bash(make)"], "~/new"
    project.write({SETTINGS: json.dumps(settings), ".claude/skills/curate/SKILL.md": "Changed\n"}).memlint("uninstall")
    assert json.loads(project.read(SETTINGS)) == {
        "autoMemoryDirectory": "~/new",
        "permissions": {"allow": ["Bash(make)"]},
    }
    assert project.git("status", "--porcelain", "-uall").stdout == "?? .claude/skills/curate/SKILL.md\n"


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ("{,}", "not valid JSON"),
        ("[]", "JSON object"),
        ('{"hooks": []}', "`hooks`"),
        ('{"hooks": {"Stop": "a"}}', "a list"),
    ],
)
def test_settings_that_cannot_be_merged_are_left_alone(project, settings, advice):
    before = files(project.write({SETTINGS: settings}))
    assert advice in project.memlint("link", ok=2).stderr
    assert files(project) == before


def test_tracked_or_shared_settings_are_refused(project, tmp_path):
    project.commit({SETTINGS: "{}"})
    assert "git rm --cached" in project.memlint("link", ok=2).stderr
    project.git("rm", "-q", SETTINGS)
    (project.root / ".claude").symlink_to(tmp_path / "home")
    assert "symlink" in project.memlint("link", ok=2).stderr


def test_a_worktree_wires_the_main_checkout(project, tmp_path):
    project.git("worktree", "add", "-q", tmp_path / "branch")
    Repo(tmp_path / "branch").memlint("link")
    assert json.loads(project.read(SETTINGS))["autoMemoryDirectory"] == str(project.root / "memory")
    assert "relative-date" in Host(Repo(tmp_path / "branch")).write(
        project.root / "memory/a.md", note("a", "It broke yesterday.")
    )


def test_the_agent_is_let_into_no_other_scope(tmp_path):
    memory, project = scoped_memory(tmp_path / "memory"), Repo.create(tmp_path / "client")
    project.memlint("link", memory.root, "--scope", "globex")
    project.memlint("link", "--scope", "acme")
    folders = json.loads(project.read(SETTINGS))["permissions"]["additionalDirectories"]
    assert folders == [str(memory.root / "projects/acme"), str(memory.root / "memory")]
    assert "fail" not in states(project).values()
    assert "still checked" in project.memlint("uninstall").stdout
    assert not (project.root / ".claude").exists()


def test_doctor_finds_broken_wiring(project):
    project.memlint("link")
    settings = json.loads(project.read(SETTINGS))
    project.write({SETTINGS: json.dumps(settings | {"disableAllHooks": True}), ".claude/skills/recall/SKILL.md": None})
    assert (states(project)["agent"], states(project)["skills"]) == ("fail", "warn")
    project.write({SETTINGS: "{}"})
    assert (states(project)["agent"], states(project)["notes"]) == ("fail", "fail")
    project.memlint("link")
    assert set(states(project).values()) == {"ok"}


def test_the_plugin_stands_down_where_link_has_wired_the_hooks(project):
    plugin = {"CLAUDE_PLUGIN_ROOT": str(CHECKOUT / "plugin")}
    assert "append-only" in Host(project, "before", plugin).read("src/ledger.py")
    project.memlint("link")
    assert Host(project, "after", plugin).read("src/ledger.py") == ""


def test_the_plugins_version_is_the_programs():
    assert json.loads((CHECKOUT / "plugin/.claude-plugin/plugin.json").read_text())["version"] == __version__


def test_the_import_is_one_commit_that_keeps_both_texts_and_holds_secrets_back(solo):
    index = f"# Memory\n\n- [Lag](kafka.md) — theirs\n- [Key](key.md)\n- [Old](old.md)\n- Uses pnpm\n- {TOKEN}\n"
    notes = {"kafka.md": note("kafka", "Another text."), "key.md": note("key", TOKEN), "unlisted.md": note("unlisted")}
    host = remembered(solo).write(notes | {"old.md": note("old", "It broke yesterday."), "MEMORY.md": index})
    before, head = files(host), solo.git("rev-parse", "HEAD").stdout
    solo.stage({"staged.txt": "mine"})
    assert set(solo.json("link", ok=0)["imported"]["held"]) == {"key.md", "MEMORY.md"}
    assert (solo.git("rev-parse", "HEAD~").stdout, solo.git("status", "--porcelain").stdout) == (
        head,
        "A  staged.txt\n",
    )
    assert (solo.read("memory/kafka.md"), solo.read("memory/kafka-imported.md")) == (KAFKA, notes["kafka.md"])
    assert "- [Lag](kafka-imported.md) — theirs\n- [Old](old.md)\n- Uses pnpm\n" in solo.read(INDEX)
    assert {finding.rule for finding in solo.findings()} == {"relative-date"}
    assert files(host) == before

    solo.memlint("archive", "old")
    solo.commit()
    host.write({"key.md": note("key", "In the vault.")})
    assert solo.json("link", ok=0)["imported"]["files"] == [INDEX, "memory/key.md"]


def test_a_full_index_keeps_loading_and_only_its_end_goes_to_a_sub_index(solo):
    facts = [f"- Fact number {number}\n  in detail\n" for number in range(100)]
    remembered(solo).write({"MEMORY.md": "# What I know\n\n" + "".join(facts)})
    solo.memlint("link")
    assert "".join(facts[:96]) in solo.read(INDEX)
    assert solo.read("memory/MEMORY-more.md") == "".join(facts[96:])
    assert {finding.rule for finding in solo.findings()} == {"context-budget"}


def test_an_old_note_stays_old_and_is_known_again_on_another_machine(solo, tmp_path):
    def link_with_a_note_from(project, days):
        host = remembered(project).write({"old.md": note("old", kind="project").replace("\n", "\r\n")})
        os.utime(host.root / "old.md", (time.time() - days * 86_400,) * 2)
        return project.json("link", ok=0)["imported"]

    solo.commit()
    assert link_with_a_note_from(solo, 130)["findings"] == {"warning": 1}
    assert [(finding.rule, finding.path) for finding in solo.findings()] == [("stale", "memory/old.md")]
    assert link_with_a_note_from(solo.clone(tmp_path / "laptop"), 30) is None
    assert solo.json("uninstall", "--copy-back", ok=0)["copied"] == []


def test_links_follow_a_note_whose_name_was_taken(solo):
    notes = {"kafka.md": note("theirs", "Another text."), "deep/a.md": note("a", "See [lag](../kafka.md).")}
    remembered(solo).write(notes)
    solo.memlint("link")
    assert "[lag](../kafka-imported.md)" in solo.read("memory/deep/a.md")


def test_each_index_line_is_imported_once_and_waits_for_its_note(solo):
    index = "- [Key](key.md) — in my words\n- Uses pnpm\n"
    host = remembered(solo).write({"key.md": note("key", TOKEN), "MEMORY.md": index})
    solo.memlint("link")
    assert states(solo)["import"] == "warn"
    solo.commit({INDEX: solo.read(INDEX).replace("- Uses pnpm\n", "")})
    host.write({"key.md": note("key", "In the vault."), "MEMORY.md": index + "- Uses zsh\n"})
    solo.memlint("link")
    assert solo.read(INDEX).endswith("\n- [Key](key.md) — in my words\n- Uses zsh\n")
    assert "pnpm" not in solo.read(INDEX)
    assert "import" not in states(solo)


def test_a_memory_is_known_by_its_history_and_not_by_its_place(tmp_path):
    memory, project = scoped_memory(tmp_path / "memory"), Repo.create(tmp_path / "client")
    remembered(project).write({"old.md": note("old")})
    project.memlint("link", memory.root, "--scope", "acme")
    project.memlint("archive", "old")
    moved = memory.root.rename(tmp_path / "moved")
    linked = project.json("link", moved, ok=0)
    assert (linked["scope"], linked["imported"]) == ("acme", None)
    shutil.rmtree(moved)
    scoped_memory(moved)
    assert project.json("link", ok=0)["imported"]["notes"] == 1


def test_the_import_takes_no_uncommitted_line_past_the_gate(solo):
    remembered(solo).write({"old.md": note("old")})
    solo.write({INDEX: f"{solo.read(INDEX)}- {TOKEN}\n"})
    assert solo.json("link", ok=0)["imported"]["uncommitted"] == [INDEX]
    assert solo.git("show", "--format=", "--name-only").stdout == "memory/old.md\n"
    assert "(old.md)" in solo.read(INDEX)


def test_a_personal_store_stays_in_reach_and_is_named_when_the_project_links_elsewhere(project, tmp_path):
    remembered(project).write({"boss.md": note("boss")})
    project.memlint("link")
    linked = project.json("link", scoped_memory(tmp_path / "memory").root, "--scope", "acme", ok=0)
    assert linked["doubled_in"] == str(personal_notes()[0].parent.parent)
    assert linked["doubled_in"] in json.loads(project.read(SETTINGS))["permissions"]["additionalDirectories"]


def test_uninstall_leaves_no_journal(project):
    project.memlint("link")
    Host(project).shell("make zeppelin")
    project.memlint("uninstall")
    assert not list(project.root.glob(".git/memlint/sessions/*"))


def test_link_names_what_it_leaves_behind(solo, home):
    host = remembered(solo).write({"data.json": "{}", ".DS_Store": "x"})
    (host.root / "linked.md").symlink_to(solo.root / "memory/kafka.md")
    Repo(home).write({".claude/settings.json": '{"autoMemoryDirectory": "~/everything"}'})
    said = solo.memlint("link").stdout
    assert all(name in said for name in ("data.json", "linked.md", str(home / "everything")))
    assert "DS_Store" not in said


def test_doctor_warns_of_syncing_without_a_remote(solo):
    solo.memlint("link", "--sync")
    assert states(solo)["sync"] == "warn"


def test_for_a_team_the_import_goes_to_the_personal_store(project):
    remembered(project).write({"boss.md": note("boss"), "MEMORY.md": "- [Boss](boss.md)\n"})
    head = project.git("rev-parse", "HEAD").stdout
    assert "personal store" in project.memlint("link").stdout
    assert [file.name for file in personal_notes()] == ["MEMORY.md", "boss.md"]
    assert Repo(personal_notes()[0].parent).git("status", "--porcelain").stdout == ""
    assert (project.git("rev-parse", "HEAD").stdout, project.git("status", "--porcelain").stdout) == (head, "")


def test_uninstall_offers_the_notes_written_since_and_deletes_none(solo):
    host = remembered(solo).write({"old.md": note("old"), "MEMORY.md": "- [Old](old.md)\n"})
    solo.memlint("link")
    solo.memlint("add", "--type", "reference", "--name", "fresh", "--description", "The dashboard is on port 81")
    notes = files(Repo(solo.root / "memory"))
    assert "--copy-back` gives Claude Code the 1 note" in solo.memlint("uninstall").stdout
    assert solo.json("uninstall", "--copy-back", ok=0)["copied"] == ["fresh.md"]
    assert (host.read("fresh.md"), "(fresh.md)" in host.read("MEMORY.md")) == (solo.read("memory/fresh.md"), True)
    assert solo.json("link", ok=0)["imported"] is None
    assert files(Repo(solo.root / "memory")) == notes


@pytest.mark.parametrize("is_edited_there", [False, True])
def test_copying_back_updates_an_original_that_nobody_has_touched(solo, is_edited_there):
    host = remembered(solo).write({"old.md": note("old", "It is red."), "MEMORY.md": "- [Old](old.md)\n"})
    solo.memlint("link")
    solo.write({"memory/old.md": note("old", "It is blue.")})
    host.write({"old.md": note("old", "It is green.")} if is_edited_there else {})
    copy = "old-imported.md" if is_edited_there else "old.md"
    assert solo.json("uninstall", "--copy-back", ok=0)["copied"] == [copy]
    assert "It is blue." in host.read(copy)
    assert ("It is green." in host.read("old.md")) == is_edited_there
