"""A report as text for a person: the verdict, the findings, the hands, and what is and is not proved."""

from collections.abc import Iterator, Sequence

import attrs

from referee.audit.finding import Fault, Finding, Verdict
from referee.audit.gaps import TrickUnsettled
from referee.audit.hand_report import HandReport
from referee.audit.report_data import ReportData
from referee.audit.sheet import kitty_book
from referee.engine.events import TrickWon
from referee.engine.reneges import Penalty, Ruling
from referee.engine.seats import Team
from referee.narration import printable

_ENDINGS = {
    "max-sets": " (the other team was set too often)",
    "max-hands": " (the agreed hands were played)",
    "max-deals": " (the last deal was played)",
    "last-hand": " (the last hand was called)",
    "resigned": " (the other team resigned)",
    "forfeit": " (the other team ran out of time)",
    "abandoned": " (the host abandoned it)",
    "expired": " (it was left idle)",
    "restored": " (its server was restored from a backup)",
    "renege": " (the other team reneged)",
    "time": " (time was called)",
    "stopped": " (play stopped with them ahead)",
    "bye": " (they had a bye)",
}
_RULES = {Penalty.THROWN_IN: "RENEGE-5", Penalty.GAME: "RENEGE-4"}
_ENDINGS_ON_PAPER = {"forfeit": " (the other team forfeited)", "abandoned": " (it was abandoned)"}


def report_text(report: ReportData) -> str:
    return "\n".join(map(printable, _lines(report)))


def summary_text(report: ReportData) -> str:
    return " ".join([report.ground, *outcome_lines(report)])


def _lines(report: ReportData) -> Iterator[str]:
    head = f"{report.file}: {report.verdict}" if report.file else str(report.verdict)
    if report.games:
        yield f"{head}. It holds {len(report.games):,} games."
        for number, game in enumerate(report.games, 1):
            yield from ("", *_lines(attrs.evolve(game, file=f"Game {number}")))
        yield from _section("Notes", report.notes)
        return
    yield head if report.findings else f"{head}. {summary_text(report)}"
    if report.questions:
        yield from (f"  {line}" for line in question_lines(report))
    elif report.findings:
        yield from (f"  {line}" for line in (*map(finding_text, report.findings), *outcome_lines(report)))
    if report.verdict is Verdict.UNREADABLE or report.rules is None:
        return
    still_open = dict.fromkeys(f"Hand {play.hand}: {play.message}" for play in report.open_plays)
    yield from (f"  {each}" for each in still_open)
    yield from (f"  {line}" for line in unread_lines(report))
    yield ""
    if report.title and report.kind != "typed":
        yield f"Game {report.title}" if report.kind == "log" else report.title
    yield f"Rules: {report.rules}"
    if report.players:
        shown = repr if report.kind == "log" else str
        yield "Players: " + ", ".join(f"{seat} {shown(player)}" for seat, player in report.players.items())
    for hand in report.hands:
        yield f"Hand {hand.number}: {hand_text(hand)}"
        yield from (f"  Ruling: {line}" for line in ruling_lines(hand))
        yield from (f"  {line}" for line in best_play_lines(hand))
    yield score_text(report)
    if any(hand.books for hand in report.hands) and (kitty := kitty_book(report.rules)):
        yield kitty
    yield from _section("Proved", report.proved)
    yield from _section("Not checked", [each for each in report.unchecked if each not in still_open])
    yield from _section("Notes", report.notes)


def question_lines(report: ReportData) -> Iterator[str]:
    for question in report.questions:
        yield f"Line {question.line}: " * bool(question.line) + question.message
        yield from (f'  {answer.label}: "{answer.line}"' for answer in question.answers)
    yield "To answer, add one of the quoted lines to the record, or give it with --answer."


def outcome_lines(report: ReportData) -> Iterator[str]:
    """What a record came to, for those who read no further than the verdict."""
    hands, is_a_record = report.hands, report.kind != "log"
    is_scored = is_a_record and all(hand.complete for hand in hands)
    if is_scored and len(hands) == 1 and hands[0].play_judged:
        yield _hand_outcome(hands[0])
    elif is_scored and (hands or report.as_written):
        yield f"The score is {report.sides.count(report.score)}."
    if is_a_record and report.ending:
        yield ending_text(report)
    if report.ended_by_playing_host:
        yield str(report.ended_by_playing_host)
    for hand in hands:
        yield from _cost_of_reneges(hand)
    if report.renege_unsolved:
        yield "Whether the renege cost a book cannot be told without all four hands."


def _hand_outcome(hand: HandReport) -> str:
    points, start = (hand.ruling.points, "After the ruling, the") if hand.ruling else (hand.points, "The")
    if hand.made is None or points is None:
        return f"{start} hand scores nothing."
    return f"{start} contract is {'made' if hand.made else 'set'}, and the hand scores {hand.sides.count(points)}."


def _cost_of_reneges(hand: HandReport) -> Iterator[str]:
    for choice in hand.best_play.reneges if hand.best_play else ():
        deed, team = (
            f"At best play, {hand.who(choice.seat)}'s renege in trick {choice.trick}",
            choice.seat.team,
        )
        if choice.cost:
            books = "a book" if abs(choice.cost) == 1 else f"{abs(choice.cost)} books"
            yield f"{deed} cost {hand.sides[team if choice.cost > 0 else team.other]} {books}."
        elif choice.before.least == choice.before.most and choice.after == choice.before:
            yield f"{deed} cost nobody a book."
        else:
            yield f"{deed} may have cost a book: the solver's limit was reached before it could tell."


def unread_lines(report: ReportData) -> Iterator[str]:
    if report.unread:
        yield "Not read, and so changing nothing:"
        yield from (f"  Line {each.line}: {each.value}" for each in report.unread)


def _section(heading: str, items: Sequence[str]) -> Iterator[str]:
    if items:
        yield from ("", f"{heading}:", *(f"  {item}" for item in items))


def finding_text(finding: Finding) -> str:
    if not finding.rule:
        return finding.message
    places = {"hand": finding.hand, "trick": finding.trick, "entry": finding.seq, "line": finding.line}
    if finding.message.startswith("Entry") and finding.line == finding.seq:
        places = {}  # the message says it all
    where = ", ".join(f"{name} {place}" for name, place in places.items() if place is not None)
    return f"{where.capitalize()}{': ' if where else ''}{finding.message} [{finding.rule} {finding.reason}]"


def hand_text(hand: HandReport) -> str:
    """The result as played."""
    bid, sides = hand.bid, hand.sides
    if hand.thrown_in:
        return "all passed; thrown in."
    if bid is None:
        return (
            f"Points {sides.count(hand.points)}."
            if hand.points
            else "stopped before a contract was declared."
        )
    named = f"{hand.who(bid.bidder) if bid.bidder else sides[bid.team]}, {bid}"
    if hand.books is None and hand.points:
        return f"{named}, {'made' if hand.made else 'set'}. Points {sides.count(hand.points)}."
    if hand.books is None or hand.points is None:
        winners = [event.seat for event in hand.events if isinstance(event, TrickWon)]
        seats = winners if _has_gap(hand) else hand.trick_winners
        won = (", " if hand.names else " ").join(
            hand.names.get(seat, seat) if seat else "?" for seat in seats
        )
        return f"{named}. Not scored; " + (
            f"tricks went to {won}." if won else "no trick is known to be won."
        )
    outcome = "made" if bid.is_made(hand.books) else "set"
    as_played = " as played" if hand.ruling else ""
    boston = f" A Boston for {sides[hand.boston]}." if hand.boston else ""
    return f"{named}, {outcome}{as_played}. Books {sides.count(hand.books)}. Points {sides.count(hand.points)}.{boston}"


def _has_gap(hand: HandReport) -> bool:
    return any(isinstance(event, TrickUnsettled) for event in hand.events)


def ruling_lines(hand: HandReport) -> Iterator[str]:
    if hand.ruling:
        yield ruling_text(hand, hand.ruling)
    if hand.claim and hand.claim.good is False and hand.books:
        yield "the claim fails, so the hand is scored at best play from there."
    if given := [f"{hand.sides[team]} {hand.adjustment[team]:+}" for team in Team if hand.adjustment[team]]:
        yield f"the director's points after this hand are {', '.join(given)}."


def ruling_text(hand: HandReport, ruling: Ruling) -> str:
    said = [penalty_text(hand, ruling)]
    if ruling.penalty is Penalty.BOOKS and ruling.offenders and ruling.books and ruling.points and hand.books:
        said += [
            f"The contract is {'made' if hand.made else 'set'}.",
            f"Books {hand.sides.count(ruling.books)}. Points {hand.sides.count(ruling.points)}.",
        ]
    rule = "RENEGE-7" if ruling.director else _RULES.get(ruling.penalty, "RENEGE-3")
    return f"{' '.join(said)} [{rule}]"


def penalty_text(hand: HandReport, ruling: Ruling) -> str:
    sides, team, director = hand.sides, ruling.offenders, ruling.director
    count = ruling.reneges[team] if team else 0
    lead = "by the director's word, " if director else ""
    if ruling.penalty is Penalty.THROWN_IN:
        return f"{lead or 'both teams reneged, so '}the hand is thrown in and nobody scores."
    if ruling.penalty is Penalty.NONE or team is None:
        return f"{lead}there is no penalty, and the hand stands as played."
    charge = (
        f"{count} renege{'s' * (count > 1)} by {sides[team]}" if count else f"a penalty against {sides[team]}"
    )
    if ruling.penalty is Penalty.GAME:
        return f"{lead}{charge}, who lose the game."
    if ruling.books is None or ruling.points is None or hand.books is None:
        owed = director.books if director else count * hand.before.rules.renege_books
        when = "Once every trick's winner is known" if _has_gap(hand) else "When the hand is played out"
        return f"{lead}{charge}. {when}, up to {owed} of their books go to {sides[team.other]}."
    moved = hand.books[team] - ruling.books[team]
    if not moved:
        return f"{lead}{charge}, {'but no book moves' if hand.books[team] else 'who have no book to give'}."
    return f"{lead}{charge}, who give {moved} book{'s' * (moved != 1)} to {sides[team.other]}."


def best_play_lines(hand: HandReport) -> Iterator[str]:
    """None unless the hand was solved."""
    best, bid = hand.best_play, hand.bid
    if best is None or bid is None:
        return
    verdicts = {
        True: "the bid could be made",
        False: "the bid could not be made",
        None: "the bid is in doubt",
    }
    bidders = hand.sides[bid.team]
    yield f"At best play from the opening lead {bidders} take {best.books} books, so {verdicts[best.makeable]}."
    for choice in best.choices:
        deed = f"Trick {choice.trick}: {hand.who(choice.seat)}"
        if choice.reneged:
            played = f", and they took {hand.books[bid.team]} as played" if hand.books else ""
            yield (
                f"{deed} reneged with the {choice.card}. After the {choice.better}, best play gives {bidders} "
                f"{choice.before} books; after the renege it gives {choice.after}{played}."
            )
        elif choice.cost > 0:
            cost = "a book" if choice.cost == 1 else f"{choice.cost} books"
            yield f"{deed}'s {choice.card} cost {cost}. The {choice.better} was better."
    if (
        best.choices
        and not best.mistakes
        and all(each.after.least == each.after.most for each in best.choices)
    ):
        yield "No legal card cost a book."


def score_text(report: ReportData) -> str:
    if report.lone_hand:
        return ending_text(report) if report.ending else "The score before this hand is not known."
    if report.kind != "log" and report.ending in ("bye", "forfeit") and not any(report.score.values()):
        return ending_text(report)
    if report.verdict is not Verdict.TAMPERED:
        return f"Score: {report.sides.count(report.score)}. {ending_text(report)}"
    # What lies past a break in the chain is unknown, so the game cannot be called open.
    ending = f" {ending_text(report)}" * (report.ending is not None)
    broken = (each.seq for each in report.findings if each.reason in (Fault.BAD_ENTRY, Fault.BROKEN_CHAIN))
    entry = next((f"entry {seq - 1}, the last good one" for seq in broken if seq), "the last good entry")
    return f"Score as of {entry}: {report.score}.{ending}"


def ending_text(report: ReportData) -> str:
    if report.ending is None:
        return "The game is not over."
    why = (_ENDINGS if report.kind == "log" else _ENDINGS | _ENDINGS_ON_PAPER).get(report.ending, "")
    if report.forfeit_by_host:
        why = " (the host gave the game against the other team)"
    if report.winner is None:
        return f"The game ended with no winner{why}."
    winner = report.sides[report.winner]
    return f"The game goes to {winner}{why}." if winner in ("Us", "Them") else f"{winner} win{why}."
