"""The blocking client. It runs the async client's own code, on connections that block."""

from __future__ import annotations

from collections.abc import Callable, Coroutine, Iterator, Sequence
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Self, TypeVar, cast

from referee.client.calls import AsyncClient
from referee.client.connections import BlockingConnection
from referee.client.relay import AsyncRelay
from referee.client.watch import AsyncWatch, Progress
from referee.log.files import StrPath
from referee.protocol import GameView, Relayed, Update

P = ParamSpec("P")
T = TypeVar("T")


def _finish(work: Coroutine[Any, Any, T]) -> T:
    try:
        work.send(None)
    except StopIteration as done:
        return cast("T", done.value)
    raise AssertionError("a blocking connection never suspends")


def _blocking(
    method: Callable[Concatenate[Any, P], Coroutine[Any, Any, T]],
) -> Callable[Concatenate[Any, P], T]:
    @wraps(method)
    def call(self: Any, /, *args: P.args, **kwargs: P.kwargs) -> T:
        return _finish(method(self._inner, *args, **kwargs))

    return call


def _watching(method: Callable[Concatenate[Any, P], AsyncWatch]) -> Callable[Concatenate[Any, P], Watch]:
    @wraps(method)
    def call(self: Any, /, *args: P.args, **kwargs: P.kwargs) -> Watch:
        return Watch(method(self._inner, *args, **kwargs))

    return call


class Watch(Progress):
    """Each entry once and in order, until the game's final event. Get one from `watch_game` or `play`."""

    def __init__(self, inner: AsyncWatch) -> None:
        self._inner, self._cursor = inner, inner._cursor
        self._stream = inner._stream

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Update:
        update = _finish(self._inner._next())
        if update is None:
            raise StopIteration
        return update

    def turns(self) -> Iterator[GameView]:
        """The view whenever this seat is to move, and again after a move that the rules refuse."""
        view = None
        while view := _finish(self._inner._next_turn(view)):
            yield view

    move = _blocking(AsyncWatch.move)
    close = _blocking(AsyncWatch.close)


class Relay:
    """`AsyncRelay` for blocking code. Any thread may call its methods, and one must keep iterating."""

    def __init__(self, inner: AsyncRelay) -> None:
        self._inner = inner

    def __enter__(self) -> Self:
        _finish(self._inner.__aenter__())
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Relayed:
        relayed = _finish(self._inner._next())
        if relayed is None:
            raise StopIteration
        return relayed

    subscribe = _blocking(AsyncRelay.subscribe)
    drop = _blocking(AsyncRelay.drop)
    make_move = _blocking(AsyncRelay.make_move)
    follow_finished_games = _blocking(AsyncRelay.follow_finished_games)
    close = _blocking(AsyncRelay.close)


class _BlockingCalls(AsyncClient):
    """Its coroutines wait without suspending, so `_finish` can run them."""

    _connection_type = BlockingConnection


class Client:
    """`AsyncClient` for blocking code, with the same arguments and no event loop. Threads may share one."""

    def __init__(
        self,
        server: str | Sequence[str] = "localhost:50051",
        *,
        tls: bool = False,
        ca: StrPath | bytes | None = None,
        operator_key: str | None = None,
        public_key: str | None = None,
        timeout: float = 10,
        patience: float = 60,
        first_patience: float = 1,
        heartbeat: float = 5,
    ) -> None:
        self._inner = _BlockingCalls(
            server,
            tls=tls,
            ca=ca,
            operator_key=operator_key,
            public_key=public_key,
            timeout=timeout,
            patience=patience,
            first_patience=first_patience,
            heartbeat=heartbeat,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def relay(self) -> Relay:
        """Any number of seats and spectators on one stream, for the operator key. Use it in a `with`."""
        return Relay(self._inner.relay())

    close = _blocking(AsyncClient.close)
    list_presets = _blocking(AsyncClient.list_presets)
    describe_rules = _blocking(AsyncClient.describe_rules)
    get_server_info = _blocking(AsyncClient.get_server_info)
    create_game = _blocking(AsyncClient.create_game)
    get_invitation = _blocking(AsyncClient.get_invitation)
    join_game = _blocking(AsyncClient.join_game)
    rematch = _blocking(AsyncClient.rematch)
    get_rematch = _blocking(AsyncClient.get_rematch)
    make_move = _blocking(AsyncClient.make_move)
    get_game = _blocking(AsyncClient.get_game)
    get_hint = _blocking(AsyncClient.get_hint)
    watch_game = _watching(AsyncClient.watch_game)
    play = _watching(AsyncClient.play)
    export_log = _blocking(AsyncClient.export_log)
    audit_game = _blocking(AsyncClient.audit_game)
    audit_record = _blocking(AsyncClient.audit_record)
    audit_file = _blocking(AsyncClient.audit_file)
    tally_files = _blocking(AsyncClient.tally_files)
    replace_seat = _blocking(AsyncClient.replace_seat)
    issue_token = _blocking(AsyncClient.issue_token)
    set_away = _blocking(AsyncClient.set_away)
    call_last_hand = _blocking(AsyncClient.call_last_hand)
    abandon_game = _blocking(AsyncClient.abandon_game)
    forfeit_game = _blocking(AsyncClient.forfeit_game)
    list_games = _blocking(AsyncClient.list_games)
    acknowledge_game = _blocking(AsyncClient.acknowledge_game)
    delete_game = _blocking(AsyncClient.delete_game)
    forget_player = _blocking(AsyncClient.forget_player)
