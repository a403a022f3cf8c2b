"""The guide and the READMEs, run as they are written."""

import re

import grpc
import pytest
from google.protobuf import descriptor_pb2, message_factory

from referee import Rules
from referee.protocol import Setup
from referee.v1 import referee_pb2 as pb
from tests import needs
from tests.clients.programs import CLIENTS, TYPESCRIPT, blocks, run, shell
from tests.needs import ROOT
from tests.server.tables import Table
from tests.servers import Server

pytestmark = pytest.mark.slow
GUIDE = ROOT / "docs" / "write-a-client.md"


@pytest.fixture
def seat(server):
    """The variables of somebody who holds an invite to play against three bots."""
    table = Table(server, Setup(Rules.preset("standard", max_hands=1), bots="ESW"), join=False)
    return {"INVITE": table.created.invites["N"], "REFEREE_SERVER": server.address}


def test_the_guide_leads_from_nothing_to_a_clean_game(tmp_path):
    serve, set_up, play = blocks(GUIDE, "sh")
    assert serve == "referee serve\n"  # which is what Server runs, on a free port
    (tmp_path / "proto").symlink_to(ROOT / "proto")
    shell(set_up, cwd=tmp_path)
    (tmp_path / "my-client" / "client.py").write_text("\n\n".join(blocks(GUIDE, "python")))
    with Server(tmp_path / "data") as server:
        printed = shell(play, cwd=tmp_path / "my-client", REFEREE_SERVER=server.address)
    assert re.search(r"^Hand 1: NS -?\d+, EW -?\d+$", printed, re.MULTILINE)
    assert "The winner is TEAM_" in printed and "clean" in printed.lower()


def test_the_guides_game_by_curl(server):
    needs.program("curl")
    needs.program("jq")
    (script,) = blocks(GUIDE, "bash")
    late = """call MakeMove '{"move": {"card": "AS"}}' "$token" 2>/dev/null | jq -r '.details[0].debug.reason' || :"""
    assert re.fullmatch(
        r"The winner is TEAM_\w+\nWRONG_PHASE\n", shell(script + late, REFEREE_URL=server.url)
    )


def test_the_guides_game_by_fetch(server):
    (code,) = blocks(GUIDE, "js")
    code += """
        const say = (error) => console.log(error.reason);
        await call("MakeMove", { move: { card: "AS" } }, token).catch(say);
        await stream("WatchGame", { afterSeq: 9999 }, token).next().catch(say);
    """
    printed = run(needs.program("node"), "--input-type=module", "--eval", code, REFEREE_URL=server.url)
    assert re.fullmatch(r"The winner is TEAM_\w+\nWRONG_PHASE\nCURSOR_PAST_HEAD\n", printed)


def test_the_guides_messages_read_a_refusal(server, tmp_path):
    (tmp_path / "refusal.proto").write_text(*blocks(GUIDE, "proto"))
    run("buf", "build", "--output", "set.binpb", cwd=tmp_path)
    files = descriptor_pb2.FileDescriptorSet.FromString((tmp_path / "set.binpb").read_bytes()).file
    with pytest.raises(grpc.RpcError) as refused:
        Table(server).call("MakeMove", "N", pb.MakeMoveRequest(move={"card": "AS"}))
    trailer = dict(refused.value.trailing_metadata())["grpc-status-details-bin"]
    (detail,) = message_factory.GetMessages(files)["Status"].FromString(trailer).details
    assert detail.info.reason == "WRONG_PHASE" and detail.info.metadata["rule"]


def test_the_bare_player_needs_nothing_of_ours(bare_folder, bare_player, seat):
    assert "No module named" in run(bare_player[0], "-c", "import referee.engine", cwd=bare_folder, status=1)
    assert "Game over" in shell(blocks(bare_folder / "README.md", "sh")[1], cwd=bare_folder, **seat)


def test_the_go_readme(go_player, seat):
    assert "Game over" in shell(blocks(CLIENTS / "go" / "README.md", "sh")[1], cwd=CLIENTS / "go", **seat)
    assert not run(needs.program("gofmt"), "-l", CLIENTS / "go" / "player.go")


@pytest.mark.long
def test_the_go_stubs_work_under_another_import_path(go_player, tmp_path):
    module = tmp_path / "src" / "example.com" / "mine"
    module.mkdir(parents=True)
    shell(*blocks(CLIENTS / "go" / "README.md", "bash"), cwd=module, PROTO=str(ROOT / "proto"))
    source = (CLIENTS / "go" / "player.go").read_text()
    (module / "player.go").write_text(source.replace('"bidwhist/', '"example.com/mine/'))
    run(
        "go",
        "build",
        "-trimpath",
        cwd=module,
        GO111MODULE="off",
        GOPATH=f"{tmp_path}:/usr/share/gocode",
        CGO_ENABLED="0",
    )


@pytest.mark.long
def test_the_java_stubs_compile(tmp_path):
    for tool in ("javac", "protoc", "grpc_java_plugin"):
        needs.program(tool)
    shell(*blocks(GUIDE, "shell"), cwd=tmp_path, PROTO=str(ROOT / "proto"))
    assert (tmp_path / "classes/bidwhist/referee/v1/RefereeServiceGrpc.class").exists()


def test_the_protos_give_java_a_class_for_each_message(tmp_path):
    protos = (ROOT / "proto").rglob("*.proto")
    run(needs.program("protoc"), "-I", ROOT / "proto", f"--java_out={tmp_path}", *protos)
    made = {path.stem for path in (tmp_path / "bidwhist/referee/v1").iterdir()}
    assert made >= {"Event", "Move", "MakeMoveRequest", "View", "ViewProto"}


def test_the_grpcurl_readme(grpcurl_player, seat):
    play, look = blocks(CLIENTS / "grpcurl" / "README.md", "sh")
    assert "Game over" in shell(play, cwd=CLIENTS / "grpcurl", **seat)
    printed = shell(look, **seat)
    assert all(text in printed for text in ("RefereeService.MakeMove", "legal_moves", '"code": "invite_'))


def test_the_typescript_readme(typescript, seat, server):
    _, play = blocks(TYPESCRIPT / "README.md", "sh")
    assert "Game over" in shell(play, cwd=TYPESCRIPT, **seat)
    code, relay = blocks(TYPESCRIPT / "README.md", "js")
    printed = run("node", "--input-type=module", "--eval", code, cwd=TYPESCRIPT, **seat)
    assert "authentic: true" in printed and "over: true" in printed
    key = {"REFEREE_OPERATOR_KEY": server.keys.operator_key}
    assert "result is in" in run(
        "node", "--input-type=module", "--eval", relay, cwd=TYPESCRIPT, **seat, **key
    )
