"""What a caller sends: the terms of a game, its players, and the two moves that only a table knows."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any, cast, get_args

from attrs import field, frozen

from referee.dealing import Deal, starting_score
from referee.engine.moves import Move
from referee.engine.notation import parse_move, parse_seat, plain
from referee.engine.refusals import Malformed
from referee.engine.rules import PRESETS, Rules
from referee.engine.seats import Seat, Tally
from referee.engine.state import Phase
from referee.log.events import TurnClock
from referee.protocol.arguments import expect, expect_labels, expect_numbers, expect_text


@frozen
class Ready:
    """A call for the next deal, in a game that pauses."""

    def __str__(self) -> str:
        return "ready"


@frozen
class Resign:
    def __str__(self) -> str:
        return "resign"


READY, RESIGN = Ready(), Resign()
TableMove = Move | Ready | Resign
GivenMove = TableMove | str | Collection[str]
"""A move as it is, as text that people write, or as the list of cards to discard."""
_MOVES = frozenset(get_args(TableMove))


def read_move(move: GivenMove, phase: Phase) -> TableMove:
    if type(move) in _MOVES:
        return cast("TableMove", move)
    text = plain(move) if isinstance(move, str) else ""
    return READY if text == "ready" else RESIGN if text == "resign" else parse_move(cast("str", move), phase)


@frozen
class Player:
    player_id: str = ""
    """The log names a player by this alone."""
    name: str = ""
    bot: bool = False

    def __attrs_post_init__(self) -> None:
        expect_text(player_id=self.player_id, name=self.name)


def expect_player(player: Player | None) -> None:
    expect("player", player, Player | None, "a Player, such as Player('user-17', name='Ada')")


def _optional_seat(seat: str | None) -> Seat | None:
    return None if seat is None else parse_seat(seat)


def _deals(deals: Iterable[Deal]) -> tuple[Deal, ...]:
    expect("deals", deals, Iterable, "a list of Deals")
    listed = tuple(deals)
    for deal in listed:
        expect("Each of deals", deal, Deal, "a Deal")
    return listed


def _seats(seats: Iterable[str]) -> tuple[Seat, ...]:
    expect("bots", seats, Iterable, "seats, such as 'ESW'")
    named = [parse_seat(seat) for seat in seats]
    if len(set(named)) != len(named):
        raise Malformed("A seat is named twice.")
    return tuple(named)


def _players(players: Mapping[Any, Player], what: str = "players") -> dict[Seat, Player]:
    expect(what, players, Mapping, "a mapping, such as {'S': Player('user-17')}")
    for player in players.values():
        expect(f"Each of {what}", player, Player, "a Player, such as Player('user-17')")
    return dict(zip(_seats(players), players.values(), strict=True))


def _reserved(players: Mapping[Any, Player]) -> dict[Seat, Player]:
    return _players(players, "reserved")


@frozen
class Setup:
    """The terms of a new game."""

    rules: Rules = PRESETS["standard"]
    dealer: Seat | None = field(default=None, converter=_optional_seat, kw_only=True)
    score: Tally = field(default=None, converter=starting_score, kw_only=True)
    deals: tuple[Deal, ...] = field(default=(), converter=_deals, kw_only=True)
    clock: TurnClock | None = field(default=None, kw_only=True)
    pause: bool = field(default=False, kw_only=True)
    bots: tuple[Seat, ...] = field(default=(), converter=_seats, kw_only=True)
    labels: Mapping[str, str] = field(factory=dict, kw_only=True)
    players: Mapping[Seat, Player] = field(factory=dict, converter=_players, kw_only=True)
    """One for each seat that is not a bot's makes the game hosted: dealt at once, with no tokens."""
    reserved: Mapping[Seat, Player] = field(factory=dict, converter=_reserved, kw_only=True)
    """Whoever joins with one of these seats' invites has this player's id, and its name if it has one."""
    time_limit_millis: int = field(default=0, kw_only=True)
    """So long after the first deal, the last hand is called. 0 is no limit."""
    bot_millis: int = field(default=0, kw_only=True)
    """The pause before each move of a server bot."""
    one_link: bool = field(default=False, kw_only=True)
    """Whether to give a `table_invite`, with which each joiner takes a free seat."""
    rematches: bool = field(default=False, kw_only=True)
    hints: bool = field(default=True, kw_only=True)
    host_seat: Seat | None = field(default=None, converter=_optional_seat, kw_only=True)
    """Where the host will sit, if the host plays."""

    def __attrs_post_init__(self) -> None:
        expect("rules", self.rules, Rules, "Rules, such as Rules.preset('classic')")
        for flag in ("pause", "one_link", "rematches", "hints"):
            expect(flag, getattr(self, flag), bool, "True or False")
        expect("clock", self.clock, TurnClock | None, "a TurnClock, such as TurnClock(millis=30_000)")
        if self.clock is not None:
            expect_numbers(**{"A clock's millis": self.clock.millis}, bank_millis=self.clock.bank_millis)
            if self.clock.on_timeout not in ("bot", "forfeit"):
                raise Malformed("A timeout leads to 'bot' or 'forfeit'.")
        expect_numbers(time_limit_millis=self.time_limit_millis, bot_millis=self.bot_millis)
        expect_labels(self.labels)


def expect_setup(setup: object) -> None:
    expect("setup", setup, Setup | None, "a Setup, such as Setup(Rules.preset('classic'), bots='ESW')")
