"""`referee replay`: the table at any hand or event of a log or a record."""

import sys
from bisect import bisect_right
from collections.abc import Sequence
from typing import Annotated

import typer

from referee.audit import Report, Verdict, audit, audit_file
from referee.audit.text import question_lines
from referee.cli.flags import AnswerLines, RecordRules, RuleSettings
from referee.cli.terminal import complain
from referee.engine.notation import parse_seat
from referee.engine.refusals import Malformed
from referee.log.files import MAX_FILE_BYTES
from referee.narration import printable
from referee.options.house_rules import parse_settings, read_rules
from referee.records.settings import rules_for_records
from referee.replay.record import typed_record
from referee.replay.steps import HandReplay, replays
from referee.replay.terminal import table_lines


def replay(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A log or a record; - is standard input.")],
    game: Annotated[int | None, typer.Option(metavar="N", help="Which game, of a file with several.")] = None,
    hand: Annotated[int | None, typer.Option(metavar="N", help="Only this hand, at its end.")] = None,
    at: Annotated[
        int | None, typer.Option(metavar="SEQ", help="The table just after this event (a log's entry).")
    ] = None,
    viewer: Annotated[
        str | None, typer.Option("--as", metavar="SEAT", help="Show only what this seat could see.")
    ] = None,
    record: Annotated[
        bool, typer.Option("--record", help="Write the log's hands as a typed record instead.")
    ] = False,
    rules: RecordRules = None,
    settings: RuleSettings = None,
    answers: AnswerLines = None,
) -> None:
    """Show the table at any hand or event, face up or as one seat saw it, with the legal moves.

    With neither --hand nor --at, every hand is shown at its end.
    """
    seat = None if viewer is None else parse_seat(viewer)
    if record and seat:
        raise Malformed("--record writes every card, so it cannot be used with --as.")
    report = _game(_read(file, rules, settings or [], answers or []), game, file)
    _check(report, file)
    if record and report.kind != "log":
        raise Malformed(f"--record writes hands from a log, and {file} is a record already.")
    hands = _hands(report, hand)
    if at is not None and hand is None and 1 <= at < hands[0].seqs[0] and not record:
        print(f"Event {at}: no card has been dealt. The first deal is event {hands[0].seqs[0]}.")
        return
    step = None
    if at is not None:
        replayed, step = _find(hands, at, hand)
        hands = [replayed]
    if record:
        print(typed_record(report, hands, step), end="")
        return
    print(f"Rules: {report.rules}")
    for replayed in hands:
        print()
        for line in table_lines(
            replayed, len(replayed.seqs) - 1 if step is None else step, seat, report.findings
        ):
            print(printable(line))


def _read(file: str, rules: str | None, settings: Sequence[str], answers: Sequence[str]) -> Report:
    options = parse_settings(settings)
    house = None if rules is None else rules_for_records(*read_rules(rules, settings))
    if file == "-":
        return audit(sys.stdin.buffer.read(MAX_FILE_BYTES + 1), rules=house, options=options, answers=answers)
    return audit_file(file, rules=house, options=options, answers=answers)


def _check(report: Report, file: str) -> None:
    if report.questions:
        complain(f"{file} can be read in more than one way.")
        for line in question_lines(report):
            print(printable(f"  {line}"), file=sys.stderr)
        raise typer.Exit(2)
    if report.verdict is Verdict.UNREADABLE:
        raise Malformed(f"{file}: {report.summary}")
    if report.verdict is Verdict.TAMPERED:
        complain(f"{file} is tampered. {report.summary}")


def _game(report: Report, number: int | None, file: str) -> Report:
    """A game can be shown though another of its file is unreadable."""
    games = report.unsettled_games or report.each_game()
    if (number is None and len(games) == 1) or (
        report.verdict is Verdict.UNREADABLE and not 1 <= (number or 0) <= len(games)
    ):
        return report
    if number is not None and 1 <= number <= len(games):
        return games[number - 1]
    if len(games) == 1:
        raise Malformed(f"{file} holds only one game.")
    raise Malformed(f"{file} holds {len(games):,} games. Choose one with --game, from 1 to {len(games)}.")


def _hands(report: Report, number: int | None) -> list[HandReplay]:
    hands = list(replays(report))
    if not hands:
        raise Malformed("The file holds no hand that can be shown on the table.")
    chosen = [replayed for replayed in hands if number in (None, replayed.hand.number)]
    if not chosen:
        first, last = hands[0].hand.number, hands[-1].hand.number
        held = f"only hand {first}" if first == last else f"hands {first} to {last}"
        raise Malformed(f"Hand {number} cannot be shown. The file holds the cards of {held}.")
    return chosen


def _find(hands: Sequence[HandReplay], seq: int, number: int | None) -> tuple[HandReplay, int]:
    """A table event, such as a timeout, moves no card: it shows the event before it."""
    first, last = hands[0].seqs[0], hands[-1].seqs[-1]
    if not first <= seq <= last:
        whose = "The events of play" if number is None else f"The events of hand {number}"
        raise Malformed(f"--at {seq} is out of range. {whose} are {first} to {last}.")
    replayed = hands[bisect_right(hands, seq, key=lambda replayed: replayed.seqs[0]) - 1]
    return replayed, bisect_right(replayed.seqs, seq) - 1
