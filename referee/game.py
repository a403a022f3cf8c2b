"""`Game`: a mutable face on the engine, for bots, simulations and embedding."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, TypeVar, cast

from referee.dealing import Deal, Seed, check_deals, seed_bytes, seeded_deal, starting_score
from referee.engine.bids import Bid, Declaration
from referee.engine.cards import Card
from referee.engine.check import legal_moves, optional_moves, wrong_phase
from referee.engine.events import Dealt, Ending, Event, GameCreated
from referee.engine.evolve import evolve
from referee.engine.moves import CLAIM, CONCEDE, Discard, Discards, Move
from referee.engine.notation import (
    parse_bid,
    parse_card,
    parse_cards,
    parse_declaration,
    parse_move,
    parse_seat,
)
from referee.engine.outcome import carry_on, consequence, decide, outcome
from referee.engine.refusals import Malformed, quoted
from referee.engine.rules import PRESETS, Rules
from referee.engine.scoring import early_end
from referee.engine.seats import Seat, Tally, Team
from referee.engine.state import (
    BIDDING,
    DECLARING,
    DISCARDING,
    OVER,
    PLAYING,
    HandResult,
    Phase,
    State,
    start,
)
from referee.engine.view import View, view_of
from referee.engine.visibility import visible
from referee.log.events import Opening, TableEvent
from referee.log.files import StrPath, write_text

T = TypeVar("T")


def _seat(seat: str | None) -> Seat:
    return seat if type(seat) is Seat else parse_seat(cast("str", seat))


def _only_a_view(what: str) -> Malformed:
    return Malformed(
        f"This game was replayed from events that hide cards, so it can be looked at but cannot {what}. "
        "Replay `game.events`, not `events_for`."
    )


class Game:
    """One game, from the first deal to the end. The next hand is dealt as soon as the last is scored.

    `deals` are played first, then shuffles. The same `seed` gives the same shuffles in every release;
    without one they come from the operating system. An illegal move raises `Refused`, text that is no move
    raises `Malformed`, and neither changes anything.
    """

    __slots__ = ("_deals", "_events", "_id", "_listed", "_redacted", "_seed", "_seen", "_state")

    def __init__(
        self,
        rules: Rules = PRESETS["standard"],
        *,
        seed: Seed = None,
        dealer: str | None = None,
        score: Mapping[str, int] | None = None,
        deals: Iterable[Deal] = (),
    ) -> None:
        if not isinstance(rules, Rules):
            raise Malformed(f"Expected Rules, such as Rules.preset('classic'), not {quoted(rules)}.")
        created = GameCreated(rules, None if dealer is None else parse_seat(dealer), starting_score(score))
        self._begin([created], seed, deals)

    @classmethod
    def replay(cls, events: Iterable[Event], seed: Seed = None, deals: Iterable[Deal] = ()) -> Game:
        """The game that these events leave. They are not judged again. Later deals are `deals`, then shuffles.

        Events that hide cards, as `events_for` gives them, leave a game that can only be looked at.
        """
        game = cls.__new__(cls)
        game._begin(list(events), seed, deals)
        return game

    def _begin(self, events: list[Event], seed: Seed, deals: Iterable[Deal]) -> None:
        if not events or not isinstance(events[0], GameCreated):
            raise Malformed("A game's events start with GameCreated.")
        state = start(events[0])
        for event in events[1:]:
            if not isinstance(event, Event):
                raise Malformed(f"Expected an event of a game, not {type(event).__name__}.")
            if isinstance(event, GameCreated):
                raise Malformed("A game is created only once.")
            state = evolve(state, event)
        self._events, self._state, self._id = events, state, ""
        if not isinstance(deals, Iterable):
            raise Malformed(f"deals must be a list of Deals, not {type(deals).__name__}.")
        self._deals = tuple(deals)
        check_deals(state.rules, self._deals)
        self._seed = seed_bytes(seed)
        self._listed: Sequence[Move] = ()
        self._seen: dict[Seat | None, tuple[int, State]] = {}
        self._redacted = any(
            cards.unknown
            for each in events
            if isinstance(each, Dealt)
            for cards in (each.kitty, *each.hands.values())
        )
        if not self._redacted:
            self._carry_on()

    def _carry_on(self) -> None:
        self._state = carry_on(self._state, self._due, evolve, self._events)

    def _due(self, state: State) -> Event | None:
        if state.turn is not None or state.phase is OVER:
            return None
        return consequence(state) or self._deal(state)

    def _deal(self, state: State) -> Dealt:
        given, self._deals = self._deals[:1], self._deals[1:]
        return seeded_deal(state, self._seed, *given)

    @property
    def rules(self) -> Rules:
        return self._state.rules

    @property
    def phase(self) -> Phase:
        return self._state.phase

    @property
    def turn(self) -> Seat | None:
        """None once the game is over."""
        return self._state.turn

    @property
    def over(self) -> bool:
        return self._state.phase is OVER

    @property
    def score(self) -> Tally:
        return self._state.sheet.score

    @property
    def winner(self) -> Team | None:
        end = self._state.sheet.end
        return end.winner if end else None

    @property
    def results(self) -> Sequence[HandResult]:
        """The scored hands."""
        return self._state.sheet.results

    @property
    def events(self) -> Sequence[Event]:
        """Every event, hidden cards and all. Show a player `events_for` instead."""
        return tuple(self._events)

    def events_for(self, seat: str | None, after: int = 0) -> Sequence[Event]:
        """The events after the first `after`, as that seat may see them; with None, as a spectator may."""
        if after < 0:
            raise Malformed("`after` counts events, so it cannot be negative.")
        viewer = None if seat is None else _seat(seat)
        return tuple(visible(event, viewer) for event in self._events[after:])

    def view(self, seat: str | None = None) -> View:
        """All that a seat may know; with None, all that a spectator may."""
        viewer = None if seat is None else _seat(seat)
        # Entry 0 is GameCreated, which starts afresh from any state.
        count, seen = self._seen.get(viewer, (0, self._state))
        for event in self._events[count:]:
            seen = evolve(seen, visible(event, viewer))
        self._seen[viewer] = len(self._events), seen
        return view_of(seen, viewer)

    def legal_moves(self) -> Sequence[Move]:
        """The moves of the seat on turn. Discards are made on demand, so `random.choice` is cheap."""
        listed = self._listed = legal_moves(self._state)
        return listed

    def optional_moves(self) -> Sequence[Move]:
        """`CLAIM` and `CONCEDE`, where the seat on turn may make them. They are never among the legal moves."""
        return optional_moves(self._state)

    def _legal_in(self, phase: Phase, _kind: type[T]) -> Sequence[T]:
        return cast("Sequence[T]", self.legal_moves()) if self._state.phase is phase else ()

    def legal_bids(self) -> Sequence[Bid]:
        return self._legal_in(BIDDING, Bid)

    def legal_declarations(self) -> Sequence[Declaration]:
        return self._legal_in(DECLARING, Declaration)

    def legal_cards(self) -> Sequence[Card]:
        """The cards that may be played, or from which `rules.kitty_size` must be discarded."""
        if self._state.phase is DISCARDING:
            return cast("Discards", self.legal_moves()).cards
        return self._legal_in(PLAYING, Card)

    def move(self, seat: str | None, move: Move | str | Collection[str]) -> None:
        """`seat` may be None only so that `game.move(game.turn, ...)` type-checks."""
        if self._redacted:
            raise _only_a_view("take a move")
        state = self._state
        turn = state.turn
        # A card that was just listed needs no second check.
        if type(move) is Card and move in self._listed and turn is not None and seat == turn:
            events, state = outcome(state, turn, move)
        else:
            mover = self._seat(seat)
            events, state = decide(
                state, mover, move if isinstance(move, Move) else parse_move(move, state.phase)
            )
        self._state, self._listed = state, ()
        self._events += events
        if state.turn is None:
            self._carry_on()

    def _seat(self, seat: str | None) -> Seat:
        if seat is None and self.over:
            raise wrong_phase(self._state, "move")
        return _seat(seat)

    def bid(self, seat: str | None, bid: Bid | str) -> None:
        self.move(seat, bid if isinstance(bid, Bid) else parse_bid(bid))

    def declare(self, seat: str | None, declaration: Declaration | str) -> None:
        self.move(
            seat, declaration if isinstance(declaration, Declaration) else parse_declaration(declaration)
        )

    def discard(self, seat: str | None, cards: Discard | Iterable[str]) -> None:
        self.move(seat, cards if isinstance(cards, Discard) else Discard(parse_cards(cards)))

    def play(self, seat: str | None, card: str) -> None:
        self.move(seat, parse_card(card))

    def claim(self, seat: str | None) -> None:
        self.move(seat, CLAIM)

    def concede(self, seat: str | None) -> None:
        self.move(seat, CONCEDE)

    def resign(self, seat: str | None) -> None:
        """Any seat may, at any time. Its team loses and the score stands."""
        if self._redacted:
            raise _only_a_view("be resigned")
        if self.over:
            raise wrong_phase(self._state, "resign")
        ended = early_end(self.score, Ending.RESIGNED, _seat(seat))
        self._state, self._listed = evolve(self._state, ended), ()
        self._events.append(ended)

    def copy(self) -> Game:
        """An independent game at the same point, with the same deals to come."""
        twin = type(self).__new__(type(self))
        twin._state, twin._seed, twin._deals = self._state, self._seed, self._deals
        twin._events, twin._seen, twin._listed = self._events.copy(), self._seen.copy(), self._listed
        twin._redacted, twin._id = self._redacted, ""
        return twin

    __copy__ = copy

    def __deepcopy__(self, memo: dict[int, Any]) -> Game:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).replay, (self._events, self._seed, self._deals)

    def save(self, path: StrPath) -> None:
        """Writes the log, with the cards of an open hand. The seed and unplayed deals are not part of it."""
        from referee.log.entries import unsealed_log  # the codec is slow to load, and few games are saved

        if self._redacted:
            raise _only_a_view("be saved")
        self._id = self._id or os.urandom(12).hex()  # so that a tally knows two saves for one game
        write_text(path, unsealed_log(self._id, self._events))

    @classmethod
    def load(cls, path: StrPath, seed: Seed = None, deals: Iterable[Deal] = ()) -> Game:
        """A saved game or a server's export. The hash chain is checked; the moves are the audit's to judge."""
        from referee.log.entries import read_log  # slow to load, as in `save`

        if isinstance(path, str | bytes) and '"event":' in os.fsdecode(path[:200]):
            raise Malformed(
                "Game.load takes a file's path, and this is a log's text. Write it to a file first."
            )
        logged = [entry.event for entry in read_log(path)]
        if not logged:
            raise Malformed("The log is empty.")
        events = (event.created if isinstance(event, Opening) else event for event in logged)
        return cls.replay((event for event in events if not isinstance(event, TableEvent)), seed, deals)

    def __repr__(self) -> str:
        return f"<Game: {self.rules}; hand {self._state.hand.number}, {self.phase}; {self.score}>"
