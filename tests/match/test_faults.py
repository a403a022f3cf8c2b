"""Who is charged for what, and what survives a failure. No process is started."""

import errno
import json
import os
import signal
from unittest import mock

import pytest

from referee import Rules, Team
from referee.client_command import ClientCommand
from referee.match import monitor as monitor_module
from referee.match.logs import Logs
from referee.match.match import Match
from referee.match.monitor import Monitor
from referee.match.outcomes import Fault, Outcome, forfeited
from referee.match.sides import parse_sides
from referee.match.terms import Terms
from tests.cli.commands import complaint, run


@pytest.fixture
def tables(monkeypatch):
    """Replaces the tables. At each of these boards the team crashes, which stops its table."""
    crashes = {}

    async def play_table(self, batch, workers, note):
        for board in batch.boards:
            if board in crashes:
                note(forfeited(self._terms, board, Fault(crashes[board], "crash", "crashed")))
                return
            note(Outcome(board, 0))

    monkeypatch.setattr(Match, "_play_table", play_table)
    return crashes


@pytest.mark.parametrize(("third", "forfeited_boards"), [(Team.NS, 10), (Team.EW, 3)])
def test_only_its_own_false_starts_cost_a_side_the_batch(third, forfeited_boards, tables):
    tables.update({1: Team.NS, 2: Team.NS, 3: third})
    match = Match(Terms(rules=Rules(), seed="1", boards=10), parse_sides(["builtin", "random"]), None)
    match.play(lambda *_: None)
    assert [side.forfeits.total() for side in match.result.sides.values()] == [forfeited_boards] * 2


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGQUIT])
def test_a_signal_while_the_logs_are_written_loses_nothing(number, tables, monkeypatch):
    close = Logs.close
    monkeypatch.setattr(Logs, "close", lambda logs: (signal.raise_signal(number), close(logs)))
    before = signal.signal(number, signal.default_int_handler)
    try:
        assert json.loads(run("match", "builtin", "random", "--boards", 3, "--json").stdout)["boards"] == 3
    finally:
        signal.signal(number, before)


def test_the_result_is_shown_though_the_logs_cannot_be_written(tables, tmp_path):
    with mock.patch("zipfile.ZipFile.extractall", side_effect=OSError(errno.ENOSPC, "No space", "logs")):
        done = run("match", "builtin", "random", "--boards", 3, "--json", "--out", tmp_path)
    assert "logs: No space" in complaint(done, 2) and json.loads(done.stdout)["boards"] == 3


def test_a_shortage_of_files_is_no_sides_fault(monkeypatch):
    shortage = OSError(errno.EMFILE, os.strerror(errno.EMFILE))
    monkeypatch.setattr(ClientCommand, "start", mock.Mock(side_effect=shortage))
    monkeypatch.setattr("referee.match.server.raise_limit", lambda: None)
    sides = parse_sides(["sh {invite}", "sh {invite}"])
    match, told = Match(Terms(rules=Rules(), seed="1", boards=2), sides, None), mock.Mock()
    with pytest.raises(OSError, match=shortage.strerror):
        match.play(told)
    told.assert_not_called()


@pytest.fixture
def monitor(tmp_path):
    yield (monitor := Monitor(tmp_path))
    monitor.close()


def test_a_worker_that_may_be_killed_for_a_hang_makes_no_further_move(monitor, monkeypatch):
    monkeypatch.setattr(monitor_module.time, "sleep", mock.Mock(side_effect=InterruptedError))
    monitor.start(Team.EW, -1)
    with pytest.raises(InterruptedError):
        monitor.stop()
    assert monitor.is_hung and monitor.team is Team.EW


def test_endless_printing_does_not_fill_the_disk(monitor):
    monitor.outputs[Team.NS].truncate(1 << 25)
    monitor.outputs[Team.EW].write(b"a little")
    monitor.limit_output()
    assert [monitor.output(team) for team in Team] == ["", "a little"]
