"""What each coding agent reads in a project: its instructions, rules and procedures, and where it cuts them off."""

from enum import StrEnum
from typing import NamedTuple

from memlint.hosts import HOST
from memlint.notes.fields import Fields, as_list

EVERY_FILE = frozenset({"*", "**", "**/*"})


class Loads(StrEnum):
    ALWAYS = "always"
    BY_PATH = "by path"
    ON_DEMAND = "on demand"


class RuleFormat(NamedTuple):
    """The frontmatter of an agent's rule files."""

    folders: tuple[str, ...]
    globs: str  # the key that lists the files for which a rule loads
    default: Loads  # with no globs and no mode
    mode: str = ""  # the key that says when it loads
    modes: tuple[tuple[object, Loads | None], ...] = ()  # None: the globs decide
    is_yaml: bool = True  # else the agent takes each value as it stands, such as `globs: *.ts`
    suffix: str = ".md"  # it loads no other file

    def loads(self, fields: Fields) -> Loads:
        chosen = next((loads for value, loads in self.modes if value == fields.get(self.mode)), None)
        globs = as_list(fields.get(self.globs))
        if chosen in (Loads.ALWAYS, Loads.ON_DEMAND):
            return Loads(chosen)
        if globs and self.default == Loads.ON_DEMAND and EVERY_FILE.issuperset(globs):
            return Loads.ALWAYS
        return Loads.BY_PATH if globs else Loads.ON_DEMAND if chosen else self.default


class Cap(NamedTuple):
    files: tuple[str, ...]  # by how their paths end; none for the agent's rule files
    limit: int
    unit: str  # line, byte or character
    is_cut: bool = True  # else the limit is advice
    is_cumulative: bool = False  # those in the folders above count too
    is_fixed: bool = False  # no setting or version of the agent is known to move it


class Agent(NamedTuple):
    name: str
    marks: tuple[str, ...]  # files that show it is in use, besides its rules
    at_launch: tuple[tuple[str, ...], ...]  # it reads the first of these groups that has a file
    rules: RuleFormat | None = None
    procedures: tuple[str, ...] = ()  # folders of skills, subagents and commands
    caps: tuple[Cap, ...] = ()
    imports: bool = False  # it follows `@path`
    config: tuple[str, ...] = ()  # a file, and the keys under which that names more instructions


AGENTS_MD, SOUL_MD, USER_MD = "AGENTS.md", "SOUL.md", "USER.md"
HERMES_MEMORIES = "memories/"
_COPILOT_MD = ".github/copilot-instructions.md"
WORKSPACE_FILES = (SOUL_MD, "IDENTITY.md", "TOOLS.md", "HEARTBEAT.md", "MEMORY.md", AGENTS_MD, USER_MD)
MAX_LINES, MAX_BYTES = 200, 32 * 1024  # of the host's instructions, and of Codex's

HOST_AGENT = Agent(
    HOST.name,
    marks=(*HOST.files.at_launch, *HOST.files.config),
    at_launch=(HOST.files.at_launch, HOST.files.fallbacks),
    rules=RuleFormat((HOST.files.rules,), "paths", Loads.ALWAYS),
    procedures=(f"{HOST.skills}/", f"{HOST.files.folder}agents/", f"{HOST.files.folder}commands/"),
    caps=(
        Cap((HOST.files.instructions, HOST.files.private_instructions), MAX_LINES, "line", is_cut=False, is_fixed=True),
    ),
    imports=True,
)
CODEX = Agent(
    "Codex",
    marks=(AGENTS_MD, "AGENTS.override.md"),
    at_launch=(("AGENTS.override.md",), (AGENTS_MD,)),
    procedures=(".agents/skills/", ".codex/skills/"),
    caps=(Cap((AGENTS_MD, "AGENTS.override.md"), MAX_BYTES, "byte", is_cumulative=True, is_fixed=True),),
)
OPENCLAW = Agent(
    "OpenClaw",
    marks=(SOUL_MD,),
    at_launch=(WORKSPACE_FILES,),
    caps=(Cap((USER_MD,), 4_000, "character"), Cap(WORKSPACE_FILES, 20_000, "character")),
)
AGENTS = (
    HOST_AGENT,
    CODEX,
    OPENCLAW,
    Agent(
        "Gemini CLI",
        marks=("GEMINI.md", ".gemini/settings.json"),
        at_launch=(("GEMINI.md",),),
        procedures=(".gemini/skills/",),
        imports=True,
        config=(".gemini/settings.json", "context", "fileName"),
    ),
    Agent(
        "opencode",
        marks=("opencode.json", "opencode.jsonc"),
        at_launch=((AGENTS_MD,), (HOST.files.instructions,)),
        procedures=tuple(f".opencode/{kind}{s}/" for kind in ("skill", "agent", "command") for s in ("", "s")),
        config=("opencode.json", "instructions"),
    ),
    Agent(
        "Copilot",
        marks=(_COPILOT_MD,),
        at_launch=((_COPILOT_MD, AGENTS_MD, HOST.files.instructions, "GEMINI.md"),),
        rules=RuleFormat((".github/instructions/",), "applyTo", Loads.ON_DEMAND, suffix=".instructions.md"),
        procedures=(".github/skills/", ".github/agents/", ".github/prompts/", ".github/chatmodes/"),
        imports=True,
    ),
    Agent(
        "Cursor",
        marks=(".cursorrules",),
        at_launch=((".cursorrules", AGENTS_MD),),
        rules=RuleFormat(
            (".cursor/rules/",),
            "globs",
            Loads.ON_DEMAND,
            "alwaysApply",
            ((True, Loads.ALWAYS), (False, None)),
            is_yaml=False,
            suffix=".mdc",
        ),
        procedures=(".cursor/skills/", ".cursor/agents/", ".cursor/commands/"),
        caps=(Cap((), 500, "line", is_cut=False),),
    ),
    Agent(
        "Windsurf",
        marks=(".windsurfrules",),
        at_launch=((".windsurfrules", AGENTS_MD),),
        rules=RuleFormat(
            (".windsurf/rules/", ".devin/rules/"),
            "globs",
            Loads.ON_DEMAND,
            "trigger",
            (
                ("always_on", Loads.ALWAYS),
                ("glob", Loads.BY_PATH),
                ("model_decision", Loads.ON_DEMAND),
                ("manual", Loads.ON_DEMAND),
            ),
            is_yaml=False,
        ),
        procedures=(".windsurf/workflows/",),
        caps=(Cap((), 12_000, "character"),),
    ),
    Agent(
        "Cline",
        marks=(".clinerules",),
        at_launch=((".clinerules", AGENTS_MD),),
        rules=RuleFormat((".clinerules/", ".cline/rules/"), "paths", Loads.ALWAYS),
        procedures=(".clinerules/workflows/",),
    ),
    Agent(
        "Kiro",
        marks=(),
        at_launch=((AGENTS_MD,),),
        rules=RuleFormat(
            (".kiro/steering/",),
            "fileMatchPattern",
            Loads.ALWAYS,
            "inclusion",
            (
                ("always", Loads.ALWAYS),
                ("fileMatch", Loads.BY_PATH),
                ("auto", Loads.ON_DEMAND),
                ("manual", Loads.ON_DEMAND),
            ),
        ),
    ),
    Agent("Aider", marks=(".aider.conf.yml",), at_launch=(), config=(".aider.conf.yml", "read")),
    Agent(
        "Hermes",
        marks=(".hermes.md",),
        at_launch=((".hermes.md",),),
        caps=(
            Cap((".hermes.md",), 20_000, "character"),
            Cap((f"{HERMES_MEMORIES}MEMORY.md",), 2_200, "character"),
            Cap((HERMES_MEMORIES + USER_MD,), 1_375, "character"),
        ),
    ),
    Agent("Amp", marks=("AGENT.md",), at_launch=((AGENTS_MD,), ("AGENT.md",)), imports=True),
    Agent(
        "Junie",
        marks=(".junie/AGENTS.md", ".junie/guidelines.md"),
        at_launch=((".junie/AGENTS.md",), (AGENTS_MD,), (".junie/guidelines.md",)),
    ),
)

# Read in any folder, and not only at a project's root.
INSTRUCTION_FILES = (HOST.files.instructions, HOST.files.private_instructions, *CODEX.marks, "GEMINI.md")
LAUNCH_FILES = frozenset(
    path for agent in AGENTS if agent is not OPENCLAW for group in agent.at_launch for path in group
)
RULE_FOLDERS = {folder: agent for agent in AGENTS if agent.rules for folder in agent.rules.folders}
SETTINGS_FILES = (  # these decide which commands, hooks and servers an agent runs
    *HOST.files.config, HOST.files.local_settings, ".codex/config.toml", ".codex/hooks.json", ".gemini/settings.json",
    "opencode.json", "opencode.jsonc", ".opencode/plugin", ".github/hooks/", ".github/mcp.json", ".vscode/mcp.json",
    ".cursor/mcp.json", ".cursor/hooks.json",
)  # fmt: skip
PROCEDURE_FOLDERS = tuple(folder for agent in AGENTS for folder in agent.procedures)


def agent_named(name: str) -> Agent:
    return next(agent for agent in AGENTS if agent.name == name)


def rule_reader(path: str) -> tuple[Agent, RuleFormat]:
    """Return the agent whose rule a file is, and its format. One in no agent's folder is the host's."""
    agent = next((agent for folder, agent in RULE_FOLDERS.items() if f"/{folder}" in f"/{path}"), HOST_AGENT)
    assert agent.rules is not None
    return agent, agent.rules


def has_imports(path: str) -> bool:
    """Return whether `@path` in a file loads that path. Rules of other agents only point with it."""
    is_read_plainly = path in LAUNCH_FILES and not any(
        path in group for agent in AGENTS if agent.imports for group in agent.at_launch
    )
    return rule_reader(path)[0].imports and not is_read_plainly


def is_about_the_user(path: str) -> bool:
    return path.rpartition("/")[2] == USER_MD
