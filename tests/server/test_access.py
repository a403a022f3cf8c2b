"""Who may call what. The RPCs come from the descriptor, so a new one cannot go unguarded."""

import pytest

from referee.protocol import Setup
from referee.protocol.tokens import parse_token
from referee.v1 import referee_pb2 as pb
from tests.server.tables import Table, refused
from tests.servers import WEB, Server, bearer

METHODS = pb.DESCRIPTOR.services_by_name["RefereeService"].methods_by_name
FOR_ANYONE = {"ListPresets", "DescribeRules", "GetServerInfo"}
VIEWERS = {"N", "host", "spectator", "operator"}
ALLOWED = {
    "CreateGame": {"operator"},
    "AuditRecord": {"operator"},
    "AuditFile": {"operator"},
    "TallyFiles": {"operator"},
    "JoinGame": {"invite"},
    "GetInvitation": {"invite"},
    "Rematch": {"N"},
    "GetRematch": VIEWERS,
    "ForfeitGame": {"host", "operator"},
    "MakeMove": {"N"},
    "Play": {"N"},
    "GetHint": {"N"},
    "GetGame": VIEWERS,
    "WatchGame": VIEWERS,
    "ExportLog": VIEWERS,
    "AuditGame": VIEWERS,
    "ReplaceSeat": {"host", "operator"},
    "SetAway": {"N", "host", "operator"},
    "CallLastHand": {"host", "operator"},
    "AbandonGame": {"host", "operator"},
    "IssueToken": {"operator"},
    "ListGames": {"operator"},
    "Relay": {"operator"},
    "AcknowledgeGame": {"operator"},
    "DeleteGame": {"operator"},
    "ForgetPlayer": {"operator"},
}


@pytest.fixture(scope="module")
def closed_server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("closed"), "--closed", *WEB) as running:
        yield running


@pytest.fixture
def closed(closed_server, transport):
    return closed_server.over(transport)


@pytest.fixture
def server(server, transport):
    return server.over(transport)


def seated(server):
    table = Table(server, Setup(dealer="W", rematches=True), join=False, key=server.keys.operator_key)
    table.join("N")
    table.tokens |= {"invite": table.created.invites["E"], "operator": server.keys.operator_key}
    return table


def call(server, rpc, metadata, game_id):
    method = METHODS[rpc]
    request = getattr(pb, method.input_type.name)()
    if rpc == "Play":
        request.start.game_id = game_id
    elif "game_id" in method.input_type.fields_by_name:
        request.game_id = game_id
    if rpc == "ReplaceSeat":
        request.seat = 4
    if rpc == "SetAway":
        request.seat = 1
    if rpc == "ForfeitGame":
        request.team = 1
    if rpc == "ForgetPlayer":
        request.player_id = "nobody"
    if rpc == "MakeMove":
        request.move.resign.SetInParent()
    answer = getattr(server.stub, rpc)(
        iter([request]) if method.client_streaming else request, metadata=metadata
    )
    return next(answer) if method.server_streaming else answer


def other_secret(token):
    return token[:-1] + ("0" if token[-1] != "0" else "1")


@pytest.mark.parametrize("rpc", sorted(set(METHODS) - FOR_ANYONE))
def test_a_missing_made_up_or_wrong_role_token_is_refused(closed, rpc):
    table, elsewhere = seated(closed), seated(closed)
    game_id, before = table.created.game_id, table.view()
    made_up = [
        "",
        "nonsense",
        *map(other_secret, table.tokens.values()),
        table.tokens["N"].replace("_N_", "_E_"),
        table.tokens["spectator"].replace("spectator", "host"),
        str(parse_token(table.tokens["invite"])._replace(role="seat", first_hash=None)),
        str(parse_token(table.tokens["invite"])._replace(first_hash="0" * 64)),
        elsewhere.tokens["host"].replace(elsewhere.created.game_id, game_id),
        table.tokens["host"].replace(game_id, "f" * 24),
    ]
    for metadata in ([], [("authorization", table.tokens["host"])], *map(bearer, made_up)):
        with refused("BAD_TOKEN"):
            call(closed, rpc, metadata, game_id)
    for role in table.tokens.keys() - ALLOWED[rpc]:
        with refused("NOT_ALLOWED"):
            call(closed, rpc, bearer(table.tokens[role]), game_id)
    if rpc not in (
        "CreateGame",
        "AuditRecord",
        "AuditFile",
        "TallyFiles",
        "JoinGame",
        "GetInvitation",
        "ListGames",
    ):
        for role in ("N", "host", "spectator"):
            with refused("NOT_ALLOWED"):
                call(closed, rpc, bearer(elsewhere.tokens[role]), game_id)
    assert table.view() == before


@pytest.mark.parametrize("rpc", sorted(ALLOWED))
def test_the_right_roles_are_let_in(closed, rpc):
    # An audit starts a process, so one role will do there.
    for role in sorted(ALLOWED[rpc])[: 1 if "Audit" in rpc else None]:
        table = seated(closed)
        for seat in "ESW" if rpc == "CallLastHand" else ():
            table.join(seat)
        if rpc in ("AcknowledgeGame", "DeleteGame", "Rematch", "GetRematch"):
            table.call("AbandonGame", "host", pb.AbandonGameRequest())
        if rpc == "GetHint":
            for seat in "ESW":
                table.join(seat)
        answer = call(closed, rpc, bearer(table.tokens[role]), table.created.game_id)
        assert answer.DESCRIPTOR.name == f"{rpc}Response"


@pytest.mark.parametrize("who", ["N", "host", "spectator", "operator"])
def test_nobody_gets_another_seats_view_by_naming_it(closed, who):
    table = seated(closed)
    named = {"game_id": table.created.game_id, "seat": 2}
    with refused("NOT_ALLOWED"):
        table.view(who, **named)
    with refused("NOT_ALLOWED"):
        table.call("GetHint", who, pb.GetHintRequest(**named))
    with refused("NOT_ALLOWED"):
        next(table.call("WatchGame", who, pb.WatchGameRequest(**named)))
    with refused("NOT_ALLOWED"):
        next(table.call("Play", who, iter([pb.PlayRequest(start=named)])))
    with refused("NOT_ALLOWED"):
        table.call("MakeMove", who, pb.MakeMoveRequest(**named, move={"resign": {}}))


def test_an_open_server_lets_a_stranger_create_but_not_host_or_list(server):
    assert server.stub.CreateGame(pb.CreateGameRequest()).host_token
    with refused("BAD_TOKEN"):
        server.stub.CreateGame(pb.CreateGameRequest(bots=[2, 3, 4], players=[{"seat": 1}]))
    with refused("BAD_TOKEN"):
        server.stub.ListGames(pb.ListGamesRequest())


def test_replacing_a_seat_ends_its_token_and_streams(server):
    table = Table(server)
    old_invite, hand = table.created.invites["N"], table.view("N").hand
    streams = [
        table.call("WatchGame", "N", pb.WatchGameRequest()),
        table.call("Play", "N", iter([pb.PlayRequest(start={})])),
    ]
    assert all(next(stream).events for stream in streams)

    invite = table.call("ReplaceSeat", "host", pb.ReplaceSeatRequest(seat=1)).invite

    for stream in streams:
        with refused("SEAT_REPLACED"):
            next(stream)
    with refused("BAD_TOKEN"):
        table.view("N")
    with refused("BAD_TOKEN"):
        table.join("N", old_invite)
    table.join("N", invite)
    assert (table.view("N").hand, table.view().replaced) == (hand, ("N",))
