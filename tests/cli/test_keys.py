import asyncio
import errno
import os
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest
from typer.testing import CliRunner

from referee.audit import audit
from referee.cli.parser import app
from referee.service import Keys, WrongKeys
from referee.service.access.keys import keys_for
from referee.store import PostgresStore
from tests.cli.moving import refusal
from tests.operations.faults import killed
from tests.operations.prepared import finished_game
from tests.server.tables import Table, refused
from tests.servers import Server


def keys(data, *flags, given=None):
    """The lines that `referee keys` prints, or its complaint."""
    run = CliRunner().invoke(app, ["keys", "--data", str(data), *flags], env={"REFEREE_KEYS": given})
    return str(run.exception) if run.exception else run.output.splitlines()


def test_keys_are_made_once_and_kept_private(tmp_path):
    data = tmp_path / "new" / "data"
    for flags in ((), ("--rotate",), ("--operator-key",)):
        assert "`referee keys --new` makes it" in keys(data, *flags)
    public = keys(data, "--new")
    made = Keys.load(data / "keys.json")
    assert public == keys(data) == list(made.public_keys)
    assert keys(data, "--operator-key") == [made.operator_key]
    assert "exists already" in keys(data, "--new")
    assert keys(data, "--rotate")[1:] == public
    assert [stat.S_IMODE(path.stat().st_mode) for path in (data, *data.iterdir())] == [0o700, 0o600]


def test_lost_keys_are_not_replaced_by_wrong_ones(tmp_path):
    finished_game(tmp_path, hands=1)
    [public], path = keys(tmp_path), tmp_path / "keys.json"
    saved = path.rename(tmp_path / "saved")
    for said in (refusal("serve", "--listen", "127.0.0.1:0", "--data", tmp_path), keys(tmp_path, "--new")):
        assert f"belongs to other keys (public key {public})" in said and str(path) in said
    assert keys(tmp_path).startswith(f"There is no {path}")
    saved.rename(path)
    assert keys(tmp_path) == [public]


def test_a_start_that_cannot_reach_its_database_makes_no_keys(tmp_path):
    said = refusal("serve", "--listen", "127.0.0.1:0", "--data", tmp_path, "--database", tmp_path)
    assert "is a folder" in said and not (tmp_path / "keys.json").exists()


async def test_of_two_new_nodes_with_their_own_folders_only_the_first_keeps_keys(tmp_path, postgres_url):
    starts = (keys_for(PostgresStore(postgres_url), tmp_path / name / "keys.json") for name in "ab")
    outcomes = await asyncio.gather(*starts, return_exceptions=True)
    assert {type(outcome) for outcome in outcomes} == {Keys, WrongKeys}
    [kept] = tmp_path.glob("*/keys.json")
    assert Keys.load(kept) in outcomes


def test_nodes_that_start_together_agree_on_keys_without_hard_links(tmp_path, monkeypatch):
    def link(*_):
        raise OSError(errno.EPERM, "as on exFAT and many network shares")

    monkeypatch.setattr(os, "link", link)
    with ThreadPoolExecutor(8) as pool:
        made = set(pool.map(lambda _: Keys.load(tmp_path / "keys.json", create=True), range(8)))
    assert made == {Keys.load(tmp_path / "keys.json")} and len(os.listdir(tmp_path)) == 1


def test_keys_in_the_environment_take_the_place_of_the_file(tmp_path):
    on_file, given = keys(tmp_path, "--new"), Keys()
    assert keys(tmp_path, "--operator-key", given="\ufeff" + given.to_json()) == [given.operator_key]
    assert "REFEREE_KEYS is set" in keys(tmp_path, "--rotate", given=given.to_json())
    assert keys(tmp_path) == on_file


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(tmp_path, encoding):
    public, path = keys(tmp_path, "--new"), tmp_path / "keys.json"
    path.write_bytes(path.read_text().replace("\n", "\r\n").encode(encoding))
    assert keys(tmp_path) == public


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("[]", "[],", "is not JSON"),
        ("{", "```json\n{", "line 1 is not JSON"),
        ('"format": 1', '"format": 2', '"format" is not the number 1'),
        ('"token_key": "', '"token_key": "x', "token_key is damaged"),
        ("[]", "null", "retired is damaged"),
        ("retired", "old", "the fields are not"),
    ],
)
def test_a_damaged_file_is_named_left_alone_and_not_quoted(tmp_path, old, new, cause):
    made, path = Keys(), tmp_path / "keys.json"
    path.write_text(text := made.to_json().replace(old, new))
    said = keys(tmp_path, "--rotate")
    assert said.startswith(f"{path}: ") and made.token_key not in said and made.signing_key not in said
    assert cause in said and path.read_text() == text


@pytest.mark.slow
def test_a_rotation_keeps_tokens_and_old_exports_good_and_ends_the_old_keys(tmp_path):
    with Server(tmp_path / "data", "--closed") as server:
        old = server.keys
        table = Table(server, key=old.operator_key)
        earlier = table.export()
        with killed(server):
            public = keys(server.data, "--rotate")
        table.move(*table.next_move())
        with refused("BAD_TOKEN"):
            Table(server, key=old.operator_key)
        Table(server, key=server.keys.operator_key)
        for log, signer, other in ((earlier, *reversed(public)), (table.export(), *public)):
            assert not audit(log, public_key=signer).findings and audit(log, public_key=other).findings

        server.stop()
        (server.data / "keys.json").write_text(old.to_json())
        assert "belongs to other keys" in refusal("serve", "--listen", "127.0.0.1:0", "--data", server.data)
