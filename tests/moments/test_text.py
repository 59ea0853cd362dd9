import json
import subprocess
import sys

import pytest
from hooking import Host
from hypothesis import given
from hypothesis import strategies as st

from memlint.notes.passages import body_start, passage_spans
from sessions import TOKEN
from support import Repo, note, run

DOWNGRADE = "alembic downgrade -1"


def test_a_command_gets_the_passage_that_applies_once_and_runs(shop):
    host = Host(shop)
    context, refusal = host.before_shell(DOWNGRADE)
    assert refusal == ""
    assert ("memory/migrations.md" in context, "drops the audit tables" in context) == (True, True)
    assert "twelve years old" not in context
    assert host.before_shell(DOWNGRADE) == ("", "")
    host.context("SessionStart-compact")
    assert host.before_shell(DOWNGRADE).context == context


def test_a_failure_is_matched_by_its_output_and_an_edit_by_its_new_text(shop):
    host = Host(shop)
    assert "nightly vacuum" in host.shell("./migrate", 'ERROR:  could not obtain lock on relation "orders"')
    assert host.before_edit("src/jobs.py", "retries = 3") == ("", "")
    assert "jobs fired twice" in host.before_edit("src/jobs.py", "started = datetime.utcnow()").context


@pytest.mark.parametrize(
    "line", ["git status", "grep -rn 'alembic downgrade' .", "pytest -q", "memlint search alembic"]
)
def test_ordinary_moments_are_silent(shop, line):
    assert Host(shop).before_shell(line) == ("", "")


def test_one_note_is_store_enough(repo):
    repo.store(pnpm=note("pnpm", "Never run `npm install` here: it breaks the lock file.", "feedback", "Use pnpm"))
    assert "breaks the lock file" in Host(repo).before_shell("npm install left-pad").context
    assert Host(repo).before_shell("git add . && git commit -m 'Update the file'") == ("", "")


def test_at_most_two_and_none_that_the_agent_has_open_or_that_is_retired(shop):
    warning = "Never run `alembic downgrade` on {}."
    shop.write({f"memory/{n}.md": note(f"alembic-{n}", warning.format(n), "feedback") for n in ("eu", "us", "asia")})
    assert Host(shop).before_shell(DOWNGRADE).context.count("\n## ") == 2
    shop.git("clean", "-fq")
    host = Host(shop, "second")
    host.read("memory/migrations.md")
    assert host.before_shell(DOWNGRADE) == ("", "")
    shop.memlint("archive", "migrations")
    assert Host(shop, "third").before_shell(DOWNGRADE) == ("", "")


def test_a_passage_is_masked_and_its_correction_comes_with_the_result(shop):
    text = f"Never run `alembic downgrade`, with {TOKEN} or not, while `RATE = 20` in `src/billing/tax.py`."
    shop.commit({"memory/migrations.md": note("alembic", text, "feedback")})
    shop.commit({"src/billing/tax.py": "RATE = 21\n"})
    host = Host(shop)
    context = host.before_shell(DOWNGRADE).context
    assert ("Never run" in context, TOKEN in context) == (True, False)
    assert "has `RATE = 21`" in host.shell(DOWNGRADE)


def test_the_hook_speaks_without_reading_the_memory(shop):
    shop.memlint("index")
    sent = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": DOWNGRADE}}
    hook = [sys.executable, "-X", "importtime", "-m", "memlint", "hook"]
    done = subprocess.run(hook, input=json.dumps(sent), cwd=shop.root, text=True, capture_output=True)
    assert "audit tables" in done.stdout
    assert [name for name in ("memlint.memory.contents", "yaml", "pyromark") if f" {name}\n" in done.stderr] == []


def test_a_note_that_the_shell_wrote_is_checked(shop):
    host = Host(shop)
    host.start()
    shop.write({"memory/outage.md": note("outage", "It broke yesterday.")})
    assert "error[relative-date]" in host.shell("cat > memory/outage.md")
    assert host.shell("ls") == ""


def test_a_conversation_starts_with_nothing_that_nobody_wrote_or_asked_for(shop, tmp_path):
    shop.commit({"src/billing/tax.py": "RATE = 21\n"}, message="Raise the rate of tax")
    assert "cents.md (as of" not in Host(shop).start()
    run(tmp_path, "memlint", "init", "memory")
    project = Repo.create(tmp_path / "client")
    project.memlint("link", tmp_path / "memory", "--scope", "acme")
    assert Host(project).start() == ""
    memory = Repo(tmp_path / "memory")
    memory.write({"CLAUDE.md": memory.read("CLAUDE.md").replace("## Stack\n", "## Stack\n\nElixir.\n")})
    shown = Host(project, "second").start()
    assert "# Project instructions\n\n## Stack\n\nElixir.\n</memlint-context>" in shown


@given(st.lists(st.sampled_from(["A word. ", "\n", "\n\n", "- ", "# H\n", "```\n", "so:", "长。", "x" * 300, "---\n"])))
def test_passages_hold_the_whole_body_once(pieces):
    text = "".join(pieces)
    passages = "".join(text[slice(*span)] for span in passage_spans(text))
    assert "".join(passages.split()) == "".join(text[body_start(text) :].split())


def test_a_comment_is_no_lesson(shop):
    shop.write({"memory/migrations.md": shop.read("memory/migrations.md") + "\n<!-- Old: alembic downgrade -1 -->\n"})
    context = Host(shop).before_shell(DOWNGRADE).context
    assert ("audit tables" in context, "Old:" in context) == (True, False)
