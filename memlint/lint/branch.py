"""What a branch brings. It is judged as its base would judge it too, so that it can't waive its own rules."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from memlint.git.snapshot import Snapshot
from memlint.lint.change import check_change
from memlint.lint.findings import Finding, Report, SuppressionChange
from memlint.memory.memory import Memory
from memlint.memory.view import View
from memlint.notes.text import join_first
from memlint.rules.base import RANKS
from memlint.storage.config import Config, load_config
from memlint.storage.config_file import CONFIG_FILE, ConfigError
from memlint.storage.layer import Layer
from memlint.storage.layout import is_markdown
from memlint.storage.schemas import own_schemas

_HEED_IGNORES = ("broken-link", "dead-reference")
_BY_THE_BASE = "The base's rules are stricter, and judge too. Looser ones count once they are merged."


def check_branch(
    view: View, snapshot: Snapshot, base: str, fork: str, paths: Sequence[str] = (), elsewhere: Sequence[Memory] = ()
) -> Report:
    """Return what a snapshot introduces since `fork`, where it left the revision `base`."""
    layer, repository = view.layer, view.layer.require_git("a comparison")
    at_fork, tip = snapshot.undo(snapshot.changes_since(fork)), repository.commit_id(base)
    own, forked = _config_of(snapshot, layer), _config_of(at_fork, layer)
    policy = forked if tip == fork else _config_of(snapshot.undo(snapshot.changes_since(tip)), layer)
    # If a linked layer has dropped the base's policy, a branch must be able to mend that.
    if missing := own.missing_base or (not layer.shared_layers and policy.missing_base):
        raise ConfigError(missing)
    report = check_change(view, snapshot, [fork], paths, elsewhere, is_a_branch=True)
    loosened = [] if _are_the_same(own, forked) else _loosened(Memory(layer, at_fork, forked), own)
    new_ignores = frozenset(_new_ignore_rules(at_fork, snapshot, fork))
    if new_ignores or not _are_the_same(own, policy):
        wary = Layer(
            layer.root,
            repository._replace(disregarded_ignores=new_ignores),
            layer.options,
            stores=layer.stores,
            scope=layer.scope,
        )
        policy = policy._replace(wrong_version="")  # only the branch's own may ask for one, or none could be raised
        stricter = check_change(view.with_main(wary), snapshot, [fork], paths, config=policy, is_a_branch=True)
        if graver := _graver(stricter, report):
            report = _with(report, graver)._replace(files=stricter.files, blocking=report.blocking or stricter.blocking)
        if new_ignores and any(finding.rule in _HEED_IGNORES for finding in graver):
            loosened.append(f".gitignore: it gains {join_first(sorted(rule for _, rule in new_ignores))}")
    return report._replace(loosened=tuple(loosened), silenced=tuple(_silenced(view, at_fork, snapshot, fork, policy)))


def _config_of(snapshot: Snapshot, layer: Layer) -> Config:
    """Return a snapshot's config with the texts of its schemas; or the defaults, if it is broken."""
    with suppress(ConfigError):
        config = load_config(snapshot, layer)
        return config._replace(schema_texts=own_schemas(snapshot, config.schemas, config.schema_texts))
    return Config()


def _are_the_same(first: Config, second: Config) -> bool:
    return (first.id, first.schema_texts) == (second.id, second.schema_texts)


def _loosened(before: Memory, config: Config) -> list[str]:
    from memlint.lint.waivers import loosenings

    return [f"{CONFIG_FILE}: {how}" for how in loosenings(before.config, config, before.stores)]


def _new_ignore_rules(old: Snapshot, new: Snapshot, fork: str) -> Iterator[tuple[str, str]]:
    """Yield the file and the pattern of each. A link to what git ignores is no broken one."""

    def patterns(snapshot: Snapshot, path: str) -> set[str]:
        data = snapshot.read(path) if path in snapshot.files else None
        return {line.rstrip() for line in (data or b"").decode("utf-8-sig", "replace").splitlines()}

    for path in (change.path for change in new.changes_since(fork) if f"/{change.path}".endswith("/.gitignore")):
        yield from ((path, line) for line in patterns(new, path) - patterns(old, path) if line[:1] not in "#!")


def _graver(report: Report, than: Report) -> list[Finding]:
    """Return the findings that another report on the same change lacks, or rates lower."""
    known = {(f.rule, f.location, rank) for f in than.findings for rank in range(RANKS[f.severity] + 1)}
    return [f for f in report.findings if (f.rule, f.location, RANKS[f.severity]) not in known]


def _with(report: Report, graver: list[Finding]) -> Report:
    replaced = {(finding.rule, finding.location) for finding in graver}
    kept = (finding for finding in report.findings if (finding.rule, finding.location) not in replaced)
    findings = sorted([*graver, *kept], key=lambda finding: finding.location)
    return report._replace(findings=findings, notices=(*report.notices, _BY_THE_BASE))


def _silenced(view: View, old: Snapshot, new: Snapshot, fork: str, config: Config) -> Iterator[SuppressionChange]:
    written = [change.path for change in new.changes_since(fork) if change.new and is_markdown(change.path)]
    texts = zip(written, new.read_many(written), strict=True)
    if marked := {path for path, data in texts if b"memlint:" in (data or b"").lower()}:
        from memlint.lint.waivers import ADDED, suppression_changes

        before, after = (view.read(view.layer, snapshot, config) for snapshot in (old, new))
        for change in sorted(change for change in after.changes_since(fork) if change.path in marked):
            yield from (each for each in suppression_changes(before, after, change) if each.action == ADDED)
