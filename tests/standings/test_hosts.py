"""Forfeits by a host, hosts who play, rematches and closed deals."""

import pytest

from referee import Rules
from referee.engine.events import Ending
from referee.engine.seats import Seat, Tally, Team
from referee.log.events import PlayerJoined
from tests.audit.served import Server
from tests.cli.commands import run
from tests.engine.table import ONE_SUIT_EACH
from tests.standings.evenings import named, reasons, tally, teams

FOUR = named("Ada", "Bo", "Cy", "Di")


def no_show(seed, seats):
    server = Server(seed=seed, seated=False, forge=FOUR)
    for seat in seats:
        server.act(PlayerJoined(Seat(seat)))
    return server.forfeit(Team.EW).export()


@pytest.mark.parametrize("seats", ["NS", "NES"])
def test_each_forfeit_before_the_deal_is_a_win_and_a_loss(seats):
    found = tally(no_show(1, seats), no_show(2, seats), no_show(2, seats))
    assert [(team["wins"], team["games"]) for team in found["teams"]] == [(2, 2), (0, 1), (0, 1)]
    assert found["teams"][0]["name"] == "Ada & Cy" and reasons(found) == [("file3", "repeat")]
    came = [(each["wins"], each["games"]) for each in found["players"] if each["name"] == "Bo"]
    assert came == [(0, 2)] * ("E" in seats)


def test_a_forfeit_at_an_empty_table_counts_for_nobody():
    assert reasons(tally(no_show(1, ""))) == [("file1", "empty")]


def test_a_forfeit_is_no_copy_of_one_on_paper():
    found = tally(Server(forge=FOUR).forfeit(Team.EW).export(), "Players: Ada, Bo, Cy, Di\nForfeit: EW\n")
    assert (teams(found), reasons(found)) == ({"Ada & Cy": 2, "Bo & Di": 0}, [])
    assert any("may be one game" in note for note in found["notes"])


def test_a_host_who_plays_and_abandons_is_named_in_every_form(tmp_path):
    log = Server(forge=FOUR, host_seat=Seat("N"), score=Tally(0, 5)).end(Ending.ABANDONED).export()
    (tmp_path / "game.jsonl").write_text(log)
    said = "The host, 'Ada', played North and abandoned the game with the score at NS 0, EW 5."
    assert said in run("tally", tmp_path, "--csv", tmp_path / "out.csv").stdout
    assert said in (tmp_path / "out.csv").read_text()
    assert tally(log)["ended_by_playing_host"] == [
        {"file": "file1", "seat": "N", "player_id": "Ada", "ending": "abandoned", "score": {"NS": 0, "EW": 5}}
    ]


def test_a_rematch_is_another_game():
    games = [Server(Rules(max_hands=1), 1, FOUR), Server(Rules(max_hands=1), 2, FOUR, rematch_of="game-1")]
    found = tally(*(game.play().export() for game in games))
    assert (found["games"], found["notes"], sum(teams(found).values())) == (2, [], 2)
    assert "ended_by_playing_host" not in found


def test_an_export_without_its_closed_deal_gives_way_to_the_hosts():
    server = Server(forge=FOUR, deals=[ONE_SUIT_EACH])
    closed, whole = server.export(), server.forfeit(Team.EW).export()
    assert "only the host's export" in tally(closed)["left_out"][0]["message"]
    assert teams(tally(closed, whole)) == {"Ada & Cy": 1, "Bo & Di": 0}
