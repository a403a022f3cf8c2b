import random
import re
import subprocess
import sys

import attrs
import pytest

from referee import Game, Rules
from referee.audit import audit
from referee.engine.events import CardPlayed, HandScored, TrickWon
from referee.engine.refusals import Malformed
from referee.engine.seats import SEATS, Seat, Tally
from referee.engine.view import view_of
from referee.replay.record import typed_record
from referee.replay.steps import OPEN, moves_open_to, moves_text, replays
from tests.audit.served import Server
from tests.needs import ROOT
from tests.replay.replayed import BOOKS_ONLY, FORGOTTEN, RENEGE, saved
from tests.strategies import play_randomly, random_move, random_rules


def only_hand(text):
    [replayed] = replays(audit(text))
    return replayed


def results(hands):
    return [hand.to_json() for hand in hands]


def faults(report):
    return [(it.reason, it.hand, it.trick, it.seat, it.card, it.proof) for it in report.findings]


@pytest.mark.parametrize("seed", range(4))
def test_a_seat_is_shown_the_view_and_the_moves_that_it_had_live(seed, tmp_path):
    rng = random.Random(seed)
    game, live = Game(random_rules(rng), seed=seed), {}
    while not game.over and len(live) < 70:
        live[len(game.events)] = {seat: game.view(seat) for seat in SEATS}, list(game.legal_moves()[:60])
        game.move(game.turn, random_move(game, rng))
    compared = 0
    for replayed in replays(saved(game, tmp_path)):
        for seat in SEATS:
            for seq, (_, state) in zip(replayed.seqs, replayed.moments(seat), strict=True):
                if seq in live:
                    views, legal = live[seq]
                    assert view_of(state, seat) == views[seat]
                    assert list(moves_open_to(state, seat)[:60]) == (legal if state.turn is seat else [])
                    compared += 1
    assert compared == 4 * len(live)


@pytest.mark.parametrize(("sport", "seen_by"), [("never", "W"), ("always", "NESW")])
def test_a_record_that_starts_at_the_lead_hides_what_a_deal_would(sport, seen_by):
    text = BOOKS_ONLY.replace("classic", f"classic, sport={sport}") + "Kitty: 8S 6S KH QH QD 5C\n"
    replayed = only_hand(text)
    for seat in SEATS:
        state = replayed.moments(seat)[0].state
        assert {each: len(cards) for each, cards in state.holdings.items()} == {
            each: 12 * (each is seat) for each in SEATS
        }
        assert len(state.hand.kitty) == 6 * (seat in seen_by)
        assert len(state.hand.discards) == 6 * (seat is Seat.W)


def test_only_its_seat_sees_the_card_drawn_for_a_joker_in_a_partial_record():
    replayed = only_hand(
        "Rules: every-trick\nContract: E 3 uptown no trump\nSet aside: N BJ for 7C\n1. E: AS 2S\n"
    )
    drawn = {seat: replayed.moments(seat)[0].state.hand.set_aside[0].replacement for seat in (OPEN, *SEATS)}
    assert drawn == {OPEN: "7C", "N": "7C", "E": None, "S": None, "W": None}


@pytest.mark.parametrize(
    ("second_trick", "said"),
    [
        ("? 5S", "not known, since nobody recalls the card that was led"),
        ("5S ?", "9S, as far as the known cards tell"),
    ],
)
def test_legal_moves_claim_no_more_than_the_record_knows(second_trick, said):
    state = only_hand(FORGOTTEN.replace("? 5S", second_trick)).moments(Seat.W)[-1].state
    assert moves_text(state, moves_open_to(state, Seat.W)) == said


@pytest.mark.parametrize(
    ("old", "new", "event"),
    [
        ("", "", "CardPlayed(seat=<Seat.W: 'W'>, card='3D')"),
        ("3 no trump", "2 no trump", "BidMade(seat=<Seat.S: 'S'>"),
        ("12. W: JC AC QC TC\n", "12. W: JC AC QC TC\nPoints: NS 9, EW 9\n", "HandScored"),
        ("9. S: 2S 4D JS 4C", "9. W: 4D JS 4C 2S", "CardPlayed(seat=<Seat.W: 'W'>, card='4D')"),
    ],
)
def test_each_finding_has_its_step(old, new, event):
    report = audit(RENEGE.replace(old, new))
    [replayed] = replays(report)
    shown = [repr(replayed.hand.events[replayed.step_of(finding)]) for finding in report.findings]
    assert any(each.startswith(event) for each in shown), shown


def test_the_score_changes_when_the_hand_is_scored_and_follows_the_ruling():
    replayed = only_hand(RENEGE)
    scores = [replayed.score_at(step) for step in range(len(replayed.seqs))]
    assert scores == [Tally(2, 1)] * (len(scores) - 1) + [Tally(2, -3)]


@pytest.mark.parametrize("seed", range(20))
def test_a_log_written_as_a_record_audits_to_the_same_result(seed, tmp_path):
    rng = random.Random(seed)
    log = saved(
        play_randomly(Game(random_rules(rng), seed=seed), rng, moves=rng.randrange(30, 170)), tmp_path
    )
    hands = [replayed for replayed in replays(log) if len(replayed.seqs) > 1]
    record = audit(typed_record(log, list(replays(log))))
    assert (record.findings, record.rules) == ((), log.rules)
    assert (record.score, record.winner, record.ending) == (log.score, log.winner, log.ending)
    assert record.verdict == "clean"
    assert results(record.hands) == results(replayed.hand for replayed in hands)
    one = rng.choice(hands)
    assert results(audit(typed_record(log, [one])).hands) == results([one.hand])


@pytest.mark.parametrize("seed", range(5))
def test_a_hand_cut_off_at_any_event_is_a_clean_record_of_the_play_so_far(seed, tmp_path):
    rng = random.Random(seed)
    log = saved(play_randomly(Game(random_rules(rng), seed=seed), rng, moves=55), tmp_path)
    replayed = next(replays(log))
    for step in range(1, min(15, len(replayed.seqs)), 2):
        record = audit(typed_record(log, [replayed], step))
        assert record.verdict == "clean", record.summary
        played = [event for event in replayed.hand.events[: step + 1] if isinstance(event, CardPlayed)]
        assert [event for event in record.hands[0].events if isinstance(event, CardPlayed)] == played


@pytest.mark.parametrize("seed", range(4))
def test_reneges_in_a_log_get_the_same_findings_and_ruling_in_its_record(seed):
    rng = random.Random(seed)

    def any_card(event, server):
        if isinstance(event, CardPlayed) and event.seat is Seat.E:
            return CardPlayed(event.seat, rng.choice(list(server.game.holdings[event.seat])))
        return None

    server = Server(random_rules(rng), seed, forge=any_card).play(until=lambda game: game.sheet.results)
    log = audit(server.export())
    record = audit(typed_record(log, list(replays(log))))
    assert log.findings
    assert faults(record) == faults(log)
    assert results(record.hands) == results(log.hands)


def test_a_wrong_score_in_a_log_stays_wrong_in_its_record():
    def padded(event, server):
        return attrs.evolve(event, points=event.points + Tally(1)) if isinstance(event, HandScored) else None

    log = audit(Server(Rules(max_hands=1), forge=padded).play().export())
    record = audit(typed_record(log, list(replays(log))))
    assert (
        [each.reason for each in record.findings]
        == [each.reason for each in log.findings]
        == ["WRONG_POINTS"]
    )


def test_a_hand_that_is_only_dealt_is_no_record(tmp_path):
    log = saved(Game(seed=1), tmp_path)
    with pytest.raises(Malformed, match="Nobody has bid yet"):
        typed_record(log, list(replays(log)))


def test_a_game_id_cannot_add_a_line_to_the_record():
    log = audit(Server(Rules(max_hands=1), game_id='x\nScore: NS 6\u2028[Deal "').play().export())
    record = audit(typed_record(log, list(replays(log))))
    assert (record.verdict, record.score) == ("clean", log.score)
    assert sum(isinstance(event, TrickWon) for event in record.hands[0].events) == 12


def test_the_manuals_replay_can_be_reproduced(tmp_path):
    manual = (ROOT / "docs/replay.md").read_text("utf-8")
    record, command, shown = re.search(
        r"```text\n(.*?)```\s+```console\n\$ (.*?)\n(.*?)```", manual, re.S
    ).groups()
    (tmp_path / command.split()[2]).write_text(record)
    assert subprocess.check_output([sys.executable, "-m", *command.split()], cwd=tmp_path, text=True) == shown
