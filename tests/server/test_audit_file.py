"""`AuditFile`, and what the audits give the pages."""

import json
import re

import pytest

from referee import Rules
from referee.audit import audit
from referee.log.files import MAX_FILE_BYTES
from referee.protocol import Setup
from referee.replay.html import render
from referee.v1 import referee_pb2 as pb
from tests.audit.served import KEY, STRANGER, Server
from tests.records.test_files import ods_cell, ods_of, ods_row
from tests.replay.replayed import RENEGE, TEAMS, TWO_QUESTIONS, results
from tests.server.tables import Table, refused
from tests.servers import Server as Process


def audited(server, **request):
    return server.stub.AuditFile(pb.AuditFileRequest(**request)).report


def test_a_file_as_it_was_saved_gives_the_commands_report_and_page(server, transport):
    saved = RENEGE.replace("\n", "\r\n").encode("utf-16")
    report = audited(server.over(transport), file=saved, name="té.txt", replay=True, page=True)
    local = audit(RENEGE, name="té.txt")
    assert (json.loads(report.json), report.text, report.page) == (
        local.to_json(),
        local.text(),
        render([local]),
    )
    replay = json.loads(report.replay)
    assert replay["source"] == RENEGE
    assert [trick["winner"] for trick in replay["hands"][0]["tricks"]] == list(local.hands[0].trick_winners)


@pytest.mark.slow
def test_a_generated_records_page_cites_no_line_and_advises_no_typing(server):
    record = b"Contract: N 4 uptown spades\n# From the desk.\n2. N: AH 5S 2H 3H\n4. W: 5H 6H KH 4D\n"
    typing = re.compile(r'[Ll]ine"?:? ?[1-9]|cards still held')
    typed, generated = (audited(server, file=record, page=True, generated=each) for each in (False, True))
    assert generated.json == typed.json
    shown, plain = (each.page.partition("<body>")[2].partition("<script>")[0] for each in (typed, generated))
    assert {"line 3", 'line":3', "cards still held"} <= set(typing.findall(shown))
    assert typing.findall(plain) == []
    assert '"notes":["From the desk."' in plain and "a renege if South held" in plain


@pytest.mark.slow
def test_a_generated_hand_names_a_winner_only_if_the_score_before_it_is_given_or_does_not_matter(server):
    boston = "Contract: N 4 uptown spades\n" + "".join(
        f"{number}. N: {rank}S {rank}H {rank}D {rank}C\n" for number, rank in enumerate("AKQJT9876543", 1)
    )

    def names_a_winner(record, generated=True, **options):
        page = audited(server, file=record.encode(), page=True, generated=generated, options=options).page
        return bool(re.search(r"(NS|EW) win\b", page.partition("<body>")[2].partition("<script>")[0]))

    assert names_a_winner(boston, generated=False)
    assert not names_a_winner(boston)
    assert names_a_winner(f"Score: NS 1, EW 2\n{boston}")
    assert names_a_winner(RENEGE, renege="game")


@pytest.mark.slow
def test_both_uploads_solve_when_asked(server):
    streamed = server.stub.AuditRecord(
        iter([pb.AuditRecordRequest(chunk=RENEGE.encode(), solve=True)])
    ).report
    assert streamed == audited(server, file=RENEGE.encode(), solve=True)
    assert (
        json.loads(streamed.json)["hands"][0]["best_play"]
        == audit(RENEGE, solve=True).hands[0].best_play.to_json()
    )


@pytest.mark.slow
def test_it_takes_rules_and_keys_and_draws_nothing_unasked(server):
    report = audited(server, file=RENEGE.encode(), preset="standard", options={"renege": "game"})
    assert (json.loads(report.json)["winner"], report.replay, report.page) == ("NS", "", "")
    log = Server().play().export().encode()
    report = audited(server, file=log, public_key=KEY, replay=True)
    assert (report.verdict, "source" in json.loads(report.replay)) == ("clean", False)
    assert audited(server, file=log, public_key=STRANGER.public_key).verdict == "tampered"
    assert audited(server, file=bytes(range(256)), replay=True, page=True).verdict == "unreadable"
    with refused("MALFORMED"):
        audited(server, file=RENEGE.encode(), preset="clasic")
    with refused("TOO_LARGE"):
        audited(server, file=b" " * (MAX_FILE_BYTES + 1))


@pytest.mark.slow
def test_a_seat_at_a_closed_server_gets_the_replay_of_its_finished_hands_alone(tmp_path):
    with Process(tmp_path, "--closed") as closed:
        table = Table(closed, Setup(Rules(target=99)), key=closed.keys.operator_key)
        table.play_until(lambda view: view.results)
        assert table.view().phase == "bidding"
        report = table.call("AuditGame", "N", pb.AuditGameRequest(replay=True, page=True, solve=True)).report
    [hand] = json.loads(report.replay)["hands"]
    assert (hand["number"], bool(hand["bestPlay"])) == (1, True)
    assert json.loads(report.page.partition('id="cases">')[2].partition("</script>")[0]) == [
        json.loads(report.replay)
    ]


def streamed(server, file, **request):
    pieces = [pb.AuditRecordRequest(**request), pb.AuditRecordRequest(chunk=file)]
    return server.stub.AuditRecord(iter(pieces)).report


@pytest.mark.parametrize("send", [audited, streamed])
def test_questions_are_answered_one_by_one_until_there_is_a_verdict(server, send):
    answers, asked = [], []
    for _ in range(2):
        report = send(server, file=TWO_QUESTIONS.encode(), answers=answers)
        asked.append((report.verdict, [question.line for question in report.questions]))
        answers.append(report.questions[0].answers[0].line)
    assert asked == [("unreadable", [4, 5]), ("unreadable", [5])]
    assert answers == ["Penalty: Sharks 2 (hand 2)", "Ended: time"]
    report = send(server, file=TWO_QUESTIONS.encode(), answers=answers)
    assert (report.verdict, list(report.questions)) == ("clean", [])
    assert json.loads(report.json).items() >= {"score": {"NS": 3, "EW": 4}, "winner": "EW"}.items()


def test_the_replay_of_several_games_is_the_worst_one_with_the_others(server):
    sheets = [
        [ods_row(list(map(ods_cell, line.split(",")))) for line in text.splitlines()]
        for text in (TEAMS, TEAMS.replace("0,4\n", "0,5\n"), "Bring chairs")
    ]
    workbook = ods_of(*map("".join, sheets))
    report = audited(server, file=workbook, name="night", replay=True, page=True)
    worst = json.loads(report.replay)
    games = [worst, *worst["others"]]
    assert [(game["game"]["number"], game["verdict"]) for game in games] == [(2, "irregular"), (1, "clean")]
    assert all(game["notes"][-1].endswith("holds no hand.") for game in games)
    assert report.page == render([audit(workbook, name="night")])


def drawn_in_full(server, text):
    report = audited(server, file=text.encode(), replay=True, page=True)
    assert report.ByteSize() < 4 << 20
    return report


@pytest.mark.slow
@pytest.mark.parametrize(("name", "all_fit"), [("Team", True), ("Воскресные Козыри", False)])
def test_the_most_results_that_a_file_may_hold_fit_in_one_message(server, name, all_fit):
    report = drawn_in_full(server, results(2000, name))
    fields, replay = json.loads(report.json), json.loads(report.replay)
    assert len(fields["games"]) + fields.get("games_left_out", 0) == replay["game"]["of"] == 2000
    assert ("games_left_out" not in fields) is all_fit
    assert len(replay["others"]) > 20


@pytest.mark.slow
def test_the_most_sheets_fit_in_one_message_with_the_faulty_ones_shown(server):
    rows = "1,Sharks,4,10,4,0\n2,Jets,4,10,0,4\n3,Sharks,4,10,4,0\n"
    sheets = [f"Game {at}\n{rows}" for at in range(1, 2001)]
    sheets[-1] += "Total,,,,9,9\n"
    report = drawn_in_full(server, "Rules: target=0\nHand,Bidder,Bid,Books,Sharks,Jets\n" + "".join(sheets))
    assert json.loads(report.json)["games_left_out"] > 0
    assert json.loads(report.replay)["game"] == {"number": 2000, "of": 2000}


@pytest.mark.slow
def test_long_questions_are_asked_a_few_at_a_time(server):
    remark = "Time called " + "🂡" * 3900
    report = drawn_in_full(server, "".join(f"Game {at}\n{TEAMS}{remark}\n" for at in range(1, 31)))
    assert 0 < len(report.questions) < 20
    assert len(json.loads(report.replay)["questions"]) == len(report.questions)
