// Passes opencode's events to memlint, and its answers to the model. `memlint link` writes this file anew.
import { execFile } from "node:child_process";

const [PROGRAM, ...ARGUMENTS] = __PROGRAM__;
const HOOKED_TOOLS = __TOOLS__;
const TIMEOUT_MS = 60_000;

/** Resolve to memlint's answer, which is empty if anything goes wrong: a throw would stop the agent. */
function hook(payload) {
  return new Promise((resolve) => {
    const command = [...ARGUMENTS, "hook", "--agent", "opencode"];
    const child = execFile(PROGRAM, command, { timeout: TIMEOUT_MS }, (_, answer) => resolve(answer));
    child.stdin.on("error", () => {});
    child.stdin.end(JSON.stringify(payload));
  })
    .then((answer) => JSON.parse(answer) ?? {})
    .catch(() => ({}));
}

function append(result, text) {
  if (!text) return;
  if (Array.isArray(result.content)) result.content.push({ type: "text", text });
  else result.output = `${result.output}\n\n${text}`;
}

export const Memlint = async ({ client, directory }) => {
  const openings = new Map(); // by session: what goes into each request
  const waiting = new Map(); // by session: what goes with the next result, since a tool that fails has none
  const stops = new Set();

  async function send(hook_event_name, session_id, fields) {
    const reply = await hook({ hook_event_name, session_id, cwd: directory, ...fields });
    if (reply.notice) client.tui?.showToast({ body: { message: reply.notice, variant: "warning" } }).catch(() => {});
    return reply;
  }

  function opening(session, source = "startup") {
    if (!openings.has(session)) openings.set(session, send("SessionStart", session, { source }));
    return openings.get(session);
  }

  return {
    config: async (config) => {
      const command = [PROGRAM, ...ARGUMENTS, "mcp", "--agent", "opencode"];
      config.mcp = { memlint: { type: "local", command }, ...config.mcp };
    },
    "shell.env": async ({ sessionID }, { env }) => {
      if (sessionID) env.OPENCODE_SESSION_ID = sessionID;
    },
    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      const { context } = sessionID ? await opening(sessionID) : {};
      if (context) system.push(context);
    },
    "chat.message": async ({ sessionID }, { parts }) => {
      await opening(sessionID);
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
      const { context } = await send("UserPromptSubmit", sessionID, { prompt: typed.map((p) => p.text).join("\n") });
      const last = parts.at(-1);
      if (context && last) {
        const { id, messageID } = last;
        parts.push({ id: `${id}m`, sessionID, messageID, type: "text", synthetic: true, text: context });
      }
    },
    "tool.execute.before": async ({ tool, sessionID, callID }, { args }) => {
      if (!HOOKED_TOOLS.includes(tool)) return;
      const call = { tool_name: tool, tool_input: args, tool_use_id: callID };
      const { context, refusal } = await send("PreToolUse", sessionID, call);
      if (refusal) throw new Error(refusal);
      if (context) waiting.set(sessionID, [...(waiting.get(sessionID) ?? []), context]);
    },
    "tool.execute.after": async ({ tool, sessionID, callID, args }, result) => {
      if (!result) return;
      const call = { tool_name: tool, tool_input: args, tool_use_id: callID };
      const { context } = await send("PostToolUse", sessionID, { ...call, error: result.metadata?.exit ? result.output : null });
      append(result, [...(waiting.get(sessionID) ?? []), context].filter(Boolean).join("\n\n"));
      waiting.delete(sessionID);
    },
    "experimental.session.compacting": async ({ sessionID }) => {
      await send("PreCompact", sessionID);
    },
    event: async ({ event: { type, properties } }) => {
      if (type === "session.compacted") {
        openings.delete(properties.sessionID);
        opening(properties.sessionID, "compact");
      } else if (type === "session.idle") {
        const stop = send("Stop", properties.sessionID).then(() => stops.delete(stop));
        stops.add(stop);
      }
    },
    // opencode waits for this before it exits, as it doesn't for an event.
    dispose: async () => {
      await Promise.all(stops);
    },
  };
};
