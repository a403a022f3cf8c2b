"""`referee rules`: the rule sheet."""

from typing import Annotated

import typer

from referee.cli.flags import RuleSettings
from referee.engine.rules import PRESETS
from referee.options.house_rules import load_rules
from referee.options.sheet import rule_sheet


def rules(
    name_or_file: Annotated[
        str,
        typer.Argument(metavar="[NAME|FILE]", help=f"A house rules file, or one of: {', '.join(PRESETS)}."),
    ] = "standard",
    settings: RuleSettings = None,
) -> None:
    """Print the rules on one page, for a table to agree on before play."""
    print(rule_sheet(load_rules(name_or_file, settings or ())), end="")
