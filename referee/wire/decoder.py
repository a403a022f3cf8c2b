"""Updates and views from their messages, for clients."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime

from referee.engine.cards import Card
from referee.engine.moves import Discards
from referee.engine.refusals import Malformed
from referee.engine.rules import Rules
from referee.engine.seats import Seat
from referee.log.codec import TYPES
from referee.protocol import Entry, GameView, Opening, Prompt, Receipt, TableMove, Update
from referee.v1 import events_pb2, game_pb2, view_pb2
from referee.v1 import referee_pb2 as pb
from referee.wire.values import fields_from_wire, from_wire, member, move_from_wire, players_from_wire


def entry_from_wire(message: events_pb2.Event) -> Entry | None:
    """None for a kind of event that this release does not know."""
    name = message.WhichOneof("kind")
    if name is None:
        return None
    kind, body = TYPES[name], getattr(message, name)
    time = from_wire(datetime, message.time)
    if kind is Opening:
        opening = Opening(**fields_from_wire(Opening, body), preset=body.rules.preset)
        return Entry(message.seq, time, opening, message.hash, body.entry)
    return Entry(message.seq, time, from_wire(kind, body), message.hash)


def _known_moves(moves: Iterable[game_pb2.Move]) -> Iterator[TableMove]:
    for move in moves:
        with suppress(Malformed):
            yield move_from_wire(move)


def prompt_from_wire(message: view_pb2.Prompt) -> Prompt:
    discards = Discards(tuple(map(Card, message.discard.cards)), message.discard.count)
    moves = discards if message.HasField("discard") else tuple(_known_moves(message.legal_moves))
    fields = fields_from_wire(Prompt, message, skip=("legal_moves", "optional_moves"))
    return Prompt(**fields, legal_moves=moves, optional_moves=tuple(_known_moves(message.optional_moves)))


def view_from_wire(message: view_pb2.View) -> GameView:
    rules, prompt = from_wire(Rules, message.rules), prompt_from_wire(message.prompt)
    apart = ("rules", "prompt", "phase", "turn", "players", "card_counts")
    return GameView(
        **fields_from_wire(GameView, message, rules, apart),
        rules=rules,
        prompt=prompt,
        phase=prompt.phase,
        turn=prompt.turn,
        players=players_from_wire(message.players),
        card_counts={member(Seat, each.seat): each.count for each in message.card_counts},
    )


def update_from_wire(message: pb.WatchGameResponse | pb.PlayResponse | pb.MakeMoveResponse) -> Update:
    """Events of unknown kinds are left out, so take a stream's cursor from the message."""
    view = view_from_wire(message.view) if message.HasField("view") else None
    if view is not None:
        prompt = view.prompt
    elif not isinstance(message, pb.MakeMoveResponse) and message.HasField("prompt"):
        prompt = prompt_from_wire(message.prompt)
    else:
        prompt = None
    entries = tuple(entry for event in message.events if (entry := entry_from_wire(event)))
    return Update(entries, tuple(from_wire(Receipt, receipt) for receipt in message.receipts), prompt, view)
