"""Hands written down as records: the samples, and random ones whose truth is known."""

from pathlib import Path

from referee.audit import audit
from referee.dealing import NO_ENTROPY, next_deal
from referee.engine.check import check, legal_moves
from referee.engine.events import GameCreated
from referee.engine.evolve import evolve
from referee.engine.outcome import outcome
from referee.engine.seats import SEATS, Tally
from referee.engine.state import start

SAMPLES = Path(__file__).parent / "samples"
WHOLE, RENEGE, STOPPED, EXPORT = (
    (SAMPLES / name).read_text("utf-8")
    for name in ("whole-hand.txt", "renege.txt", "stopped.txt", "export.ptn")
)


def edited(text, *changes):
    """The text with each old part, which must be there, replaced by the new part after it."""
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text, old
        text = text.replace(old, new, 1)
    return text


def without(text, *starts):
    return "".join(line for line in text.splitlines(keepends=True) if not line.startswith(starts))


def result(text, **options):
    """All that the wording of a record must not change."""
    report = audit(text, **options)
    found = [(each.reason, each.hand, each.trick, each.seat, each.card) for each in report.findings]
    hands = [
        (each.contract, each.trick_winners, each.books, each.points, each.ruling) for each in report.hands
    ]
    said = report.summary if report.verdict == "unreadable" else ""
    return report.verdict, said, report.rules, found, hands, report.score, report.winner


def found(text, **options):
    return [(each.reason, each.rule) for each in audit(text, **options).findings]


def refused(text, **options):
    """The line and message of a record that must be unreadable."""
    report = audit(text, **options)
    assert report.verdict == "unreadable", report.text()
    return report.findings[0].line, report.findings[0].message


def offered(text, **options):
    """The lines that would answer the first question."""
    report = audit(text, **options)
    assert report.verdict == "unreadable" and report.questions, report.text()
    return [answer.line for answer in report.questions[0].answers]


def answered(text, line, **options):
    """The report under an answer that is offered. It is the same if the line is added to the record."""
    assert line in offered(text, **options), audit(text, **options).text()
    report = audit(text, answers=[line], **options)
    assert report.to_json() == audit(f"{text.rstrip()}\n{line}", **options).to_json()
    return report


class PlayedHand:
    """A random hand. From play number `renege_from` on, the first chance to renege is taken."""

    def __init__(self, rules, rng, renege_from=None):
        state = start(GameCreated(rules, None, Tally()))
        self.rules, self.dealt = rules, next_deal(state, rng.randbytes(32), NO_ENTROPY)
        state = evolve(state, self.dealt)
        self.plays, self.holdings, self.renege = [], [], None
        while state.turn:
            seat, legal = state.turn, legal_moves(state)
            move = rng.choice(legal)
            if (
                state.phase == "bidding"
                and rng.random() < 0.6
                and any(not each.bid.is_pass for each in state.hand.auction)
            ):
                move = legal[0]
            elif state.phase == "bidding" and move.is_pass and len(legal) > 1:
                move = legal[1]
            elif state.phase == "playing":
                illegal = [card for card in state.holdings[seat] if card not in legal]
                if illegal and not self.renege and renege_from is not None and len(self.plays) >= renege_from:
                    move = rng.choice(illegal)
                    self.renege = (check(state, seat, move).reason, len(self.plays) // 4 + 1, seat, move)
                    self.renege_at = len(self.plays)
                self.plays.append((seat, move))
                self.holdings.append(state.holdings)
            _, state = outcome(state, seat, move)
        self.holdings.append(state.holdings)
        self.hand, self.result = state.hand, state.sheet.results[0]

    def record(self, cut=None, *, deal=False, left=(), forgotten=(), leaders=True, unled=()):
        """`forgotten` are plays, and `unled` tricks that do not name their leader; both count from 0."""
        hand, contract = self.hand, self.hand.contract
        lines = [f"Rules: {self.rules}", f"Dealer: {hand.dealer}"]
        if deal:
            lines += [f"{seat.word}: {self.dealt.hands[seat]}" for seat in SEATS]
            lines += [
                f"Kitty: {self.dealt.kitty}",
                "Bids: " + ", ".join(str(each.bid) for each in hand.auction),
            ]
            lines += [f"Discards: {hand.discards}"]
            lines += [
                f"Set aside: {each.seat} {each.joker} for {each.replacement}" for each in hand.set_aside
            ]
        lines.append(f"Contract: {contract.bidder} {contract}")
        plays = self.plays[:cut]
        cards = ["?" if at in forgotten else card for at, (_, card) in enumerate(plays)]
        for at in range(0, len(plays), 4):
            leader = f"{plays[at][0]}: " * (leaders and at // 4 not in unled)
            lines.append(f"{at // 4 + 1}. {leader}{' '.join(cards[at : at + 4])}")
        lines += [f"Left {seat}: {self.holdings[len(plays)][seat]}" for seat in left]
        return "\n".join(lines) + "\n"
