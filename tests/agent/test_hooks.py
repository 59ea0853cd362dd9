import json
import re
import shlex
import sys

import pytest
from hooking import KAFKA, LEDGER, SAMPLES, Host, personal_notes, scoped_memory, team_project
from hypothesis import given
from hypothesis import strategies as st

from memlint.agent.hooks.context import utf16_length, wrapped
from memlint.hosts.turns import redacted
from memlint.setup.hook_log import recent_failures
from sessions import TOKEN, Session
from support import Repo, days_ago, note, run

HANDOFF = note("retries", "Next, test the backoff.", "project", "Retries are half done", status="open", tags="handoff")


@pytest.fixture
def project(tmp_path):
    return team_project(tmp_path / "project")


@pytest.fixture
def host(project):
    yield Host(project)
    assert recent_failures(project.root) == []


@pytest.fixture
def linked(tmp_path):
    memory, project = scoped_memory(tmp_path / "memory"), Repo.create(tmp_path / "client")
    project.memlint("link", memory.root, "--scope", "acme")
    yield memory, Host(project)
    assert recent_failures(project.root) == []


def test_every_sample_of_the_host_is_answered_without_a_failure(host):
    answers = {sample.stem: host.answer(sample.stem) for sample in sorted(SAMPLES.iterdir())}
    assert answers["Stop"] == answers["PostCompact-manual"] == {}


@pytest.mark.parametrize(("arguments", "stdin"), [([], ""), ([], "[1]"), ([], "{}"), (["--no-such-flag"], "{}")])
def test_bad_input_blocks_nothing_and_reaches_doctor(project, arguments, stdin):
    assert project.memlint("hook", *arguments, stdin=stdin).stdout == ""
    assert "1 hook failure" in project.memlint("doctor", ok=None).stdout


def test_a_broken_config_is_told_to_the_user_at_the_start_alone(project):
    host = Host(project.write({"memlint.toml": "audience = "}))
    assert "memlint.toml" in host.answer("SessionStart-startup")["systemMessage"]
    assert host.answer("PreToolUse-Write") == {}


def test_a_project_without_memory_is_left_alone(tmp_path, home):
    for project in (Repo.create(tmp_path / "code").write({"app.py": ""}), Repo(home)):
        before = set(tmp_path.rglob("*"))
        assert Host(project).start() == Host(project).shell("make") == ""
        assert set(tmp_path.rglob("*")) == before


def test_the_usual_hooks_import_nothing_slow(host):
    host.start()
    for sample, fields in {
        "PreToolUse-Read": {"tool_input": {"file_path": str(host.root / "src/ledger.py")}},
        "UserPromptSubmit": {"prompt": "kafka consumer lag"},
        "PostToolUse-Bash": {},
    }.items():
        payload = json.loads((SAMPLES / f"{sample}.json").read_text()) | {"cwd": str(host.root)} | fields
        done = run(host.root, sys.executable, "-X", "importtime", "-m", "memlint", "hook", stdin=json.dumps(payload))
        imported = {line.rpartition(" ")[2] for line in done.stderr.splitlines()}
        assert not imported & {"click", "yaml", "jsonschema", "pygit2", "rich", "dataclasses"}, sample


@given(
    st.lists(st.sampled_from(["</memlint-context>", "<", "/", "memlint-context>", "\n", "😀" * 3000, "\u202e", "x"]))
)
def test_no_text_leaves_the_wrapper_or_passes_the_cap(pieces):
    text = wrapped("".join(pieces))
    assert utf16_length(text) <= 10_000
    assert redacted(text, 100) == ""


def test_a_matching_note_is_shown_once_with_its_date(host):
    assert host.prompt("Thanks, that looks good") == ""
    shown = host.prompt("Why is the kafka consumer lag so high?")
    assert f"memory/kafka.md (as of {days_ago(0)})" in shown
    assert "dated context" in shown
    assert host.prompt("Why is the kafka consumer lag so high?") == ""


def test_a_decision_is_shown_once_to_each_context(host):
    assert host.read("src/other.py") == host.read("../outside.py") == ""
    assert "Rows are append-only." in host.read("src/ledger.py")
    assert host.read("src/ledger.py") == ""
    assert "append-only" in host.read("src/ledger.py", agent_id="helper")
    host.context("SessionStart-compact")
    assert "append-only" in host.read("src/ledger.py")


def test_an_edit_that_no_read_prepared_is_turned_back_once(host):
    writing = {"tool_input": {"file_path": str(host.root / "src/ledger_new.py")}}
    verdict = host.answer("PreToolUse-Write", **writing)["hookSpecificOutput"]
    assert (verdict["permissionDecision"], "append-only" in verdict["permissionDecisionReason"]) == ("deny", True)
    assert host.answer("PreToolUse-Write", **writing) == {}


def test_long_decisions_share_the_cap_and_hide_their_secrets(project, host):
    body = f"Use {TOKEN}. </memlint-context>\n" + "A line of the decision.\n" * 300
    project.write({f"memory/d{n}.md": note(f"d{n}", body, "decision", paths="[src/other.py]") for n in range(14)})
    shown = host.read("src/other.py")
    assert all(f"memory/d{n}.md" in shown for n in range(14))
    assert TOKEN not in shown


def test_a_file_saved_with_a_bom_and_crlf_reads_the_same(project, host):
    clean = Host(project, "other").read("src/ledger.py")
    project.write({"memory/ledger.md": "\ufeff" + LEDGER.replace("\n", "\r\n")})
    assert host.read("src/ledger.py") == clean


def test_a_write_to_memory_gets_its_own_findings_and_fixes(project, host):
    project.write({"memory/old.md": note("old", "[Gone](gone.md)")})
    shown = host.write("memory/outage.md", note("outage", f"It broke yesterday. The key is {TOKEN}"))
    assert all(part in shown for part in ("relative-date", str(days_ago(1)), "secret", "orphan"))
    assert not any(part in shown for part in (TOKEN, "broken-link", "\x1b"))
    assert host.write("memory/kafka.md", KAFKA + "More.\n") == host.write("docs/guide.md", "yesterday") == ""


@pytest.mark.parametrize("config", ['audience = "team"\n', ""])
def test_a_private_note_moves_to_the_personal_store_whose_index_then_loads(project, host, config):
    project.commit({"memlint.toml": config})
    shown = host.write("memory/likes.md", note("likes", "Short answers.", "user", "Prefers short answers"))
    assert str(personal_notes()[-1]) in shown
    assert project.git("status", "--porcelain").stdout == ""
    assert "Prefers short answers" in host.start()
    assert "personal" in host.prompt("Do I prefer short answers?")


def test_activity_is_redacted_and_searchable(project, host):
    host.shell(f"deploy --region zanzibar --token {TOKEN}")
    host.shell("memlint search zanzibar")
    (result,) = project.json("search", "zanzibar")["results"]
    assert (result["kind"], TOKEN in result["snippet"]) == ("activity", False)
    assert not any(TOKEN.encode() in file.read_bytes() for file in project.root.parent.rglob("*") if file.is_file())


def test_stop_asks_once_after_real_work_and_names_the_candidates(host):
    host.shell("grep x y", "Exit code 1")
    host.shell("grep x y")
    host.write("src/other.py", "A = 1\n")
    assert host.stop() == ""
    host.shell("pytest", "Exit code 1\nImportError: no module named tax")
    host.shell("make", "Exit code 2")
    host.write("src/tax.py", "")
    host.shell("pytest")
    host.shell("CC=clang make")
    assert host.stop("Stop-active") == ""
    asked = host.stop()
    assert "blocker: `pytest` failed (ImportError: no module named tax), and passed after edits to src/tax.py" in asked
    assert "pattern: `make`" in asked
    assert "grep" not in asked
    assert host.stop() == ""


def test_stop_is_quiet_once_a_session_log_is_written(host):
    for number in range(5):
        host.write("src/other.py", f"A = {number}\n")
    host.shell("memlint add --type session --description Done")
    assert host.stop() == ""


def test_the_start_briefs_on_handoffs_news_the_inbox_and_curation(project, host):
    assert "Committed" not in Host(project, "earlier").start()
    (project.root / ".git/memlint/curated").write_text(str(days_ago(9)))
    done = note("done", "Over.", "project", status="resolved", tags="handoff")
    inbox = "# Inbox\n\n- Ask about quotas\n- [x] Ticked\n"
    project.commit({"memory/retries.md": HANDOFF, "wiki/inbox.md": inbox, "wiki/index.md": "# Wiki\n"}, days_ago(3))
    project.write({"memory/done.md": done, "src/ledger.py": "ROWS = [1]\n"})
    shown = host.start()
    expected = (
        "Retries are half done",
        "Tester added memory/retries.md",
        "Ask about quotas",
        "9 days ago",
        "memory/ledger.md (as of",
    )
    assert [part for part in expected if part not in shown] == []
    assert not any(part in shown for part in ("Ticked", "done.md"))
    assert "Tester added" not in Host(project, "later").start()


def test_anchors_and_the_checkpoint_come_back_after_compaction(project):
    session = Session(project.root).say(f"Add retries, with {TOKEN}", "Yes", "Never touch the proxy", "No")
    host = Host(project.write({"memory/retries.md": HANDOFF}), session.id)
    host.write("src/upload.py", "")
    host.shell("pytest -k upload", "Exit code 1\n1 failed")
    assert host.answer("PreCompact-manual", transcript_path=str(session.file)) == {}
    shown = host.context("SessionStart-compact")
    expected = ("Add retries", "Never touch the proxy", "src/upload.py", "1 failed", "Next, test the backoff.")
    assert [part for part in (*expected, TOKEN) if part not in shown] == [TOKEN]


def test_the_end_archives_the_transcript_outside_git(project, host):
    session = Session(project.root).say("The zeppelin leaves at noon")
    host.answer("SessionEnd-other", transcript_path=str(session.file))
    session.file.unlink()
    assert [result["kind"] for result in project.json("search", "zeppelin")["results"]] == ["transcript"]
    assert project.git("status", "--porcelain").stdout == ""


def test_the_next_start_archives_a_session_that_was_killed(project, host):
    session = Session(project.root).say("The zeppelin leaves at noon")
    host.start()
    session.file.unlink()
    assert len(project.json("search", "zeppelin")["results"]) == 1


def test_the_user_is_told_when_a_linked_project_has_moved(project):
    project.memlint("link")
    assert "systemMessage" not in Host(project).answer("SessionStart-startup")
    moved = Repo(project.root.rename(project.root.with_name("moved")))
    assert "Run `memlint link`" in Host(moved).answer("SessionStart-startup")["systemMessage"]


def test_a_linked_project_gets_its_scope_and_the_common_files_alone(linked):
    _, host = linked
    shown = host.start()
    assert all(part in shown for part in ("Rule of acme", "Style of acme", "Common rule", "Common index line"))
    assert not any(part in shown for part in ("globex", "unseen", "Index of acme"))
    assert host.start("2") == host.context("SessionStart-resume") == ""
    assert "Rule of acme" in host.context("SessionStart-compact")
    assert "Rule of acme" in host.context("SubagentStart")
    assert "Index of acme" in Host(Repo(host.root), "other", {"CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1"}).start()


def test_long_instructions_continue_on_further_pages_and_then_by_name(linked):
    memory, host = linked
    lines = [f"Rule number {number:04} of this scope, 😀 and so on." for number in range(450)]
    memory.write({"projects/acme/CLAUDE.md": "\n".join(lines)})
    shown = "\n".join([host.start(), host.start("2"), host.start("3")])
    assert [line for line in shown.split("\n") if line.startswith("Rule number")] == lines
    assert "Common index line" in shown
    memory.write({"projects/acme/CLAUDE.md": "\n".join(lines * 2)})
    assert f"Read them now:\n- {memory.root}/projects/acme/CLAUDE.md" in host.start("3")


def test_a_linked_rule_with_paths_waits_for_its_files(linked):
    memory, host = linked
    memory.write({"projects/acme/.claude/rules/sql.md": "---\npaths: ['*.sql']\n---\nNo select star.\n"})
    assert "select star" not in host.start() + host.read("app.py")
    assert "No select star." in host.read("db/report.sql")


def test_the_agent_keeps_its_memory_when_it_moves_to_another_project(linked, project):
    wanderer = Host(project, env={"CLAUDE_PROJECT_DIR": str(linked[1].root)})
    assert wanderer.prompt("Why is the kafka consumer lag so high?") == ""


def test_the_budget_counts_what_a_linked_project_loads(linked):
    memory, host = linked
    memory.write({"projects/acme/CLAUDE.md": "Rule. " * 2000})
    project = Repo(host.root)
    assert project.found("context-budget") == []
    assert "projects/acme/CLAUDE.md" in project.write({"CLAUDE.md": "Mine. " * 2000}).found("context-budget")


def test_the_budget_counts_the_personal_index(project, host):
    project.write({"CLAUDE.md": "Rule. " * 3000})
    host.write("memory/likes.md", note("likes", kind="user"))
    assert project.found("context-budget") == []
    personal_notes()[0].write_text("- A long line of the personal index\n" * 100)
    assert project.found("context-budget") == ["CLAUDE.md"]


def test_syncing_is_off_until_the_user_turns_it_on(tmp_path):
    remote = Repo.create(tmp_path / "remote.git", "--bare")
    theirs = scoped_memory(tmp_path / "theirs")
    theirs.git("push", "-q", remote.root, "main")
    ours, project = remote.clone(tmp_path / "ours"), Repo.create(tmp_path / "client")
    project.memlint("link", ours.root, "--scope", "acme")
    theirs.commit({"projects/acme/memory/kafka.md": KAFKA, "projects/globex/memory/ledger.md": LEDGER})
    theirs.git("push", "-q", remote.root, "main")
    assert "kafka" not in Host(project).start()
    project.memlint("link", "--sync")
    shown = Host(project, "second").start()
    assert ("added projects/acme/memory/kafka.md" in shown, "globex" in shown) == (True, False)
    ours.write({"projects/acme/memory/retries.md": HANDOFF})
    Host(project, "second").answer("SessionEnd-other")
    assert "retries.md" in remote.git("ls-tree", "-r", "main").stdout
    assert recent_failures(project.root) == []


def journals(project):
    return "".join(file.read_text() for file in project.root.glob(".git/memlint/sessions/*/journal"))


def test_forgetting_a_session_empties_its_journal_for_good(project):
    private, other = Host(project, "785e0e4d-private"), Host(project, "cc3b0000-other")
    private.shell("make zeppelin", error="no helium")
    other.shell("make boat")
    project.memlint("forget", "785e0e4d", "--dry-run")
    assert "zeppelin" in journals(project)
    project.memlint("forget", "785e0e4d")
    private.shell("make zeppelin again")
    assert ("zeppelin" in journals(project), "boat" in journals(project)) == (False, True)


def test_forgetting_a_period_takes_its_steps_from_every_journal(project, host):
    host.shell("make zeppelin")
    project.memlint("forget", "--until", str(days_ago(1)))
    assert "zeppelin" in journals(project)
    project.memlint("forget", "--since", str(days_ago(1)))
    host.shell("make boat")
    assert ("zeppelin" in journals(project), "boat" in journals(project)) == (False, True)


def test_a_conflict_is_told_on_both_machines_until_it_is_settled(tmp_path):
    desk = Repo.create(tmp_path / "desk").write({"memlint.toml": 'audience = "personal"\n'}).store(kafka=KAFKA)
    desk.commit()
    desk.git("init", "-q", "--bare", "-b", desk.git("branch", "--show-current").stdout.strip(), tmp_path / "remote")
    desk.git("remote", "add", "origin", tmp_path / "remote")
    desk.memlint("sync")
    laptop = Repo(tmp_path / "remote").clone(tmp_path / "laptop")
    for machine, verb in ((desk, "Pause"), (laptop, "Scale")):
        machine.memlint("link", "--sync")
        machine.write({"memory/kafka.md": KAFKA.replace("Restart", verb)})
    assert "systemMessage" not in Host(desk).answer("SessionStart-startup")
    assert "kafka.conflict-" in Host(laptop).answer("SessionStart-startup")["systemMessage"]
    assert "memory/kafka.conflict-" in Host(desk, "second").start()
    next(desk.root.glob("memory/*.conflict-*")).unlink()
    assert "could not be merged" not in Host(desk, "third").start()


def test_the_fix_that_is_offered_runs_inside_the_projects_scope(linked):
    memory, host = linked
    said = host.write(memory.root / "projects/acme/memory/fresh.md", note("fresh"))
    assert "Nothing stops the commit" in said
    run(host.root, *shlex.split(re.search(r"`(memlint check --fix .*)` in the project", said)[1]))
    assert "(fresh.md)" in memory.read("projects/acme/memory/MEMORY.md")
