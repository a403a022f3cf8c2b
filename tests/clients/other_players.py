"""Correct clients in other styles than the samples'. Usage: other_players.py STYLE SECONDS_TO_THINK INVITE

They follow spec/protocol.md alone, choose at random, and think only about their first two moves.
"""

import os
import queue
import random
import sys
import time
import uuid

import grpc

from referee.v1 import game_pb2, referee_pb2_grpc
from referee.v1 import referee_pb2 as pb

TRANSIENT = {"UNAVAILABLE", "DEADLINE_EXCEEDED", "CANCELLED", "UNKNOWN", "INTERNAL"}
style, thinking, invite = sys.argv[1], [float(sys.argv[2])] * 2, sys.argv[3]
address, rng = os.environ["REFEREE_SERVER"], random.Random(0)


def bearer(credential):
    return [("authorization", f"Bearer {credential}")]


def call(rpc, request, credential):
    """On a new connection each time, and again until it is answered."""
    while True:
        with grpc.insecure_channel(address, [("grpc.use_local_subchannel_pool", 1)]) as channel:
            try:
                method = getattr(referee_pb2_grpc.RefereeServiceStub(channel), rpc)
                return method(request, metadata=bearer(credential), timeout=10)
            except grpc.RpcError as error:
                if error.code().name not in TRANSIENT:
                    raise
        time.sleep(0.1)


def answer(prompt):
    if prompt.HasField("discard"):
        move = game_pb2.Move(discard={"cards": rng.sample(list(prompt.discard.cards), prompt.discard.count)})
    elif prompt.legal_moves:
        move = rng.choice(prompt.legal_moves)
    else:
        return None
    time.sleep(thinking.pop() if thinking else 0)
    return pb.MakeMoveRequest(move=move, expected_seq=prompt.seq, request_id=str(uuid.uuid4()))


def poll(token):
    while not (view := call("GetGame", pb.GetGameRequest(), token).view).HasField("end"):
        try:
            if move := answer(view.prompt):
                call("MakeMove", move, token)
        except grpc.RpcError as error:
            if error.code() is not grpc.StatusCode.ABORTED:
                raise
        time.sleep(0.01)


def watch(token):
    """Opens a stream for each turn, from the last event of its own move."""
    stub, cursor = referee_pb2_grpc.RefereeServiceStub(grpc.insecure_channel(address)), 0
    while True:
        stream = stub.WatchGame(pb.WatchGameRequest(after_seq=cursor), metadata=bearer(token))
        try:
            for news in stream:
                cursor = news.events[-1].seq if news.events else cursor
                if news.prompt.phase == game_pb2.PHASE_OVER:
                    return
                if move := answer(news.prompt):
                    stream.cancel()
                    cursor = call("MakeMove", move, token).events[-1].seq
                    break
        except grpc.RpcError as error:
            if error.code().name not in {*TRANSIENT, "ABORTED"}:
                raise
            time.sleep(0.1)


def play(token):
    stub = referee_pb2_grpc.RefereeServiceStub(grpc.insecure_channel(address))
    cursor, unanswered = 0, None
    while True:
        requests = queue.SimpleQueue()
        requests.put(pb.PlayRequest(start={"after_seq": cursor}))
        if unanswered:
            requests.put(pb.PlayRequest(move=unanswered))
        try:
            for news in stub.Play(iter(requests.get, None), metadata=bearer(token)):
                for event in news.events:
                    cursor = event.seq
                    if event.HasField("game_ended"):
                        return
                if news.answers:
                    unanswered = None
                if not unanswered and (unanswered := answer(news.prompt)):
                    requests.put(pb.PlayRequest(move=unanswered))
        except grpc.RpcError as error:
            if error.code().name not in TRANSIENT:
                raise
        finally:
            requests.put(None)
        time.sleep(0.1)


join = pb.JoinGameRequest(name=style, entropy=os.urandom(32), request_id=str(uuid.uuid4()))
{"poll": poll, "watch": watch, "play": play}[style](call("JoinGame", join, invite).token)
os._exit(0)  # grpcio can deadlock if a stream is still closing when the interpreter shuts down
