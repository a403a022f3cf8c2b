"""Adds the referee's words to a response that is already encoded, so that the others cost nothing more."""

from collections.abc import Sequence

import attrs

from referee.protocol import GameView, Update
from referee.service import view_words
from referee.v1 import referee_pb2 as pb
from referee.v1 import view_pb2
from referee.wire.encoder import game_bytes, stream_bytes
from referee.wire.values import to_wire


def worded_stream_bytes(update: Update, sentences: Sequence[str]) -> bytes:
    """`stream_bytes`, with one of these sentences on each event."""
    response = pb.PlayResponse.FromString(stream_bytes(update))
    for event, sentence in zip(response.events, sentences, strict=True):
        event.words = sentence
    if update.view is not None:
        response.view.words.CopyFrom(_words(update.view))
    return response.SerializeToString()


def worded_game_bytes(view: GameView) -> bytes:
    response = pb.GetGameResponse.FromString(game_bytes(view))
    response.view.words.CopyFrom(_words(view))
    return response.SerializeToString()


def _words(view: GameView) -> view_pb2.Words:
    words = view_words(view)
    fields = attrs.asdict(words)
    fields["kitty_book"] = words.kitty_book and to_wire(words.kitty_book)
    return view_pb2.Words(**fields)
