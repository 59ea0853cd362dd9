#!/usr/bin/env python3
"""Count the tokens that the hooks inject over a scripted conversation: conversation.py CLONE:STORE...

Each of its 50 turns redoes one of the repository's latest commits to code. The prompt is its subject; then the agent
searches, reads and edits one of its files, runs the tests, and commits. A token is four bytes.
"""

from __future__ import annotations

import json
import re
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from drift import clone
from router import CODE
from sandbox import sandbox

TURNS = 50
Event = tuple[str, dict[str, Any]]


def turns(history: Any) -> Iterator[list[Event]]:
    for entry in history.git("log", "--no-merges", "--diff-filter=M", "--name-only", "--format=%x01%H %s").split(
        "\x01"
    )[1:]:
        head, *paths = entry.split("\n")
        commit, _, subject = head.partition(" ")
        if path := next((path for path in paths if CODE.search(path) and (history.repo / path).is_file()), None):
            added = re.findall(r"(?m)^\+(?!\+)(.*)", history.git("show", commit, "--", path))[:15]
            file = {"file_path": str(history.repo / path)}
            calls = [
                ("Bash", {"command": f"grep -rn {Path(path).stem} ."}),
                ("Read", file),
                ("Edit", file | {"old_string": "", "new_string": "\n".join(added)}),
                ("Bash", {"command": "make test"}),
                ("Bash", {"command": f"git add {path} && git commit -m {json.dumps(subject)}"}),
            ]
            around = ("PreToolUse", "PostToolUse")
            tools = [(name, {"tool_name": tool, "tool_input": given}) for tool, given in calls for name in around]
            yield [("UserPromptSubmit", {"prompt": subject}), *tools]


def measure(source: Path, store: str) -> Counter[str]:
    tokens = Counter[str]()
    with sandbox() as box:
        history = clone(box, source, store)
        for command in (["check"], ["index"]):
            box.run(history.repo, "memlint", *command)
        events = (event for turn in islice(turns(history), TURNS) for event in turn)
        for name, fields in [("SessionStart", {"source": "startup"}), *events]:
            sent = {"hook_event_name": name, "session_id": "one", "cwd": str(history.repo), **fields}
            answer = json.loads(box.run(history.repo, "memlint", "hook", stdin=json.dumps(sent)).stdout or "{}")
            said = answer.get("hookSpecificOutput", {})
            text = said.get("additionalContext") or said.get("permissionDecisionReason", "")
            tokens[fields.get("tool_name", name)] += len(text.encode()) // 4
    return tokens


if __name__ == "__main__":
    for source, _, store in (spec.rpartition(":") for spec in sys.argv[1:]):
        tokens = measure(Path(source), store)
        print(f"{Path(source).name}: {tokens.total():,} tokens;", ", ".join(f"{k} {v:,}" for k, v in tokens.items()))
