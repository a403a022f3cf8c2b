"""A real server whose wall clock is set by libfaketime. The simulation tries many more orders of events."""

import glob
import time

import pytest

from referee.audit import audit
from referee.client import Client, Hosted
from referee.protocol import Player, Setup, TurnClock
from tests.needs import missing
from tests.operations.probes import until
from tests.servers import Server

ALLOWANCE = 4


@pytest.mark.slow
@pytest.mark.parametrize("restart", [False, True], ids=["running", "restarted"])
def test_clocks_run_on_after_a_step_of_an_hour_and_back(tmp_path, restart):
    library = glob.glob("/usr/lib/*/faketime/libfaketimeMT.so.1") or missing("libfaketime")
    offset = tmp_path / "offset"

    def set_clock(seconds):
        (draft := tmp_path / "draft").write_text(f"{seconds:+}")
        draft.replace(offset)

    def steps(direction):
        return [line for line in server.logged("the clock stepped") if line["direction"] == direction]

    def new_game():
        setup = Setup(
            players={seat: Player(seat) for seat in "NESW"}, clock=TurnClock(1000 * ALLOWANCE, "forfeit")
        )
        return Hosted(client.create_game(setup).game_id)

    set_clock(0)
    faked = {"FAKETIME_TIMESTAMP_FILE": str(offset), "FAKETIME_NO_CACHE": "1", "DONT_FAKE_MONOTONIC": "1"}
    faked["FAKETIME_FORCE_MONOTONIC_FIX"] = "0"  # or timed waits spin, and a busy server runs no clock out
    with (
        Server(tmp_path, env={"LD_PRELOAD": library[0], **faked}) as server,
        Client(server.address, operator_key=server.keys.operator_key) as client,
    ):
        set_clock(3600)
        until(lambda: steps("forward"))
        meanwhile = new_game()
        if restart:
            server.kill()
        set_clock(0)
        if restart:
            server.start()
        until(lambda: steps("back"))
        fresh = new_game()
        assert client.get_game(fresh).prompt.deadline.timestamp() < time.time() + 2 * ALLOWANCE
        # Nobody looks at either game until it has ended.
        until(lambda: len(client.list_games(state="ended").games) == 2)
        for game in (meanwhile, fresh):
            assert client.get_game(game).end.reason == "forfeit"
            assert audit(client.export_log(game)).verdict == "clean"
