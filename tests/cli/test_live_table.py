"""Claims, cover and clocks in `referee play`."""

import re

import pytest

from referee import Rules
from referee.protocol import Setup, TurnClock
from tests.cli.commands import AtTerminal, complaint, run, run_apart
from tests.engine.table import KITTY, ONE_SUIT_EACH, won_by_north


def on_lead(client, trump, **terms):
    """North, with the spades, is to lead. Gives the host's token and North's."""
    rules = Rules(claims=True, target=100)
    created = client.create_game(Setup(rules, dealer="W", deals=[ONE_SUIT_EACH], pause=True, **terms))
    north, *others = (client.join_game(created.invites[seat]) for seat in "NESW")
    for ticket, move in zip(
        (north, *others, north, north), (*won_by_north("4 up"), KITTY, f"up {trump}"), strict=True
    ):
        client.make_move(ticket, move)
    return created.host_token, north.token


def test_the_clocks_the_last_hand_and_a_claim_at_a_real_terminal(server, client, tmp_path):
    host, north = on_lead(
        client, "spades", clock=TurnClock(600_000, bank_millis=90_000), time_limit_millis=1_800_000
    )
    with AtTerminal(north, "--server", server.address, "--state", tmp_path) as terminal:
        terminal.see("You may type claim")
        assert re.search(r"\d:\d\d \+ 1:30 in the bank", terminal.text)
        assert re.search(r"hand 1 · last hand in [23]\d:\d\d", terminal.text)
        assert "hint · claim · concede · away · score · help · resign · quit" in terminal.text
        client.set_away(host, seat="E")
        terminal.see("East away")
        client.call_last_hand(host)
        terminal.see("The host calls the last hand.")
        terminal.see("hand 1 · last hand  ")
        terminal.enter("claim")
        terminal.see("You win!")
        terminal.enter()
        status, said = terminal.finish()
    assert status == 0 and "The round is over. NS win." in said
    told = run("watch", host, "--server", server.address).stdout
    assert re.search(r"North claims the rest.\n  North .*\n  East .*\n  South .*\n  West .*\nKitty", told)


def test_a_claim_is_refused_with_its_cause_and_a_concession_asks_first(server, client, tmp_path):
    host, north = on_lead(client, "hearts")
    command = ("play", north, "--server", server.address, "--state", tmp_path)
    said = run(*command, typed="claim\nconcde\nConcede\n\n").stdout
    for words in (
        "The rest are not sure: the ",
        "(Rule CLAIM-4)",
        "Did you mean concede?",
        "Concede? The other",
        "You play on.",
    ):
        assert words in said
    assert not client.get_game(host).results
    assert "North concedes the rest." in run(*command, typed="concede\nyes\n").stdout
    assert client.get_game(host).results[0].conceded_by == "N"


def test_away_and_back_line_by_line(server, client, tmp_path):
    created = client.create_game(Setup(dealer="W", bots="ESW"))
    command = ("play", created.invites["N"], "--server", server.address, "--state", tmp_path)
    assert "You are away. Type back" in run(*command, typed="away\n").stdout
    assert client.get_game(created.host_token).away == ("N",)
    said = run(*command, typed="back\n7 nt\n").stdout
    assert said.count("You are away") == 1 and "North is back." in said and "North bids 7 no trump." in said


@pytest.mark.slow
def test_a_turn_that_runs_over_is_shown_to_spend_the_bank(server, client, tmp_path):
    created = client.create_game(Setup(dealer="W", bots="ESW", clock=TurnClock(100, bank_millis=1_800_000)))
    with AtTerminal(created.invites["N"], "--server", server.address, "--state", tmp_path) as terminal:
        terminal.until(lambda screen: re.search(r"2\d:\d\d left in the", screen))
        terminal.enter("7 nt")
        terminal.see("Discard 6")
    client.abandon_game(created.host_token)
    told = run("watch", created.host_token, "--server", server.address)
    assert re.search(r"North uses [\d.]+ seconds? of the time bank.\nNorth bids", told.stdout)


@pytest.mark.slow
def test_a_local_game_has_claims_unless_its_rules_say_no(tmp_path):
    def play(*flags):
        return run_apart("play", "--state", tmp_path / "state", *flags)

    (tmp_path / "house.toml").write_text("claims = false")
    assert "Rules: standard, claims=true." in play().stdout
    assert "other rules" in complaint(play("--set", "claims=false"))
    assert "Rules: standard." in play("--new", "--rules", tmp_path / "house.toml").stdout
    assert "Rules: standard." in play("--rules", "standard").stdout
