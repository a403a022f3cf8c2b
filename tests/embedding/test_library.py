"""As a library, the referee leaves its host's process alone."""

import json
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from referee import Refused, Rules
from referee.bots import choose
from referee.protocol import Player, Setup, to_json
from referee.service import BlockingReferee, Caller, Keys, WrongKeys
from referee.store import MemoryStore
from tests.service.hosting import OPERATOR, Faulty, hosted, referee_on

GOOD_GUEST = """
import asyncio, gc, importlib, logging, os, pkgutil, signal, sys, threading, warnings

def surroundings():
    loggers = [logging.root, logging.getLogger("referee")]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        policy = type(asyncio.get_event_loop_policy())
    return (
        [(logger.handlers[:], logger.level, logger.propagate) for logger in loggers],
        [signal.getsignal(number) for number in signal.Signals],
        policy, threading.enumerate(), gc.get_threshold(), dict(os.environ), os.listdir(),
        sys.excepthook, threading.excepthook,
    )

import pettingzoo  # which sets two variables for pygame. Only `referee.env` imports it
before = surroundings()
import referee
for module in pkgutil.walk_packages(referee.__path__, "referee."):
    if not module.name.endswith("__main__"):
        importlib.import_module(module.name)
assert surroundings() == before

from referee.service import BlockingReferee, Caller, Keys
from referee.store import MemoryStore
with BlockingReferee(MemoryStore(), Keys()) as running:
    running.create_game(Caller.operator())
assert surroundings() == before
"""


def test_importing_and_running_it_configures_nothing_and_leaves_nothing_running(tmp_path):
    done = subprocess.run([sys.executable, "-c", GOOD_GUEST], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_the_service_loads_no_grpc():
    code = "import sys, referee.service; print([name for name in sys.modules if name.startswith(('grpc', 'google.p'))])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


def test_four_threads_play_on_a_blocking_referee_and_every_update_is_json():
    with BlockingReferee(MemoryStore(), Keys()) as referee:
        players = dict.fromkeys("NESW", Player())
        setup = Setup(Rules(max_hands=2, target=100), players=players, pause=True)
        game_id = referee.create_game(OPERATOR, setup).game_id

        def play(seat):
            me, answered = Caller.player(game_id, seat), 0
            with referee.watch_game(me, views=True) as watch:
                for update in watch:
                    sent = json.loads(json.dumps(to_json(update)))
                    if update.prompt.legal_moves and update.prompt.seq >= answered:
                        move = choose(update.view, update.prompt.legal_moves)
                        assert sent["prompt"]["discard"] or str(move) in sent["prompt"]["legal_moves"]
                        answered = referee.make_move(me, str(move)).prompt.seq
            return sent["view"]["end"]["reason"]

        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(play, players)) == ["max-hands"] * 4


def test_stopping_a_blocking_referee_frees_the_threads_that_wait_on_it():
    watching = threading.Event()

    def watch(referee, game_id):
        with referee.watch_game(Caller.host(game_id)) as updates:
            for _ in updates:
                watching.set()

    with ThreadPoolExecutor(2) as pool:
        with BlockingReferee(MemoryStore(), Keys()) as referee:
            results = pool.submit(list, referee.finished_games(OPERATOR))
            watcher = pool.submit(watch, referee, referee.create_game(OPERATOR).game_id)
            assert watching.wait(60)
        assert (results.result(60), watcher.exception(60).reason) == ([], "SHUTTING_DOWN")
    with pytest.raises(Refused, match="stopping"):
        referee.create_game(OPERATOR)


def test_a_blocking_referee_that_cannot_start_leaves_no_thread():
    store = MemoryStore()
    with BlockingReferee(store, Keys()):
        pass
    with pytest.raises(WrongKeys), BlockingReferee(store, Keys()):
        pass
    assert "referee" not in [thread.name for thread in threading.enumerate()]


async def test_a_result_comes_again_after_a_restart_and_an_outage_until_it_is_acknowledged():
    store = Faulty()
    async with referee_on(store) as referee:
        games = {await hosted(referee), await hosted(referee)}
        for game_id in games:
            await referee.abandon_game(Caller.host(game_id))
        taken = await anext(referee.finished_games(OPERATOR))
        await referee.acknowledge_game(OPERATOR, taken.game_id)
    async with referee_on(store) as referee:
        store.fail_once("list_games", "before")
        results = referee.finished_games(OPERATOR, poll=0.01)
        assert {(await anext(results)).game_id for _ in range(3)} == games - {taken.game_id}
