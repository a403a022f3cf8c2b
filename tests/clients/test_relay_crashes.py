"""A relay through its own `kill -9`, the server's, and the loss of a node. `make crashes` runs 1,000 tables."""

import sys
import time
from collections import Counter, defaultdict
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from referee import Rules, Seat
from referee.audit import audit
from referee.client import Client, Hosted
from referee.engine.outcome import move_in
from referee.log.entries import read_entries
from referee.protocol import Player, Setup
from tests.clients.programs import started
from tests.servers import Server

PLAYERS = {seat: Player(f"user-{seat}") for seat in Seat}
PATIENCE = 1800


class Platform:
    def __init__(self, command, folder, nodes, games):
        self._journal, self.games = folder / "journal", games
        self._journal.touch()
        (folder / "games").write_text(" ".join(games))
        self._command = *command, ",".join(node.address for node in nodes), folder / "games", self._journal
        self._key = nodes[0].keys.operator_key

    @contextmanager
    def life(self):
        """It ends in `kill -9`, which may tear the journal's last line."""
        self._journal.write_text("".join(self._journal.read_text().rpartition("\n")[:2]) + "start\n")
        with started(*self._command, REFEREE_OPERATOR_KEY=self._key) as self._process:
            yield

    def plays_on(self, moves_a_table):
        target, deadline = self._answers() + moves_a_table * len(self.games), time.monotonic() + PATIENCE
        while self._answers() < target:
            assert self._process.poll() is None, self._process.stdout.read()
            assert time.monotonic() < deadline, "play has stopped"
            time.sleep(len(self.games) / 1000)

    def finishes(self):
        printed, _ = self._process.communicate(timeout=PATIENCE)
        assert self._process.returncode == 0, printed

    def _answers(self):
        return self._journal.read_bytes().count(b"\nanswer ")

    def check(self, client, public_key):
        """Holds each log to the journal. Returns the number of moves."""
        lives = [life.splitlines() for life in self._journal.read_text().split("start\n")]
        for life in lives:
            assert len(life) == len(set(life)), "a prompt, an answer or a result came twice"
        told = defaultdict(list)
        for what, *words in (line.split() for life in lives for line in life):
            told[what, *words[:2]].append(words[2:])
        kinds = Counter(line.split()[0] for line in lives[-1])
        assert kinds["move"] == kinds["answer"]
        moves = 0
        for game in self.games:
            log = client.export_log(Hosted(game))
            entries = read_entries(log.splitlines()[:-1])
            assert audit(log, public_key=public_key).verdict == "clean"
            assert ("finished", game) in told and entries[-1].event.reason in ("max-hands", "last-hand")
            movers = {entry.seq: move[0] for entry in entries if (move := move_in(entry.event))}
            for seat in Seat:
                assert told["event", game, seat] == [[str(entry.seq), entry.hash] for entry in entries]
                assert all(words[1:] == ["accepted"] for words in told["answer", game, seat])
                prompts = {int(seq) for (seq,) in told["move", game, seat]}
                assert len(prompts) == list(movers.values()).count(seat), "a move was lost or doubled"
                assert all(movers[min(seq for seq in movers if seq > prompt)] == seat for prompt in prompts)
            moves += len(movers)
        return moves


def case(program, store, tables, *marks):
    return pytest.param(program, store, tables, marks=marks)


@pytest.mark.parametrize(
    ("program", "store", "tables"),
    [
        case("python", "postgresql", 8, pytest.mark.slow),
        case("python", "sqlite", 8, pytest.mark.slow),
        case("typescript", "postgresql", 8, pytest.mark.slow),
        case("python", "postgresql", 1000, pytest.mark.long, pytest.mark.timeout(3600)),
        case("typescript", "postgresql", 1000, pytest.mark.long, pytest.mark.timeout(3600)),
    ],
)
def test_a_relay_loses_nothing_and_doubles_nothing(program, store, tables, tmp_path, request):
    command = (sys.executable, Path(__file__).with_name("relay_player.py"))
    if program == "typescript":
        command = request.getfixturevalue("typescript")("test/relay-player")
    flags = ("--database", request.getfixturevalue("postgres_url")) if store == "postgresql" else ()
    with ExitStack() as stack:
        nodes = [stack.enter_context(Server(tmp_path, *flags)) for _ in range(2 if flags else 1)]
        keys, last = nodes[0].keys, nodes[-1]
        client = stack.enter_context(Client(last.address, operator_key=keys.operator_key))
        # Half the games end among the faults. The rest go on until the last fault has met play.
        rules = [Rules(target=0, max_hands=hands, ties="stand") for hands in (1, 500)]
        games = [client.create_game(Setup(rules[n % 2], players=PLAYERS)).game_id for n in range(tables)]
        platform = Platform(command, tmp_path, nodes, games)

        with platform.life():
            platform.plays_on(15)
        with platform.life():
            platform.plays_on(15)
            for node in nodes:
                node.kill()
            for node in nodes:
                node.start()
            platform.plays_on(15)
            for node in nodes[:-1]:  # the relay is on one of the two, so each is lost in turn
                last.kill()
                platform.plays_on(5)
                last.start()
                node.kill()
                platform.plays_on(5)
            for game in games[1::2]:
                client.call_last_hand(Hosted(game))
            platform.finishes()

        moves = platform.check(client, keys.public_keys[0])
        assert not client.list_games(unacknowledged=True).games
    print(f"\n{program} on {store}: {tables} tables, {moves} moves; all logs as the relay told them")
