"""`memlint rule`."""

from __future__ import annotations

import click

from memlint.cli.common import echo, format_option, show
from memlint.errors import MemlintError
from memlint.notes.text import did_you_mean
from memlint.render.rules import rule_data, rule_list, rule_text, rules_markdown
from memlint.rules import RULES


@click.command()
@click.argument("name", required=False, shell_complete=lambda _, __, typed: [n for n in RULES if n.startswith(typed)])
@format_option("markdown")
def rule(name: str | None, output: str) -> None:
    """List the rules, or explain one.

    \b
    Example:
      memlint rule relative-date
    """
    if name is not None and name not in RULES:
        raise MemlintError(f"no rule is called {name!r}.{did_you_mean(name, RULES)} `memlint rule` lists them.")
    chosen = [RULES[name]] if name else list(RULES.values())
    if output == "markdown":
        echo(rules_markdown(chosen))
    else:
        show(
            output,
            lambda: rule_text(chosen[0]) if name else rule_list(),
            lambda: {"rules": list(map(rule_data, chosen))},
        )
