"""One invite for a table, rematches, games without hints, and closed deals."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from referee import Rules
from referee.audit import audit_file
from referee.cli.story import Story
from referee.engine.seats import Tally
from referee.log.events import LastHandCalled
from referee.protocol import Setup
from tests.audit.served import Server
from tests.cli.commands import AtTerminal, complaint, run, run_apart
from tests.engine.table import ONE_SUIT_EACH


def test_people_on_one_machine_join_by_one_invite_and_come_back(client, where):
    flags = ("create", "--one-link", "--rematches", "--no-hints", "--host-seat", "north")
    created = json.loads(run(*flags, "--json", **where).stdout)
    host = created["host_token"]
    client.join_game(created["table_invite"], seat="S")
    client.join_game(created["invites"]["N"])

    def play(*flags):
        return run("play", created["table_invite"], *flags, **where)

    assert "Still free: East and West." in complaint(play("--name", "Bo", "--seat", "S"))
    client.replace_seat(host, "E", bot=True)
    client.set_away(host, seat="N")
    client.set_away(host, seat="S")
    for _ in range(2):
        assert "You sit West" in play("--name", "Bo", "--seat", "west").stdout
    assert "no free seat" in complaint(play("--name", "Cy"))
    assert "has been used" in complaint(run("play", created["invites"]["N"], **where))
    view = client.get_game(host)
    assert (view.players["W"].player_id, view.host_seat, view.no_hints, view.games_won) == (
        "Bo",
        "N",
        True,
        Tally(),
    )
    client.abandon_game(host)


def test_create_says_whose_each_invite_is_and_that_a_timed_round_has_a_clock(where):
    said = run(
        "create", "--one-link", "--host-seat", "S", "--reserve", "E=e", "--time-limit", 60, **where
    ).stdout
    assert "a bot moves after 30 seconds" in said and "Send everybody" in said and said.count("invite_") == 3
    assert "East   invite_" in said and "South  invite_" in said.partition("your own")[2]
    complaint(run("create", "--bots", "S", "--host-seat", "S", **where), 1)


def test_no_hint_is_given_or_offered_in_a_game_without_them(client, where):
    invite = client.create_game(Setup(dealer="W", bots="ESW", hints=False)).invites["N"]
    said = run("play", invite, typed="hint\nhelp\nrematch\ncover\ncover x\ncover e\n", **where).stdout
    assert "There are no hints." in said and "without hints" in said and "hint, ?" not in said
    assert "Hint:" not in said and "not set up for rematches" in said and "\a" not in said
    assert "Nobody is offline" in said and "not a seat" in said and "only once that seat is offline" in said


@pytest.mark.parametrize("by_token", [False, True])
def test_the_saved_seat_follows_to_each_rematch(client, where, tmp_path, by_token):
    created = client.create_game(Setup(dealer="W", bots="ESW", rematches=True))
    given = client.join_game(created.invites["N"]).token if by_token else created.invites["N"]
    said = run("play", given, typed="rematch\nresign\nyes\nremach\nrematch\n", **where).stdout
    assert "wait until this game is over" in said and "Type rematch, or press Enter" in said
    assert "Games won: NS 0, EW 1." in said and "It is a rematch." in said and "Your seat is kept" in said
    client.forfeit_game(client.get_rematch(created.host_token).token, "EW")
    said = run("play", given, **where).stdout
    assert "The host gave the game against EW." in said and "Games won: NS 1, EW 1." in said
    assert [audit_file(log).verdict for log in (tmp_path / "logs").iterdir()] == ["clean", "clean"]


def test_a_closed_deal_accuses_nobody_and_destroys_nothing(server, client, where, tmp_path):
    created, out = client.create_game(Setup(dealer="W", bots="ESW", deals=[ONE_SUIT_EACH])), tmp_path / "out"
    ticket = client.join_game(created.invites["N"])
    assert not run("export", ticket.token, "--out", out, **where).stderr
    played = run("play", ticket.token, typed="resign\nyes\n", **where)
    assert played.returncode == 0 and "only the host's export" in played.stdout
    assert run(*played.stdout.partition("To audit it: referee")[2].split()).returncode == 0

    closed = run("export", ticket.token, "--out", out, **where)
    assert closed.returncode == 0 and "only the host's export" in closed.stderr
    assert not run("export", created.host_token, "--out", out, **where).stderr
    assert run("export", ticket.token, "--out", out, **where).returncode == 2
    assert out.read_text() == client.export_log(created.host_token)


def told(server):
    story = Story()
    return "\n".join(line.plain for entry in server.entries for line in story.tell(entry.event))


@pytest.mark.parametrize("timed", [False, True])
def test_a_tied_last_hand_says_why_another_is_played(timed):
    def game(score, **options):
        server = Server(Rules(target=99, max_hands=0 if timed else 1, **options), score=score)
        return (server.act(LastHandCalled(True)) if timed else server).play(lambda game: game.sheet.results)

    first = game(Tally())
    level = Tally(first.game.sheet.score.ew, first.game.sheet.score.ns)
    assert told(game(level)).count("tied after the last hand") == 1
    assert "tied" not in told(first) + told(game(level, ties="stand"))


@pytest.mark.slow
def test_a_seat_is_chosen_and_a_rematch_accepted_at_a_real_terminal(client, where):
    created = client.create_game(Setup(dealer="E", bots="EW", one_link=True, rematches=True, hints=False))
    with AtTerminal(created.table_invite, "--name", "Cy", **where) as terminal:
        terminal.see("Free: North and South.")
        terminal.enter("south")
        terminal.see("Waiting for North.")
        north = client.join_game(created.table_invite)
        terminal.see("Your bid")
        assert "choose · away" in terminal.text
        client.forfeit_game(created.host_token, "EW")
        terminal.see("Games won: NS 1, EW 0. Type rematch")
        assert terminal.raw.count(b"\a") == 1
        north = client.rematch(north)
        terminal.until(lambda screen: "Accepted so far: North." in " ".join(screen.split()))
        terminal.enter("rematch")
        terminal.see("Your bid")
        assert client.get_game(north).players["S"].player_id == "Cy"
        terminal.enter("quit")
        assert terminal.finish()[0] == 0


@pytest.mark.slow
def test_two_bots_take_a_table_invite_and_play_a_rematch(client, where):
    created = client.create_game(Setup(Rules(max_hands=1), bots="EW", one_link=True, rematches=True))
    with ThreadPoolExecutor() as pool:
        command = ("bot", created.table_invite, "--rematches", 1, "--seat")
        results = list(pool.map(lambda seat: run_apart(*command, seat, **where), "SN"))
    for result, seat in zip(results, ("South", "North"), strict=True):
        assert (
            result.returncode,
            result.stdout.count(f"Playing {seat}"),
            result.stdout.count("Games won"),
        ) == (0, 2, 2)
    with AtTerminal(created.spectator_token, "--rematches", command="watch", **where) as watcher:
        watcher.until(lambda _: watcher.raw.count(b"Waiting for a player") == 2)
    assert watcher.raw.count(b"Games won") == 2 and b"It is a rematch." in watcher.raw
