"""A whole Bid Whist player on the bare gRPC stubs. Usage: player.py INVITE [HOST:PORT]"""

import os
import random
import sys
import time

import grpc

from referee.v1 import game_pb2, referee_pb2_grpc
from referee.v1 import referee_pb2 as pb

# After these a new stream's prompt tells whether the last move counted.
AGAIN = {"UNAVAILABLE", "DEADLINE_EXCEEDED", "CANCELLED", "UNKNOWN", "INTERNAL", "RESOURCE_EXHAUSTED"}


def choose(prompt):
    """Your strategy goes here. The prompt lists every choice, so it needs no rules."""
    if prompt.HasField("discard"):
        return game_pb2.Move(discard={"cards": prompt.discard.cards[: prompt.discard.count]})
    return prompt.legal_moves[0]


def play(stub, invite):
    join = pb.JoinGameRequest(request_id=os.urandom(16).hex(), name="Bare stubs", entropy=os.urandom(32))
    me, cursor, moved = None, 0, 0  # Our metadata, the last event seen, and the last that our move wrote.
    while True:
        try:
            if me is None:
                seat = stub.JoinGame(join, metadata=[("authorization", f"Bearer {invite}")], timeout=10)
                me = [("authorization", f"Bearer {seat.token}")]
            for news in stub.WatchGame(pb.WatchGameRequest(after_seq=cursor), metadata=me):
                for event in news.events:
                    cursor = event.seq
                    if event.HasField("game_ended"):
                        return event.game_ended
                prompt = news.prompt
                if prompt.seq >= moved and (prompt.legal_moves or prompt.HasField("discard")):
                    move = pb.MakeMoveRequest(move=choose(prompt), expected_seq=prompt.seq)
                    move.request_id = os.urandom(16).hex()
                    moved = stub.MakeMove(move, metadata=me, timeout=10).events[-1].seq
        except grpc.RpcError as error:
            if error.code().name not in {*AGAIN, "ABORTED"}:  # ABORTED: the move came late.
                raise
        time.sleep(random.uniform(0.2, 1))


if __name__ == "__main__":
    invite = sys.argv[1].strip() if len(sys.argv) in (2, 3) else sys.exit(__doc__)
    address = sys.argv[2] if len(sys.argv) == 3 else os.environ.get("REFEREE_SERVER", "localhost:50051")
    options = [("grpc.keepalive_time_ms", 15_000), ("grpc.max_reconnect_backoff_ms", 2_000)]
    stub = referee_pb2_grpc.RefereeServiceStub(grpc.insecure_channel(address, options))
    try:
        stub.GetServerInfo(pb.GetServerInfoRequest(), timeout=10)  # A wrong address fails here, at once.
        score = play(stub, invite).score
    except grpc.RpcError as error:
        sys.exit(f"{address}: {error.code().name}: {error.details()!r}")
    print(f"Game over: NS {score.ns}, EW {score.ew}")
