#!/usr/bin/env python3
"""Time `setup`, and then each agent's hooks in a project that it has set up: agents.py PROJECTS NOTES SESSIONS

Each project has NOTES generated notes in Claude Code's own folder, and SESSIONS transcripts of Codex. Figures are wall
time in starts of the bare interpreter; for hooks, the median of five.
"""

from __future__ import annotations

import json
import re
import shutil
import sys
import time
import uuid
from pathlib import Path
from statistics import median

from real_speed import seconds
from sandbox import Sandbox, sandbox
from speed import generate

SAMPLE = Path(__file__).parent.parent / "tests/samples/transcripts/codex.jsonl"
USUAL = ("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop")
# Each agent's names for those events, and for its shell.
AGENTS = {
    "claude": (USUAL, "Bash"),
    "codex": (USUAL, "Bash"),
    "gemini": (("SessionStart", "BeforeAgent", "BeforeTool", "AfterTool", "AfterAgent"), "run_shell_command"),
    "opencode": (USUAL, "bash"),
    "copilot": (("sessionStart", "userPromptSubmitted", "preToolUse", "postToolUse", "agentStop"), "bash"),
}


def work_in(box: Sandbox, number: int, notes: int, sessions: int) -> Path:
    """Make a project, and what the agents have kept of it."""
    repo = box.repository(f"project-{number}", [(1_700_000_000, {"app.py": "PORT = 1\n"})])
    own = box.home / ".claude/projects" / re.sub("[^A-Za-z0-9]", "-", str(repo))
    files = {own / path: text for _, written in generate(notes, number)[0] for path, text in written.items()}
    transcript = SAMPLE.read_text().replace("/home/user/project", str(repo))
    files |= {box.home / f".codex/sessions/rollout-{uuid.uuid4()}.jsonl": transcript for _ in range(sessions)}
    for file, text in files.items():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
    return repo


def time_session(box: Sandbox, repo: Path, agent: str) -> list[float]:
    events, shell = AGENTS[agent]
    payload = {"session_id": str(time.time_ns()), "cwd": str(repo), "transcript_path": str(box.home / "none")}
    payload |= {"prompt": "Why do the tests fail?", "tool_name": shell, "tool_input": {"command": "make test"}}

    def call(event: str) -> float:
        options, sent = ("--agent", agent, "--event", event), json.dumps(payload | {"hook_event_name": event})
        return seconds(lambda: box.run(repo, "memlint", "hook", *options, stdin=sent))

    return list(map(call, events))


def measure(projects: int, notes: int, sessions: int) -> None:
    python = Path(shutil.which("memlint") or sys.exit("memlint is not on PATH")).resolve().with_name("python")
    with sandbox() as box:
        repo, *_ = [work_in(box, number, notes, sessions) for number in range(projects)]
        for folder in (".gemini", ".copilot", ".config/opencode"):
            (box.home / folder).mkdir(parents=True)
        bare = median(seconds(lambda: box.run(repo, python, "-c", "pass")) for _ in range(15))
        for name in ("setup", "setup again"):
            took = seconds(lambda: box.memlint(box.home, "setup", "--yes"))
            print(f"{name}: {took / bare:.0f} ({took:.1f} s)", flush=True)
        for agent in AGENTS:
            _, *rounds = (time_session(box, repo, agent) for _ in range(6))
            times = zip(USUAL, zip(*rounds, strict=True), strict=True)
            print(f"{agent}: " + ", ".join(f"{event} {median(each) / bare:.1f}" for event, each in times))
        if (failures := box.home / ".local/share/memlint/hook-failures.jsonl").exists():
            sys.exit(failures.read_text())


if __name__ == "__main__":
    measure(*map(int, sys.argv[1:]))
