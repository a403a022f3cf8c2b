"""Players who drop or stall, as the terminal shows them."""

import pytest

from referee import Rules
from referee.protocol import PlayerBack, Setup, TurnClock
from tests.cli.commands import AtTerminal

pytestmark = pytest.mark.slow


def test_a_bot_covers_for_players_who_are_offline(client, where):
    created = client.create_game(Setup(dealer="W"))
    dropped = [client.join_game(created.invites[seat]) for seat in "NE"]
    for ticket in dropped:
        with client.watch_game(ticket) as watch:
            next(watch)
    with (
        AtTerminal(created.invites["S"], **where) as screen,
        AtTerminal(created.invites["W"], "--plain", "--no-bell", **where) as plain,
        AtTerminal(created.spectator_token, command="watch", **where) as watcher,
    ):
        for terminal in (screen, plain, watcher):
            terminal.see("North is offline.")
            terminal.see("East is offline.")
        assert "North offline" in screen.text
        screen.enter("cover")
        screen.see("Say which seat")
        plain.enter("cover east")
        screen.see("North is offline. Type cover to have")
        screen.enter("cover")
        plain.see("South asks a bot to cover for North.")
        screen.see("Your bid")
        assert set(client.get_game(created.host_token).away) == {"N", "E"}
        plain.child.sendintr()  # while a thread still waits for a line
        assert plain.finish()[0] == 0


def test_a_player_whom_the_clock_sent_away_is_told_and_comes_back(client, where):
    setup = Setup(Rules(target=1000), bots="ESW", clock=TurnClock(300), bot_millis=100)
    created = client.create_game(setup)
    with AtTerminal(created.invites["N"], **where) as terminal:
        terminal.see("The table could not wait")
        terminal.enter("back")
        with client.watch_game(created.host_token) as watch:
            events = (entry.event for update in watch for entry in update.entries)
            assert any(isinstance(event, PlayerBack) for event in events)
    client.abandon_game(created.host_token)


def test_a_slow_bot_takes_its_seat_back(client, where):
    created = client.create_game(Setup(Rules(target=1000), bots="ESW", clock=TurnClock(100), bot_millis=100))
    with (
        AtTerminal(created.invites["N"], "--delay", 1, command="bot", **where),
        AtTerminal(created.spectator_token, command="watch", **where) as watcher,
    ):
        watcher.until(lambda _: b"North is back." in watcher.raw)
    client.abandon_game(created.host_token)
