"""The games that a client is taken through. Each is played to its end once its script has run."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from attrs import frozen

from referee.conformance.clients import citations
from referee.conformance.clients.citations import Citation
from referee.conformance.clients.future import add_unknowns
from referee.conformance.clients.table import CLIENT, OTHERS, Table
from referee.conformance.clients.tap import EndCall
from referee.conformance.clients.witness import STREAMED, Fault
from referee.dealing import Deal
from referee.engine.rules import PRESETS, Rules, Value
from referee.engine.seats import Seat
from referee.engine.state import BETWEEN_HANDS
from referee.protocol import GameView, Setup, TurnClock
from referee.v1 import referee_pb2 as pb

_OUTAGE_SECONDS = 1
_HOUR_MILLIS = 3_600_000

_KITTY = "2S 2H 2D 2C 3C 4C"
_JOKERS_OUT = Deal(
    {
        "N": "KS QS JS TS KH QH JH TH KD QD JD 5C",
        "E": "BJ AS 9S 8S AH 9H 8H AD TD 9D KC QC",
        "S": "7S 6S 5S 7H 6H 5H 8D 7D 6D JC TC 9C",
        "W": "LJ 4S 3S 4H 3H 5D 4D 3D AC 8C 7C 6C",
    },
    _KITTY,
)
_EAST_HAS_THE_SPADES = Deal(
    {
        "N": "AH KH QH JH TH 9H 8H 7H 6H 5H 4H 3H",
        "E": "AS KS QS JS TS 9S 8S 7S 6S 5S 4S 3S",
        "S": "AD KD QD JD TD 9D 8D 7D 6D 5D 4D 3D",
        "W": "BJ LJ AC KC QC JC TC 9C 8C 7C 6C 5C",
    },
    _KITTY,
)


@frozen
class Check:
    name: str
    script: Callable[[Table], Awaitable[None]]
    setup: Setup


def _game(preset: str = "standard", *, hands: int = 1, deal: Deal | None = None, **terms: Any) -> Setup:
    """The client deals, and so must bid when the others pass. The same cards are dealt in every run."""
    options: dict[str, Value] = {"max_hands": hands, "target": 0, "ties": "stand", **terms.pop("options", {})}
    rules = Rules.preset(preset, **options)
    deals = [deal or Deal.shuffled(rules, hand) for hand in range(hands)]
    return Setup(rules, dealer=CLIENT, deals=deals, **terms)


def _mid_hand(view: GameView) -> bool:
    """East is on turn, so the game stands still until the script moves."""
    return len(view.tricks) >= 2 and view.turn is Seat.E


async def _bid_seven_no_trump(table: Table, seat: Seat) -> None:
    """Nothing outbids it, so the script holds whatever the client bids."""
    await table.move(seat, "7 no trump", _KITTY.split(), "uptown no trump")


async def _joker_lead(table: Table) -> None:
    await _bid_seven_no_trump(table, Seat.E)
    table.after("a joker was led in no trump", citations.LISTED_MOVES)
    # South's club sets the suit, and the client has one. In the next trick its own card sets the suit.
    await table.move(Seat.E, "BJ")
    await table.move(Seat.S, "9C")
    await table.move(Seat.W, "AC", "LJ")


async def _claims(table: Table) -> None:
    await _bid_seven_no_trump(table, Seat.E)
    await table.move(Seat.E, "AS", "claim")
    table.after("East claimed the rest of the tricks", citations.EARLY_SCORE)
    await _bid_seven_no_trump(table, Seat.S)
    await table.move(Seat.S, "AD", "concede")
    table.after("South conceded the rest of the tricks", citations.EARLY_SCORE)


async def _resignation(table: Table) -> None:
    await table.play_until(_mid_hand)
    table.after("East resigned", citations.GAME_END)
    await table.move_now(Seat.E, "resign")


async def _pause(table: Table) -> None:
    await table.play_until(lambda view: view.phase is BETWEEN_HANDS)
    table.after("the game paused between hands", citations.READY)
    for seat in OTHERS:
        await table.move_now(seat, "ready")


async def _heartbeats(table: Table) -> None:
    def repeat_the_prompt(response: Any) -> Sequence[Any]:
        if not isinstance(response, STREAMED) or not response.prompt.legal_moves:
            return [response]
        table.after("a heartbeat repeated its prompt", citations.ANSWERED_PROMPT)
        return [response, type(response)(prompt=response.prompt)]

    table.witness.alter = repeat_the_prompt


def _lose_response(
    table: Table, chosen: Callable[[Any], object], occasion: str, citation: Citation, *, cut: bool = True
) -> None:
    """The next response that is `chosen` never arrives. Its connection is cut, or only its call is ended."""

    def lose(response: Any) -> Sequence[Any]:
        if not chosen(response):
            return [response]
        table.witness.alter = None
        table.after(occasion, citation)
        if cut:
            table.proxy.cut()
        raise EndCall

    table.witness.alter = lose


async def _until_it_waits(table: Table) -> None:
    """Plays to the middle of the hand, and until the client has been sent all that has happened."""
    await table.play_until(_mid_hand)
    await table.wait_for("read the events", lambda view: table.witness.last_followed >= view.prompt.seq)


async def _cut_stream(table: Table) -> None:
    await _until_it_waits(table)
    table.after("its connection was cut", citations.RECONNECT)
    table.proxy.cut()


async def _closed_stream(table: Table) -> None:
    await _until_it_waits(table)
    occasion = "its stream ended in mid-hand with the status OK"
    _lose_response(table, lambda sent: isinstance(sent, STREAMED), occasion, citations.RECONNECT, cut=False)


async def _lost_join_reply(table: Table) -> None:
    occasion = "the reply to its JoinGame was lost"
    _lose_response(table, lambda sent: isinstance(sent, pb.JoinGameResponse), occasion, citations.RETRY)


async def _lost_move_reply(table: Table) -> None:
    def answers_a_move(response: Any) -> object:
        return isinstance(response, pb.MakeMoveResponse) or getattr(response, "answers", ())

    await table.play_until(_mid_hand)
    _lose_response(table, answers_a_move, "the reply to its move was lost", citations.RETRY)


async def _restart(table: Table) -> None:
    await _until_it_waits(table)
    table.after("the server went down for a restart", citations.BACKOFF)
    proxy = table.proxy
    proxy.down, connections = True, proxy.accepted
    await table.stop_server()
    proxy.cut()
    await table.start_server()  # out of the client's reach until the proxy is up
    await table.wait_for("try to reconnect", lambda view: proxy.accepted > connections)
    await asyncio.sleep(_OUTAGE_SECONDS)
    proxy.down = False


async def _late_move(table: Table) -> None:
    moves: list[pb.MakeMoveRequest] = []
    released = asyncio.Event()

    async def hold_from_the_first_move(request: Any) -> None:
        if isinstance(request, pb.MakeMoveRequest):
            moves.append(request)
        if moves:
            await released.wait()

    table.witness.delay = hold_from_the_first_move
    await table.play_until(lambda view: view.turn is CLIENT)
    await table.wait_for("bid", lambda view: moves)
    table.after("its move was held up until a bot had moved for it", citations.STALE)
    if not moves[0].HasField("expected_seq"):
        raise Fault(
            "had no expected_seq in that move, so it could count for a later turn", citations.EXPECTED_SEQ
        )
    # A clock short enough to wait for would also time out the later turns of a slow but correct client.
    await table.referee.set_away(table.host, True, CLIENT)
    await table.play_until(lambda view: view.turn in OTHERS)
    await table.referee.set_away(table.host, False, CLIENT)
    await table.play_until(lambda view: view.turn is CLIENT)
    released.set()


async def _unknown_event(table: Table) -> None:
    def from_the_future(response: Any) -> Sequence[Any]:
        add_unknowns(response, events=("player_away", "player_back"))
        return [response]

    table.witness.alter = from_the_future
    table.after("it was sent fields, events and an ending of a later release", citations.UNKNOWNS)
    # Real entries stand in for the unknown ones, so that the numbers and receipts hold. Play needs neither.
    await table.play_until(_mid_hand)
    for away in (True, False):
        await table.referee.set_away(table.host, away, Seat.S)


CHECKS = (
    *(Check(f"preset-{name}", Table.join, _game(name)) for name in PRESETS),
    Check("joker-lead", _joker_lead, _game(deal=_JOKERS_OUT)),
    Check("claims", _claims, _game(hands=2, deal=_EAST_HAS_THE_SPADES, options={"claims": True})),
    Check("resignation", _resignation, _game()),
    Check("pause", _pause, _game(hands=2, pause=True)),
    Check("heartbeats", _heartbeats, _game()),
    Check("cut-stream", _cut_stream, _game()),
    Check("closed-stream", _closed_stream, _game()),
    Check("lost-join-reply", _lost_join_reply, _game()),
    Check("lost-move-reply", _lost_move_reply, _game()),
    Check("restart", _restart, _game()),
    Check("late-move", _late_move, _game(clock=TurnClock(_HOUR_MILLIS))),
    Check("unknown-event", _unknown_event, _game()),
)
