"""`referee conform --client`: our players pass, and each fault that is planted in one of them fails."""

import os
import re
import shlex
import signal
import sys

import pytest

from referee.cli.client_checks import check_client
from referee.client_command import ClientCommand
from referee.conformance.clients import citations
from referee.conformance.clients.checks import CHECKS
from referee.faults import log
from tests.cli.commands import complaint, run
from tests.clients.programs import CLIENTS, blocks, finish, started, wait_for
from tests.needs import ROOT
from tests.test_docs import anchors

SPEC = ROOT / "spec" / "conformance.md"
CONFORM = sys.executable, "-m", "referee", "conform", "--client"
NAMES = [check.name for check in CHECKS]


def command(*words):
    return shlex.join([*map(str, words), "{invite}"])


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    [
        "bare_player",
        "typescript",
        "go_player",
        pytest.param("grpcurl_player", marks=pytest.mark.long),
        pytest.param("referee bot", marks=pytest.mark.long),
    ],
)
def test_our_players_pass(name, request, tmp_path):
    player = ("referee", "bot") if name == "referee bot" else request.getfixturevalue(name)
    player = player("src/bin/bot") if name == "typescript" else player
    with started(*CONFORM, command(*player), cwd=ROOT, REFEREE_STATE=str(tmp_path)) as process:
        printed = finish(process).splitlines()
    assert printed == [*(f"ok    {check}" for check in NAMES), f"{len(NAMES)} of {len(NAMES)} checks pass."]


def other_player(style, seconds_to_think=0):
    return command(sys.executable, ROOT / "tests" / "clients" / "other_players.py", style, seconds_to_think)


@pytest.mark.long
@pytest.mark.parametrize("style", ["poll", "watch", "play"])
def test_clients_in_other_styles_pass(style):
    done = run("conform", "--client", other_player(style), PYTHONPATH=ROOT)
    assert done.returncode == 0, done.stdout


@pytest.mark.slow
@pytest.mark.parametrize(
    ("player", "check"),
    [(other_player("play", 1.6), "late-move"), (other_player("watch"), "cut-stream")],
    ids=["slow to move", "a stream for each turn"],
)
def test_an_unusual_but_correct_client_passes(player, check):
    done = run("conform", "--client", player, "--only", check, PYTHONPATH=ROOT)
    assert done.returncode == 0, done.stdout


EACH_EVENT = "cursor = event.seq"
FIRST_MOVE = "return prompt.legal_moves[0]"
MAKE_MOVE = "moved = stub.MakeMove(move, metadata=me, timeout=10).events[-1].seq"
WAIT = "time.sleep(random.uniform(0.2, 1))"
NO_EXPECTED_SEQ = {", expected_seq=prompt.seq": ""}
REQUEST_ID = "move.request_id = os.urandom(16).hex()"
NO_REQUEST_ID = {REQUEST_ID: ""}
OWN_RULES = {
    "after_seq=cursor": "after_seq=cursor, views=True",
    MAKE_MOVE: f"""if move.move.card and news.view.trick:
                        suit = [card for card in news.view.hand if card[1] == news.view.trick[0].card[1]]
                        move.move.card = (suit or news.view.hand)[0]
                    {MAKE_MOVE}""",
}
BLIND_RETRY = {
    MAKE_MOVE: """while True:
                        try:
                            moved = stub.MakeMove(pb.MakeMoveRequest(move=move.move), metadata=me).events[-1].seq
                            break
                        except grpc.RpcError as error:
                            assert error.code().name in AGAIN"""
}
# The check, the changes to player.py, what the report must say, and what it must cite.
FAULTS = {
    "knows one kind of bid": (
        "preset-classic",
        {FIRST_MOVE: "return game_pb2.Move(bid={'level': 1, 'direction': 'DIRECTION_UPTOWN'})"},
        "The client had a call of MakeMove refused with BID_TOO_LOW",
        citations.LISTED_MOVES,
    ),
    "cannot discard": (
        "preset-standard",
        {'    if prompt.HasField("discard"):\n        return': "    if False:\n        return"},
        "(?s)The client exited with status 1 when it should discard.*IndexError",
        citations.LISTED_MOVES,
    ),
    "resigns": (
        "preset-straight",
        {FIRST_MOVE: "return game_pb2.Move(resign={})"},
        "The client resigned",
        citations.LISTED_MOVES,
    ),
    "keeps sending its invite": (
        "preset-standard",
        {"{seat.token}": "{invite}"},
        "The client had a call of WatchGame refused",
        citations.CREDENTIAL,
    ),
    "has one id for all moves": (
        "preset-standard",
        {REQUEST_ID: "move.request_id = 'move'"},
        "The client had a call of MakeMove refused with REQUEST_ID_REUSED",
        citations.FRESH_ID,
    ),
    "takes the suit from a joker": (
        "joker-lead",
        OWN_RULES,
        "After a joker was led in no trump, the client had a call of MakeMove refused with MUST_FOLLOW_SUIT",
        citations.LISTED_MOVES,
    ),
    "expects every trick to be played": (
        "claims",
        {
            "after_seq=cursor": "after_seq=cursor, views=True",
            EACH_EVENT: f"{EACH_EVENT}; assert not event.HasField('hand_scored') or len(news.view.tricks) == 12",
        },
        "After East claimed the rest of the tricks, the client exited with status 1",
        citations.EARLY_SCORE,
    ),
    "knows no resignation": (
        "resignation",
        {EACH_EVENT: f"{EACH_EVENT}; assert not event.game_ended.seat"},
        "After East resigned, the client exited with status 1 at the end of the game",
        citations.GAME_END,
    ),
    "needs a seat on turn": (
        "pause",
        {FIRST_MOVE: f"assert prompt.turn; {FIRST_MOVE}"},
        "After the game paused between hands, the client exited with status 1 when it should send ready",
        citations.READY,
    ),
    "answers a prompt twice": (
        "heartbeats",
        {"prompt.seq >= moved and ": "", **NO_EXPECTED_SEQ, **NO_REQUEST_ID},
        "After a heartbeat repeated its prompt, the client had a call of MakeMove refused with WRONG_PHASE",
        citations.ANSWERED_PROMPT,
    ),
    "does not reconnect": (
        "cut-stream",
        {WAIT: "raise SystemExit('Connection lost')"},
        "(?s)After its connection was cut, the client exited with status 1.*Connection lost",
        citations.RECONNECT,
    ),
    "takes a stream's end for the game's": (
        "closed-stream",
        {WAIT: "raise SystemExit"},
        "After its stream ended in mid-hand with the status OK, the client exited with status 0",
        citations.RECONNECT,
    ),
    "skips an event": (
        "closed-stream",
        {WAIT: "cursor += 1"},
        r"the client opened a stream after event \d+, but the last that it got was \d+",
        citations.CURSOR,
    ),
    "joins again with a new id": (
        "lost-join-reply",
        {WAIT: f"{WAIT}; join.request_id = os.urandom(16).hex()"},
        "After the reply to its JoinGame was lost, the client had a call of JoinGame refused with INVITE_USED",
        citations.RETRY,
    ),
    "moves again with no id": (
        "lost-move-reply",
        BLIND_RETRY,
        "After the reply to its move was lost, the client had a call of MakeMove refused",
        citations.RETRY,
    ),
    "tries only once more": (
        "restart",
        {WAIT: "stub.GetServerInfo(pb.GetServerInfoRequest())"},
        "After the server went down for a restart, the client exited with status 1",
        citations.BACKOFF,
    ),
    "stops at a stale move": (
        "late-move",
        {'{*AGAIN, "ABORTED"}': "AGAIN"},
        "(?s)After its move was held up until a bot had moved for it, the client exited with status 1.*ABORTED",
        citations.STALE,
    ),
    "sets no expected_seq": ("late-move", NO_EXPECTED_SEQ, "had no expected_seq", citations.EXPECTED_SEQ),
    "knows every event": (
        "unknown-event",
        {EACH_EVENT: f"{EACH_EVENT}; getattr(event, event.WhichOneof('kind'))"},
        "(?s)of a later release, the client exited with status 1 when it should play a card.*TypeError",
        citations.UNKNOWNS,
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_fails_with_its_cause(fault, tmp_path):
    check, changes, said, citation = FAULTS[fault]
    source = (CLIENTS / "python" / "player.py").read_text()
    for old, new in changes.items():
        assert source.count(old) == 1, old
        source = source.replace(old, new)
    (tmp_path / "player.py").write_text(source)
    done = run("conform", "--client", command(sys.executable, tmp_path / "player.py"), "--only", check)
    assert done.returncode == 1 and done.stdout.startswith(f"FAIL  {check}\n"), done
    assert re.search(said, done.stdout) and str(citation) in done.stdout, done.stdout
    if fault == "joins again with a new id":
        assert done.stdout.startswith(blocks(SPEC, "text")[0])


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_an_interrupt_leaves_no_client_behind(number, tmp_path, request):
    before = signal.signal(number, signal.default_int_handler)  # a child would inherit nohup's SIG_IGN
    request.addfinalizer(lambda: signal.signal(number, before))
    client = command("sh", "-c", "echo $$ >starting; mv starting pid; exec sleep 600")
    with started(*CONFORM, client, "--timeout", "600", cwd=tmp_path, PYTHONPATH=str(ROOT)) as process:
        wait_for((tmp_path / "pid").exists)
        process.send_signal(number)
        assert finish(process, status=130) == ""
    with pytest.raises(ProcessLookupError):
        os.kill(int((tmp_path / "pid").read_text()), 0)


def test_a_signal_while_the_client_starts_ends_the_client_too(monkeypatch, request):
    start, clients = ClientCommand.start, []

    def start_and_signal(*arguments):
        clients.append(start(*arguments))
        request.addfinalizer(clients[0].stop)
        signal.raise_signal(signal.SIGTERM)
        return clients[0]

    monkeypatch.setattr(ClientCommand, "start", start_and_signal)
    monkeypatch.setattr(log, "setLevel", lambda level: None)
    with pytest.raises(KeyboardInterrupt):
        check_client(command("sh", "-c", "exec sleep 600"), [], 600)
    assert [client.exited.done() for client in clients] == [True]


def test_a_client_that_never_joins_is_tried_once():
    done = run(
        "conform", "--client", "sh -c 'sleep 60' {invite}", "--timeout", "0.05", REFEREE_SERVER="unused"
    )
    assert done.returncode == 1 and "The client did not join the game within 0.05 seconds." in done.stdout
    assert f"The other {len(NAMES) - 1} checks were not run" in done.stdout


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["true"], "needs {invite}"),
        (["true {invite}", "--only", "restar"], "is not a check. Checks: preset-standard"),
        (["true {invite}", "--timeout", "0"], "above 0"),
        (["true {invite}", "--server", "127.0.0.1:1"], "not both"),
    ],
)
def test_a_mistake_in_the_flags_runs_nothing(flags, said):
    assert said in complaint(run("conform", "--client", *flags), status=2)


def test_each_check_is_in_the_manual_and_has_a_fault_that_it_finds():
    unusual = [name for name in NAMES if not name.startswith("preset-")]
    section = SPEC.read_text().partition("## Testing a client")[2].partition("\n## ")[0]
    assert re.findall(r"^\| `([a-z-]+)` \|", section, re.MULTILINE) == unusual
    assert {check for check, *_ in FAULTS.values()} >= set(unusual)


def test_each_citation_names_a_section_of_the_protocol():
    cited = {each.section for each in vars(citations).values() if isinstance(each, citations.Citation)}
    assert cited <= anchors(ROOT / "spec" / "protocol.md")
