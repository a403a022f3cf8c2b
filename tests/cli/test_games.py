"""`referee games`, and the operator's calls behind it."""

import json
from datetime import UTC, datetime, timedelta
from uuid import uuid4

import pytest

from referee.cli.game_list import parse_time
from referee.client import Client, Hosted
from referee.protocol import Player, Setup
from referee.v1 import referee_pb2 as pb
from tests.cli.commands import complaint, run
from tests.server.tables import refused
from tests.servers import Server, bearer
from tests.store.opening import eventually


class Evening:
    """Two ended games and an open one, under a label of their own."""

    def __init__(self, server, client):
        self.server, self.client, self.night = server, client, uuid4().hex
        players = {
            seat: Player(f"{seat}-{self.night}", name) for seat, name in zip("NESW", NAMES, strict=True)
        }
        setup = Setup(dealer="W", players=players, labels={"night": self.night})
        self.ids = [client.create_game(setup).game_id for _ in range(3)]
        client.set_away(Hosted(self.ids[0], "W"))
        for game_id in self.ids[:2]:
            client.make_move(Hosted(game_id, "E"), "resign")

    def games(self, *arguments, labelled=True):
        label = ["--label", f"night={self.night}"] if labelled else []
        key = self.server.keys.operator_key
        return run("games", *arguments, *label, "--server", self.server.address, REFEREE_OPERATOR_KEY=key)

    def listed(self, *filters):
        lines = self.games("--json", *filters).stdout.splitlines()
        return {game["game_id"]: game for game in map(json.loads, lines)}


NAMES = ("Ada", "Ben", "Cy", "Di")


@pytest.fixture
def evening(server):
    with Client(server.address, operator_key=server.keys.operator_key) as client:
        yield Evening(server, client)


def test_games_are_listed_by_state_player_and_time(evening):
    first, second, playing = evening.ids
    [line] = [line for line in evening.games().stdout.splitlines() if line.startswith(first)]
    assert "Ada & Cy v Ben & Di  NS won (resigned)" in line and "absences: W 1" in line
    game = evening.listed()[first]
    assert game["absences"] == {"W": 1} and game["ended"] >= game["created"]
    assert evening.listed("--state", "playing").keys() == {playing}
    assert evening.listed("--ended-since", "1h").keys() == {first, second}
    assert first in evening.listed("--ended-since", game["ended"], "--created-before", "2999-01-01")
    assert first not in evening.listed("--ended-before", game["ended"])
    assert not evening.listed("--created-since", "2999-01-01 19:30")
    evening.client.forget_player(f"N-{evening.night}")
    assert "Ada" not in evening.games().stdout and not evening.listed("--player", f"N-{evening.night}")
    assert len(evening.listed("--player", f"E-{evening.night}")) == 3


def test_an_evening_is_ranked_in_two_commands(evening, tmp_path):
    for _ in range(2):
        exported = evening.games("export", tmp_path / "logs", "--ended-since", "6h")
        assert exported.stdout == f"Exported 2 games to {tmp_path / 'logs'}.\n"
    ranked = run("tally", tmp_path / "logs")
    assert ranked.returncode == 0 and f"N-{evening.night}" in ranked.stdout
    (other := tmp_path / "logs" / f"{evening.ids[0]}.jsonl").write_text("notes")
    again = evening.games("export", tmp_path / "logs")
    assert "would overwrite" in complaint(again) and "Exported 2 games" in again.stdout
    assert other.read_text() == "notes"


def test_forfeits_and_deletions_need_consent_and_pass_over_games_that_they_do_not_fit(evening):
    before = evening.listed()
    for action in (["delete"], ["forfeit", "NS"]):
        assert "add --yes" in complaint(evening.games(*action), 2)
    assert evening.listed() == before
    assert "has not ended" in complaint(
        evening.games("delete", "--game", evening.ids[2], "--yes", labelled=False)
    )
    assert evening.games("delete", "--yes").stdout == "Deleted 2 games.\n"
    assert evening.games("forfeit", "NS", "--yes").stdout == "Forfeited 1 game.\n"
    assert [game["end"]["winner"] for game in evening.listed().values()] == ["EW"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("export", "Name a folder"),
        ("export -", "standard output"),
        ("forfeit", "Name the team"),
        ("delete abc", "takes only options"),
        ("delete --game abc --state ended", "in place of the filters"),
        ("--ended-since yesterday", "is not a time"),
        ("--ended-since 99999999999d", "is not a time"),
        ("list", "--operator-key"),
    ],
)
def test_a_mistake_is_explained_before_any_call(arguments, message):
    assert message in complaint(run("games", *arguments.split()), 2)


def test_a_time_is_local_or_so_long_ago():
    assert parse_time("2026-03-14 19:30") == datetime(2026, 3, 14, 19, 30).astimezone()
    earliest = datetime.now(UTC) - timedelta(days=2)
    assert earliest <= parse_time("2d") <= datetime.now(UTC) - timedelta(days=2)


def test_a_time_outside_the_calendar_is_refused(server):
    with refused("MALFORMED"):
        request = pb.ListGamesRequest(ended_since={"seconds": 2**62})
        server.stub.ListGames(request, metadata=bearer(server.keys.operator_key))


@pytest.mark.slow
async def test_a_server_with_keep_days_deletes_what_is_acknowledged(tmp_path):
    with Server(tmp_path) as server, Client(server.address, operator_key=server.keys.operator_key) as client:
        ids = Evening(server, client).ids
        client.acknowledge_game(ids[0])
    with Server(tmp_path, "--keep-days", "1e-9") as server:
        await eventually(lambda: "game deleted" in server.log)
        assert stored_ids(server) == sorted(ids[1:])


def stored_ids(server):
    page = server.stub.ListGames(pb.ListGamesRequest(), metadata=bearer(server.keys.operator_key))
    return sorted(game.game_id for game in page.games)
