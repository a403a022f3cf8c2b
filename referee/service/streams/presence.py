"""Which seats are offline: they have had a stream, and have had none on any node for a while. It is not logged."""

from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress

from referee.engine.refusals import Refused
from referee.engine.seats import SEATS, Seat
from referee.engine.state import OVER
from referee.service.games.history import History
from referee.service.runtime.runtime import Runtime
from referee.service.runtime.store_guard import StoreGuard
from referee.service.streams.presence_board import Peer, PresenceBoard, Report
from referee.service.time.clock import Clock
from referee.service.time.outages import Outages

_OFFLINE_MILLIS = 10_000
_DEAD_NODE_MILLIS = 5000
# A seat that is forgotten is no longer offline, but a bot can still cover for it once it is overdue.
_REMEMBERED_MILLIS, _MOST_REMEMBERED = 86_400_000, 5000
_GAME_DIGITS = 16


def seat_key(history: History, seat: Seat) -> str:
    """It names one player's tenure in one game, also if a later game has the same id."""
    return f"{history.entries[0].hash[:_GAME_DIGITS]}{seat}{history.tenure(seat)}"


class Presence:
    def __init__(self, runtime: Runtime, clock: Clock, outages: Outages) -> None:
        self._runtime, self._clock, self._outages = runtime, clock, outages
        self._guard = StoreGuard()  # its own, since a failure here must not stop the clocks as an outage does
        self._board = PresenceBoard(runtime.store)
        self._streams: Counter[str] = Counter()
        self._left: dict[str, int] = {}
        """When each seat lost its last stream here, oldest first."""
        self._gone: set[str] = set()
        """The seats that have had no stream anywhere for long enough."""
        self._offline: set[str] = set()
        """Those of them that could have reconnected, as nobody can during an outage."""
        self._games_with_offline: set[str] = set()

    def is_gone(self, key: str) -> bool:
        return key in self._gone

    def connect(self, key: str) -> None:
        self._streams[key] += 1
        self._left.pop(key, None)
        self._gone.discard(key)
        self._offline.discard(key)

    def disconnect(self, key: str, history: History) -> None:
        self._streams[key] -= 1
        if not self._streams[key]:
            del self._streams[key]
            self._left[key] = self._clock.now()
        if history.entries and history.table.game.phase is OVER:
            for each in (key, *(seat_key(history, seat) for seat in SEATS)):
                self._left.pop(each, None)

    def offline(self, history: History) -> tuple[Seat, ...]:
        if not self._offline:
            return ()
        table = history.table
        if history.entries[0].hash[:_GAME_DIGITS] not in self._games_with_offline or table.game.phase is OVER:
            return ()
        # The log tells of a return on another node sooner than that node does, and of a player who now polls.
        active = history.active_since(self._clock.now() - _OFFLINE_MILLIS)
        silent = (seat for seat in SEATS if seat in table.players and seat not in active)
        return tuple(seat for seat in silent if seat_key(history, seat) in self._offline)

    async def sync(self) -> None:
        """Learns what the other nodes know, and tells them what this one does."""
        with suppress(Refused), self._guard:
            peers = await self._board.peers()
            now = self._clock.now()
            dead = {node: peer for node, peer in peers.items() if self._is_dead(peer, now)}
            living = [peer.report for node, peer in peers.items() if node not in dead]
            self._inherit(dead.values())
            self._judge(living, now)
            await self._board.publish(now, Report(self._streams, self._left), dead)

    def _is_dead(self, peer: Peer, now: int) -> bool:
        silence = now - max(peer.seen, self._outages.recovered)
        return silence > _DEAD_NODE_MILLIS or not self._runtime.store.shared

    def _inherit(self, dead: Iterable[Peer]) -> None:
        for peer in dead:
            _keep_latest(self._left, peer.report.left)
            _keep_latest(self._left, dict.fromkeys(peer.report.connected, peer.seen))

    def _judge(self, others: list[Report], now: int) -> None:
        def is_connected(key: str) -> bool:
            return key in self._streams or any(key in report.connected for report in others)

        recent = [(key, at) for key, at in self._left.items() if now - at < _REMEMBERED_MILLIS]
        self._left = {key: at for key, at in recent[-_MOST_REMEMBERED:] if not is_connected(key)}
        left = dict(self._left)
        for report in others:
            _keep_latest(left, {key: at for key, at in report.left.items() if not is_connected(key)})
        self._gone = {key for key, at in left.items() if now - at >= _OFFLINE_MILLIS}
        is_calm = now - self._outages.recovered >= _OFFLINE_MILLIS
        self._offline = set(self._gone) if is_calm else self._offline & self._gone
        self._games_with_offline = {key[:_GAME_DIGITS] for key in self._offline}


def _keep_latest(times: dict[str, int], more: Mapping[str, int]) -> None:
    for key, at in more.items():
        times[key] = max(at, times.get(key, at))
