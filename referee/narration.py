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
from referee.engine.seats import Seat, Tally, Team
from referee.engine.state import State
from referee.log import events as table

Names = Mapping[Seat, str] | None
TeamNames = Mapping[Team, str] | None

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


def _why(end: events.GameEnded, names: Names) -> str:
    if end.by_host and end.winner:
        return f"The host gave the game against {end.winner.other}. "
    return _WHY.get(end.reason, "").format(called(end.seat, names) if end.seat else "A player")


def why_ended(rules: Rules, end: events.GameEnded, teams: TeamNames = None, names: Names = None) -> str:
    """What ended the game, with the rules' own numbers. It does not say who won."""
    if end.reason is Ending.MAX_HANDS:
        decided = "the higher total wins" if end.winner else "a tie stands"
        return f"The game is {_counted(rules.max_hands, 'hand')} long, and {decided}."
    if end.winner and end.reason is Ending.MAX_SETS:
        times = "once" if rules.max_sets == 1 else f"{rules.max_sets} times"
        return f"{_team(end.winner.other, teams)} were set {times}, which loses the game."
    if end.winner and end.reason is Ending.TARGET:
        return _why_target(rules, end.winner, end.score, teams)
    return _why(end, names).strip()


def _why_target(rules: Rules, winner: Team, score: Tally, teams: TeamNames) -> str:
    ahead, behind = score[winner], score[winner.other]
    to = f"The game is to {_counted(rules.target, 'point')}"
    if ahead == behind:
        return f"{to}. Both teams have {_number(ahead)}, and a tie goes to the last hand's bidders."
    if ahead < rules.target and rules.minus_loses and behind <= -rules.target:
        return f"A team loses at {_number(-rules.target)}, and {_team(winner.other, teams)} have {_number(behind)}."
    return f"{to}, and {_team(winner, teams)} have {_number(ahead)}."


def why_points(
    rules: Rules, contract: Contract, hand: Settlement | events.HandScored, teams: TeamNames = None
) -> str:
    """How a hand's books come to its points, as in "NS made their bid: 12 books - 6 = 6 points"."""
    bidders = contract.bidder.team
    first, *others = awards(rules, contract, hand.books, hand.boston)
    if hand.made:
        outcome = "made their bid"
    else:
        outcome = (
            f"were set, with {hand.books[bidders]} of the {contract.books_needed} books that they needed"
        )
    said = [f"{_team(bidders, teams)} {outcome}{_award_text(first, hand.books, teams)}."]
    said += [
        f"{_team(each.team, teams)} score their own books{_award_text(each, hand.books, teams)}."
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


def _award_text(award: Award, books: Tally, teams: TeamNames) -> str:
    taken, points = _counted(books[award.team], "book"), _counted(award.points, "point")
    match award.basis:
        case "over-six":
            return f": {taken} − 6 = {points}"
        case "every-trick":
            return f": {taken} = {points}"
        case "bid":
            return f" with {taken}, and score what they bid: {points}"
        case "boston":
            return f" with every book, and a Boston scores {points}"
        case "minus-bid":
            return f", and lose what they bid: {points}"
        case "to-defenders":
            return f", so {_team(award.team, teams)} score the bid: {points}"


def _team(team: Team, teams: TeamNames) -> str:
    return printable((teams or {}).get(team) or team)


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
) -> str:
    """`state` is the one after the event. Only cards that the event shows are named, each as `spell` has it."""
    seat: Seat | None = getattr(event, "seat", None)
    who, contract = called(seat, names) if seat else "", state.hand.contract

    def naming(said: str, cards: Iterable[Card]) -> str:
        return f"{said}: {spell(known)}." if (known := [card for card in cards if card.bit]) else f"{said}."

    match event:
        case events.CardPlayed():
            return f"{who} plays {spell([event.card])}."
        case events.TrickWon():
            return (
                f"{who} wins trick {event.trick}." if who else f"Nothing tells who wins trick {event.trick}."
            )
        case events.Dealt():
            return f"{called(event.dealer, names)} deals."
        case events.BidMade():
            return f"{who} {'passes' if event.bid.is_pass else f'bids {event.bid}'}."
        case events.AuctionWon():
            return f"{who} wins the bid with {event.bid}."
        case events.HandThrownIn():
            return "All four pass. The hand is thrown in."
        case events.KittyTaken():
            return naming(f"{who} takes the kitty", event.cards)
        case events.Discarded():
            return naming(f"{who} discards", event.cards)
        case events.Declared():
            assert contract is not None
            return f"{who} plays {contract}, and needs {contract.books_needed} books."
        case events.KittySported():
            return naming("The kitty is turned up", event.cards)
        case events.JokerSetAside():
            drawn = [event.replacement] if event.replacement else []
            return naming(f"{who} sets the {event.joker.words} aside and draws a card", drawn)
        case events.PlayStarted():
            return f"{called(event.leader, names)} has the first lead."
        case events.Claimed():
            return f"{who} claims the rest."
        case events.Conceded():
            return f"{who} concedes the rest."
        case events.CardsShown():
            left = ((called(holder, names), cards) for holder, cards in event.hands.items() if cards)
            return " ".join(naming(f"{holder} shows", cards) for holder, cards in left)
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
            return f"{who} is ready."
        case table.TimedOut():
            return f"{who}'s time is up."
        case table.PlayerAway(by_seat=Seat() as asker):
            return f"{called(asker, names)} asks a bot to cover for {who}."
        case table.PlayerAway(by_clock=True):
            return f"{who} has kept the table waiting. A bot covers."
        case table.PlayerAway():
            return f"{f'The host marks {who}' if event.by_host else f'{who} is'} away. A bot covers."
        case table.PlayerBack():
            return f"{who} is back."
        case table.BankSpent():
            return f"{who} uses {_span(event.millis)} of the time bank."
        case table.LastHandCalled():
            return "The host calls the last hand." if event.by_host else "Time is up: this is the last hand."
        case events.GameCreated() | table.SecretRevealed():
            return ""
        case _:
            assert_never(event)
