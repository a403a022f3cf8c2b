"""A report as text for a person: the verdict, the findings, the hands, and what is and is not proved."""

from collections.abc import Iterator, Sequence

from referee.audit.gaps import TrickUnsettled
from referee.audit.report import Fault, Finding, HandReport, Report, Verdict
from referee.audit.sheet import kitty_book
from referee.engine.events import TrickWon
from referee.engine.reneges import Penalty, Ruling
from referee.engine.scoring import is_made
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
}


def report_text(report: Report) -> str:
    return "\n".join(map(printable, _lines(report)))


def _lines(report: Report) -> Iterator[str]:
    head = f"{report.file}: {report.verdict}" if report.file else str(report.verdict)
    if report.findings:
        yield head
    else:
        yield f"{head}. {report.summary}"
    for finding in report.findings:
        yield f"  {finding_text(finding)}"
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


def unread_lines(report: Report) -> Iterator[str]:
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
    bid = hand.bid
    if hand.thrown_in:
        return "all passed; thrown in."
    if bid is None:
        return "stopped before a contract was declared."
    named = f"{hand.who(bid.bidder) if bid.bidder else bid.team}, {bid}"
    if hand.books is None:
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
    boston = f" A Boston for {team_text(hand, hand.boston)}." if hand.boston else ""
    return f"{named}, {outcome}{as_played}. Books {hand.books}. Points {hand.points}.{boston}"


def team_text(hand: HandReport, team: Team) -> str:
    names = [name for seat, name in hand.names.items() if seat.team is team]
    return f"{team} ({' and '.join(names)})" if len(names) == 2 else team


def _has_gap(hand: HandReport) -> bool:
    return any(isinstance(event, TrickUnsettled) for event in hand.events)


def ruling_lines(hand: HandReport) -> Iterator[str]:
    if hand.ruling:
        yield ruling_text(hand, hand.ruling)
    if hand.claim and hand.claim.good is False and hand.books:
        yield "the claim fails, so the hand is scored at best play from there."


def ruling_text(hand: HandReport, ruling: Ruling) -> str:
    if ruling.offenders is None:
        return "both teams reneged, so the hand is thrown in and nobody scores. [RENEGE-5]"
    team, count = ruling.offenders, ruling.reneges[ruling.offenders]
    charge = f"{count} renege{'s' * (count > 1)} by {team_text(hand, team)}"
    if ruling.penalty is Penalty.GAME:
        return f"{charge}, who lose the game. [RENEGE-4]"
    if ruling.books is None or hand.books is None or hand.contract is None:
        owed = count * hand.before.rules.renege_books
        when = "Once every trick's winner is known" if _has_gap(hand) else "When the hand is played out"
        return f"{charge}. {when}, up to {owed} of their books go to {team.other}. [RENEGE-3]"
    moved = hand.books[team] - ruling.books[team]
    outcome = "made" if is_made(hand.contract, ruling.books) else "set"
    return (
        f"{charge}, who give {moved} book{'s' * (moved != 1)} to {team.other}. "
        f"The contract is {outcome}. Books {ruling.books}. Points {ruling.points}. [RENEGE-3]"
    )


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
    yield f"At best play from the opening lead {bid.team} take {best.books} books, so {verdicts[best.makeable]}."
    for choice in best.choices:
        deed = f"Trick {choice.trick}: {hand.who(choice.seat)}"
        if choice.reneged:
            played = f", and they took {hand.books[bid.team]} as played" if hand.books else ""
            yield (
                f"{deed} reneged with the {choice.card}. After the {choice.better}, best play gives {bid.team} "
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


def score_text(report: Report) -> str:
    if report.verdict is not Verdict.TAMPERED:
        return f"Score: {report.score}. {ending_text(report)}"
    # What lies past a break in the chain is unknown, so the game cannot be called open.
    ending = f" {ending_text(report)}" * (report.ending is not None)
    broken = (each.seq for each in report.findings if each.reason in (Fault.BAD_ENTRY, Fault.BROKEN_CHAIN))
    entry = next((f"entry {seq - 1}, the last good one" for seq in broken if seq), "the last good entry")
    return f"Score as of {entry}: {report.score}.{ending}"


def ending_text(report: Report) -> str:
    if report.ending is None:
        return "The game is not over."
    why = _ENDINGS.get(report.ending, "")
    return f"{report.winner} win{why}." if report.winner else f"The game ended with no winner{why}."
