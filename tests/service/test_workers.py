"""The processes in which audits run."""

import asyncio
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from referee.audit import audit
from referee.engine.refusals import Refused
from referee.service import Keys, Referee
from referee.service.runtime import audit_workers, worker_pool
from referee.store import MemoryStore
from tests.operations.probes import children, until, waiting_child
from tests.replay.replayed import RENEGE
from tests.service.hosting import OPERATOR

pytestmark = pytest.mark.slow


@pytest.fixture
def workers():
    """Gives the processes that have been started since the test began."""
    before = set(children(os.getpid()))
    return lambda: [pid for pid in children(os.getpid()) if pid not in before]


async def check_audit(referee):
    assert (await referee.audit_record(OPERATOR, RENEGE)).report == audit(RENEGE).to_json()


def is_gone(pid):
    return not Path(f"/proc/{pid}").exists()


def bytes_read(pid):
    """By the process itself, without its dead children."""
    return int(Path(f"/proc/{pid}/task/{pid}/io").read_text().split()[1])


async def stalled(referee, workers):
    """An audit that will never end, with its worker and that worker's child."""
    await check_audit(referee)
    [worker] = workers()
    child = waiting_child(worker)
    os.kill(child, signal.SIGSTOP)
    task = asyncio.create_task(referee.audit_record(OPERATOR, RENEGE + "\n" * 1_000_000))
    await asyncio.sleep(0)
    return task, worker, child


async def test_each_file_is_read_by_a_new_process_whose_parent_reads_nothing(workers):
    async with Referee(MemoryStore(), Keys()) as referee:
        await check_audit(referee)
        [worker] = workers()
        child, before = waiting_child(worker), bytes_read(worker)
        for _ in range(3):
            await check_audit(referee)
            until(lambda child=child: is_gone(child))
            child = waiting_child(worker)
        assert (workers(), bytes_read(worker)) == ([worker], before)
    assert is_gone(worker) and is_gone(child)


async def test_without_fork_a_new_worker_is_started_ahead_of_each_audit(workers, monkeypatch):
    monkeypatch.setattr(worker_pool, "_CAN_FORK", False)
    async with Referee(MemoryStore(), Keys()) as referee:
        used = set()
        for _ in range(2):
            await check_audit(referee)
            until(lambda: len(workers()) == 1)
            used.update(workers())
        assert len(used) == 2
    assert not workers()


async def test_an_audit_whose_caller_goes_is_ended(workers):
    async with Referee(MemoryStore(), Keys()) as referee:
        task, worker, child = await stalled(referee, workers)
        task.cancel()
        await asyncio.wait([task])
        until(lambda: is_gone(worker) and is_gone(child))
        await check_audit(referee)


async def test_an_audit_that_takes_too_long_is_ended(workers, monkeypatch):
    async with Referee(MemoryStore(), Keys()) as referee:
        await check_audit(referee)
        child = waiting_child(*workers())
        os.kill(child, signal.SIGSTOP)
        monkeypatch.setattr(audit_workers, "_MOST_SECONDS", 0.01)
        with pytest.raises(Refused, match="The audit took over"):
            await check_audit(referee)
        until(lambda: not workers() and is_gone(child))


async def test_a_referee_that_stops_ends_the_audits_under_way(workers):
    async with Referee(MemoryStore(), Keys()) as referee:
        task, worker, child = await stalled(referee, workers)
    assert is_gone(worker) and is_gone(child)
    for call in (task, check_audit(referee)):
        with pytest.raises(Refused) as refused:
            await call
        assert refused.value.reason == "SHUTTING_DOWN"
    assert not workers()


async def test_a_worker_that_dies_fails_at_most_its_own_audit(workers):
    async with Referee(MemoryStore(), Keys()) as referee:
        task, _, child = await stalled(referee, workers)
        os.kill(child, signal.SIGKILL)
        with pytest.raises(ChildProcessError):
            await task
        await check_audit(referee)
        until(lambda: len(workers()) == 1)
        [idle] = workers()
        os.kill(waiting_child(idle), signal.SIGKILL)
        os.waitid(os.P_PID, idle, os.WEXITED | os.WNOWAIT)
        await check_audit(referee)


SCRIPT = """
import os
from referee.service import BlockingReferee, Caller, Keys
from referee.store import MemoryStore

with BlockingReferee(MemoryStore(), Keys()) as referee:
    print(*(referee.audit_record(Caller.operator(), "Owls 7, Jets 2").verdict for _ in range(2)), flush=True)
    input()
"""


def test_a_script_needs_no_main_guard_and_leaves_no_worker_even_if_it_is_killed(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, tmp_path / "script.py"], text=True, **pipes) as script:
        assert script.stdout.readline() == "unproved unproved\n"
        [worker] = children(script.pid)
        child = waiting_child(worker)
        script.kill()
    until(lambda: is_gone(child) and not children(worker))
