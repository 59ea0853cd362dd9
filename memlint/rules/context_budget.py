"""What loads in every session is over its budget, or an index is within 20% of its cap.

Instructions, their imports, rules without `paths:` and the index are paid for in every request, and crowd each
other out. Each file counts once, without frontmatter and block comments. A token is estimated as four bytes.

In a linked project, what session start injects counts too: the scope's and the common files, beside the project's
own. So does the index of your personal store.

Given, `memlint.toml`:

    rules.context-budget.max-tokens = 20

Given, `docs/style.md`:

    Names explain themselves. Comments are short, and say why. Each file has one job.

Bad, `CLAUDE.md`:

    Follow @docs/style.md

Good, `CLAUDE.md`:

    Before you write code, read docs/style.md.

Fix: point to a file and don't import it, give rules `paths:`, and move entries to a sub-index.

Options: `max-tokens`.
"""

from collections.abc import Iterator
from typing import NamedTuple

from memlint.hosts.loading import INDEX_LINES, INDEX_UNITS
from memlint.memory.loading import Loaded
from memlint.memory.memory import Memory
from memlint.memory.startup import personal_files
from memlint.rules.base import WARNING, Fault, Rule
from memlint.storage.layout import SCOPES

NEARLY_FULL = 0.8


class Options(NamedTuple):
    max_tokens: int = 5000


def check(memory: Memory) -> Iterator[Fault]:
    common = memory.host.at_launch()
    scopes = sorted({store.scope for store in memory.stores if store.scope})
    elsewhere = _from_elsewhere(memory)
    for own in (common, *(memory.host.at_launch(f"{SCOPES}/{scope}/") for scope in scopes)):
        loaded = (own if own is common else own + common) + elsewhere
        total = sum(file.tokens for file in loaded)
        if own and total > (budget := memory.config.options(RULE.name, Options(), own[0].path).max_tokens):
            largest = sorted(loaded, key=lambda file: -file.tokens)[:3]
            shares = ", ".join(f"{file.path} {file.tokens:,}" for file in largest)
            yield Fault(
                own[0].path,
                None,
                f"About {total:,} tokens load in every session, over the budget of {budget:,}. The largest: {shares}.",
                "Point to files and don't import them, and give rules `paths:`. `memlint status` lists what loads.",
                subject="total",
                related=tuple((file.path, None) for file in largest if file is not own[0] and file not in elsewhere),
            )
    for index in memory.host.capped_indexes:
        facts = memory.host.files[index]
        if facts.cut is None and facts.fullness >= NEARLY_FULL:
            used = f"{facts.lines} of {INDEX_LINES} lines, {facts.units:,} of {INDEX_UNITS:,} characters"
            message = f"The index is {facts.fullness:.0%} full ({used}). NoteHistory its cap, the newest entries stop loading."
            yield Fault(index, None, message, "Shorten entries, or move some to a sub-index.", "index")


def _from_elsewhere(memory: Memory) -> list[Loaded]:
    """What loads from other repositories, by whole paths."""
    workspace, project = memory.workspace, memory.workspace.project
    is_linked = project is not workspace and not workspace.stores
    own = project.memory().host.at_launch() if is_linked else []
    personal = personal_files(memory) if is_linked or memory.config.audience == "team" else []
    return [
        *(file._replace(path=(project.root / file.path).as_posix()) for file in own if file.tier != "index"),
        *(Loaded(file.location.as_posix(), file.tier, file.tokens) for file in personal),
    ]


RULE = Rule("context-budget", WARNING, __doc__, check_memory=check, options=Options())
