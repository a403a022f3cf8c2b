"""Four players who pick legal moves at random, each on a connection of its own, for either kind of server."""

import asyncio
import json
import os
import random
from functools import partial
from urllib.request import ProxyHandler, Request, build_opener

from referee.v1 import game_pb2
from referee.v1 import referee_pb2 as pb

ENDLESS = {"target": "0", "max_hands": "500"}
ONE_HAND = {"target": "0", "max_hands": "1"}


class Table:
    """`seat` starts a new game. `move` is done when all four have the move, and sets `hand_over`."""

    def __init__(self, connections):
        self.connections = connections
        self.hand_over = False

    def _await(self, count):
        self._missing, self._all_in = count, asyncio.get_running_loop().create_future()
        return self._all_in

    def _one_in(self):
        self._missing -= 1
        if not self._missing:
            self._all_in.set_result(None)


class RefereeTable(Table):
    """On `Play`, or with `unary` on `MakeMove` and `WatchGame`. The mover also waits for its answer."""

    def __init__(self, connections):
        super().__init__(connections)
        self._streams, self._prompts = [], [None] * 4

    async def seat(self, options=ENDLESS, unary=False, clock=None):
        request = pb.CreateGameRequest(request_id=request_id(), options=options, clock=clock)
        created = pb.CreateGameResponse.FromString(await self.connections[0].call("CreateGame", "", request))
        self._tokens, self._seq = [], 0
        for connection, invite in zip(self.connections, created.invites, strict=True):
            name = f"player-{invite.seat}"
            request = pb.JoinGameRequest(
                request_id=request_id(), name=name, player_id=name, entropy=os.urandom(32)
            )
            joined = pb.JoinGameResponse.FromString(await connection.call("JoinGame", invite.code, request))
            self._tokens.append(joined.token)
        await self.connect(unary)

    async def connect(self, unary):
        self.leave()
        self._unary, self._prompts = unary, [None] * 4
        watch = pb.WatchGameRequest(after_seq=self._seq)
        rpc, request = ("WatchGame", watch) if unary else ("Play", pb.PlayRequest(start=watch))
        self._streams = [
            connection.open(rpc, self._tokens[seat], request, partial(self._told, seat), more=not unary)
            for seat, connection in enumerate(self.connections)
        ]
        await self._await(4)

    def leave(self):
        for connection, stream in zip(self.connections, self._streams, strict=False):
            connection.cancel(stream)
        self._streams = []

    @property
    def game_over(self):
        return self._prompts[0].phase == game_pb2.PHASE_OVER

    def move(self):
        seat = self._prompts[0].turn - game_pb2.SEAT_NORTH
        prompt = self._prompts[seat]
        if prompt.legal_moves:
            move = random.choice(prompt.legal_moves)
        else:
            move = {"discard": {"cards": random.sample(list(prompt.discard.cards), prompt.discard.count)}}
        request = pb.MakeMoveRequest(move=move, request_id=request_id(), expected_seq=prompt.seq)
        self.send(seat, request)
        self.hand_over = False
        return self._await(5)

    def send(self, seat, request):
        if self._unary:
            self.connections[seat].open("MakeMove", self._tokens[seat], request, self._answered)
        else:
            self.connections[seat].send(self._streams[seat], pb.PlayRequest(move=request))

    def _answered(self, data):
        if data is not None:
            assert pb.MakeMoveResponse.FromString(data).events
            self._one_in()

    def _told(self, seat, data):
        if data is not None:
            self.take(seat, pb.PlayResponse.FromString(data))

    def take(self, seat, response):
        if response.receipts:
            self.hand_over = True
        known = self._prompts[seat]
        if response.HasField("prompt") and (known is None or response.prompt.seq > known.seq):
            self._prompts[seat], self._seq = response.prompt, response.prompt.seq
            self._one_in()
        for answer in response.answers:
            assert answer.seq, answer.refusal
            self._one_in()


def request_id():
    return os.urandom(16).hex()


class BoardgameTable(Table):
    def __init__(self, connections, address):
        super().__init__(connections)
        self._lobby, self._states = f"http://{address}/games/whist", [None] * 4
        for seat, connection in enumerate(connections):
            connection.receive = partial(self._told, seat)

    async def seat(self):
        await asyncio.to_thread(self._join)
        for seat, connection in enumerate(self.connections):
            connection.emit("sync", self._match, str(seat), self._credentials[seat], 4)
        await self._await(4)

    def _join(self):
        self._match = self._post("create", numPlayers=4)["matchID"]
        self._credentials = [
            self._post(f"{self._match}/join", playerID=seat, playerName=f"player-{seat}")["playerCredentials"]
            for seat in "0123"
        ]

    def _post(self, path, **body):
        request = Request(
            f"{self._lobby}/{path}", json.dumps(body).encode(), {"Content-Type": "application/json"}
        )
        with _DIRECT.open(request, timeout=60) as response:
            return json.load(response)

    def move(self):
        player = self._states[0]["ctx"]["currentPlayer"]
        seat = int(player)
        state = self._states[seat]
        hand, trick = state["G"]["hand"], state["G"]["trick"]
        card = random.choice([card for card in hand if trick and card[1] == trick[0][1]] or hand)
        payload = {"type": "play", "args": [card], "playerID": player, "credentials": self._credentials[seat]}
        action = {"type": "MAKE_MOVE", "payload": payload}
        self.connections[seat].emit("update", action, state["_stateID"], self._match, player)
        return self._await(4)

    def _told(self, seat, name, match, body, log=None):
        if name in ("sync", "update"):
            state = body["state"] if name == "sync" else body
            assert name == "sync" or state["_stateID"] > self._states[seat]["_stateID"], "a move was refused"
            self._states[seat], self.hand_over = state, "gameover" in state["ctx"]
            self._one_in()


_DIRECT = build_opener(ProxyHandler({}))
