"""A recorded hand as a state and the engine's events, so that it can be drawn like a hand from a log."""

from collections.abc import Iterator, Sequence

from referee.audit.gaps import PlayedUnplaced, TrickUnsettled
from referee.audit.record.card_locations import AS_DEALT, DEAD, EXCHANGED, IN_PLAY
from referee.audit.record.layout import HandLayout
from referee.engine.auction import CALLS
from referee.engine.cards import Cards
from referee.engine.events import (
    CardPlayed,
    CardsShown,
    Claimed,
    Conceded,
    Dealt,
    Declared,
    Discarded,
    Event,
    GameCreated,
    HandScored,
    HandThrownIn,
    JokerSetAside,
    PlayStarted,
    TrickWon,
)
from referee.engine.evolve import evolve
from referee.engine.kitty import is_sported
from referee.engine.outcome import consequence
from referee.engine.seats import SEATS, Seat, Tally
from referee.engine.state import Hand, Phase, State, start
from referee.records.record import UNKNOWN


def steps(
    layout: HandLayout, winners: Sequence[Seat | None], score: Tally
) -> tuple[State, tuple[Event, ...]]:
    """`score` is that before the hand."""
    auction = layout.auction
    before = start(GameCreated(layout.rules, auction.dealer, score))
    events = _from_the_deal(layout, before)
    if events is None:
        before, events = _at_the_contract(layout, before), []
    if auction.thrown_in:
        events.append(HandThrownIn(layout.hand.number, _pile(layout, AS_DEALT, DEAD)))
    events += _play(layout, winners)
    if auction.dealer and len(winners) == layout.rules.hand_size and all(winners):
        state = before
        for event in events:
            state = evolve(state, event)
        events += filter(None, [consequence(state)])
    return before, tuple(events)


def early_end(state: State, stop: Claimed | Conceded) -> Iterator[Event]:
    """A good claim or a concession as a log has it, if the cards that it shows are known."""
    if state.turn is None or any(cards.unknown for cards in state.holdings.values()):
        return
    event: Event | None = stop
    while event is not None:
        yield event
        state = evolve(state, event)
        # A hand with no dealer cannot be passed on.
        last = isinstance(event, HandScored) or (isinstance(event, CardsShown) and state.hand.dealer is None)
        event = None if last else consequence(state)


def _pile(layout: HandLayout, stage: int, place: str) -> Cards:
    known = layout.locations.sure(stage, place)
    size = layout.rules.kitty_size if place == DEAD else layout.rules.hand_size
    return Cards(known.mask, size - len(known))


def _swaps(layout: HandLayout) -> list[JokerSetAside]:
    swaps = layout.hand.swaps
    return [
        JokerSetAside(seat, joker, None if drawn is UNKNOWN else drawn) for seat, joker, drawn, _ in swaps
    ]


def _holdings(layout: HandLayout) -> dict[Seat, Cards]:
    """At the first lead. Where a seat plays a `?`, its unplayed cards lie face down, as one of them is that."""
    holdings = {seat: _pile(layout, IN_PLAY, seat) for seat in SEATS}
    plays = [play for trick in _drawn(layout) for play in trick]
    placed = {play.card for play in plays}
    # The cards of a trick with no leader are drawn as `?` too.
    hidden = Cards.of(
        card
        for trick in layout.hand.tricks[: len(_drawn(layout))]
        for card in trick.cards
        if card is not UNKNOWN and card not in placed
    )
    for play in (play for play in plays if play.card is UNKNOWN):
        known = holdings[play.seat].mask & layout.in_play.mask & ~hidden.mask
        holdings[play.seat] = Cards(known, layout.rules.hand_size - known.bit_count())
    return holdings


def _from_the_deal(layout: HandLayout, state: State) -> list[Event] | None:
    """The events before the first lead, or None if the record does not give them all."""
    auction = layout.auction
    if (
        auction.dealer is None
        or len(auction.bids) > CALLS
        or (auction.contract and len(auction.bids) < CALLS)
    ):
        return None
    hands = {seat: _pile(layout, AS_DEALT, seat) for seat in SEATS}
    kitty = _pile(layout, AS_DEALT, DEAD)
    events: list[Event] = [Dealt(layout.hand.number, auction.dealer, hands, kitty), *auction.bids]
    events += [auction.won] if auction.won else []
    if auction.contract is None:
        return events
    if any(cards.unknown for cards in hands.values()):
        return None
    for event in events:
        state = evolve(state, event)
    bidder, swaps = auction.contract.bidder, {swap.joker: swap for swap in _swaps(layout)}
    while not isinstance(step := consequence(state), PlayStarted):
        if isinstance(step, JokerSetAside):
            step = swaps.get(step.joker, step)
        elif step is None and state.phase is Phase.DECLARING:
            step = Declared(bidder, auction.contract.declaration)
        elif step is None:
            step = Discarded(bidder, _pile(layout, EXCHANGED, DEAD))
        events.append(step)
        state = evolve(state, step)
    return events if state.holdings == _holdings(layout) else None


def _at_the_contract(layout: HandLayout, state: State) -> State:
    auction, rules = layout.auction, layout.rules
    contract = auction.contract
    hand = Hand(
        layout.hand.number,
        auction.dealer,
        _pile(layout, AS_DEALT, DEAD),
        auction=auction.bids,
        won=auction.won,
        contract=contract,
        sported=contract is not None and is_sported(rules, contract),
        discards=_pile(layout, EXCHANGED, DEAD) if contract and rules.takes_kitty else None,
        set_aside=tuple(_swaps(layout)),
    )
    phase = Phase.DECLARING if auction.won else Phase.BIDDING
    return state._replace(phase=phase, holdings=_holdings(layout), hand=hand)


def _drawn(layout: HandLayout) -> list[tuple[CardPlayed, ...]]:
    """Each trick's plays, up to the last trick whose leader is known."""
    last = max((number for number, trick in enumerate(layout.tricks, 1) if trick.plays), default=0)
    unplaced = tuple(PlayedUnplaced(seat, UNKNOWN) for seat in SEATS)
    return [trick.plays or unplaced for trick in layout.tricks[:last]]


def _play(layout: HandLayout, winners: Sequence[Seat | None]) -> Iterator[Event]:
    leaders, tricks = layout.first_leaders(), _drawn(layout)
    if len(leaders) == 1 or tricks:
        yield PlayStarted(next(iter(leaders)) if len(leaders) == 1 else tricks[0][0].seat)
    for number, plays in enumerate(tricks, 1):
        yield from plays
        if number <= len(winners) and (winner := winners[number - 1]):
            yield TrickWon(number, winner)
        elif number < len(tricks):
            yield TrickUnsettled(number)
