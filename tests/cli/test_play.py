"""`referee play` through a real terminal, and line by line."""

import json
import re
import shlex
import signal
import stat
import termios
import time

import pytest

from referee import Deal, Rules
from referee.protocol import Player, Setup, TurnClock
from tests.cli.commands import AtTerminal, complaint, run, run_apart
from tests.proxy import Proxy

DEAL = Deal(
    {
        "N": "BJ AS KS 3S 2S AH 9H 2H KD QD 5C 4C",
        "E": "LJ QS JS TS KH QH JH AD JD AC KC QC",
        "S": "9S 8S 7S TH 8H 7H TD 9D 8D JC TC 9C",
        "W": "6S 5S 4S 6H 5H 4H 7D 6D 5D 8C 7C 6C",
    },
    "3H 4D 3D 2D 3C 2C",
)
RIGHT, LEFT = "\x1b[C", "\x1b[D"
ASKS = ("Your bid", "Discard 6", "Name the contract", "Your turn", "for the next hand", "Enter to leave")
BY_HINTS = "hint\n\n" * 200


def table(client, **terms):
    """North is to bid first. Gives North's invite, and the other seats' tickets."""
    created = client.create_game(Setup(dealer="W", deals=[DEAL], **terms))
    others = {
        seat: client.join_game(created.invites[seat], Player(name=f"[b]{seat}\u202e")) for seat in "ESW"
    }
    return created, others


def hand(terminal):
    """The cards from left to right, each with its mark."""
    rows = terminal.screen.display
    top = next(number for number, row in enumerate(rows) if "╭──╮" in row)
    ranks, suits, _, marks = rows[top + 1 : top + 5]
    places = [found.start() + 1 for found in re.finditer("╭", rows[top])]
    return " ".join(ranks[at : at + 2].strip() + suits[at] + marks[at].strip() for at in places)


def audited(said):
    """Runs the audit that the game's last words suggest."""
    log = re.search(r"The log is in (\S+)", said)[1]
    command = shlex.split(re.search(r"To audit it: referee (.*)", said)[1])
    return log in command and run(*command).returncode == 0


def test_a_hand_at_a_real_terminal(server, client, tmp_path):
    created, others = table(client)
    with AtTerminal(created.invites["N"], "--server", server.address, "--state", tmp_path) as terminal:
        terminal.see("Your bid: pass, 1-7 uptown")
        assert hand(terminal) == "BJ A♠ K♠ 3♠ 2♠ A♥ 9♥ 2♥ K♦ Q♦ 5♣ 4♣"
        assert "East ([b]E\\u202e)" in terminal.text and "▶ North (you)" in terminal.text
        for typed, answer in (
            ("hnit", "Did you mean hint?"),
            ("9 up", "(Rule BID-"),
            ("4", "could be 4 uptown"),
        ):
            terminal.enter(typed)
            terminal.see(answer)
        terminal.enter("Four  LOW")
        terminal.see("Waiting for East")
        terminal.enter("pass")
        terminal.see("(Rule TURN-")
        for seat in "ESW":
            client.make_move(others[seat], "pass")

        terminal.see("Discard 6 cards. Type")
        terminal.press(f"{LEFT}{LEFT} kd, qd")
        terminal.see("> 3C kd, qd")
        assert hand(terminal).count("▲") == 3 and "K♦▲ Q♦▲" in hand(terminal)
        terminal.enter()
        terminal.see("Discard 6 cards, not 3.")
        terminal.enter("score")
        terminal.see("Press any key for the table")
        terminal.enter()
        terminal.enter("3c kd, qd")
        terminal.until(lambda screen: "not 3." in screen and "> 3c kd, qd" in screen)
        terminal.enter("5c 4c 9x\x7fh")
        terminal.see("Name the contract: downtown, in spades, hearts, diamonds or clubs.")
        terminal.enter("hearts")

        terminal.see("Your turn")
        assert hand(terminal).replace("^", "") == "BJ A♥ 2♥ 3♥ A♠ 2♠ 3♠ K♠ 2♦ 3♦ 4♦ 2♣"
        terminal.enter("c")
        terminal.see("North plays 2♣")
        for seat, card in (("E", "AC"), ("S", "9C"), ("W", "6C"), ("E", "QS"), ("S", "9S"), ("W", "6S")):
            client.make_move(others[seat], card)
        terminal.see("West plays 6♠")
        terminal.see("Your turn")
        assert hand(terminal) == "BJ A♥ 2♥ 3♥ A♠^ 2♠^ 3♠^ K♠^ 2♦ 3♦ 4♦"
        for shown in (
            "[ Q♠ ]",
            "[ 9♠ ]",
            "[ 6♠ ]",
            "Books: you 1, they 1",
            "4 downtown hearts",
            "you (NS) 0, they 0",
        ):
            assert shown in terminal.text
        terminal.enter("2d")
        terminal.see("Spades were led")
        terminal.enter("?")
        terminal.see("Hint: ")
        assert re.search(r"> [A23K]S", terminal.text)
        terminal.press("\x15" + RIGHT + "\t")
        terminal.see("> 2S")
        terminal.enter()
        terminal.see("North wins trick 2")

        for page, words in (
            ("tricks", "2  E Q♠"),
            ("rules", "Enter for more"),
            ("help", "hint, ?"),
            ("score", "No hand"),
        ):
            terminal.enter(page)
            terminal.see(words)
            terminal.press("x")
            terminal.see("Your turn")
        terminal.resize(50, 24)
        terminal.see("needs 80 columns")
        terminal.resize(80, 24)
        for answer, words in (("", "You play on."), ("Yes", "North resigned. EW win.")):
            terminal.enter("resign")
            terminal.see("Resign? Your team loses")
            assert client.get_game(created.host_token).end is None
            terminal.enter(answer)
            terminal.see(words)
        terminal.enter()
        status, said = terminal.finish()
    assert status == 0 and audited(said)


@pytest.mark.slow
def test_a_local_game_survives_quitting_and_killing_and_is_played_to_its_end(tmp_path):
    def turn(terminal):
        """Takes the hint. False at the end."""
        asked = terminal.see(*ASKS)
        if asked not in ASKS[-2:]:
            terminal.enter("hint")
            terminal.see("Hint: ")
        terminal.enter()
        if asked != ASKS[-1]:
            terminal.until(lambda screen: ("Hint: " if asked != ASKS[-2] else asked) not in screen)
        return asked != ASKS[-1]

    state = {"XDG_STATE_HOME": tmp_path}
    with AtTerminal("--rules", "standard", "--set", "max_hands=2", "--set", "target=0", **state) as terminal:
        for _ in range(4):
            turn(terminal)
        terminal.see(*ASKS)
        left = terminal.text
        assert "another terminal" in complaint(run_apart("play", **state))
        terminal.enter("quit")
        assert terminal.finish() == (0, "The game is saved. To go on with it: referee play\r\n")
    assert "other rules" in complaint(run_apart("play", "--rules", "classic", **state))
    with AtTerminal(**state) as terminal:
        terminal.see(*ASKS)
        assert terminal.text == left
        turn(terminal)
        terminal.see(*ASKS)
        left = terminal.text
        terminal.child.kill(signal.SIGKILL)
    with AtTerminal(**state) as terminal:
        terminal.see(*ASKS)
        assert terminal.text == left
        while turn(terminal):
            pass
        status, said = terminal.finish()
    assert status == 0 and "Final score" in said and audited(said)
    assert all(not stat.S_IMODE(path.stat().st_mode) & 0o077 for path in tmp_path.rglob("*"))
    assert "Hand 1. " in run_apart("play", **state).stdout


@pytest.mark.slow
def test_new_ends_the_saved_game_and_keeps_its_log(tmp_path):
    def play(*flags):
        return run_apart("play", "--state", tmp_path, *flags, PYTHONIOENCODING="ascii")

    first = play()
    assert "Rules: standard" in first.stdout and re.search(r"Your hand: (\w\w\w? ){11}", first.stdout)
    second = play("--new", "--rules", "classic")
    assert "Rules: classic" in second.stdout
    assert run("audit", re.search(r"log is in (\S+)", second.stdout)[1]).returncode == 0
    (tmp_path / "local" / "invite").write_text("damaged")
    assert "--new" in complaint(play())
    assert play("--new").returncode == 0


@pytest.mark.slow
@pytest.mark.parametrize("key", ["\x03", "\x04", signal.SIGTERM])
def test_leaving_gives_the_terminal_back(server, client, tmp_path, key):
    invite = client.create_game().invites["N"]
    with AtTerminal("--server", server.address, "--state", tmp_path, REFEREE_TOKEN=invite) as terminal:
        terminal.see("Waiting for East, South, West.")
        terminal.press(key) if isinstance(key, str) else terminal.child.kill(key)
        status, said = terminal.finish()
        modes = termios.tcgetattr(terminal.child.child_fd)[3]
    assert status == 0 and "Your seat is kept" in said
    assert modes & termios.ECHO and modes & termios.ICANON


@pytest.mark.slow
def test_the_pace_the_clock_an_outage_and_losing_the_seat(server, client, tmp_path):
    created, others = table(client, clock=TurnClock(7_200_000))
    with (
        Proxy(server.address) as proxy,
        AtTerminal(
            created.invites["N"], "--server", proxy.address, "--state", tmp_path, REFEREE_PACE=60
        ) as terminal,
    ):
        terminal.see("(1 h 5")
        terminal.enter("pass")
        terminal.see("North passes")
        proxy.down = True
        proxy.cut()
        terminal.see("The connection is lost")
        client.make_move(others["E"], "pass")
        client.make_move(others["S"], "3 up")
        proxy.down = False
        terminal.see("Waiting for East")
        assert "East passes" not in terminal.text
        terminal.enter()
        terminal.see("South bids 3 uptown")
        client.replace_seat(created.host_token, "N", bot=True)
        status, said = terminal.finish()
    assert status == 1 and said.startswith("referee: ") and said.count("\n") == 1


@pytest.mark.slow
def test_ctrl_c_leaves_while_a_move_waits_for_the_server(server, client, tmp_path):
    created, _ = table(client)
    with (
        Proxy(server.address) as proxy,
        AtTerminal(created.invites["N"], "--server", proxy.address, "--state", tmp_path) as terminal,
    ):
        terminal.see("Your bid")
        proxy.down = True
        proxy.cut()
        terminal.enter("pass")
        terminal.see("> pass …")
        terminal.press("\x03")
        status, said = terminal.finish()
    assert status == 0 and "Your seat is kept" in said


def test_pasted_text_is_typed_and_drives_nothing(server, client, tmp_path):
    created, _ = table(client)
    with AtTerminal(created.invites["N"], "--server", server.address, "--state", tmp_path) as terminal:
        terminal.see("Your bid")
        terminal.press("\x1b[200~[red]\x03\x01\x1b]0;title\x07\x02\u202e<b>\x1b[201~")
        terminal.see("> [red]]0;title<b>")
        assert not terminal.screen.title
        terminal.press("\x1b")
        terminal.until(lambda screen: "title" not in screen)
        terminal.press("resign\r\n")
        terminal.see("Resign? Your team loses")
        terminal.press("\x1b[200~no\r\n4\u00a0low\r\n\x1b[201~")
        terminal.see("North bids 4 downtown")


def test_line_by_line_with_a_break_and_a_pause(server, client, tmp_path):
    created = client.create_game(Setup(Rules(max_hands=2, target=0), dealer="W", bots="ESW", pause=True))
    command = ("play", created.invites["N"], "--server", server.address, "--state", tmp_path)
    first = run(*command, "--name", "Ann", typed="help\nq\n8 up\nresign\nno\nhint\n\n")
    for words in (
        "Your hand: ",
        "hint, ?",
        "Did you mean quit?",
        "(Rule BID-",
        "You play on.",
        "Your seat is kept",
    ):
        assert words in first.stdout
    second = run(*command, "--name", "Another", typed=BY_HINTS)
    view = client.get_game(created.host_token)
    assert second.returncode == 0 and view.players["N"].name == "Ann" and audited(second.stdout)
    assert "You may play: " in second.stdout and f"Final score: {view.score}." in second.stdout
    (seat,) = (tmp_path / "seats").iterdir()
    assert stat.S_IMODE(seat.stat().st_mode) == 0o600
    assert audited(run("play", json.loads(seat.read_text())["token"], *command[2:]).stdout)
    seat.write_text("[1")
    assert "is damaged" in complaint(run(*command))


@pytest.mark.slow
def test_a_player_who_is_killed_while_joining_gets_the_seat(server, client, tmp_path):
    created, _ = table(client)
    flags = (created.invites["N"], "--state", tmp_path, "--server")
    with Proxy(server.address) as proxy:
        proxy.lose_reply("stall")
        with AtTerminal(*flags, proxy.address, "--name", "Ann") as terminal:
            while not proxy.faults:
                assert terminal.child.isalive(), terminal.finish()
                time.sleep(0.02)
            terminal.child.kill(signal.SIGKILL)
    (seat,) = (tmp_path / "seats").iterdir()
    assert (
        not json.loads(seat.read_text())["token"]
        and client.get_game(created.host_token).players["N"].name == "Ann"
    )
    assert "Your hand: BJ A♠ K♠" in run("play", *flags, server.address, typed="quit\n").stdout


def test_a_name_that_is_refused_can_be_corrected(server, client, tmp_path):
    created, _ = table(client)
    command = ("play", created.invites["N"], "--server", server.address, "--state", tmp_path)
    assert "at most 128" in complaint(run(*command, "--name", "x" * 200))
    assert "local game" in complaint(run(*command, "--rules", "classic"), 2)
    assert "You sit North" in run(*command, "--name", "Ann").stdout
