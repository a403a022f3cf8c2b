"""Records with known results: the project's own, and the outside samples where they are at hand."""

import json

import pytest

from referee import Rules
from referee.audit import audit, audit_file
from tests.audit.written import SAMPLES
from tests.needs import shared


def holds(found, expected):
    """A report may have more keys than are expected, but no more items in a list."""
    if isinstance(expected, dict):
        return all(key in found and holds(found[key], value) for key, value in expected.items())
    if isinstance(expected, list):
        return len(found) == len(expected) and all(map(holds, found, expected))
    return found == expected


def reports_on(path, questions):
    """Its report, or those that the answers to so many questions in turn give."""
    answers = [[]]
    for lines in answers:
        report = audit_file(path, answers=lines)
        if report.questions and len(lines) < questions:
            answers += [[*lines, answer.line] for answer in report.questions[0].answers]
        else:
            yield lines, report


def check_folder(folder, may_ask=()):
    results = json.loads((folder / "expected.json").read_text())
    for name, expected in results.items():
        reports = [report.to_json() for _, report in reports_on(folder / name, 2 * (name in may_ask))]
        mention = expected.pop("mentions", "")
        assert mention in json.dumps(audit_file(folder / name).to_json(), ensure_ascii=False), name
        assert any(holds(report, expected) for report in reports), (name, reports)
    return len(results)


def test_our_own_samples():
    assert check_folder(SAMPLES) == 7


def test_the_outside_samples():
    assert check_folder(shared("records")) == 11


def test_the_outside_samples_as_people_type_them():
    assert check_folder(shared("as-typed"), may_ask=["export-unknown-rule.ptn"]) == 29
    assert check_folder(shared("refused")) == 5


def peer_record(hand, *, deal):
    lines = [f"Dealer: {hand['dealer']}", f"Contract: {hand['bidder']} {level(hand)} {hand['declaration']}"]
    if deal:
        lines += [f"{seat}: {cards}" for seat, cards in hand["hands"].items()]
        lines += [f"Kitty: {hand['kitty']}", f"Bids: {', '.join(hand['bids'])}"]
        lines += [f"Discards: {hand.get('discards') or ''}"]
    if "score_before" in hand:
        lines.append("Score: NS {NS}, EW {EW}".format(**hand["score_before"]))
    plays = hand["plays"].split()
    lines += [f"{at // 4 + 1}. {' '.join(plays[at : at + 4])}" for at in range(0, len(plays), 4)]
    return "\n".join(lines)


def level(hand):
    return [bid for bid in hand["bids"] if bid != "pass"][-1][0]


@pytest.mark.parametrize(("engine", "faulty"), [("feli", 6), ("long-table", 0), ("tpeppers", 0)])
def test_other_engines_hands_and_their_reneges(engine, faulty):
    hands = [json.loads(line) for line in (shared("peer-hands") / f"{engine}.jsonl").read_text().splitlines()]
    accused = 0
    for at, hand in enumerate(hands if faulty else hands[::5]):
        reneges = hand.get("reneges", [])
        for deal in (True, False) if reneges else (at % 2,):
            report = audit(
                peer_record(hand, deal=deal),
                rules=Rules(**hand["options"]),
                answers=["Rows: in order of play"],
            )
            assert [{"trick": each.trick, "seat": each.seat} for each in report.findings] == reneges
            assert report.verdict == ("irregular" if reneges else "clean")
            assert "".join(report.hands[0].trick_winners) == hand["trick_winners"]
            assert report.hands[0].books == hand["books"]
            if "points" in hand and not reneges:
                assert (report.hands[0].points, report.winner) == (hand["points"], hand["winner"])
        accused += bool(reneges)
    assert accused == faulty
