"""`memlint rule`."""

import click

from memlint.cli.common import format_option
from memlint.errors import MemlintError
from memlint.notes.text import did_you_mean
from memlint.render.output import Output
from memlint.render.rules import rule_data, rule_list, rule_text, rules_markdown
from memlint.rules.registry import RULES


@click.command()
@click.argument("name", required=False, shell_complete=lambda _, __, typed: [n for n in RULES if n.startswith(typed)])
@format_option("markdown")
def rule(name: str | None, output: Output) -> None:
    """List the rules, or explain one.

    \b
    Example:
      memlint rule relative-date
    """
    if name is not None and name not in RULES:
        raise MemlintError(f"no rule is called {name!r}.{did_you_mean(name, RULES)} `memlint rule` lists them.")
    chosen = [RULES[name]] if name else list(RULES.values())
    # The manuals are memlint's own text, and their examples of secrets must not be masked.
    output.emit(
        None,
        text=lambda _: rule_text(chosen[0]) if name else rule_list(),
        json=lambda _: {"rules": list(map(rule_data, chosen))},
        markdown=lambda _: rules_markdown(chosen),
    )
