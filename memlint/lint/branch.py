"""What a branch brings. It is judged by its base's config too, so that it can't waive its own rules."""

from collections.abc import Sequence
from contextlib import suppress

from memlint.git.snapshot import Snapshot
from memlint.lint.change import check_change
from memlint.lint.findings import Finding, Report, SuppressionChange
from memlint.memory.memory import Memory
from memlint.memory.view import View
from memlint.rules.base import RANKS
from memlint.storage.config import Config, load_config
from memlint.storage.config_file import CONFIG_FILE, ConfigError
from memlint.storage.layout import is_markdown
from memlint.storage.schemas import own_schemas

_BY_THE_BASE = f"The base's {CONFIG_FILE} is stricter, and judges too. A looser one counts once it is merged."


def check_branch(
    view: View, snapshot: Snapshot, base: str, fork: str, paths: Sequence[str] = (), elsewhere: Sequence[Memory] = ()
) -> Report:
    """Return what a snapshot introduces since `fork`, where it left the revision `base`."""
    tip = view.layer.require_git("a comparison").commit_id(base)
    earlier = {commit: snapshot.undo(snapshot.changes_since(commit)) for commit in {fork, tip}}
    own, forked, policy = (_policy(view, files) for files in (snapshot, earlier[fork], earlier[tip]))
    if missing := next((config.missing_base for config in (own, policy) if config and config.missing_base), None):
        raise ConfigError(missing)
    report = check_change(view, snapshot, [fork], paths, elsewhere, is_a_branch=True)
    if policy and (own is None or (own.id, own.schema_texts) != (policy.id, policy.schema_texts)):
        # Only the branch's own config may ask for a version, or none could be raised.
        stricter = check_change(
            view, snapshot, [fork], paths, config=policy._replace(wrong_version=""), is_a_branch=True
        )
        report = _gravest(report, stricter)
    if own and forked and (own.id, own.schema_texts) != (forked.id, forked.schema_texts):
        from memlint.lint.waivers import loosenings

        report = report._replace(loosened=tuple(loosenings(forked, own)))
    return report._replace(silenced=_silenced(view, earlier[fork], snapshot, fork, policy or own))


def _policy(view: View, snapshot: Snapshot) -> Config | None:
    """Return a snapshot's config with the texts of its schemas, or None if it is broken."""
    with suppress(ConfigError):
        config = load_config(snapshot, view.layer)
        return config._replace(schema_texts=own_schemas(snapshot, config.schemas, config.schema_texts))
    return None


def _gravest(report: Report, other: Report) -> Report:
    """Return the findings of two reports on one change, each with the higher of its severities."""

    def key(finding: Finding) -> tuple[object, ...]:
        return finding.rule, finding.location

    ranks = {
        key(finding): RANKS[finding.severity] for finding in sorted(report.findings, key=lambda f: RANKS[f.severity])
    }
    graver = [finding for finding in other.findings if RANKS[finding.severity] > ranks.get(key(finding), 0)]
    if not graver:
        return report
    replaced = set(map(key, graver))
    findings = sorted([*graver, *(f for f in report.findings if key(f) not in replaced)], key=lambda f: f.location)
    blocking, files = report.blocking or other.blocking, max(report.files, other.files)
    return report._replace(files=files, findings=findings, blocking=blocking, notices=(*report.notices, _BY_THE_BASE))


def _silenced(
    view: View, old: Snapshot, new: Snapshot, fork: str, config: Config | None
) -> tuple[SuppressionChange, ...]:
    written = [change.path for change in new.changes_since(fork) if change.new and is_markdown(change.path)]
    marked = {
        path for path, data in zip(written, new.read_many(written), strict=True) if b"memlint:" in (data or b"").lower()
    }
    if not marked:
        return ()
    from memlint.lint.waivers import ADDED, suppression_changes

    before, after = (view.read(view.layer, snapshot, config or Config()) for snapshot in (old, new))
    changes = sorted(change for change in after.changes_since(fork) if change.path in marked)
    return tuple(s for change in changes for s in suppression_changes(before, after, change) if s.action == ADDED)
