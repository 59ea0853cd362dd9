"""Each real client's arguments, its tools, and the wire format of the model that it talks to."""

import json
import uuid
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

PORT = 8399  # always free, since each run has its own network namespace
_URL = f"http://127.0.0.1:{PORT}"
_KEY = "dummy-key"


class Client(NamedTuple):
    name: str
    args: Sequence[str]  # the caller's arguments and the prompt come after these
    env: Mapping[str, str]
    tools: Mapping[str, Callable]  # its own calls for shell, write and edit
    reply: Callable  # one turn as server events, given the prompt's token count
    mcp_tool: str  # its name for one of memlint's tools
    resume: Sequence[str]
    prompt_flag: Sequence[str] = ()
    trust_args: Sequence[str] = ()  # these two make it run hooks without a person's say
    trust_env: Mapping[str, str] = {}
    defaults: tuple[str, dict] | None = None  # a settings file in HOME, and keys that it needs
    asides: Sequence[bytes] = ()  # words of requests that it makes beside the conversation, at no fixed turn


def shell(command):
    """Make a turn in which the model runs a shell command."""
    return {"action": "shell", "args": [command]}


def write(path, text):
    """Make a turn in which the model creates a file. The path is absolute or runs from the project."""
    return {"action": "write", "path": str(path), "args": [text]}


def edit(path, old, new):
    """Make a turn in which the model replaces text in a file. Codex needs whole lines."""
    return {"action": "edit", "path": str(path), "args": [old, new]}


def tool(name, /, **arguments):
    """Make a turn in which the model calls a tool by the client's own name for it."""
    return {"name": name, "input": arguments}


def _responses_reply(turn, tokens):
    key = uuid.uuid4().hex[:24]
    if isinstance(turn, str):
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": turn}]}
    elif isinstance(turn["input"], str):
        item = {**turn, "type": "custom_tool_call", "call_id": f"call_{key}"}
    else:
        namespace, _, name = turn["name"].rpartition(".")
        item = {"type": "function_call", "call_id": f"call_{key}", "name": name, "namespace": namespace or None}
        item["arguments"] = json.dumps(turn["input"])
    usage = {"input_tokens": tokens, "output_tokens": 10, "total_tokens": tokens + 10}
    return [
        {"type": "response.created", "response": {"id": f"resp_{key}"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": f"resp_{key}", "usage": usage}},
    ]


def _gemini_reply(turn, tokens):
    part = {"text": turn} if isinstance(turn, str) else {"functionCall": {"name": turn["name"], "args": turn["input"]}}
    usage = {"promptTokenCount": tokens, "candidatesTokenCount": 10, "totalTokenCount": tokens + 10}
    candidate = {"index": 0, "content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    return [{"candidates": [candidate], "usageMetadata": usage}]


def _chat_reply(turn, tokens):
    key = uuid.uuid4().hex[:24]
    if isinstance(turn, str):
        delta, stop = {"content": turn}, "stop"
    else:
        function = {"name": turn["name"], "arguments": json.dumps(turn["input"])}
        call = {"index": 0, "id": f"call_{key}", "type": "function", "function": function}
        delta, stop = {"tool_calls": [call]}, "tool_calls"
    chunk = {"id": f"chatcmpl-{key}", "object": "chat.completion.chunk", "created": 0, "model": "mock"}
    usage = {"prompt_tokens": tokens, "completion_tokens": 10, "total_tokens": tokens + 10}
    return [
        {**chunk, "choices": [{"index": 0, "delta": {"role": "assistant", **delta}}]},
        {**chunk, "choices": [{"index": 0, "delta": {}, "finish_reason": stop}], "usage": usage},
    ]


def _patch(header, old, new):
    lines = [header, *(f"-{line}" for line in old.splitlines()), *(f"+{line}" for line in new.splitlines())]
    return {"name": "apply_patch", "input": "\n".join(["*** Begin Patch", *lines, "*** End Patch"])}


def _messages_reply(turn, tokens):
    key = uuid.uuid4().hex[:24]
    if isinstance(turn, str):
        empty, delta, stop = {"type": "text", "text": ""}, {"type": "text_delta", "text": turn}, "end_turn"
    else:
        empty, stop = {"type": "tool_use", "id": f"toolu_{key}", "name": turn["name"], "input": {}}, "tool_use"
        delta = {"type": "input_json_delta", "partial_json": json.dumps(turn["input"])}
    usage = {"input_tokens": tokens, "output_tokens": 10}
    message = {"id": f"msg_{key}", "type": "message", "role": "assistant", "model": "mock", "usage": usage}
    return [
        {"type": "message_start", "message": {**message, "content": []}},
        {"type": "content_block_start", "index": 0, "content_block": empty},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage},
        {"type": "message_stop"},
    ]


CLAUDE = Client(
    name="claude",
    args=["--permission-mode", "acceptEdits", "--allowedTools=Bash,mcp__memlint"],
    prompt_flag=["-p"],
    env={"ANTHROPIC_API_KEY": _KEY, "ANTHROPIC_BASE_URL": _URL, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"},
    tools={
        "shell": lambda command: tool("Bash", command=command),
        "write": lambda path, text: tool("Write", file_path=path, content=text),
        "edit": lambda path, old, new: tool("Edit", file_path=path, old_string=old, new_string=new),
    },
    reply=_messages_reply,
    mcp_tool="mcp__memlint__{}",
    resume=["--continue"],
)

_CODEX_CONFIG = (
    'model="gpt-5.5"',  # Newer models reach every tool through JavaScript, in a tool named exec.
    'model_provider="mock"',
    f'model_providers.mock={{name="mock",base_url="{_URL}/v1",env_key="MOCK_API_KEY",wire_api="responses"}}',
    'sandbox_mode="workspace-write"',
    "analytics.enabled=false",
    "feedback.enabled=false",
    "check_for_update_on_startup=false",
    "features.plugins=false",
    "features.daemon_updates=false",
)
CODEX = Client(
    name="codex",
    args=["exec", *(f"--config={setting}" for setting in _CODEX_CONFIG)],
    trust_args=["--trust", "--dangerously-bypass-hook-trust"],
    env={"MOCK_API_KEY": _KEY},
    tools={
        "shell": lambda command: tool("exec_command", cmd=command, login=False),
        "write": lambda path, text: _patch(f"*** Add File: {path}", "", text),
        "edit": lambda path, old, new: _patch(f"*** Update File: {path}\n@@", old, new),
    },
    reply=_responses_reply,
    mcp_tool="mcp__memlint.{}",
    resume=["resume", "--last"],
)

GEMINI = Client(
    name="gemini",
    args=["--model=gemini-2.5-pro", "--approval-mode=yolo"],
    prompt_flag=["-p"],
    trust_env={"GEMINI_CLI_TRUST_WORKSPACE": "true"},  # --skip-trust runs no project hooks.
    env={"GEMINI_API_KEY": _KEY, "GOOGLE_GEMINI_BASE_URL": _URL, "GEMINI_TELEMETRY_ENABLED": "false"},
    tools={
        "shell": lambda command: tool("run_shell_command", command=command),
        "write": lambda path, text: tool("write_file", file_path=path, content=text),
        "edit": lambda path, old, new: tool("replace", file_path=path, instruction="x", old_string=old, new_string=new),
    },
    reply=_gemini_reply,
    mcp_tool="mcp_memlint_{}",
    resume=["--resume", "latest"],
    defaults=(
        ".gemini/settings.json",
        {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        },
    ),
)

_OPENCODE_PROVIDER = {
    "npm": "@ai-sdk/openai-compatible",
    "options": {"baseURL": f"{_URL}/v1", "apiKey": _KEY},
    "models": {"mock": {"limit": {"context": 200_000, "output": 8_000}}},
}
_OPENCODE_CONFIG = {"provider": {"mock": _OPENCODE_PROVIDER}, "enabled_providers": ["mock"]}
OPENCODE = Client(
    name="opencode",
    args=["run", "--model=mock/mock", "--title=test", "--auto"],
    env={
        "OPENCODE_CONFIG_CONTENT": json.dumps(_OPENCODE_CONFIG),
        **{f"OPENCODE_DISABLE_{x}": "1" for x in ("AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "SHARE")},
        "npm_config_offline": "true",  # Or it waits while it tries to install its plugin SDK.
    },
    tools={
        "shell": lambda command: tool("bash", command=command, description="x"),
        "write": lambda path, text: tool("write", filePath=path, content=text),
        "edit": lambda path, old, new: tool("edit", filePath=path, oldString=old, newString=new),
    },
    reply=_chat_reply,
    mcp_tool="memlint_{}",
    resume=["--continue"],
)

COPILOT = Client(
    name="copilot",
    args=["--allow-all-tools", "--disable-client-telemetry", "--no-auto-update"],
    prompt_flag=["-p"],
    trust_args=["--trust-folder"],
    env={
        "COPILOT_OFFLINE": "true",
        "COPILOT_MODEL": "mock",
        "COPILOT_PROVIDER_BASE_URL": f"{_URL}/v1",
        "COPILOT_PROVIDER_API_KEY": _KEY,
    },
    tools={
        "shell": lambda command: tool("bash", command=command, description="x"),
        "write": lambda path, text: tool("create", path=path, file_text=text),
        "edit": lambda path, old, new: tool("edit", path=path, old_str=old, new_str=new),
    },
    reply=_chat_reply,
    mcp_tool="memlint-{}",
    resume=["--continue"],
    asides=[b"respond only with the summary text"],
)

CLIENTS = {client.name: client for client in (CLAUDE, CODEX, GEMINI, OPENCODE, COPILOT)}
