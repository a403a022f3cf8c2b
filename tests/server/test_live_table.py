"""What a live table needs, through the Python client and a real server."""

from referee import CLAIM, Rules
from referee.audit import audit
from referee.client import Client, Hosted
from referee.protocol import LastHandCalled, Player, PlayerAway, PlayerBack, Setup, TurnClock
from tests.engine.table import KITTY, ONE_SUIT_EACH

HOUR = 3_600_000


def test_a_player_steps_out_comes_back_and_claims_the_last_hand(server):
    setup = Setup(
        Rules(claims=True, target=99),
        dealer="N",
        deals=[ONE_SUIT_EACH],
        clock=TurnClock(HOUR, bank_millis=2 * HOUR),
        time_limit_millis=3 * HOUR,
        bot_millis=60_000,
    )
    with Client(server.address) as client:
        created = client.create_game(setup)
        seats = {seat: client.join_game(code, Player(f"id-{seat}")) for seat, code in created.invites.items()}
        client.set_away(seats["N"])
        client.set_away(created.host_token, seat="east")
        client.call_last_hand(created.host_token)
        view = client.get_game(seats["E"])
        assert (view.away, view.last_hand, view.prompt.legal_moves) == (("N", "E"), True, ())
        assert (view.banks, view.clock) == (dict.fromkeys("NESW", 2 * HOUR), setup.clock)
        assert view.round_ends == view.prompt.deadline and view.time_limit_millis == 3 * HOUR
        client.set_away(seats["E"], away=False)
        for seat, move in zip(
            "ESWNNN", ("pass", "pass", "pass", "4 uptown", KITTY, "uptown spades"), strict=True
        ):
            update = client.make_move(seats[seat], move)
        assert CLAIM in update.prompt.optional_moves
        view = client.make_move(seats["N"], "claim").view
        assert (view.end.reason, view.winner, view.last_result.claimed_by) == ("last-hand", "NS", "N")
        assert tuple(view.last_result.shown["W"]) == ONE_SUIT_EACH.hands["W"]
        with client.watch_game(created.spectator_token) as watch:
            events = [entry.event for update in watch for entry in update.entries]
        assert events[6:10] == [
            PlayerAway("N", False),
            PlayerAway("E", True),
            LastHandCalled(True),
            PlayerBack("E"),
        ]
        report = audit(client.export_log(seats["S"]), public_key=server.keys.public_keys[0])
        assert (report.verdict, report.winner, report.players["E"]) == ("clean", "NS", "id-E")


def test_a_platform_speaks_for_a_seat_of_a_hosted_game(server):
    with Client(server.address, operator_key=server.keys.operator_key) as client:
        game_id = client.create_game(Setup(players={"S": Player("ada")}, bots="NEW", dealer="E")).game_id
        client.set_away(Hosted(game_id, "S"))
        assert client.get_game(Hosted(game_id)).away == ("S",)
        client.set_away(Hosted(game_id), False, "S")
        assert client.get_game(Hosted(game_id, "S")).prompt.legal_moves
