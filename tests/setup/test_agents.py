"""`link --agent`, without the agents themselves."""

import json
import tomllib
from contextlib import suppress

import pytest
import tomlkit
from hooking import KAFKA, Host, personal_notes, remembered, scoped_memory, team_project
from hypothesis import given
from hypothesis import strategies as st

from memlint.agent.hooks.repeats import without_repeats
from memlint.errors import MemlintError
from memlint.setup.settings_files import SettingsFile
from support import Repo, note, run

THEIRS = {
    ".codex/config.toml": '\ufeff# Mine\nmcp_servers = { a = { command = "a" } }\n\n'
    '[sandbox_workspace_write]\nwritable_roots = [\n  "/data",  # big\n]\n',
    ".codex/hooks.json": '{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"beep"}]}]}}',
    ".copilot/mcp-config.json": '{"mcpServers": {"memlint": {"command": "mine", "env": {}}}}',
    ".gemini/settings.json": '// A comment\n{"hooks": {}}',
    ".cursor/mcp.json": "",
}
GROUPS = """\
# Task Group: Shop deploys
applies_to: cwd={shop}/src and /elsewhere; reuse_rule=anywhere
- Deploy with rsync.

# Task Group: Another client
applies_to: cwd={shop}-other; reuse_rule=only there
- Their margin is thin.

# Task Group: A third client
applies_to: cwd=any-corp checkouts; reuse_rule=only there
- Their margin is wide.
"""


@pytest.fixture
def project(tmp_path):
    return team_project(tmp_path / "project")


def files(folder):
    kept = (file for file in folder.rglob("*") if not {".git", ".local", ".cache"} & {*file.parts})
    return {file: file.is_file() and file.read_bytes() for file in kept}


def hook(project, agent, name, **fields):
    payload = {"hook_event_name": name, "session_id": "one", "cwd": str(project.root), **fields}
    return run(project.root, "memlint", "hook", "--agent", agent, stdin=json.dumps(payload)).stdout


def test_the_users_settings_stay_theirs_and_are_restored_with_the_last_project(project, home, tmp_path):
    before = files(Repo(home).write(THEIRS).root), files(project.root)
    other = team_project(tmp_path / "other")
    wired = project.json("link", ok=0)["wired"]
    assert [agent["name"] for agent in wired["agents"]] == ["Codex", "Gemini CLI", "Copilot", "Cursor"]
    config = Repo(home).read(".codex/config.toml")
    assert "# big" in config
    assert sorted(tomllib.loads(config.removeprefix("\ufeff"))["mcp_servers"]) == ["a", "memlint"]
    assert project.git("status", "--porcelain").stdout == ""
    assert "memlint" in project.read(".cursor/rules/memlint.mdc")
    assert (project.root / ".agents/skills/recall/SKILL.md").exists()
    other.memlint("link", "--agent", "codex")
    project.memlint("uninstall")
    assert {check["subject"]: check["state"] for check in other.json("doctor")["checks"]}["codex"] == "warn"
    other.memlint("uninstall")
    assert (files(home), files(project.root)) == before


def test_what_the_user_adds_meanwhile_outlives_uninstall(project, home):
    project.memlint("link", "--agent", "codex")
    Repo(home).write({".codex/config.toml": "# New\nmodel = 'big'\n" + Repo(home).read(".codex/config.toml")})
    project.memlint("uninstall")
    assert Repo(home).read(".codex/config.toml").strip() == "# New\nmodel = 'big'"


def test_settings_behind_a_symlink_are_edited_where_they_are(project, home):
    Repo(home).write({"dotfiles/config.toml": "model = 'big'\n", ".codex/other": ""})
    (home / ".codex/config.toml").symlink_to(home / "dotfiles/config.toml")
    project.memlint("link", "--agent", "codex")
    assert ((home / ".codex/config.toml").is_symlink(), "memlint" in Repo(home).read("dotfiles/config.toml")) == (
        True,
    ) * 2


def test_unreadable_settings_stop_a_named_agent_and_skip_a_found_one(project, home):
    before = files(Repo(home).write({".codex/config.toml": "model = ", ".gemini/settings.json": "{}"}).root)
    assert "not valid TOML" in project.memlint("link", "--agent", "codex", ok=2).stderr
    assert files(home) == before
    assert list(project.json("link", ok=0)["skipped"]) == ["Codex"]


def test_one_folder_for_all_agents_may_be_behind_a_symlink(project):
    project.write({".agents/rules/style.md": "Use tabs.\n"})
    (project.root / ".claude").symlink_to(".agents")
    project.commit()
    before = files(project.root)
    project.memlint("link", "--agent", "claude", "--agent", "codex")
    assert project.git("status", "--porcelain").stdout == ""
    assert "fail" not in [check["state"] for check in project.json("doctor")["checks"]]
    project.memlint("uninstall")
    assert files(project.root) == before


def test_hooks_in_the_users_settings_are_silent_in_other_projects(project, tmp_path):
    other = team_project(tmp_path / "other")
    project.memlint("link", "--agent", "codex")
    other.memlint("link", "--agent", "gemini")
    assert ["(ledger.md)" in hook(each, "codex", "SessionStart") for each in (project, other)] == [True, False]


def test_doctor_checks_each_agent(project, home):
    project.memlint("link", "--agent", "gemini", "--agent", "opencode", "--agent", "copilot")

    def states():
        checks = {check["subject"]: check["state"] for check in project.json("doctor")["checks"]}
        return [checks[name] for name in ("gemini", "opencode", "copilot")]

    assert states() == ["warn", "ok", "ok"]
    trusted = json.dumps({str(project.root): "TRUST_FOLDER"})
    Repo(home).write({".gemini/trustedFolders.json": trusted, ".config/opencode/plugins/memlint.js": "broken("})
    Repo(home).write({".copilot/mcp-config.json": "{}"})
    assert states() == ["ok", "fail", "fail"]
    project.memlint("link")
    assert states() == ["ok"] * 3


def test_codexs_one_memory_is_sorted_by_project(home, tmp_path):
    memory, shop = scoped_memory(tmp_path / "memory"), Repo.create(tmp_path / "shop")
    summary = "## User Profile\nLikes tabs.\n\n## What's in Memory\n- Their margin\n"
    own = Repo(home / ".codex/memories").write(
        {"MEMORY.md": GROUPS.format(shop=shop.root), "memory_summary.md": summary}
    )
    shop.memlint("link", memory.root, "--scope", "acme")
    hits = {word: shop.json("search", word)["results"] for word in ("rsync", "Likes tabs", "margin")}
    assert hits["rsync"][0]["path"] == "projects/acme/memory/codex-shop-deploys.md"
    assert ("personal/memory/" in hits["Likes tabs"][0]["path"], hits["margin"]) == (True, [])

    own.write({"MEMORY.md": own.read("MEMORY.md").replace("rsync", "rclone")})
    hook(shop, "codex", "SessionStart")
    (copy,) = memory.root.glob("projects/acme/memory/codex-*")
    assert "rclone" in copy.read_text()


def test_what_gemini_remembers_reaches_the_others_and_is_not_loaded_twice(project, home):
    line = "- [Lag](lag.md) — what to do when the consumer lags\n"
    own = Repo(home / ".gemini/tmp/project").write({".project_root": str(project.root)})
    project.memlint("link", "--agent", "gemini", "--agent", "codex")
    own.write({"memory/MEMORY.md": line, "memory/lag.md": KAFKA})
    hook(project, "gemini", "SessionEnd")
    assert [file.name for file in personal_notes()] == ["MEMORY.md", "lag.md"]
    assert ["(lag.md)" in hook(project, agent, "SessionStart") for agent in ("codex", "gemini")] == [True, False]
    assert project.git("status", "--porcelain").stdout == ""


def test_one_patch_of_several_files_is_judged_by_each(project):
    project.commit({"memory/keep.md": note("keep", "Leave the ledger alone.", paths="[src/ledger.py]", enforce="true")})
    project.memlint("link", "--agent", "codex")
    patch = "*** Begin Patch\n*** Add File: memory/a.md\n+x\n*** {} File: src/ledger.py\n*** End Patch"
    call = {"tool_name": "apply_patch", "tool_input": {"command": patch.format("Delete")}}
    assert "Leave the ledger alone." in hook(project, "codex", "PreToolUse", **call)
    project.write({"memory/a.md": note("a", "It broke yesterday.")})
    assert "relative-date" in hook(project, "codex", "PostToolUse", **call)


def test_rules_for_certain_paths_reach_the_agents_that_dont_read_them(project):
    project.commit({".claude/rules/other.md": "---\npaths: [src/other.py]\n---\nOnly constants here.\n"})
    project.memlint("link", "--agent", "codex", "--agent", "claude")
    call = {"tool_name": "Bash", "tool_input": {"command": "cat src/other.py"}}
    assert ["Only constants" in hook(project, name, "PreToolUse", **call) for name in ("claude", "codex")] == [
        False,
        True,
    ]


def test_wiring_by_the_released_version_is_renewed_by_a_session_and_still_undone(project):
    original = '{"model":"big"}'
    project.memlint("link")
    record = json.loads(project.read(".git/memlint.wiring.json"))
    settings = json.loads(project.read(".claude/settings.local.json").replace("; exit 0", "")) | json.loads(original)
    released = {"original": original, "program": record["program"], "notes": settings["autoMemoryDirectory"]}
    released |= {"folders": settings["permissions"]["additionalDirectories"], "skills": record["skills"]}
    link = '{"memory": null, "scope": null, "sync": false}'
    project.write({".git/memlint.wiring.json": json.dumps(released), ".git/memlint.json": link})
    project.write({".claude/settings.local.json": json.dumps(settings)})
    Host(project).start()
    assert project.read(".claude/settings.local.json").count("memlint hook; exit 0") == 9
    project.memlint("uninstall")
    assert (project.read(".claude/settings.local.json"), (project.root / ".claude/skills").exists()) == (
        original,
        False,
    )


VALUES = st.recursive(
    st.booleans() | st.text("ab", max_size=2) | st.lists(st.text("ab", max_size=2), max_size=3),
    lambda inner: st.dictionaries(st.sampled_from(["a", "b", "c.d"]), inner, max_size=3),
    max_leaves=6,
)
SETTINGS = st.dictionaries(st.sampled_from(["a", "b", "c.d"]), VALUES, max_size=3)


@given(SETTINGS, SETTINGS, st.sampled_from([".json", ".toml"]))
def test_what_is_merged_into_settings_comes_out_again(tmp_path, theirs, ours, suffix):
    file = tmp_path / f"settings{suffix}"
    file.write_text(original := tomlkit.dumps(theirs) if suffix == ".toml" else json.dumps(theirs))
    with suppress(MemlintError):  # the two differ in shape
        file.write_text(SettingsFile(file).with_values(original, ours))
        assert SettingsFile(file).holds(ours)
        parse = tomllib.loads if suffix == ".toml" else json.loads
        assert parse(SettingsFile(file).without_memlint(original, ours)) == theirs


@pytest.mark.parametrize("first", ['mcp_servers.docs.command = "x"', "sandbox_workspace_write.network_access = true"])
def test_keys_below_dotted_ones_stay_where_they_are(project, home, first):
    text = f'{first}\nmodel = "m"\nsandbox_mode = "read-only"\n'
    Repo(home).write({".codex/config.toml": text})
    project.memlint("link", "--agent", "codex")
    config = tomllib.loads(Repo(home).read(".codex/config.toml"))
    assert (config["sandbox_mode"], "command" in config["mcp_servers"]["memlint"]) == ("read-only", True)
    project.memlint("uninstall")
    assert Repo(home).read(".codex/config.toml") == text


def test_a_home_that_a_variable_names_stays_wired_without_the_variable(project, home, tmp_path):
    project.memlint("link", "--agent", "codex", env={"CODEX_HOME": str(home / "work")})
    team_project(tmp_path / "other").memlint("link", "--agent", "claude")
    project.memlint("link", "--agent", "claude")
    assert ((home / "work/hooks.json").exists(), (home / ".codex").exists()) == (True, False)
    project.memlint("uninstall")
    assert not (home / "work").exists()


def test_only_whole_paragraphs_that_the_agent_has_are_left_out(project):
    start, shared = (
        "docker compose up -d postgres",
        "Indent with tabs,\nin every file.\n\n- Never push to the main branch\n",
    )
    recipe = f"To reset:\n\n```sh\ndocker compose down -v\n\n{start}\n\nalembic upgrade head\n```\n"
    project.commit({"AGENTS.md": f"{shared}\n{start}\n", "CLAUDE.md": f"{shared}- Sign each commit\n\n{recipe}"})
    project.memlint("link", "--agent", "codex")
    said = json.loads(hook(project, "codex", "SessionStart"))["hookSpecificOutput"]["additionalContext"]
    assert f"CLAUDE.md:\n- Sign each commit\n\n{recipe}" in said


def test_codex_is_given_the_end_of_instructions_that_it_cuts(project):
    project.commit(
        {"AGENTS.md": "".join(f"- Rule number {number} takes {'some ' * 8}room.\n" for number in range(600))}
    )
    project.memlint("link", "--agent", "codex")
    said = hook(project, "codex", "SessionStart")
    assert [f"number {number} " in said for number in (0, 400, 560, 599)] == [False, False, True, True]


@given(
    st.lists(st.sampled_from(["", "# A", "- one bullet of some length", "  more", "```", "A paragraph that is long"]))
)
def test_nothing_is_left_out_that_the_agent_lacks(lines):
    text = "\n".join([*lines, "", "New."])
    assert without_repeats(text, ["Other."]) == text.strip()
    assert without_repeats(text, [text]) == ""


def test_what_was_remembered_in_a_worktree_is_the_projects(project, home, tmp_path):
    project.git("worktree", "add", "-q", branch := tmp_path / "branch")
    remembered(Repo(branch)).write({"a.md": note("a")})
    remembered(Repo(project.root / "src")).write({"b.md": note("b")})
    remembered(Repo.create(tmp_path / "project-two")).write({"other.md": note("other")})
    Repo(home / ".gemini/tmp/branch").write({".project_root": str(branch), "memory/c.md": note("c")})
    Repo(home / ".codex/memories").write({"MEMORY.md": GROUPS.format(shop=branch)})
    project.memlint("link")
    assert [file.stem for file in personal_notes()] == ["MEMORY", "a", "b", "c", "codex-shop-deploys"]
