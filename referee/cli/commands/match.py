"""`referee match`: which bot is stronger?"""

import json
import logging
import math
import secrets
import sys
from pathlib import Path
from typing import Annotated

import typer

from referee.cli.flags import RuleSettings, RulesName
from referee.cli.match_report import output_lines, report_lines
from referee.cli.outputs import refuse_dash
from referee.cli.progress import progress_bar
from referee.cli.signals import handling_signals
from referee.cli.terminal import complain, console
from referee.engine.refusals import Malformed
from referee.faults import log
from referee.match.match import CannotLoad, Match
from referee.match.outcomes import Outcome, Seating
from referee.match.output import Json, result_json
from referee.match.sides import Side, parse_sides
from referee.match.terms import Terms
from referee.options.house_rules import load_rules

_HANDS, _GAMES, _UNTIL_SURE = 1000, 200, 100_000
_DAY = 86_400


def match(
    sides: Annotated[
        list[str],
        typer.Argument(
            metavar="SIDE SIDE...",
            help="builtin, random, python:MODULE:FUNCTION, or a command with {invite} and {server} in it.",
        ),
    ],
    boards: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=1,
            max=10**9,
            help=f"For each pair. [default: {_HANDS}; {_GAMES} with --games; {_UNTIL_SURE} with --until-sure]",
        ),
    ] = None,
    seed: Annotated[
        str | None,
        typer.Option(metavar="TEXT", help="The same seed gives the same boards. [default: a new one]"),
    ] = None,
    rules: RulesName = None,
    settings: RuleSettings = None,
    games: Annotated[bool, typer.Option("--games", help="Play whole games, and count wins.")] = False,
    until_sure: Annotated[
        float | None,
        typer.Option(metavar="MARGIN", help="Stop once a side is shown stronger, or the two this close."),
    ] = None,
    jobs: Annotated[int, typer.Option(metavar="N", min=1, max=256, help="Play so many tables at once.")] = 1,
    clock: Annotated[
        float, typer.Option(metavar="SECONDS", min=0.1, max=_DAY, help="A slower move forfeits the board.")
    ] = 10,
    startup: Annotated[
        float, typer.Option(metavar="SECONDS", min=0.1, max=_DAY, help="The time for a side to load or join.")
    ] = 30,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Keep the logs in this new folder.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
) -> None:
    """Play bots against each other on the same boards, and say which is stronger.

    Each board is played from both sides of the table. Ctrl-C gives the result so far.
    """
    if math.isnan(clock + startup):
        raise Malformed("--clock and --startup take a number of seconds.")
    terms = Terms(
        rules=load_rules(rules, settings or ()),
        seed=secrets.token_hex(8) if seed is None else seed,
        boards=boards or (_UNTIL_SURE if until_sure else _GAMES if games else _HANDS),
        games=games,
        margin=until_sure,
        jobs=jobs,
        clock=clock,
        startup=startup,
        keeps_logs=out is not None,
    )
    if until_sure is not None and not 0 < until_sure < terms.largest_lead:
        raise Malformed(
            f"The margin of --until-sure must be above 0 and below {terms.largest_lead}, such as 0.1."
        )
    entered = parse_sides(sides)
    if out is not None:
        _make_empty_folder(out)
    running = Match(terms, entered, out)
    # Until the result is printed, so that a second Ctrl-C loses neither it nor the logs.
    with handling_signals(lambda _: running.stop()):
        try:
            _play(running)
        except OSError:
            if any(pair.sample.count for pair in running.result.pairs):
                _show(result_json(running.result, out), as_json)
            raise
        _show(result_json(running.result, out), as_json)
    if not running.result.is_finished:
        raise typer.Exit(130)


def _show(data: Json, as_json: bool) -> None:
    if as_json:
        print(json.dumps(data, indent=2))
    else:
        screen = console()
        for line in report_lines(data):
            screen.print(line, soft_wrap=True)


def _make_empty_folder(out: Path) -> None:
    refuse_dash(out)
    out.mkdir(parents=True, exist_ok=True)
    if any(out.iterdir()):
        raise Malformed(f"{out} is not empty, and logs could overwrite its files. Name a new folder.")


def _play(running: Match) -> None:
    log.setLevel(logging.ERROR)  # the referee's warnings are for an operator
    warned: set[Side] = set()

    def listen(seating: Seating, outcome: Outcome) -> None:
        tell(*running.result.progress)
        # At once, so that nobody waits for a whole match to learn that a side is broken.
        if (fault := outcome.fault) and (side := seating.side(fault.team)) not in warned:
            warned.add(side)
            complain(f"On board {outcome.board}, {side.name} {fault.what}. The match goes on.")

    try:
        with progress_bar("Playing") as tell:
            tell(*running.result.progress)
            running.play(listen)
    except CannotLoad as error:
        complain(f"{error.side.name} {error.fault.what}.")
        for line in output_lines(error.fault.output):
            print(line, file=sys.stderr)
        raise typer.Exit(2) from None
