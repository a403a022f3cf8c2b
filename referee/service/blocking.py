"""The referee for blocking callers: the same calls, run on an event loop in a thread of its own."""

from __future__ import annotations

from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from contextlib import suppress
from functools import wraps
from typing import Any, Concatenate, Generic, ParamSpec, Self, TypeVar

from referee.engine.refusals import Refused
from referee.protocol import GameSummary, Relayed, Update
from referee.service.access.callers import Caller
from referee.service.access.keys import Keys
from referee.service.access.limits import Limits
from referee.service.referee import Referee
from referee.service.runtime.loop_thread import LoopThread
from referee.service.streams.relay import Relay
from referee.service.streams.watch import Watch
from referee.store import Store

P = ParamSpec("P")
T = TypeVar("T")
S = TypeVar("S", Watch, Relay)


def _blocking(
    method: Callable[Concatenate[Any, P], Coroutine[Any, Any, T]],
) -> Callable[Concatenate[Any, P], T]:
    @wraps(method)
    def call(self: Any, /, *args: P.args, **kwargs: P.kwargs) -> T:
        loop: LoopThread = self._loop
        return loop.run(lambda: method(self._inner, *args, **kwargs))

    return call


class BlockingReferee:
    """`Referee` for code with no event loop. Use it as `with BlockingReferee(store, keys) as referee`.

    Any thread may call it. The store's methods run on the referee's own thread.
    """

    def __init__(
        self,
        store: Store,
        keys: Keys,
        *,
        limits: Limits | None = None,
        tick: float = 0.5,
        keep_days: float | None = None,
    ) -> None:
        self._inner = Referee(store, keys, limits=limits, tick=tick, keep_days=keep_days)
        self._loop = LoopThread()

    def __enter__(self) -> BlockingReferee:
        self._loop.start()
        try:
            self._loop.run(self._inner.__aenter__)
        except BaseException:
            self._loop.stop()
            raise
        return self

    def __exit__(self, *error: object) -> None:
        if self._loop.forked:  # it is the parent's to stop
            return
        try:
            self._loop.run(self._inner.__aexit__)
        finally:
            self._loop.stop()

    @property
    def healthy(self) -> bool:
        return self._inner.healthy and not self._loop.forked

    authenticate = _blocking(Referee.authenticate)
    create_game = _blocking(Referee.create_game)
    get_invitation = _blocking(Referee.get_invitation)
    join_game = _blocking(Referee.join_game)
    rematch = _blocking(Referee.rematch)
    get_rematch = _blocking(Referee.get_rematch)
    make_move = _blocking(Referee.make_move)
    get_game = _blocking(Referee.get_game)
    get_hint = _blocking(Referee.get_hint)
    export_log = _blocking(Referee.export_log)
    audit_game = _blocking(Referee.audit_game)
    audit_record = _blocking(Referee.audit_record)
    tally_files = _blocking(Referee.tally_files)
    replace_seat = _blocking(Referee.replace_seat)
    issue_token = _blocking(Referee.issue_token)
    set_away = _blocking(Referee.set_away)
    call_last_hand = _blocking(Referee.call_last_hand)
    abandon_game = _blocking(Referee.abandon_game)
    forfeit_game = _blocking(Referee.forfeit_game)
    list_games = _blocking(Referee.list_games)
    acknowledge_game = _blocking(Referee.acknowledge_game)
    delete_game = _blocking(Referee.delete_game)
    forget_player = _blocking(Referee.forget_player)

    def watch_game(
        self, caller: Caller, *, after: int = 0, views: bool = False, heartbeat: float | None = None
    ) -> BlockingWatch:
        async def watch() -> Watch:
            return self._inner.watch_game(caller, after=after, views=views, heartbeat=heartbeat)

        return BlockingWatch(self._loop, self._loop.run(watch))

    def relay(self, caller: Caller, *, heartbeat: float | None = None) -> BlockingRelay:
        return BlockingRelay(self._loop, self._inner.relay(caller, heartbeat=heartbeat))

    def finished_games(self, caller: Caller, *, poll: float = 1) -> Iterator[GameSummary]:
        """As `Referee.finished_games`."""
        return self._until_stopped(self._inner.finished_games(caller, poll=poll))

    def _until_stopped(self, games: AsyncIterator[GameSummary]) -> Iterator[GameSummary]:
        with suppress(Refused):
            yield from self._loop.each(games)


class _Stream(Generic[S, T]):
    def __init__(self, loop: LoopThread, stream: S) -> None:
        self._loop = loop
        self._inner: S = stream
        self._items: Iterator[T] | None = None

    def __enter__(self) -> Self:
        stream: Any = self._inner
        self._loop.run(stream.__aenter__)
        self._items = self._loop.each(stream)
        return self

    def __exit__(self, *error: object) -> None:
        with suppress(Refused):  # the referee stopped first
            self._loop.run(self._inner.__aexit__)

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> T:
        if self._items is None:
            raise RuntimeError("Enter the watch with `with` before reading it.")
        return next(self._items)


class BlockingWatch(_Stream[Watch, Update]):
    """`with` it, then `for` its updates."""

    make_move = _blocking(Watch.make_move)


class BlockingRelay(_Stream[Relay, Relayed]):
    """`with` it, then `for` its batches. Other threads may subscribe and move meanwhile."""

    subscribe = _blocking(Relay.subscribe)
    drop = _blocking(Relay.drop)
    make_move = _blocking(Relay.make_move)
    follow_finished_games = _blocking(Relay.follow_finished_games)
