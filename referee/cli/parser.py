"""The command line's parser, with its help."""

import importlib
from difflib import get_close_matches
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup

COMMANDS = (
    "demo",
    "play",
    "audit",
    "replay",
    "tally",
    "rules",
    "serve",
    "create",
    "bot",
    "match",
    "watch",
    "export",
    "games",
    "conform",
    "migrate",
    "backup",
    "restore",
    "keys",
)


class _Command(TyperCommand):
    """Help that names arguments as the manual does. Typer would add brackets and Python types."""

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return [
            "[OPTIONS]",
            *(str(each.metavar) for each in self.params if each.param_type_name == "argument"),
        ]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        sections: dict[str, list[tuple[str, str]]] = {}
        for each in self.get_params(ctx):
            if record := each.get_help_record(ctx):
                name = str(each.metavar) if each.param_type_name == "argument" else record[0]
                sections.setdefault(f"{each.param_type_name.title()}s", []).append((name, record[1]))
        for title, rows in sorted(sections.items()):
            with formatter.section(title):
                formatter.write_dl(rows)

    def get_short_help_str(self, limit: int = 45) -> str:
        return super().get_short_help_str(200)  # a whole sentence, wrapped rather than cut


class _LazyGroup(TyperGroup):
    """Imports only the command that runs, so that an audit does not wait for gRPC to load."""

    def list_commands(self, ctx: Any) -> list[str]:
        return list(COMMANDS)

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if args[0] not in COMMANDS and (close := get_close_matches(args[0].lower(), COMMANDS, 1, 0.7)):
            ctx.fail(f"No such command {args[0]!r}. Did you mean {close[0]!r}?")
        return super().resolve_command(ctx, args)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in COMMANDS:
            return None
        single = typer.Typer(add_completion=False, rich_markup_mode=None)
        single.command(cmd_name, cls=_Command)(
            getattr(importlib.import_module(f"referee.cli.commands.{cmd_name}"), cmd_name)
        )
        return typer.main.get_command(single)


# Typer's own tracebacks can print local variables, and those hold cards and keys.
app = typer.Typer(
    cls=_LazyGroup,
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(version("bid-whist-referee"))
        raise typer.Exit


@app.callback()
def _referee(
    version: bool = typer.Option(
        False, "--version", callback=_show_version, is_eager=True, help="Show the version."
    ),
) -> None:
    """A Bid Whist referee: play, serve and audit games."""
