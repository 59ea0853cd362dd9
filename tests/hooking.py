"""Calling `memlint hook` as the host does, with the host's own payloads."""

import json
from pathlib import Path
from typing import NamedTuple

from sessions import host_folder
from support import CHECKOUT, Repo, note, run

SAMPLES = CHECKOUT / "tests/samples/hooks"
LEDGER = note("ledger", "Rows are append-only.", "decision", "How the ledger changes", paths="[src/ledger*.py]")
KAFKA = note("kafka-lag", "Restart the consumer.", description="Kafka consumer lag after a rebalance")


def team_project(root):
    """Code, with a team's memory beside it."""
    project = Repo.create(root).write({"src/ledger.py": "ROWS = []\n", "memlint.toml": 'audience = "team"\n'})
    project.store(ledger=LEDGER, kafka=KAFKA).commit({"src/other.py": ""}, message="Tidy")
    for number in range(2):
        project.commit({"src/other.py": f"N = {number}\n"}, message="Tidy")
    return project


def scoped_memory(root):
    files = {"memlint.toml": 'audience = "personal"\n', "CLAUDE.md": "Common rule: tabs.\n"}
    files |= {"memory/MEMORY.md": "- Common index line\n"}
    for scope in ("acme", "globex"):
        files[f"projects/{scope}/CLAUDE.md"] = f"<!-- unseen -->\n\nRule of {scope}. See @style.md\n"
        files[f"projects/{scope}/style.md"] = f"Style of {scope}.\n"
        files[f"projects/{scope}/memory/MEMORY.md"] = f"- Index of {scope}\n"
    memory = Repo.create(root)
    memory.commit(files)
    return memory


def remembered(project):
    """The host's own memory folder."""
    return Repo(host_folder(project.root) / "memory")


def personal_notes():
    return sorted(Path.home().glob(".local/share/memlint/personal/projects/*/memory/*.md"))


class Said(NamedTuple):
    context: str
    refusal: str


class Host:
    def __init__(self, project, session="first", env=None):
        self.root, self.session, self.env = project.root, session, env

    def answer(self, sample, *arguments, **fields):
        text = (SAMPLES / f"{sample}.json").read_text().replace("/home/user/project", str(self.root))
        payload = json.loads(text) | {"session_id": self.session} | fields
        done = run(self.root, "memlint", "hook", *arguments, stdin=json.dumps(payload), env=self.env)
        return json.loads(done.stdout or "{}")

    def context(self, sample, *arguments, **fields):
        text = self.answer(sample, *arguments, **fields).get("hookSpecificOutput", {}).get("additionalContext", "")
        assert len(text.encode("utf-16-le")) <= 20_000
        assert text.count("</memlint-context>") == bool(text)
        return text

    def start(self, *arguments):
        return self.context("SessionStart-startup", *arguments)

    def prompt(self, text):
        return self.context("UserPromptSubmit", prompt=text)

    def read(self, path, **fields):
        return self.context("PreToolUse-Read", tool_input={"file_path": str(self.root / path)}, **fields)

    def write(self, path, text):
        Repo(self.root).write({path: text})
        return self.context("PostToolUse-Write", tool_input={"file_path": str(self.root / path)})

    def before(self, tool, given, call=""):
        answer = self.answer("PreToolUse-Write", tool_name=tool, tool_input=given, tool_use_id=call)
        said = answer.get("hookSpecificOutput", {})
        return Said(said.get("additionalContext", ""), said.get("permissionDecisionReason", ""))

    def before_shell(self, command, call="", **more):
        return self.before("Bash", {"command": command, **more}, call)

    def before_edit(self, path, new=""):
        return self.before("Edit", {"file_path": str(self.root / path), "old_string": "", "new_string": new})

    def shell(self, command, error=None, call=""):
        sample = "PostToolUseFailure-Read" if error else "PostToolUse-Bash"
        return self.context(sample, tool_name="Bash", tool_input={"command": command}, error=error, tool_use_id=call)

    def stop(self, sample="Stop"):
        return self.answer(sample).get("reason", "")
