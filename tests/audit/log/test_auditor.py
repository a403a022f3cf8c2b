"""Honest logs are clean, and given the server's key no tampering gets by."""

import json
import random

import attrs
import pytest

from referee import Deal, Game, Malformed, Rules
from referee.audit import audit, audit_file
from referee.engine.cards import Cards
from referee.engine.check import legal_moves
from referee.engine.events import CardPlayed, Dealt, Ending, HandScored, TrickWon
from referee.engine.seats import Seat, Tally
from referee.log.entries import chain
from referee.log.events import Opening, SecretRevealed
from referee.log.files import log_text
from tests.audit.served import KEY, SIGNER, STRANGER, Server
from tests.server.tables import Table
from tests.strategies import play_randomly, random_rules

TWO_HANDS = Rules(target=0, max_hands=2, defenders="every-trick")


@pytest.fixture(scope="module")
def whole():
    return Server(TWO_HANDS).play()


@pytest.fixture(scope="module")
def short():
    """Stopped in trick 2, so that it is quick to audit again and again."""
    return Server(Rules(sport="always")).play(lambda game: game.tricks).end(Ending.RESIGNED, Seat.S)


def check(lines, **options):
    return audit(log_text(lines), **{"public_key": KEY, **options})


def faults(report):
    return report.verdict, [(each.reason, each.rule) for each in report.findings]


def test_a_real_servers_export_is_authentic(server):
    table = Table(server)
    table.play_until(lambda view: view.hand_number == 2 or view.phase == "over")
    text, view = table.export(), table.view()
    report = audit(text, public_key=json.loads(text.splitlines()[-1])["seal"]["key"])
    assert (report.verdict, report.score, report.players["N"]) == ("clean", view.score, "id-N")
    assert [each.partition(":")[0] for each in report.proved] == [
        "Chain",
        "Origin",
        "Deals",
        "Moves",
        "Outcomes",
    ]
    assert faults(audit(text, public_key=KEY)) == ("tampered", [("BAD_SEAL", "LOG-3")])


@pytest.mark.parametrize("seed", range(12))
def test_games_under_any_rules_are_clean_and_can_be_drawn(seed):
    server = Server(random_rules(random.Random(seed)), seed, pause=seed % 2 == 0)
    report = check(server.play(lambda game: game.hand.number > 3).lines())
    sheet = server.game.sheet
    assert (report.verdict, report.score, report.winner) == (
        "clean",
        sheet.score,
        sheet.end and sheet.end.winner,
    )
    assert [hand.points for hand in report.hands if hand.points] == [each.points for each in sheet.results]
    for hand in report.hands:
        assert [server.entries[seq - 1].event for seq in hand.seqs] == list(hand.events)
    assert report.hands[-1].states()[-1].sheet == sheet


@pytest.mark.parametrize("moves", [0, 30, None])
def test_a_saved_game_is_clean_with_its_deals_unproved(tmp_path, moves):
    play_randomly(Game(seed=1), random.Random(1), moves).save(tmp_path / "game")
    report = audit_file(tmp_path / "game")
    assert report.verdict == "clean" and "deals are unproved" in report.text()
    assert audit_file(tmp_path / "game", public_key=KEY).verdict == "tampered"


def test_without_a_key_the_origin_is_unchecked(whole):
    report = audit(whole.export(STRANGER))
    assert report.verdict == "clean" and report.unchecked[0].startswith("Origin is unchecked")
    assert "authentic" not in report.text()
    assert audit(log_text(whole.lines()[:-1])).verdict == "unproved"


def reordered(value):
    return {key: reordered(value[key]) for key in reversed(value)} if isinstance(value, dict) else value


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: f"```json\n{text}```",
        lambda text: "\n \n" + text.replace("\n", "\t\n\n").rstrip(),
        lambda text: log_text(json.dumps(reordered(json.loads(line))) for line in text.splitlines()),
    ],
)
def test_a_log_only_saved_anew_stays_clean(whole, save):
    assert audit(save(whole.export()), public_key=KEY) == check(whole.lines())


def with_one_change(value):
    """The value again and again, each time with one field changed, dropped or added."""
    if isinstance(value, dict):
        yield {**value, "extra": 1}
        for key in value:
            yield {other: each for other, each in value.items() if other != key}
            yield from ({**value, key: changed} for changed in with_one_change(value[key]))
    elif isinstance(value, list):
        yield from (value[1:], value[::-1]) if value else (["AS"],)
    elif isinstance(value, str):
        yield value[:-1] + ("1" if value.endswith("0") else "0")
    else:
        yield (not value) if isinstance(value, bool | None) else value + 1


def test_any_field_of_any_entry_changed(short):
    lines, tried = short.lines(), 0
    for at, line in enumerate(lines):
        for changed in with_one_change(json.loads(line)):
            report = check([*lines[:at], json.dumps(changed), *lines[at + 1 :]])
            assert (report.verdict, report.findings[0].line) == ("tampered", at + 1), changed
            tried += 1
    assert tried > 400


def test_an_entry_changed_into_what_is_no_entry(short):
    for old, new in (
        ('"format":1', '"format":1.0'),
        ('"seq":1,', '"seq":1,"seq":1,'),
        ('"trick":1', '"trick":NaN'),
    ):
        assert faults(audit(short.export().replace(old, new, 1))) == ("tampered", [("BAD_ENTRY", "LOG-1")])


def test_an_entry_dropped_doubled_or_moved_or_the_tail_cut(short):
    lines = short.lines()
    for at, line in enumerate(lines):
        before, after = lines[:at], lines[at + 1 :]
        forms = [[*before, *after], [*before, line, line, *after], [*before, line[:-9]] if at else []]
        forms += (
            [[*before, after[0], line, *after[1:]], [*before, *after, line], [*before, lines[-1]]]
            if after
            else []
        )
        for form in filter(None, [*forms, before]):
            assert check(form).verdict == "tampered", (at, forms.index(form))


def test_the_first_bad_entry_is_named_and_the_valid_part_shown(whole):
    lines = whole.lines()
    at = max(at for at, line in enumerate(lines) if '"card":"AS"' in line or '"card":"2D"' in line)
    lines[at] = lines[at].replace('"AS"', '"KS"').replace('"2D"', '"3D"')
    report = check(lines)
    assert (faults(report), report.findings[0].seq) == (("tampered", [("BROKEN_CHAIN", "LOG-2")]), at + 1)
    assert report.hands[0] == check(whole.lines()).hands[0]
    assert f"Entry {at + 1} is the first bad one" in report.text()


def test_a_chain_computed_anew_fails_under_the_old_seal_and_under_another_key(whole):
    events = [entry.event for entry in whole.entries]
    entries = chain(
        None, [events[0], attrs.evolve(events[1], player_id="someone else"), *events[2:]], whole.now
    )
    for seal in (whole.lines()[-1], STRANGER.seal("game-0", entries[-1], entries[-1], True).line):
        assert faults(check([*(entry.line for entry in entries), seal])) == (
            "tampered",
            [("BAD_SEAL", "LOG-3")],
        )


def test_a_seal_that_no_honest_export_has(whole):
    entries = whole.entries
    hand_ends = next(entry for entry in entries if isinstance(entry.event, SecretRevealed)).seq
    for game_id, last, head, over in [
        ("another", len(entries), -1, True),
        ("game-0", len(entries), -1, False),
        ("game-0", hand_ends, -1, True),
        ("game-0", hand_ends, 3, False),
        ("game-0", hand_ends, hand_ends - 1, False),
        ("game-0", hand_ends + 9, hand_ends + 8, False),
        ("game-0", len(entries) - 1, -1, False),
    ]:
        seal = SIGNER.seal(game_id, entries[last - 1], entries[head], over)
        assert faults(check([*whole.lines()[:last], seal.line])) == ("tampered", [("BAD_SEAL", "LOG-3")])


def once(kind, change):
    """A forger who changes the first event of this kind for which `change` gives another."""
    done = []

    def forge(event, server):
        if isinstance(event, kind) and not done and (forged := change(event, server)):
            done.append(len(server.entries) + 1)
            return forged
        return None

    return forge, done


def renege(event, server):
    illegal = [card for card in server.game.holdings[event.seat] if card not in legal_moves(server.game)]
    return illegal and CardPlayed(event.seat, illegal[0])


def swap_hands(dealt, _):
    return attrs.evolve(dealt, hands={seat: dealt.hands[seat.left] for seat in Seat})


@pytest.mark.parametrize(
    ("kind", "change", "verdict", "reason", "rule"),
    [
        (CardPlayed, renege, "irregular", "MUST_FOLLOW_SUIT", "PLAY-3"),
        (
            CardPlayed,
            lambda e, s: CardPlayed(e.seat, next(iter(s.game.hand.discards))),
            "irregular",
            "CARD_NOT_HELD",
            "PLAY-2",
        ),
        (TrickWon, lambda e, _: TrickWon(e.trick, e.seat.partner), "irregular", "WRONG_BOOKS", "PLAY-4"),
        (
            HandScored,
            lambda e, _: attrs.evolve(e, score=e.score + Tally(1)),
            "irregular",
            "WRONG_POINTS",
            "SCORE-2",
        ),
        (HandScored, lambda e, _: attrs.evolve(e, kitty=Cards()), "irregular", "WRONG_OUTCOME", "SCORE-1"),
        (Dealt, swap_hands, "tampered", "BAD_DEAL", "LOG-6"),
        (Dealt, lambda e, _: attrs.evolve(e, dealer=e.dealer.left), "tampered", "BAD_DEAL", "LOG-6"),
        (
            Dealt,
            lambda e, _: e.hand == 2 and attrs.evolve(e, dealer=e.dealer.left),
            "tampered",
            "BAD_DEAL",
            "DEAL-2",
        ),
        (
            Dealt,
            lambda e, _: attrs.evolve(e, hands=dict.fromkeys(Seat, e.hands["N"])),
            "tampered",
            "BAD_DEAL",
            "DEAL-1",
        ),
        (
            SecretRevealed,
            lambda e, _: e.hand == 2 and SecretRevealed(2, bytes(32)),
            "tampered",
            "BAD_SECRET",
            "LOG-5",
        ),
    ],
)
def test_the_operator_is_caught_under_its_own_key(kind, change, verdict, reason, rule):
    forge, done = once(kind, change)
    server = Server(TWO_HANDS, forge=forge)
    if rule == "DEAL-1":
        server.end(Ending.ABANDONED)
    report = check(server.play().lines())
    assert (faults(report), report.findings[0].seq) == ((verdict, [(reason, rule)]), done[0])
    assert any(hand.ruling for hand in report.hands) == (reason == "MUST_FOLLOW_SUIT")


@pytest.mark.parametrize(("made", "rule"), [(True, "SCORE-1"), (False, "SCORE-2")])
def test_wrong_points_cite_the_rule_that_scores_the_hand(made, rule):
    forge, _ = once(HandScored, lambda event, _: event.made == made and attrs.evolve(event, points=Tally(50)))
    server = Server(Rules(min_bid=1, target=0, max_hands=2), seed=2, forge=forge)
    server.random.choice = lambda moves: moves[0]  # the lowest bid: set in hand 1, and made in hand 2
    assert faults(check(server.play().lines())) == ("irregular", [("WRONG_POINTS", rule)])


def test_the_score_that_stands_is_the_true_one(whole):
    forge, _ = once(HandScored, lambda event, _: attrs.evolve(event, score=Tally(50)))
    assert check(Server(TWO_HANDS, forge=forge).play().lines()).score == whole.game.sheet.score


def test_a_sealed_log_cannot_do_without_a_commitment():
    server = Server(seated=False, commitment=None)
    assert faults(check(server.lines())) == ("tampered", [("BAD_SEAL", "LOG-3")])


def test_receipts(whole):
    early = Server(TWO_HANDS).play(lambda game: game.hand.number == 2 and game.tricks)
    covered, in_open_hand, head = (
        f"{each.seq}:{each.hash}" for each in (early.entries[at] for at in (9, -2, -1))
    )
    report = check(early.lines(), receipts=[covered.upper(), in_open_hand, head, f"9999:{'0' * 64}"])
    assert (report.verdict, report.text().count("not covered"), report.text().count("Receipt:")) == (
        "clean",
        3,
        1,
    )
    for server, seq in ((early, 10), (early, len(early.entries)), (whole, 9999)):
        report = check(server.lines(), receipts=[f"{seq}:{'0' * 64}"])
        assert faults(report) == ("tampered", [("BAD_RECEIPT", "LOG-4")])


def test_given_deals_and_hosting_are_shown(whole):
    dealt = whole.entries[5].event
    deal = Deal({seat: list(cards) for seat, cards in dealt.hands.items()}, list(dealt.kitty))
    report = check(Server(TWO_HANDS, seed=5, deals=[deal], hosted=True).play().lines())
    assert report.verdict == "clean"
    assert all(words in report.text() for words in ("gave the first deal", "hosted game", "Deals: 1 of 2"))


def test_a_log_takes_no_other_rules(whole):
    for options in ({"rules": TWO_HANDS}, {"options": {"target": 9}}):
        report = check(whole.lines(), **options)
        assert report.verdict == "unreadable" and "its own rules" in report.summary


@pytest.mark.parametrize("options", [{"public_key": "abc"}, {"public_key": ""}, {"receipts": ["12"]}])
def test_a_key_or_receipt_of_the_wrong_form_is_the_callers_error(whole, options):
    with pytest.raises(Malformed):
        check(whole.lines(), **options)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda text: f"My game\n{text}", "Line 1: A log starts with its first entry"),
        (lambda text: f"{text}Thanks\n", "no part of the log"),
        (lambda text: json.dumps(json.loads(text.splitlines()[0]), indent=2), "jq -c"),
        (lambda text: f"[{','.join(text.splitlines())}]", "jq -c '.[]'"),
        (lambda text: "> " + text.replace("\n", "\n> "), "Remove the >"),
        (lambda text: '{"event":' + "[" * 5000, "nested more than 16"),
        (lambda text: text + " " * 2**25, "larger than 32 MiB"),
        (lambda text: text + '{"event":"' + "x" * 20_000, "longer than 16,384"),
    ],
)
def test_a_file_that_is_not_just_a_log_is_unreadable(short, change, cause):
    report = audit(change(short.export()))
    assert report.verdict == "unreadable" and cause in report.summary


def test_a_newer_log_is_not_called_damaged():
    forge, _ = once(Opening, lambda event, _: attrs.evolve(event, format=2))
    report = check(Server(forge=forge, seated=False).lines())
    assert report.verdict == "unreadable" and "newer release" in report.summary
