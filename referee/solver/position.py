"""A moment in the play of a hand, with every card known."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping

from attrs import field, frozen

from referee.engine.bids import Declaration
from referee.engine.cards import Card, Cards, cards_in, deck
from referee.engine.contract import Ranking, aces_under, ranking_under
from referee.engine.events import CardPlayed
from referee.engine.notation import parse_card, parse_cards, parse_declaration, parse_seat
from referee.engine.refusals import Malformed, quoted
from referee.engine.rules import PRESETS, Rules
from referee.engine.seats import SEATS, Seat
from referee.engine.tricks import allowed_cards, card_refusal, trick_winner


@frozen(init=False)
class Position:
    """`hands` are the cards still held, and `trick` those played so far to the trick that `leader` leads.

    The cards in `trick` stand as played, even a renege. What can be no position raises `Malformed`.
    """

    hands: Mapping[Seat, Cards] = field(repr=False, eq=lambda hands: tuple(hands.values()))
    declaration: Declaration
    leader: Seat
    trick: tuple[CardPlayed, ...]
    rules: Rules

    def __init__(
        self,
        *,
        hands: Mapping[Seat, Iterable[str]] | Mapping[str, Iterable[str]],
        declaration: Declaration | str,
        leader: str,
        trick: Iterable[str | CardPlayed] = (),
        rules: Rules | str = PRESETS["standard"],
    ) -> None:
        if not isinstance(rules, Rules):
            rules = Rules.preset(rules)
        if not isinstance(declaration, Declaration):
            declaration = parse_declaration(declaration)
        _check_aces(rules, declaration)
        first = parse_seat(leader)
        held, plays = _hands(hands), _plays(first, trick)
        _check_cards(rules, held, plays)
        holdings = {seat: Cards.of(held[seat]) for seat in SEATS}
        self.__attrs_init__(holdings, declaration, first, plays, rules)

    @property
    def ranking(self) -> Ranking:
        return ranking_under(self.rules, self.declaration)

    @property
    def turn(self) -> Seat:
        return self.leader.clockwise[len(self.trick)]

    @property
    def tricks_left(self) -> int:
        """With the one in progress."""
        return len(self.hands[self.turn])

    @property
    def legal_cards(self) -> tuple[Card, ...]:
        holding = self.hands[self.turn]
        return cards_in(holding.mask & allowed_cards(self.rules, self.ranking, holding, self.trick))

    def after(self, card: str) -> Position:
        """The position once the seat on turn has played this card. An illegal one raises `Refused`."""
        seat, played = self.turn, parse_card(card)
        if refusal := card_refusal(self.rules, self.ranking, self.hands[seat], self.trick, played):
            raise refusal
        leader, trick = self.leader, (*self.trick, CardPlayed(seat, played))
        if len(trick) == 4:
            leader, trick = trick_winner(self.ranking, trick), ()
        hands = {**self.hands, seat: self.hands[seat].without(played)}
        after = Position.__new__(Position)  # It needs no second check.
        after.__attrs_init__(hands, self.declaration, leader, trick, self.rules)
        return after


def _check_aces(rules: Rules, declaration: Declaration) -> None:
    if not (declaration.aces or aces_under(rules, declaration.direction)):
        raise Malformed("Under these rules a downtown declaration must add aces high or aces low.")


def _hands(hands: object) -> dict[Seat, list[Card]]:
    if not isinstance(hands, Mapping) or sorted(map(parse_seat, hands)) != sorted(SEATS):
        raise Malformed("A position needs one hand for each of N, E, S and W.")
    return {parse_seat(seat): parse_cards(_known(cards)) for seat, cards in hands.items()}


def _known(cards: object) -> Iterable[str]:
    if not isinstance(cards, Iterable):
        raise Malformed(f"Expected cards, not {quoted(cards)}.")
    if isinstance(cards, Cards) and cards.unknown:
        raise Malformed("Every card of a position must be known.")
    return cards


def _plays(leader: Seat, trick: Iterable[str | CardPlayed]) -> tuple[CardPlayed, ...]:
    given = parse_cards(trick) if isinstance(trick, str) else list(_known(trick))
    if len(given) > 3:
        raise Malformed("A trick in progress has at most three cards. Leave out one that is finished.")
    plays = tuple(
        each if isinstance(each, CardPlayed) else CardPlayed(seat, parse_card(each))
        for seat, each in zip(leader.clockwise, given, strict=False)
    )
    if tuple(play.seat for play in plays) != leader.clockwise[: len(plays)]:
        raise Malformed(f"The trick does not go clockwise from its leader, {leader.word}.")
    return plays


def _check_cards(rules: Rules, held: Mapping[Seat, list[Card]], plays: Iterable[CardPlayed]) -> None:
    whole = {seat: held[seat] + [play.card for play in plays if play.seat == seat] for seat in SEATS}
    in_deck = set(deck(rules.jokers))
    for card, times in Counter(card for cards in whole.values() for card in cards).items():
        if times > 1:
            raise Malformed(f"The {card.words} is in the position twice.")
        if card not in in_deck:
            raise Malformed(f"The {card.words} is not in the deck under these rules.")
    if len({len(cards) for cards in whole.values()}) > 1:
        counts = ", ".join(f"{seat} {len(cards)}" for seat, cards in whole.items())
        raise Malformed(f"The hands are uneven. With its card in the trick, each seat has: {counts}.")
