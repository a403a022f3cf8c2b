"""`TallyFiles` gives what `referee tally` gives."""

import csv
import io
import json

import pytest

from referee import Rules
from referee.client import Client
from referee.engine.refusals import Malformed
from referee.log.files import MAX_FILE_BYTES
from referee.protocol import NamedFile
from referee.service import BlockingReferee, Caller, Keys
from referee.store import MemoryStore
from referee.v1 import referee_pb2 as pb
from tests.audit.served import KEY, STRANGER, Server
from tests.cli.commands import run
from tests.needs import ROOT
from tests.records.test_files import ods_cell, ods_of, ods_row
from tests.server.tables import refused

EVENING = {path.name: path.read_bytes() for path in (ROOT / "docs/examples/evening").iterdir()}
UNCLEAR = "Players: {}\nHand  Bidder  Bid  Result\n1  N  4  made 5\n"


@pytest.fixture
def client(server):
    with Client(server.address) as client:
        yield client


def named(files):
    return [NamedFile(*each) for each in files.items()]


def test_an_evening_is_ranked_on_every_transport(server, transport):
    files = [{"name": name, "content": content} for name, content in EVENING.items()]
    request = pb.TallyFilesRequest(files=files, answers=["Ended: time"], rank_by=["wins", "points"])
    found = json.loads(server.over(transport).stub.TallyFiles(request).json)
    assert (found["games"], found["complete"], found["teams"][0]["name"]) == (32, True, "Night Owls")


@pytest.mark.slow
def test_it_gives_the_commands_json_and_csv_for_a_folder_of_every_kind_of_file(client, tmp_path, monkeypatch):
    files = EVENING | {
        "game.jsonl": Server().play().export().encode(),
        "slip.ods": ods_of(ods_row(ods_cell("Aces 7, Kings 2"))),
        "unclear.txt": UNCLEAR.format("Ann, Bo, Cy, Di").encode("utf-16"),
        "damaged.csv": bytes(range(256)),
        "photo.jpg": b"\xff\xd8",
        "roster.txt": b"Owls: Ada, Cy\nFoxes: Bo, Di\n",
    }
    monkeypatch.chdir(tmp_path)
    (tmp_path / "night").mkdir()
    for name, content in files.items():
        (tmp_path / "night" / name).write_bytes(content)
    flags = ["--answer", "Ended: time", "--rank-by", "margin,wins", "--rules", "classic", "--set", "target=0"]
    printed = run("tally", "night", "--json", "--csv", "out.csv", "--public-key", KEY, *flags).stdout
    tallied = client.tally_files(
        [NamedFile(f"night/{name}", content) for name, content in files.items()],
        answers="Ended: time",
        rank_by=["margin", "wins"],
        rules=Rules.preset("classic", max_hands=500),
        options={"target": 0},
        public_key=KEY,
    )
    assert tallied.standings == json.loads(printed)
    assert tallied.csv.encode() == (tmp_path / "out.csv").read_bytes().rpartition(b"checksum,")[0]
    assert [it["reason"] for it in tallied.standings["left_out"]] == ["unreadable", "question"]
    assert [it["reason"] for it in tallied.standings["passed_over"]] == ["other", "roster"]
    forged = client.tally_files(named({"game": files["game.jsonl"]}), public_key=STRANGER.public_key)
    assert [it["reason"] for it in forged.standings["left_out"]] == ["tampered"]


def test_a_files_own_answer_reaches_no_other_file(client):
    one, other = UNCLEAR.format("Ann, Bo, Cy, Di"), UNCLEAR.format("Eve, Flo, Gus, Hal")
    found = client.tally_files([NamedFile("1", one, ["Count: over six"]), NamedFile("2", other)]).standings
    assert [(it["file"], it["reason"]) for it in found["left_out"]] == [("2", "question")]
    assert (found["teams"][0]["name"], found["teams"][0]["points"]) == ("Ann & Cy", 5)


def test_a_roster_is_one_of_the_files_and_a_name_is_never_a_formula(client):
    files = named(
        {"club.txt": "=Owls (also Hoots): Ada, Cy\nFoxes: Bo, Di\n", "slip.txt": "Hoots 7, Foxes 2"}
    )
    tallied = client.tally_files(files, roster="club.txt")
    assert tallied.standings["left_out"] == tallied.standings["passed_over"] == []
    rows = csv.DictReader(io.StringIO(tallied.csv.removeprefix("\ufeff")))
    assert [row["name"] for row in rows if row["kind"] == "team"] == ["'=Owls", "Foxes"]


@pytest.mark.parametrize(
    ("asked", "words"),
    [
        ({"rank_by": ["luck"]}, "cannot be ranked by 'luck'"),
        ({"preset": "clasic"}, "not a preset"),
        ({"options": {"targt": "0"}}, "targt"),
        ({"preset": "classic", "options": {"min_bid": "9"}}, "min_bid cannot be"),
        ({"public_key": "key"}, "key"),
        ({"roster": "club.txt"}, "none of the files"),
        ({"roster": "a", "files": [{"name": "a"}]}, "a: "),
        ({"files": [{"name": "a"}, {"name": "a"}]}, "Two files are called 'a'"),
        ({"files": [{}]}, "needs a name"),
        ({"files": [{"name": "a", "answers": ["#"] * 101}]}, "at most 100 answers"),
    ],
)
def test_a_mistake_in_the_request_is_named(server, asked, words):
    with refused("MALFORMED", words=words):
        server.stub.TallyFiles(pb.TallyFilesRequest(**asked))


@pytest.mark.slow
def test_the_files_together_have_the_room_of_one_audit(server, transport):
    stub, half = server.over(transport).stub, bytes(MAX_FILE_BYTES // 2)
    photos = [{"name": f"{at}.jpg", "content": half} for at in range(2)]
    assert len(json.loads(stub.TallyFiles(pb.TallyFilesRequest(files=photos)).json)["passed_over"]) == 2
    for files in ([*photos, {"name": "a", "content": b"a"}], [{"name": str(at)} for at in range(2001)]):
        with refused("TOO_LARGE"):
            stub.TallyFiles(pb.TallyFilesRequest(files=files))


@pytest.mark.slow
def test_an_embedder_has_it_too():
    with BlockingReferee(MemoryStore(), Keys()) as referee:
        assert referee.tally_files(Caller.operator(), named(EVENING)).standings["games"] == 32
        with pytest.raises(Malformed, match="must be a NamedFile"):
            referee.tally_files(Caller.operator(), EVENING)
