import asyncio
import os
import socket
import subprocess
import time
from contextlib import suppress

import psycopg
import pytest

from referee.store import PostgresStore, StoreError
from referee.store.postgres import schema as postgres_schema
from referee.testing import StoreContract
from referee.testing.trial import change, lines, together
from tests import needs
from tests.postgres import execute
from tests.store.opening import eventually, opened, refusal


@pytest.fixture
async def store(postgres_url):
    async with opened(PostgresStore(postgres_url)) as store:
        yield store


def every_call(store):
    return asyncio.gather(
        *(store.append(change("a", after)) for after in (1, 2)),
        *(store.read("a") for _ in range(10)),  # more than there are connections
        store.pulse(1),
        store.swap("x", None, "y"),
        return_exceptions=True,
    )


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


async def test_a_batch_is_one_transaction_and_one_notification(store, postgres_url):
    async with await psycopg.AsyncConnection.connect(postgres_url, autocommit=True) as listener:
        await listener.execute("LISTEN referee")
        await together(*(store.append(change(f"game{number}", 0, "x", "y")) for number in range(50)))
        assert execute(postgres_url, "SELECT count(DISTINCT xmin::text) FROM referee.entries") == [(1,)]
        [notice] = [each async for each in listener.notifies(timeout=60, stop_after=1)]
    assert notice.payload.count("game") == 50


async def test_appends_to_one_game_in_one_batch_keep_their_order(store):
    changes = [change("b", 0, "1"), change("a", 1), change("b", 1, "2"), change("a", 0), change("b", 1, "x")]
    assert await together(*map(store.append, changes)) == [True, False, True, True, False]
    assert await lines(store, "b") == ["1", "2"]


async def test_other_nodes_hear_of_every_game_in_a_large_batch(store, postgres_url):
    heard, ids = [], [f"{number:0>32}" for number in range(600)]
    async with opened(PostgresStore(postgres_url), heard.append) as other:
        await other.append(change("its own", 0))
        execute(postgres_url, "NOTIFY referee, 'not a hint'")
        await together(*(store.append(change(game_id, 0)) for game_id in ids))
        await eventually(lambda: len(heard) >= len(ids))
    assert sorted(heard) == ids


@pytest.mark.parametrize("mode", ["fast", "immediate"])
@pytest.mark.slow
async def test_calls_fail_while_the_server_is_down_and_work_at_once_after(
    postgres_cluster, postgres_url, mode
):
    heard = []
    async with (
        opened(PostgresStore(postgres_url)) as store,
        opened(PostgresStore(postgres_url), heard.append),
    ):
        await store.append(change("a", 0))
        postgres_cluster.stop(mode)
        assert {type(error) for error in await every_call(store)} == {StoreError}
        postgres_cluster.start()
        assert await store.heads(["a"]) == {"a": 1}
        postgres_cluster.restart()  # this time with no call in between to find the dead connections
        assert not any(isinstance(outcome, Exception) for outcome in await every_call(store))
        async with asyncio.timeout(60):
            while "b" not in heard:  # the listener comes back too
                await store.delete("b")
                await store.append(change("b", 0))
                await asyncio.sleep(0.1)


@pytest.mark.slow
async def test_calls_give_up_on_a_server_that_stalls(postgres_cluster, postgres_url):
    async with opened(PostgresStore(postgres_url)) as store:
        await store.append(change("a", 0))
        await asyncio.gather(*(store.read("a") for _ in range(3)))
        store._database.timeout = 0.3
        with postgres_cluster.stalled():
            async with asyncio.timeout(30):
                errors = await every_call(store)
                assert "no answer in 0.3 seconds" in await refusal(PostgresStore(postgres_url, timeout=0.3))
        assert all(isinstance(error, StoreError) and "0.3 seconds" in str(error) for error in errors)
        store._database.timeout = 30
        # The server may yet commit what it was sent. Either way, a retry leaves one copy.
        await together(store.append(change("a", 1)), store.append(change("a", 2)))
        assert await lines(store, "a") == ["a 1", "a 2", "a 3"]


async def test_a_cancelled_call_does_not_wait_for_a_stalled_server(postgres_cluster, postgres_url):
    async with opened(PostgresStore(postgres_url, timeout=600)) as store:
        await store.count_open()
        with postgres_cluster.stalled(), pytest.raises(TimeoutError):
            await asyncio.wait_for(store.count_open(), 0.05)
        assert await store.count_open() == 0


async def test_the_databases_defaults_cannot_weaken_a_write(postgres_url):
    name = postgres_url.rpartition("/")[2]
    execute(postgres_url, f"ALTER DATABASE {name} SET synchronous_commit = off")
    execute(postgres_url, f"ALTER DATABASE {name} SET default_transaction_isolation = serializable")
    async with opened(PostgresStore(postgres_url)) as store, opened(PostgresStore(postgres_url)) as other:
        execute(
            postgres_url,
            "CREATE TABLE seen (setting text);"
            "CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN"
            " INSERT INTO seen VALUES (current_setting('synchronous_commit')); RETURN NULL; END $$;"
            + "".join(
                f"CREATE CONSTRAINT TRIGGER at_commit AFTER INSERT OR UPDATE OR DELETE ON referee.{table}"
                " INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION note();"
                for table in ("games", "settings", "pulse")
            ),
        )
        for after in range(10):
            racing = (each.append(change("a", after, state="ended")) for each in (store, other))
            assert sorted(await together(*racing)) == [False, True]
        await store.acknowledge("a")
        await store.delete("a")
        await store.swap("x", None, "y")
        await store.pulse(1)
    assert execute(postgres_url, "SELECT setting, count(*) FROM seen GROUP BY 1") == [("on", 15)]


async def test_errors_quote_neither_data_nor_the_password(store, postgres_url):
    execute(postgres_url, "ALTER TABLE referee.entries ADD CHECK (line::integer > 0)")
    for line in ("ace of spades", "ace of spades\0"):
        with pytest.raises(StoreError, match="SQLSTATE 22") as caught:
            await store.append(change("a", 0, line))
        assert "spades" not in str(caught.value)
    with_password = postgres_url.replace("@", ":hunter2@")
    nobody = f"postgresql://referee:hunter2@127.0.0.1:{free_port()}/x"
    for url, cause in [(with_password + "x", "does not exist"), (nobody, "Connection refused")]:
        message = await refusal(PostgresStore(url))
        assert message.startswith("Cannot connect to PostgreSQL at 127.0.0.1:")
        assert (cause in message, "hunter2" in message, "\n" in message) == (True, False, False)


async def test_a_silent_first_host_is_passed_over_and_then_tried_last(postgres_url):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = postgres_url.replace("@", f"@127.0.0.1:{silent.getsockname()[1]},")
        async with opened(PostgresStore(url, timeout=3)) as store:
            await store.append(change("a", 0))
            assert await store.heads(["a"]) == {"a": 1}
        silent.setblocking(False)
        silent.accept()[0].close()
        with pytest.raises(BlockingIOError):
            silent.accept()


async def test_each_host_that_failed_is_named_with_its_cause():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        first, second = f"127.0.0.1:{silent.getsockname()[1]}", f"127.0.0.1:{free_port()}"
        store = PostgresStore(f"postgresql://referee@{first},{second}/whist", timeout=0.5)
        assert await refusal(store) == (
            f"Cannot connect to PostgreSQL at {first}: no answer in 0.5 seconds; at {second}: Connection refused."
        )
    named = PostgresStore("postgresql://one,[::1]:6432/whist")._database.name
    assert named == "PostgreSQL at one:5432, [::1]:6432"


async def test_nodes_that_start_together_migrate_once_and_a_newer_schema_is_refused(
    postgres_url, monkeypatch
):
    async def start_together():
        return set(await asyncio.gather(*(refusal(PostgresStore(postgres_url)) for _ in range(3))))

    assert await start_together() == {"It opened."}
    async with opened(PostgresStore(postgres_url)) as store:
        await store.append(change("a", 0, "kept"))
    steps, second = postgres_schema.STEPS, "CREATE TABLE referee.later AS SELECT 1 AS x; SELECT pg_sleep(0.2)"
    monkeypatch.setattr(postgres_schema, "STEPS", (*steps, f"{second}; SELECT * FROM nowhere"))
    assert "does not exist" in await refusal(store)
    monkeypatch.setattr(postgres_schema, "STEPS", (*steps, second))
    assert await start_together() == {"It opened."}
    async with opened(store):
        assert (await lines(store, "a"), execute(postgres_url, "SELECT * FROM referee.later")) == (
            ["kept"],
            [(1,)],
        )
    monkeypatch.undo()
    assert f"schema version {len(steps) + 1}, which is newer" in await refusal(store)


@pytest.mark.slow
async def test_a_user_needs_no_right_beyond_the_schema(postgres_url):
    execute(postgres_url, "CREATE ROLE modest LOGIN; CREATE TABLE games (the_platforms_own text)")
    store = PostgresStore(postgres_url.replace("referee@", "modest@"))
    assert "permission denied" in await refusal(store)
    execute(postgres_url, "CREATE SCHEMA referee AUTHORIZATION modest")
    async with opened(store):
        await store.append(change("a", 0, "mine"))
        assert await lines(store, "a") == ["mine"]


@pytest.mark.slow
async def test_an_unfit_database_is_refused(postgres_cluster, postgres_url):
    execute(postgres_url, "CREATE SCHEMA referee; CREATE TABLE referee.whistles ()")
    assert "another program's tables" in await refusal(PostgresStore(postgres_url))
    execute(postgres_url, "CREATE DATABASE latin ENCODING 'LATIN1' TEMPLATE template0")
    assert "has the encoding LATIN1" in await refusal(PostgresStore(postgres_cluster.url("latin")))


@pytest.fixture(scope="module")
def pgbouncer_port(postgres_cluster):
    port, settings, users = (
        free_port(),
        postgres_cluster.folder / "bouncer.ini",
        postgres_cluster.folder / "users",
    )
    users.write_text('"referee" ""\n')
    settings.write_text(
        f"[databases]\n* = host=127.0.0.1 port={postgres_cluster.port}\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
        f"auth_type = trust\nauth_file = {users}\n"
        "pool_mode = transaction\ndefault_pool_size = 3\nserver_round_robin = 1\n"
    )
    program = "/usr/sbin/pgbouncer" if os.path.exists("/usr/sbin/pgbouncer") else needs.program("pgbouncer")
    with subprocess.Popen([program, "-q", settings], **postgres_cluster.user) as bouncer:
        try:
            while bouncer.poll() is None:
                with suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.05)
            yield port
        finally:
            bouncer.kill()


@pytest.mark.slow
async def test_no_pooled_session_is_left_listening(postgres_cluster, postgres_url, pgbouncer_port):
    url = postgres_url.replace(f":{postgres_cluster.port}/", f":{pgbouncer_port}/")
    async with opened(PostgresStore(url)) as store:
        await store.append(change("a", 0))
        assert [execute(url, "SELECT pg_listening_channels()") for _ in range(6)] == [[]] * 6


@pytest.mark.slow
class TestBehindPgBouncer(StoreContract):
    @pytest.fixture
    def stores(self, postgres_cluster, postgres_url, pgbouncer_port):
        return lambda: PostgresStore(
            postgres_url.replace(f":{postgres_cluster.port}/", f":{pgbouncer_port}/")
        )


async def test_it_closes_though_a_notification_comes_at_that_moment(postgres_url):
    for turns in range(8):  # of the loop, between the notification and the close
        store = PostgresStore(postgres_url)
        await store.open(lambda game_id: None)
        await asyncio.sleep(0.01)
        execute(postgres_url, f"NOTIFY {postgres_schema.CHANNEL}")
        for _ in range(turns):
            await asyncio.sleep(0)
        async with asyncio.timeout(20):
            await store.close()
