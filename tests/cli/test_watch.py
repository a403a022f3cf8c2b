import pytest

from referee import Game, Rules
from referee.bots import choose
from referee.cli.story import Story, cards_text
from referee.client import Client
from referee.engine.events import Ending, GameEnded
from referee.engine.rules import PRESETS
from referee.engine.seats import Seat, Tally
from referee.log.entries import read_log
from referee.log.events import shown
from referee.narration import ending_text
from referee.protocol import Player, Setup
from tests.cli.commands import complaint, run


@pytest.fixture(scope="module")
def resigned(server):
    """North saw a hand, bid and resigned."""
    with Client(server.address) as client:
        created = client.create_game(Setup(dealer="W"))
        tickets = [client.join_game(code, Player("[red]\u202eid")) for code in created.invites.values()]
        hand = client.make_move(tickets[0], "4 uptown").view.hand
        client.make_move(tickets[0], "resign")
    return created, tickets[0], cards_text(hand).plain


def test_a_spectator_is_told_the_game_and_no_card(server, resigned):
    created, _, hand = resigned
    result = run("watch", created.spectator_token, "--server", server.address)
    assert result.returncode == 0 and hand not in result.stdout
    for line in ("[red]\\u202eid sits North.", "Hand 1. West deals.", "North bids 4 uptown."):
        assert line in result.stdout.splitlines()
    assert "North resigned. EW win. Final score: NS 0, EW 0.\nReceipt: " in result.stdout
    key = server.keys.operator_key
    assert (
        run("watch", created.game_id, "--operator-key", key, "--server", server.address).stdout
        == result.stdout
    )


def test_a_seat_sees_its_hand(server, resigned):
    _, ticket, hand = resigned
    assert f"North  {hand}\n" in run("watch", "--server", server.address, REFEREE_TOKEN=ticket.token).stdout


def test_what_is_no_viewers_token(server, resigned):
    created = resigned[0]
    assert "invite" in complaint(run("watch", created.invites["N"], "--server", server.address), 2)
    assert "operator key" in complaint(run("watch", created.game_id, "--server", server.address), 2)
    complaint(run("watch", created.host_token[:-32] + "0" * 32, "--server", server.address))


@pytest.mark.parametrize("preset", PRESETS)
def test_every_card_and_score_is_told_under_every_preset(preset, tmp_path):
    game = Game(Rules.preset(preset, max_hands=1), seed=3)
    while not game.over:
        game.move(game.turn, choose(game.view(game.turn), game.legal_moves()))
    game.save(tmp_path / "log")
    story = Story(by_trick=True)
    told = [line.plain for e in read_log(tmp_path / "log") for line in story.tell(shown(e.event, None))]
    winners = [line.split()[-1][0] for line in told if "  to " in line]
    assert winners == [seat for result in game.results for seat in result.trick_winners]
    assert told[-1].endswith(f"{game.winner} win. Final score: {game.score}.")


@pytest.mark.parametrize("ending", Ending)
def test_every_ending_has_its_sentence(ending):
    assert ending_text(GameEnded(ending, None, Tally(1, 2), Seat.N)).endswith(
        "Nobody wins. Final score: NS 1, EW 2."
    )
