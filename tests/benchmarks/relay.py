"""A platform's tables on one `Relay`. Its players pick legal moves at random, as on the other transports."""

import asyncio

from referee.v1 import game_pb2
from referee.v1 import referee_pb2 as pb
from tests.benchmarks.tables import ENDLESS, RefereeTable, request_id

SEATS = range(game_pb2.SEAT_NORTH, game_pb2.SEAT_WEST + 1)
_MOST_ORDERS = 150
"""In one message, which the generator sends as one HTTP/2 frame."""


class Platform:
    """What is ordered in one turn of the loop goes out in one message, as with our own clients."""

    def __init__(self, connection, key):
        self.connection, self.key, self.tables, self._orders = connection, key, {}, []
        self._stream = connection.open("Relay", key, pb.RelayRequest(), self._told, more=True)

    def order(self, field, message):
        if not self._orders:
            asyncio.get_running_loop().call_soon(self._send)
        self._orders.append((field, message))

    def _send(self):
        orders, self._orders = self._orders, []
        for start in range(0, len(orders), _MOST_ORDERS):
            request = pb.RelayRequest()
            for field, message in orders[start : start + _MOST_ORDERS]:
                getattr(request, field).append(message)
            self.connection.send(self._stream, request)

    def _told(self, data):
        for news in pb.RelayResponse.FromString(data or b"").updates:
            assert not news.HasField("ended"), news.ended
            if table := self.tables.get(news.game_id):
                table.take(news.seat - SEATS[0], news.update)


class RelayedTable(RefereeTable):
    """A move is done when all four seats' updates and the mover's answer have arrived."""

    def __init__(self, platform):
        super().__init__([])
        self._platform, self.game_id = platform, None

    async def create(self, options=ENDLESS):
        players = [{"seat": seat, "name": f"player-{seat}", "player_id": f"player-{seat}"} for seat in SEATS]
        request = pb.CreateGameRequest(request_id=request_id(), options=options, players=players)
        created = await self._platform.connection.call("CreateGame", self._platform.key, request)
        self.game_id = pb.CreateGameResponse.FromString(created).game_id

    async def subscribe(self, seats=SEATS):
        self._platform.tables[self.game_id], self._prompts = self, [None] * 4
        for seat in seats:
            self._platform.order("subscribe", pb.WatchGameRequest(game_id=self.game_id, seat=seat))
        await self._await(len(seats))

    async def seat(self, options=ENDLESS):
        if self._platform.tables.pop(self.game_id, None):
            for seat in SEATS:
                self._platform.order("drop", pb.Viewer(game_id=self.game_id, seat=seat))
        await self.create(options)
        await self.subscribe()

    def send(self, seat, request):
        request.game_id, request.seat = self.game_id, SEATS[seat]
        self._platform.order("moves", request)
