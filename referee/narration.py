"""A game's events in words, for every screen and report."""

import unicodedata
from collections.abc import Callable, Iterable, Mapping
from typing import assert_never

from referee.engine import events
from referee.engine.cards import Card
from referee.engine.contract import Contract
from referee.engine.events import Ending
from referee.engine.refusals import in_series
from referee.engine.rules import Rules
from referee.engine.scoring import Award, Settlement, awards, multiplier
from referee.engine.seats import SEATS, Seat, Tally, Team
from referee.engine.state import HandResult, State
from referee.log import events as table

Names = Mapping[Seat, str] | None
TeamNames = Mapping[Team, str] | None

UPTOWN_MEANS = "high cards win"
DOWNTOWN_MEANS = "low cards win"

_YOU_AND = "you and "
_WHY = {
    Ending.TARGET: "",
    Ending.MAX_SETS: "A team has been set too often. ",
    Ending.MAX_HANDS: "That was the last hand. ",
    Ending.MAX_DEALS: "That was the last deal that a game can have. ",
    Ending.RESIGNED: "{} resigned. ",
    Ending.FORFEIT: "{} ran out of time. ",
    Ending.ABANDONED: "The host called the game off. ",
    Ending.EXPIRED: "The game stood still for too long. ",
    Ending.RESTORED: "The server was restored from a backup. ",
    Ending.LAST_HAND: "The round is over. ",
}


def printable(text: str) -> str:
    """A stranger's text on one line, with whatever could drive a terminal or turn the text around spelt out."""
    if text.isprintable():
        return text
    spaced = (" " if unicodedata.category(each) == "Zs" else each for each in text)
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in spaced)


def called(seat: Seat, names: Names = None) -> str:
    return printable((names or {}).get(seat) or seat.word)


def partnerships(names: Names, viewer: Seat | None) -> dict[Team, str]:
    """Each team by its players, as in "you and Ada"."""
    teams = {team: " and ".join(called(seat, names) for seat in SEATS if seat.team is team) for team in Team}
    return teams | {viewer.team: _YOU_AND + called(viewer.partner, names)} if viewer else teams


def goal(rules: Rules) -> str:
    """What the game is played to, in a few words."""
    hands = _counted(rules.max_hands, "hand")
    if not rules.target:
        return f"Game of {hands}"
    return f"Game to {rules.target}" + f" or {hands}" * bool(rules.max_hands)


def in_words(cards: Iterable[Card]) -> str:
    return in_series(
        [f"the {card.words}" if card.bit else "a card that nobody recalls" for card in cards], "and"
    )


def signed(points: Tally) -> str:
    return ", ".join(f"{team} {points[team]:+}" for team in points if points[team]) or "none"


def ending_text(end: events.GameEnded, names: Names = None) -> str:
    return (
        f"{_why(end, names)}{f'{end.winner} win' if end.winner else 'Nobody wins'}. Final score: {end.score}."
    )


def _why(end: events.GameEnded, names: Names, teams: TeamNames = None, viewer: Seat | None = None) -> str:
    if end.by_host and end.winner:
        return f"The host gave the game against {_team(end.winner.other, teams)}. "
    who = "A player" if end.seat is None else "You" if end.seat is viewer else called(end.seat, names)
    return _WHY.get(end.reason, "").format(who)


def why_ended(
    rules: Rules,
    end: events.GameEnded,
    teams: TeamNames = None,
    names: Names = None,
    viewer: Seat | None = None,
) -> str:
    """What ended the game, with the rules' own numbers. It does not say who won."""
    decided = "the higher total wins" if end.winner else "a tie stands"
    if end.reason is Ending.LAST_HAND:
        return f"That was the last hand. {decided.capitalize()}."
    if end.reason is Ending.MAX_HANDS:
        return f"The game is {_counted(rules.max_hands, 'hand')} long, and {decided}."
    if end.winner and end.reason is Ending.MAX_SETS:
        times = "once" if rules.max_sets == 1 else f"{rules.max_sets} times"
        return f"{_subject(end.winner.other, teams)} were set {times}, which loses the game."
    if end.winner and end.reason is Ending.TARGET:
        return _why_target(rules, end.winner, end.score, teams)
    return _why(end, names, teams, viewer).strip()


def _why_target(rules: Rules, winner: Team, score: Tally, teams: TeamNames) -> str:
    ahead, behind = score[winner], score[winner.other]
    to = f"The game is to {_counted(rules.target, 'point')}"
    if ahead == behind:
        return f"{to}. Both teams have {_number(ahead)}, and a tie goes to the last hand's bidders."
    if ahead < rules.target and rules.minus_loses and behind <= -rules.target:
        return f"A team loses at {_number(-rules.target)}, and {_team(winner.other, teams)} have {_number(behind)}."
    return f"{to}, and {_team(winner, teams)} have {_number(ahead)}."


def why_points(
    rules: Rules,
    contract: Contract,
    hand: Settlement | events.HandScored | HandResult,
    teams: TeamNames = None,
    own: Team | None = None,
) -> str:
    """How a hand's books come to its points, as in "NS made their bid: 12 books - 6 = 6 points".

    `own` is the reader's team.
    """
    bidders = contract.bidder.team
    they = "you" if bidders is own else "they"
    first, *others = awards(rules, contract, hand.books, hand.boston)
    if hand.made:
        outcome = f"made {_their(bidders, own)} bid"
    else:
        outcome = (
            f"were set, with {hand.books[bidders]} of the {contract.books_needed} books that {they} needed"
        )
    said = [f"{_subject(bidders, teams)} {outcome}{_award_text(first, hand.books, teams, they)}."]
    said += [
        f"{_subject(each.team, teams)} score {_their(each.team, own)} own books"
        f"{_award_text(each, hand.books, teams, they)}."
        for each in others
        if each.points
    ]
    if (times := multiplier(rules, contract)) > 1:
        products = [
            f"{_number(points // times)} × {times} = {_counted(points, 'point')} for {_team(team, teams)}"
            for team in (bidders, bidders.other)
            if (points := hand.points[team])
        ]
        said.append(f"No trump counts double: {', and '.join(products)}.")
    return " ".join(said)


def _award_text(award: Award, books: Tally, teams: TeamNames, they: str) -> str:
    taken, points = _counted(books[award.team], "book"), _counted(award.points, "point")
    match award.basis:
        case "over-six":
            return f": {taken} − 6 = {points}"
        case "every-trick":
            return f": {taken} = {points}"
        case "bid":
            return f" with {taken}, and score what {they} bid: {points}"
        case "boston":
            return f" with every book, and a Boston scores {points}"
        case "minus-bid":
            return f", and lose what {they} bid: {points}"
        case "to-defenders":
            return f", so {_team(award.team, teams)} score the bid: {points}"


def _team(team: Team, teams: TeamNames) -> str:
    return printable((teams or {}).get(team) or team)


def _subject(team: Team, teams: TeamNames) -> str:
    """To start a sentence. A name keeps its own case."""
    name = _team(team, teams)
    return f"Y{name[1:]}" if name.startswith(_YOU_AND) else name


def _their(team: Team, own: Team | None) -> str:
    return "your" if team is own else "their"


def _number(number: int) -> str:
    return str(number).replace("-", "−")


def _counted(count: int, unit: str) -> str:
    return f"{_number(count)} {unit}{'s' * (abs(count) != 1)}"


def _span(millis: int) -> str:
    count, unit = (millis // 60_000, "minute") if millis % 60_000 == 0 else (millis / 1000, "second")
    return f"{count:.10g} {unit}{'s' * (count != 1)}"


def _clocks(opening: table.Opening) -> str:
    said = ""
    if clock := opening.clock:
        bank = f", and each seat has a bank of {_span(clock.bank_millis)}" if clock.bank_millis else ""
        said = f" A turn may take {_span(clock.millis)}{bank}."
    if opening.time_limit_millis:
        said += f" The last hand is called after {_span(opening.time_limit_millis)}."
    return said


def _table_terms(opening: table.Opening) -> str:
    said = " It is a rematch." * bool(opening.rematch_of) + " There are no hints." * opening.no_hints
    return said + (f" The host plays {opening.host_seat.word}." if opening.host_seat else "")


def narrate(
    event: table.LogEvent,
    state: State,
    names: Names = None,
    spell: Callable[[Iterable[Card]], str] = in_words,
    viewer: Seat | None = None,
) -> str:
    """`state` is the one after the event. Only cards that the event shows are named, each as `spell` has it.

    The seat `viewer` is spoken to as "you".
    """
    seat: Seat | None = getattr(event, "seat", None)
    who, contract = called(seat, names) if seat else "", state.hand.contract

    you = seat is not None and seat is viewer
    whom = "you" if you else who

    def does(verb: str, third: str = "", doer: Seat | None = seat) -> str:
        assert doer is not None
        return f"You {verb}" if doer is viewer else f"{called(doer, names)} {third or verb + 's'}"

    def naming(said: str, cards: Iterable[Card]) -> str:
        return f"{said}: {spell(known)}." if (known := [card for card in cards if card.bit]) else f"{said}."

    match event:
        case events.CardPlayed():
            return f"{does('play')} {spell([event.card])}."
        case events.TrickWon():
            return (
                f"{does('win')} trick {event.trick}."
                if who
                else f"Nothing tells who wins trick {event.trick}."
            )
        case events.Dealt():
            return f"{does('deal', doer=event.dealer)}."
        case events.BidMade():
            return f"{does('pass', 'passes')}." if event.bid.is_pass else f"{does('bid')} {event.bid}."
        case events.AuctionWon():
            return f"{does('win')} the bid with {event.bid}."
        case events.HandThrownIn():
            return "All four pass. The hand is thrown in."
        case events.KittyTaken():
            return naming(f"{does('take')} the kitty", event.cards)
        case events.Discarded():
            return naming(does("discard"), event.cards)
        case events.Declared():
            assert contract is not None
            return (
                f"{does('play')} {contract}, and {'need' if you else 'needs'} {contract.books_needed} books."
            )
        case events.KittySported():
            return naming("The kitty is turned up", event.cards)
        case events.JokerSetAside():
            drawn = [event.replacement] if event.replacement else []
            return naming(
                f"{does('set')} the {event.joker.words} aside and {'draw' if you else 'draws'} a card", drawn
            )
        case events.PlayStarted():
            return f"{does('have', 'has', event.leader)} the first lead."
        case events.Claimed():
            return f"{does('claim')} the rest."
        case events.Conceded():
            return f"{does('concede')} the rest."
        case events.CardsShown():
            left = ((holder, cards) for holder, cards in event.hands.items() if cards)
            return " ".join(naming(does("show", doer=holder), cards) for holder, cards in left)
        case events.HandScored():
            assert contract is not None
            team, boston = contract.bidder.team, f" A Boston for {event.boston}!" if event.boston else ""
            outcome = f"{team} {'make' if event.made else 'are set in'} {contract}"
            return f"{outcome}, with {event.books[team]} books.{boston}"
        case events.GameEnded():
            return ending_text(event, names)
        case table.Opening():
            given = f" The host laid out {event.given_deals} of the deals." if event.given_deals else ""
            return f"Game {printable(event.game_id)}. Rules: {event.rules}.{given}{_clocks(event)}{_table_terms(event)}"
        case table.PlayerJoined():
            return f"{'A bot' if event.bot else printable(event.player_id) or 'A player'} sits {event.seat.word}."
        case table.SeatReplaced():
            return f"The host empties {event.seat.word}'s seat."
        case table.PlayerReady():
            return f"{does('are', 'is')} ready."
        case table.TimedOut():
            return "Your time is up." if you else f"{who}'s time is up."
        case table.PlayerAway(by_seat=Seat() as asker):
            return f"{does('ask', doer=asker)} a bot to cover for {whom}."
        case table.PlayerAway(by_clock=True):
            return f"{does('have', 'has')} kept the table waiting. A bot covers."
        case table.PlayerAway():
            return f"{f'The host marks {whom}' if event.by_host else does('are', 'is')} away. A bot covers."
        case table.PlayerBack():
            return f"{does('are', 'is')} back."
        case table.BankSpent():
            return f"{does('use')} {_span(event.millis)} of the time bank."
        case table.LastHandCalled():
            return "The host calls the last hand." if event.by_host else "Time is up: this is the last hand."
        case events.GameCreated() | table.SecretRevealed():
            return ""
        case _:
            assert_never(event)
