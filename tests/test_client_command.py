"""Starting a client's command, and leaving nothing behind."""

import os
import select
import time

import pytest

from referee import Malformed
from referee.client_command import ClientCommand, exit_text


def start(script, invite="invite_1"):
    return ClientCommand.parse(f"sh -c '{script}' {{invite}}").start(invite, "127.0.0.1:1")


def test_the_words_are_filled_in_and_no_shell_reads_them():
    command = ClientCommand.parse("printf '%s|' --at={server} {invite} '$HOME; {seat}' *")
    with command.start("a b", "127.0.0.1:1") as client:
        assert client.exited.result() == 0
    assert client.output == "--at=127.0.0.1:1|a b|$HOME; {seat}|*|"


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "needs {invite}"),
        ("sh {server}", "needs {invite}"),
        ("sh '{invite}", "Cannot split"),
        ("./no-such-player {invite}", "no program './no-such-player'"),
    ],
)
def test_a_command_that_cannot_take_a_seat_is_refused(text, complaint):
    with pytest.raises(Malformed, match=complaint):
        ClientCommand.parse(text)


def test_the_end_of_both_streams_is_kept():
    with start("seq 100000; echo oops >&2; exit 3") as client:
        assert exit_text(client.exited.result()) == "exited with status 3"
    assert client.output.endswith("\n100000\noops") and len(client.output) < 200


def test_the_users_own_server_is_kept_from_the_client(monkeypatch):
    monkeypatch.setenv("REFEREE_OPERATOR_KEY", "operator_secret")
    with start("echo $REFEREE_OPERATOR_KEY$REFEREE_SERVER") as client:
        client.exited.result()
    assert client.output == "127.0.0.1:1"


@pytest.mark.parametrize(
    "then", ["exit", "wait", pytest.param('trap "" TERM; sleep 600', marks=pytest.mark.slow)]
)
def test_its_children_end_with_it(then, tmp_path):
    os.mkfifo(fifo := tmp_path / "held")
    reading = os.open(fifo, os.O_RDONLY | os.O_NONBLOCK)
    with start(f'exec 3>$0; (trap "" TERM; echo ready; sleep 600) & {then}', str(fifo)) as client:
        while not (client.output or client.exited.done()):
            time.sleep(0.01)
    # The pipe is at its end only when every process that held it has gone.
    assert select.select([reading], [], [], 60)[0] and os.read(reading, 1) == b""
    os.close(reading)
