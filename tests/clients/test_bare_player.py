"""clients/python/player.py, with a strategy that does not choose the same move twice."""

import runpy

import grpc

from referee import Rules
from referee.client import Client
from referee.protocol import Setup
from referee.v1 import game_pb2, referee_pb2_grpc
from tests.clients.programs import CLIENTS


class TimedOut(grpc.RpcError):
    def code(self):
        return grpc.StatusCode.DEADLINE_EXCEEDED


def test_it_plays_on_when_a_move_that_timed_out_counts_after_all(server):
    with Client(server.address) as client:
        created = client.create_game(Setup(Rules(max_hands=1), dealer="W", bots="ESW"))
    with grpc.insecure_channel(server.address) as channel:
        stub = referee_pb2_grpc.RefereeServiceStub(channel)
        make_move, sent = stub.MakeMove, []

        def make_move_late(request, **options):
            sent.append(request)
            if len(sent) == 1:
                request.move.CopyFrom(game_pb2.Move(bid={"level": 4, "direction": "DIRECTION_UPTOWN"}))
                raise TimedOut
            if len(sent) == 2:
                make_move(sent[0], **options)
            return make_move(request, **options)

        stub.MakeMove = make_move_late
        play = runpy.run_path(CLIENTS / "python" / "player.py")["play"]
        assert play(stub, created.invites["N"]).HasField("score")
    assert sent[0].move != sent[1].move and sent[0].expected_seq == sent[1].expected_seq
