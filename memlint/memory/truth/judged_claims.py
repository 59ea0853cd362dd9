"""The verdicts on a memory's claims, and the corrections that a reader should get."""

from collections.abc import Collection

from memlint.files import read_file
from memlint.memory.memory import Memory, once_per_memory
from memlint.memory.truth.judging import files_in_doubt, judge
from memlint.memory.truth.mentions import code_of, mentions_in
from memlint.memory.truth.verdict import UNKNOWN, Judged, Verdict
from memlint.notes.claims.claim import Claim, Mention
from memlint.storage.cache import digest

_A_FEW = 6  # times that a hook may ask. Whoever asks more often wants every note, and one search serves them all


def claims_of(memory: Memory, paths: Collection[str]) -> list[Judged]:
    """Return the claims of some files, in order."""
    searches = _searches(memory)
    if missing := [path for path in paths if not any(path in search for search in searches)]:
        wants_all = len(searches) >= _A_FEW and not memory.layer.options.patience
        searches.append(_search(memory, memory.places if wants_all else missing))
    return [claim for path in paths for claim in next(search[path] for search in searches if path in search)]


def _search(memory: Memory, paths: Collection[str]) -> dict[str, list[Judged]]:
    """Judge some files' claims, unless that was done while both the code and memory were just as they are now."""
    code, layer = code_of(memory), memory.layer
    if layer.repository is None:
        return _judge_files(memory, list(paths))
    answers, state = code.answers("verdicts"), _state(memory)
    keys = {(str(layer.root), memory.tables.key(path)): path for path in paths}
    found = {
        keys[key]: [
            Judged(keys[key], Mention(Claim(*claim), *rest), Verdict(*verdict)) for claim, rest, verdict in rows
        ]
        for key, (then, rows) in answers.get(keys).items()
        if then == state
    }
    fresh = _judge_files(memory, [path for path in paths if path not in found])
    settled = {path: claims for path, claims in fresh.items() if all(claim.verdict is not UNKNOWN for claim in claims)}
    answers.put(state, {key: list(map(_packed, settled[path])) for key, path in keys.items() if path in settled})
    return found | fresh


def _state(memory: Memory) -> str:
    code, layer = code_of(memory), memory.layer
    head = layer.repository and layer.repository.head
    excluded = code.layer.repository and read_file(code.layer.repository.exclude_file)
    changes = (code.head, code.pending, head, memory.pending, excluded)
    return digest(ascii((changes, layer.today, layer.history.gap, layer.view_id)))


def _packed(claim: Judged) -> tuple[object, ...]:
    return tuple(claim.mention.claim), claim.mention[1:], (str(claim.verdict.state), *claim.verdict[1:])


def _judge_files(memory: Memory, paths: list[str]) -> dict[str, list[Judged]]:
    found: dict[str, list[Judged]] = {path: [] for path in paths}
    # What is doubtful only the author of a change can judge, so it is told only then.
    mentions = {
        path: [mention for mention in own if not (mention.is_doubtful or mention.is_planned)]
        for path, own in mentions_in(memory, paths).items()
    }
    for claim in judge(memory, mentions) if mentions else ():
        found[claim.path] += [] if claim.verdict.is_doubtful else [claim]
    return found


def broken_in(memory: Memory, paths: Collection[str]) -> list[Judged]:
    """Return the broken claims of some files. Which files of a whole memory have any is cached, as few do."""
    if len(paths) == len(memory.places) and memory.layer.repository:
        cache, state = memory.layer.worktree_cache, _state(memory)
        if (faulty := cache.get("broken claims", state)) is None:
            claims = claims_of(memory, files_in_doubt(memory))
            faulty = list(dict.fromkeys(claim.path for claim in claims if claim.is_broken))
            if not any(claim.verdict is UNKNOWN for claim in claims):
                cache.put("broken claims", state, faulty)
        paths = faulty
    return [claim for claim in claims_of(memory, paths) if claim.is_broken]


def corrections(memory: Memory, paths: Collection[str]) -> list[Judged]:
    """Return the broken claims of which a reader should be told."""
    return [claim for claim in claims_of(memory, paths) if is_reportable(memory, claim)]


def correction_lines(memory: Memory, path: str) -> tuple[str, ...]:
    """Return a note's corrections in words, each once."""
    first: dict[str, int] = {}
    for claim in sorted(corrections(memory, [path]), key=lambda claim: claim.mention.span):
        first.setdefault(claim.correction, claim.mention.line)
    return tuple(f"line {line}: {correction}" for correction, line in first.items())


def is_reportable(memory: Memory, claim: Judged) -> bool:
    """Return whether a claim is broken, and neither a comment nor the config silences that."""
    is_off = claim.is_broken and memory.config.settings(claim.mention.claim.rule, claim.path).get("severity") == "off"
    return claim.is_broken and not (claim.mention.is_waived or is_off)


@once_per_memory
def _searches(memory: Memory) -> list[dict[str, list[Judged]]]:
    return []
