"""A report as the pages show it: its words, where the table shows each finding, and the table's script."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple, TypeVar, cast

import attrs

from referee.audit.finding import Fault, Finding, OpenPlay, Verdict
from referee.audit.hand_report import HandReport, WantedCards
from referee.audit.report import Report
from referee.audit.sheet import kitty_book
from referee.audit.text import (
    best_play_lines,
    ending_text,
    hand_text,
    outcome_lines,
    penalty_text,
    ruling_lines,
    score_text,
)
from referee.engine.cards import deck
from referee.engine.events import ENDINGS_BY_TOTALS, Ending, GameEnded
from referee.engine.evolve import evolve
from referee.engine.refusals import in_series
from referee.engine.reneges import Penalty, Ruling
from referee.engine.scoring import settle_hand
from referee.engine.seats import SEATS, Tally, Team
from referee.narration import printable, why_ended, why_points
from referee.options.sheet import rule_sheet
from referee.records.record import Question
from referee.replay import schema
from referee.replay.choices import contract_choices
from referee.replay.script import seat_texts, table_script
from referee.replay.steps import HandReplay, replays

T = TypeVar("T")

_HEADLINES = {
    Verdict.TAMPERED: "This log cannot be trusted",
    Verdict.IRREGULAR: "A rule was broken",
    Verdict.UNREADABLE: "This could not be judged",
    Verdict.UNPROVED: "Nothing is proved either way",
    Verdict.CLEAN: "",
}
"""From what most needs a director's eye to what least does. A clean report has its own words."""


class ShownGame(NamedTuple):
    case: schema.Case
    text: str
    """For a preview that runs no script."""


def shown_games(report: Report, most: int | None = None) -> list[ShownGame]:
    """Each game of a file, the worst first."""
    if not report.games:
        return [ShownGame(_case(report), report.text())]
    named = report.each_game()
    worst = sorted(enumerate(report.games, 1), key=lambda each: -_urgency(each[1]))[:most]
    return [
        ShownGame(
            {
                **_case(attrs.evolve(game, notes=(*game.notes, *report.notes))),
                "game": {"number": number, "of": len(report.games)},
            },
            named[number - 1].text(),
        )
        for number, game in worst
    ]


def _case(report: Report) -> schema.Case:
    hands, rules = list(replays(report)), report.rules
    by_number = {replayed.hand.number: replayed for replayed in hands}
    open_messages = tuple(play.message for play in report.open_plays)
    case: schema.Case = {
        "file": report.file,
        "kind": report.kind,
        "title": report.title,
        "verdict": report.verdict,
        "urgency": _urgency(report),
        "headline": _headline(report),
        "outcome": list(outcome_lines(report)),
        "names": seat_texts(report.who),
        "sides": {"NS": report.sides[Team.NS], "EW": report.sides[Team.EW]},
        "named": _every_name(report),
        "players": dict(report.players),
        "findings": [{**_finding(each), "at": _position(each, hands)} for each in report.findings],
        "openPlays": [_open_play(play, by_number.get(play.hand)) for play in report.open_plays],
        "unread": [{"line": each.line, "text": each.value} for each in report.unread],
        "rows": [_row(hand, before) for before, hand in pairwise(report.hands[:1] + report.hands)],
        "standing": score_text(report),
        "ending": _ending(report),
        "proved": list(report.proved),
        "unchecked": [each for each in report.unchecked if not each.endswith(open_messages)],
        "notes": list(report.notes),
        "advice": list(report.advice),
        "solvable": any(map(_all_known, hands)),
        "rules": None
        if rules is None
        else {
            "name": str(rules),
            "sheet": [" ".join(part.split()) for part in rule_sheet(rules).split("\n\n")[1:]],
            "kittyBook": kitty_book(rules),
            "deck": list(deck(rules.jokers)),
            "tricks": rules.hand_size,
            "books": rules.books_in_hand,
            "target": rules.target,
            "contracts": contract_choices(rules),
        },
        "wanted": [],
        "questions": [],
        "hands": [],
        "texts": [],
    }
    case = _escaped(case)
    # These escape their own text.
    case["questions"] = list(map(_question, report.questions))
    case["wanted"] = [_wanted(hand, each) for hand in report.hands for each in hand.wanted]
    case["hands"], case["texts"] = table_script(hands)
    return case


def _urgency(report: Report) -> int:
    return list(reversed(_HEADLINES)).index(report.verdict)


def _every_name(report: Report) -> list[str]:
    players = (name for hand in report.hands for name in hand.names.values())
    return sorted({*map(report.who, SEATS), *players, *(report.sides[team] for team in Team)})


def _question(question: Question) -> schema.Question:
    """An answer's line is not escaped here, since the desk must send it back as it is."""
    answers: list[schema.Answer] = [
        {"label": printable(label), "line": line} for label, line in question.answers
    ]
    return {"line": question.line, "message": printable(question.message), "answers": answers}


def _wanted(hand: HandReport, wanted: WantedCards) -> schema.WantedCards:
    return {
        "hand": hand.number,
        "seat": wanted.seat,
        "name": printable(hand.who(wanted.seat)),
        "count": wanted.held.count,
        "known": list(wanted.held),
        "possible": list(wanted.possible),
        "listed": wanted.is_listed,
        "before": wanted.before,
        "after": wanted.after,
    }


def _headline(report: Report) -> str:
    if report.questions:
        return "This can be read in more than one way"
    reasons = {each.reason for each in report.findings}
    if report.verdict is Verdict.IRREGULAR:
        proved = {(each.hand, each.seat) for each in report.findings if each.proof}
        ruled = [hand for hand in report.hands if hand.ruling]
        if names := [hand.who(seat) for seat in SEATS for hand in ruled if (hand.number, seat) in proved]:
            return f"{in_series(list(dict.fromkeys(names)), 'and')} reneged"
        if reasons <= {Fault.WRONG_BOOKS, Fault.WRONG_POINTS}:
            return f"The {'score' if Fault.WRONG_POINTS in reasons else 'count of books'} is wrong"
    claim = report.hands[0].claim if len(report.hands) == 1 else None
    if (
        claim
        and claim.good is not None
        and (report.verdict is Verdict.CLEAN or reasons == {Fault.FALSE_CLAIM})
    ):
        return f"{report.who(claim.seat)}'s claim {'is good' if claim.good else 'fails'}"
    return _HEADLINES[report.verdict] or report.ground.removesuffix(".")


def _all_known(replayed: HandReplay) -> bool:
    states = accumulate(replayed.hand.events, evolve, initial=replayed.hand.before)
    state = next((state for state in states if state.phase == "playing"), None)
    return state is not None and not any(cards.unknown for cards in state.holdings.values())


def _escaped(value: T) -> T:
    """Any of it may quote a stranger, and a page's escaping lets through a character that turns the text around."""
    if isinstance(value, dict):
        return cast("T", {key: _escaped(each) for key, each in value.items()})
    if isinstance(value, list):
        return cast("T", [_escaped(each) for each in value])
    return cast("T", printable(value)) if isinstance(value, str) else value


def _finding(finding: Finding) -> schema.FindingFields:
    fields: schema.FindingFields = {
        "reason": finding.reason,
        "rule": finding.rule,
        "message": finding.message,
    }
    if finding.hand is not None:
        fields["hand"] = finding.hand
    if finding.trick is not None:
        fields["trick"] = finding.trick
    if finding.seat is not None:
        fields["seat"] = finding.seat
    if finding.seq is not None:
        fields["seq"] = finding.seq
    if finding.line is not None:
        fields["line"] = finding.line
    if finding.card is not None:
        fields["card"] = finding.card
    if proof := finding.proof:
        fields["proof"] = {"card": proof.card, "place": proof.place}
        if proof.trick is not None:
            fields["proof"]["trick"] = proof.trick
    return fields


def _position(finding: Finding, hands: Sequence[HandReplay]) -> schema.Position | None:
    """A finding about an entry of no hand is shown at the last sound event before it."""
    for replayed in reversed(hands):
        by_entry = finding.hand is None and finding.seq is not None and replayed.seqs[0] <= finding.seq
        if by_entry or replayed.hand.number == finding.hand:
            return {"hand": replayed.hand.number, "step": replayed.step_of(finding)}
    return None


def _open_play(play: OpenPlay, replayed: HandReplay | None) -> schema.OpenPlay:
    return {
        "hand": play.hand,
        "trick": play.trick,
        "seat": play.seat,
        "card": play.card,
        "line": play.line,
        "message": play.message,
        "at": {"hand": play.hand, "step": replayed.step_of_play(play.trick, play.seat)} if replayed else None,
    }


def _row(hand: HandReport, before: HandReport) -> schema.Row:
    """A hand on the score sheet."""
    bid, ruling = hand.bid, _penalty(hand)
    reneges = hand.ruling.reneges if hand.ruling else Tally()
    return {
        "number": hand.number,
        "contract": f"{hand.who(bid.bidder) if bid.bidder else hand.sides[bid.team]}, {bid}" if bid else "",
        "outcome": _outcome(hand),
        "substitutes": [
            f"{name} plays for {before.who(seat)}."
            for seat, name in hand.names.items()
            if name != before.who(seat)
        ],
        "books": _counts(hand.books),
        "points": _counts(hand.points),
        "score": {"NS": hand.score.ns, "EW": hand.score.ew},
        "ruled": {"books": _counts(ruling.books), "points": _counts(ruling.points)} if ruling else None,
        "rulings": list(ruling_lines(hand)),
        "late": hand.late,
        "penalty": _capitalized(penalty_text(hand, hand.ruling)) if hand.ruling else "",
        "why": _why_points(hand),
        "reneges": {"NS": reneges.ns, "EW": reneges.ew},
        "bestPlay": list(best_play_lines(hand)),
    }


def _capitalized(sentence: str) -> str:
    return sentence[:1].upper() + sentence[1:]


def _why_points(hand: HandReport) -> str:
    """For the books that stand after any ruling. Empty if no books were scored."""
    rules, books = hand.before.rules, hand.ruling.books if hand.ruling else hand.books
    if hand.bid is None or books is None or hand.made is None:
        return ""
    contract = hand.bid.as_contract(rules)
    settled = settle_hand(rules, contract, books, penalized=books != hand.books)
    return why_points(rules, contract, settled, {team: hand.sides[team] for team in Team})


def _ending(report: Report) -> list[str]:
    """Who won, and then why, unless the first sentence says so. Empty while the game goes on."""
    if report.ending is None or report.rules is None:
        return []
    if report.ending not in ENDINGS_BY_TOTALS:
        return [ending_text(report)]
    end = GameEnded(Ending(report.ending), report.winner, report.score)
    return [ending_text(report), why_ended(report.rules, end, {team: report.sides[team] for team in Team})]


def _penalty(hand: HandReport) -> Ruling | None:
    """A ruling that lets the hand stand needs no row of its own."""
    return None if hand.ruling and hand.ruling.penalty is Penalty.NONE else hand.ruling


def _outcome(hand: HandReport) -> str:
    if hand.bid is None:
        return hand_text(hand) if hand.thrown_in or hand.points is None else "as written"
    if hand.books is None:
        if hand.points is None:
            return "not scored"
        return {True: "made", False: "set", None: "as written"}[hand.made]
    outcome = "made" if hand.bid.is_made(hand.books) else "set"
    outcome += " as played" * bool(_penalty(hand)) + ", a Boston" * bool(hand.boston)
    return outcome + ", at best play" * (hand.claim is not None and hand.claim.good is False)


def _counts(tally: Tally | None) -> schema.TeamCounts | None:
    return None if tally is None else {"NS": tally.ns, "EW": tally.ew}
