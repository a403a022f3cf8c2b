import pytest

from referee.audit import audit
from referee.client import Client
from referee.protocol import Player, Setup
from tests.cli.commands import complaint, run


@pytest.fixture(scope="module")
def ended(server):
    with Client(server.address) as client:
        created = client.create_game(Setup(bots="ESW"))
        client.make_move(client.join_game(created.invites["N"], Player("zoë")), "resign")
        return created, client.export_log(created.host_token)


def test_the_log_goes_to_standard_output_or_a_file(server, ended, tmp_path):
    (created, log), out = ended, tmp_path / "game.jsonl"
    assert run("export", created.spectator_token, "--server", server.address).stdout == log
    variables = {"REFEREE_TOKEN": created.game_id, "REFEREE_OPERATOR_KEY": server.keys.operator_key}
    assert run("export", "--out", out, "--server", server.address, **variables).stdout == ""
    assert out.read_bytes() == log.encode()
    assert audit(log, public_key=server.keys.public_keys[0]).verdict == "clean"


def test_a_failure_leaves_the_old_file(server, ended, tmp_path):
    token, out = ended[0].host_token, tmp_path / "game.jsonl"
    out.write_text("old")
    complaint(run("export", token[:-32] + "0" * 32, "--out", out, "--server", server.address))
    assert out.read_text() == "old"
    assert "nowhere" in complaint(
        run("export", token, "--out", tmp_path / "nowhere" / "x", "--server", server.address), 2
    )


def test_only_a_log_is_written_over(server, ended, tmp_path):
    (created, log), out = ended, tmp_path / "game.jsonl"
    command = ("export", created.host_token, "--out", out, "--server", server.address)
    out.write_text("Dealer: N")
    assert "would overwrite" in complaint(run(*command), 2) and out.read_text() == "Dealer: N"
    out.write_text(log.partition("\n")[0])
    for _ in range(2):
        assert run(*command).returncode == 0 and out.read_bytes() == log.encode()
    with Client(server.address) as client:
        other = client.create_game().host_token
    assert "another game" in complaint(run("export", other, *command[2:]), 2)
    assert out.read_bytes() == log.encode()
