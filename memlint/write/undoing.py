"""`undo`: taking back the last command that changed memory."""

from collections import defaultdict
from datetime import datetime

from memlint.errors import Refused
from memlint.memory.draft import Draft
from memlint.memory.merge.files import merge_file
from memlint.memory.supplements import stray_supplements
from memlint.storage.local_history import LocalChange, LocalStep
from memlint.write.change import Outcome


def undo_last(draft: Draft) -> list[Outcome]:
    """Put back what a verb, or an agent's tool, changed last. Later edits to the same files stay."""
    if not (parts := _last_command(draft)):
        raise Refused("there is nothing to undo. `memlint restore NOTE` brings back one note's earlier text.")
    step = parts[0][1]
    outcomes = [outcome for part, own in parts for change in own.changes if (outcome := _take_back(part, step, change))]
    draft.undoes = step.id
    for part, _ in parts:  # a sync may have set a new note's index line apart since
        part.remove(stray_supplements(part.memory))
    if not outcomes:
        told = f"What {_described(step)} changed is already gone. Run `memlint undo` again to go further back."
        return [Outcome("unchanged", parts[0][0].label(step.changes[-1].path), notices=(told,))]
    notices = [f"That took back {_described(step)}."]
    if any(part.base.layer.shared_as for part, _ in parts):
        notices.append("If it was proposed, `memlint sync --shared` takes it out of the proposal.")
    return [*outcomes[:-1], outcomes[-1]._replace(notices=tuple(notices))]


def _described(step: LocalStep) -> str:
    by = f" by {step.author.agent}" if step.author.agent else ""
    return f"`{step.author.command}` (run{by} at {datetime.fromtimestamp(step.time):%Y-%m-%d %H:%M})"


def _last_command(draft: Draft) -> list[tuple[Draft, LocalStep]]:
    """Return the last command that this project may take back, as its step in each layer."""
    commands: dict[str, list[tuple[Draft, LocalStep]]] = defaultdict(list)
    for memory in draft.view.writable:
        history = memory.layer.local_history
        for step in history.steps():
            if step.author.can_undo and step.worktree == history.worktree and history.scope in ("", step.scope):
                commands[step.id].append((draft.of(memory), step))
    return max(commands.values(), key=lambda parts: parts[0][1].time, default=[])


def _take_back(draft: Draft, step: LocalStep, change: LocalChange) -> Outcome | None:
    path, memory = change.path, draft.base
    old, new, current = memory.blob(change.old), memory.blob(change.new), draft.read(path)
    if (change.old and old is None) or (change.new and new is None):
        raise Refused(f"the text that {draft.label(path)} had before `{step.author.command}` is no longer kept.")
    wanted = old
    if current not in (new, old):
        place = memory.places.get(path)
        merged = merge_file(path, place and place.role, new, current, old) if old and new and current else None
        if merged is None or merged.ours != merged.theirs:
            problem = f"{draft.label(path)} has changed since `{step.author.command}`, so nothing was undone."
            advice = f" `memlint restore {path} --at {step.id}^` brings back its earlier text." if old else ""
            raise Refused(problem + advice)
        wanted = merged.ours
    if wanted == current:
        return None
    draft.write(path, wanted)
    return Outcome("removed" if wanted is None else "restored", draft.label(path))
