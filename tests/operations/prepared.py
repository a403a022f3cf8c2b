"""Games that are in a server's store before it starts."""

import asyncio

from referee import Rules
from referee.cli.data import keys_in, store_in
from referee.engine.check import legal_moves
from referee.protocol import Setup
from referee.service import Referee
from referee.service.games.transaction import begin
from tests.service.hosting import OPERATOR, hosted


def prepare(data, work):
    keys = keys_in(data)

    async def run():
        async with Referee(store_in(data, None), keys) as referee:
            return await work(referee)

    return asyncio.run(run())


def game_with_a_bot_on_turn(data):
    """As a crash leaves it: North, East and South are bots, and North has not bid."""

    async def work(referee):
        referee.end_watches()
        return await hosted(referee, "NES", dealer="W")

    return prepare(data, work)


def _play_it_all(history):
    """As one command, which is far quicker than playing it."""
    transaction = begin(history)
    while (game := transaction.table.game).turn is not None:
        transaction.move(game.turn, legal_moves(game)[-1])
        transaction.carry_on(now=0)
    return transaction, None


def _lasting(hands):
    return Rules.preset("standard", target=0, max_hands=hands)


def finished_game(data, hands):
    async def work(referee):
        game_id = await hosted(referee, rules=_lasting(hands))
        await referee._games.command(game_id, _play_it_all)
        return game_id

    return prepare(data, work)


def spectated_game(data, hands):
    """The spectator token of a finished game that had invites."""

    async def work(referee):
        created = await referee.create_game(OPERATOR, Setup(_lasting(hands)))
        for invite in created.invites.values():
            await referee.join_game(await referee.authenticate(invite))
        await referee._games.command(created.game_id, _play_it_all)
        return created.spectator_token

    return prepare(data, work)
