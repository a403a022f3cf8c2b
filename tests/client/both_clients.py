"""The blocking client behind the async one's interface, so that each test is written once and run on both."""

import asyncio

import pytest

from referee import Rules
from referee.bots import choose
from referee.client import AsyncClient, Client
from referee.protocol import Player

ONE_HAND = Rules(max_hands=1)


class _OnThreads:
    def __init__(self, inner):
        self._inner = inner

    def __getattr__(self, name):
        found = getattr(self._inner, name)
        if name in ("watch_game", "play", "turns", "relay"):
            return lambda *args, **kwargs: _OnThreads(found(*args, **kwargs))
        if callable(found):
            return lambda *args, **kwargs: asyncio.to_thread(found, *args, **kwargs)
        return found

    async def __aenter__(self):
        self._inner.__enter__()
        return self

    async def __aexit__(self, *error):
        self._inner.__exit__(*error)

    def __aiter__(self):
        return self

    async def __anext__(self):
        item = await asyncio.to_thread(next, self._inner, None)
        if item is None:
            raise StopAsyncIteration
        return item


def blocking(*args, **kwargs):
    return _OnThreads(Client(*args, **kwargs))


both_clients = pytest.mark.parametrize("make_client", [blocking, AsyncClient], ids=["blocking", "async"])
both_streams = pytest.mark.parametrize("stream", ["watch_game", "play"])


def bot_move(view):
    return choose(view, view.prompt.legal_moves)


async def seated(client, setup):
    """The game, and a ticket for each seat that is not a bot's."""
    created = await client.create_game(setup)
    invites = created.invites.items()
    return created, {
        seat: await client.join_game(code, Player(f"id-{seat}", seat.word)) for seat, code in invites
    }


async def play_out(watch):
    async with watch:
        async for view in watch.turns():
            await watch.move(bot_move(view))
    return watch
