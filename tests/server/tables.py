"""A table played over the bare stub, with no retries to hide a fault."""

from contextlib import contextmanager
from uuid import uuid4

import grpc
import pytest

from referee import Seat
from referee.bots import choose
from referee.protocol import Setup
from referee.v1 import referee_pb2 as pb
from referee.wire.decoder import view_from_wire
from referee.wire.errors import CODES, refusal_in
from referee.wire.games import created_from_wire, setup_to_wire
from referee.wire.values import move_to_wire
from tests.servers import bearer


class Table:
    def __init__(self, server, setup=None, join=True, key=None):
        self.server = server
        request = setup_to_wire(setup or Setup(), str(uuid4()))
        self.created = created_from_wire(
            server.stub.CreateGame(request, metadata=bearer(key) if key else None)
        )
        self.tokens = {"host": self.created.host_token, "spectator": self.created.spectator_token}
        for seat in self.created.invites if join else ():
            self.join(seat)

    def join(self, seat, invite=None):
        request = pb.JoinGameRequest(name=Seat(seat).word, player_id=f"id-{seat}", entropy=seat.encode())
        invite = invite or self.created.invites[seat]
        self.tokens[seat] = self.server.stub.JoinGame(request, metadata=bearer(invite)).token

    def call(self, rpc, who, request):
        stub = getattr(self.server.stub, rpc)
        return stub(request, metadata=bearer(self.tokens[who]), wait_for_ready=True, timeout=120)

    def view(self, who="spectator", **fields):
        return view_from_wire(self.call("GetGame", who, pb.GetGameRequest(**fields)).view)

    def move(self, seat, move, **fields):
        return self.call("MakeMove", seat, pb.MakeMoveRequest(move=move_to_wire(move), **fields))

    def next_move(self):
        """The seat on turn, and what the bot would do there."""
        view = self.view(self.view().turn)
        return view.seat, choose(view, view.prompt.legal_moves)

    def play_until(self, done=lambda view: view.phase == "over"):
        while not done(self.view()):
            self.move(*self.next_move())

    def export(self, who="spectator"):
        return b"".join(piece.chunk for piece in self.call("ExportLog", who, pb.ExportLogRequest())).decode()


@contextmanager
def refused(reason, rule=None, words=""):
    """The block must fail with this reason, its status code and a sentence."""
    with pytest.raises(grpc.RpcError) as caught:
        yield
    refusal = refusal_in(caught.value)
    assert refusal is not None, caught.value
    assert (refusal.reason, caught.value.code()) == (reason, CODES[reason]), refusal.message
    assert caught.value.details() == refusal.message
    assert refusal.message.endswith((".", "?")) and " " in refusal.message
    assert rule is None or refusal.rule == rule
    assert words in refusal.message
