"""What a change does to go unjudged: it loosens the config, or silences a rule in one place."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from memlint.git.log import Change
from memlint.lint.findings import SuppressionChange
from memlint.memory.memory import Memory
from memlint.notes.suppressions import suppressions
from memlint.rules.base import RANKS
from memlint.rules.registry import RULES
from memlint.storage.config import Config
from memlint.storage.layout import MEMORY, Store

ADDED, REMOVED = "added", "removed"


def suppression_changes(before: Memory, after: Memory, change: Change) -> Iterator[SuppressionChange]:
    old, new = _suppressions(before, change.old_path, REMOVED), _suppressions(after, change.path, ADDED)
    for own, others in ((new, old), (old, new)):
        matched = Counter((other.rule, covered) for other, covered in others)
        for comment, covered in own:
            matched[comment.rule, covered] -= 1
            if matched[comment.rule, covered] < 0:
                yield comment


def _suppressions(memory: Memory, path: str, action: str) -> list[tuple[SuppressionChange, str]]:
    """Return each of a file's suppressions, with all the text that it covers."""
    found = []
    for comment in suppressions(document := memory.document(path)) if path in memory.notes else ():
        line, last = document.position(comment.start)[0], document.line_span(comment.covers_end - 1)
        change = SuppressionChange(action, path, line, comment.rule, document.masked[slice(*last)].strip())
        found.append((change, " ".join(document.text[comment.covers_start : comment.covers_end].split())))
    return found


def loosenings(before: Config, after: Config, stores: Iterable[Store]) -> Iterator[str]:
    """Yield each way in which one config may let through what another would not.

    Both must hold their schemas. `stores` are those that were there before.
    """
    old, new = before.written, after.written
    yield from _looser_rules(old, new)
    old_globs, new_globs = (keys.get("exclude", []) for keys in (old, new))
    yield from (f"`exclude` gains {glob}" for glob in new_globs if glob not in old_globs and glob[0] != "!")
    yield from (f"`exclude` loses {glob}" for glob in old_globs if glob not in new_globs and glob[0] == "!")
    if any(glob[0] == "!" for glob in new_globs) and _is_reordered(old_globs, new_globs):
        yield "`exclude` has another order"
    old_stores, new_stores = dict(before.stores), dict(after.stores)
    yield from (f"`stores` loses {root or '.'}" for root in old_stores if root not in new_stores)
    for root, had, _ in (store for store in stores if store.root in new_stores):
        if (profile := new_stores[root]) not in (had, old_stores.get(root), MEMORY):
            yield f"the store {root or '.'} {f'gets the profile {profile}' if profile else 'loses its profile'}"
    yield from (f"`types` gains {name}" for name in after.types if name not in before.types)
    old_schemas, new_schemas = (keys.get("schemas", {}) for keys in (old, new))
    globs = dict.fromkeys([*old_schemas, *new_schemas])
    yield from (f"{glob} gets another schema" for glob in globs if old_schemas.get(glob) != new_schemas.get(glob))
    texts = dict(after.schema_texts)
    yield from (f"the schema {file} changes" for file, text in before.schema_texts if texts.get(file, text) != text)
    if after.audience not in (before.audience, "team") and before.audience != "personal":
        yield f"`audience` goes from {before.audience or 'unset'} to {after.audience or 'unset'}"
    if (version := old.get("required-version")) not in (None, new.get("required-version")):
        yield f"`required-version` goes from {version} to {new.get('required-version', 'any')}"


def _looser_rules(old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[str]:
    old_entries, new_entries = (keys.get("overrides", []) for keys in (old, new))
    for paths in dict.fromkeys([(), *(tuple(entry["paths"]) for entry in (*old_entries, *new_entries))]):
        where = f" in {', '.join(paths)}" if paths else ""
        yield from (how + where for rule in RULES for how in _looser_settings(old, new, rule, paths))
    if _is_reordered(old_entries, new_entries):
        yield "`overrides` have another order"


def _looser_settings(
    old: Mapping[str, Any], new: Mapping[str, Any], rule: str, paths: tuple[str, ...]
) -> Iterator[str]:
    (was, had_own), (now, has_own) = _settings(old, rule, paths), _settings(new, rule, paths)
    if paths and not (had_own or has_own):
        return
    if RANKS[now["severity"]] < RANKS[was["severity"]]:
        yield f"{rule} goes from {was['severity']} to {now['severity']}"
    for option in was.keys() - {"severity"}:
        if now[option] > was[option]:  # each is a limit
            yield f"{rule}'s {option} goes from {was[option]} to {now[option]}"


def _settings(keys: Mapping[str, Any], name: str, paths: tuple[str, ...]) -> tuple[dict[str, Any], bool]:
    """Return a rule's settings for the globs of an override, and whether an override gives it any."""
    rule = RULES[name]
    options = rule.options._asdict() if rule.options else {}
    found = {"severity": str(rule.severity)} | {key.replace("_", "-"): value for key, value in options.items()}
    own = [entry["rules"].get(name, {}) for entry in keys.get("overrides", ()) if tuple(entry["paths"]) == paths]
    for settings in (keys.get("rules", {}).get(name, {}), *own):
        found |= settings
    return found, any(own)


def _is_reordered(old: list[Any], new: list[Any]) -> bool:
    return [item for item in old if item in new] != [item for item in new if item in old]
