"""Turns an example into a conformance case.

Every expected value comes from the example's text. No game is played here: the engine is asked only what the
options are, and for a bid that leads to a given contract.
"""

import re

from referee.engine.auction import bid_forms
from referee.engine.bids import Bid
from referee.engine.declaring import legal_declarations
from referee.engine.rules import Rules
from tests.spec.layout import SEATS, Layout, clockwise, left
from tests.spec.prose import RULE_ID, Phrases, outcomes, tally

action, claim = Phrases(), Phrases()
PHASES = {"bid": "bidding", "declare": "declaring", "discard": "discarding", "play": "playing"}


def to_case(example):
    script = Script(example)
    for line in example.lines:
        doing, claims = outcomes(line)
        if doing:
            action.apply(script, doing)
        for each in claims:
            claim.apply(script, each)
    return script.finish()


class Script:
    def __init__(self, example):
        self.case = {"name": example.name, "rule": example.rule, "preset": "standard", "options": {}}
        self.case |= {"dealer": "W", "score": {"NS": 0, "EW": 0}, "deals": [], "steps": []}
        self.dealer = "W"
        self.layouts = []
        self.start_hand()

    def start_hand(self):
        self.layout = Layout()
        self.layouts.append(self.layout)
        self.calls = []
        self.played = []
        self.leader = self.declaration = None

    @property
    def rules(self):
        return Rules.preset(self.case["preset"], **self.case["options"])

    def add(self, seat, **step):
        self.case["steps"].append({"seat": seat, **step})

    def expect(self, seat="N", **facts):
        self.add(seat, expect=facts)

    def later(self, pick):
        """A value that depends on the whole deal, which is known only when the example has been read."""
        layout = self.layout
        return lambda: pick(layout.deal(self.rules))

    def move(self, seat, kind, text, **more):
        if kind in ("discard", "play"):
            self.layout.place(seat, text.split())
        self.add(seat, **{kind: text.split() if kind == "discard" else text}, **more)

    def finish(self):
        if not self.case.get("invalid"):
            self.case["deals"] = [layout.deal(self.rules) for layout in self.layouts]
            assert any("expect" in step or "refused" in step for step in self.case["steps"]), (
                "it claims nothing"
            )
        return _resolved(self.case)


def _resolved(value):
    if isinstance(value, dict):
        return {key: _resolved(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_resolved(each) for each in value]
    return value() if callable(value) else value


# Setting up


@action(r"Rules: (.+)")
def _rules(script, text):
    script.case["preset"], *settings = text.split(", ")
    for name, value in (setting.split("=") for setting in settings):
        typed = int(value) if value.isdigit() else {"true": True, "false": False}.get(value, value)
        script.case["options"][name] = typed


@action(r"Dealer: {seat}")
def _dealer(script, seat):
    script.case["dealer"] = script.dealer = seat


@action(r"Score: (.+)")
def _starting_score(script, text):
    script.case["score"] = tally(text)


@action(r"{seat} holds {cards}?(?:(?:, )?no (?:other )?(spades|hearts|diamonds|clubs))?")
def _holds(script, seat, cards, suit):
    script.layout.place(seat, (cards or "").split())
    if suit:
        script.layout.voids[seat].add(suit[0].upper())


@action(r"Kitty: {cards}")
def _kitty(script, cards):
    script.layout.place("kitty", cards.split())


@action(r"Draw order: {cards}")
def _draw_order(script, cards):
    script.layout.draw_order = cards.split()


@action(r"Next hand")
def _next_hand(script):
    script.dealer = left(script.dealer)
    script.start_hand()


# Moves


@action(r"{seat} (?:bids (.+)|passes)")
def _bids(script, seat, bid):
    script.calls.append((seat, bid or "pass"))
    script.move(seat, "bid", bid or "pass")


@action(r"Bids: (.+)")
def _auction(script, bids):
    for bid in bids.split(", "):
        _bids(script, clockwise(left(script.dealer))[len(script.calls)], bid)


@action(r"All pass (\d+) times?")
def _all_pass(script, times):
    for _ in range(int(times)):
        _auction(script, "pass, pass, pass, pass")
        script.dealer, script.calls = left(script.dealer), []


@action(r"{seat} declares (.+)")
def _declares(script, seat, declaration):
    script.move(seat, "declare", declaration)
    script.declaration = declaration
    script.leader = seat if script.rules.first_lead == "bidder" else left(script.dealer)


@action(r"{seat} discards {cards}")
def _discards(script, seat, cards):
    script.move(seat, "discard", cards)


@action(r"Contract: {seat} (\d) (.+)")
def _contract(script, bidder, level, declaration):
    rules = script.rules
    bids = (Bid(int(level), *form) for form in bid_forms(rules))
    bid = next(str(bid) for bid in bids if declaration in map(str, legal_declarations(rules, bid)))
    _auction(script, ", ".join(bid if seat == bidder else "pass" for seat in clockwise(left(script.dealer))))
    if not rules.discards_first:
        _declares(script, bidder, declaration)
    if rules.takes_kitty:
        script.add(bidder, discard=script.later(lambda deal: deal["kitty"]))
    if rules.discards_first:
        _declares(script, bidder, declaration)


@action(r"{seat} plays {cards}")
def _plays(script, seat, card):
    script.played.append(card)
    script.move(seat, "play", card)


@action(r"{seat} leads: {cards}")
def _leads(script, leader, cards):
    for seat, card in zip(clockwise(leader), cards.split(), strict=False):
        _plays(script, seat, card)


@action(r"Tricks: ((?:(?:NS|EW) \d+(?:, )?)+)")
def _tricks(script, runs):
    for team, count in (run.split() for run in runs.split(", ")):
        for _ in range(int(count)):
            for seat, card in script.layout.trick(script.leader, team[0], script.declaration):
                _plays(script, seat, card)
            script.leader = team[0]


@action(r"{seat} (resign|claim|concede)s")
def _says(script, seat, word):
    script.add(seat, **{word: True})


@action(
    rf"{{seat}} may not (bid|pass|declare|discard|play|resign|claim|concede) ?(.*) \(([A-Z_]+)(?:, ({RULE_ID}))?\)"
)
def _refused(script, seat, kind, text, reason, rule):
    refused = {"reason": reason, "rule": rule or re.sub("[a-z]$", "", script.case["rule"])}
    if kind in ("resign", "claim", "concede"):
        script.add(seat, **{kind: True}, refused=refused)
    else:
        script.move(seat, "bid" if kind == "pass" else kind, text or "pass", refused=refused)


# Claims


@claim(r"no such game")
def _invalid(script):
    script.case["invalid"] = True


@claim(r"{seat} is to (bid|declare|discard|play)")
def _turn(script, seat, verb):
    script.expect(seat, phase=PHASES[verb], turn=seat)


@claim(r"{seat} may play anything")
def _anything(script, seat):
    gone = set(script.played)
    script.expect(seat, legal=script.later(lambda deal: sorted(set(deal["hands"][seat]) - gone)))


@claim(r"{seat} may (only )?(bid|declare|play) (.+)")
def _legal(script, seat, only, verb, text):
    moves = sorted(text.split(" " if verb == "play" else ", "))
    script.expect(seat, **{"legal" if only else "legal_includes": moves})


@claim(r"{seat} has {cards}")
def _has(script, seat, cards):
    script.expect(seat, hand_includes=sorted(cards.split()))


@claim(r"(?:{seat}|each seat) has (\d+) cards")
def _count(script, seat, count):
    script.expect(card_counts=dict.fromkeys(seat or SEATS, int(count)))


@claim(r"{seat} sees (?:no|the) (kitty|discards) ?{cards}?")
def _sees(script, seat, what, cards):
    script.expect(seat, **{what: sorted((cards or "").split())})


@claim(r"{seat} sees set aside: (.+)")
def _set_aside(script, viewer, text):
    found = [re.fullmatch(r"(\w) (\w\w)(?: for (\w\w))?", each).groups() for each in text.split(", ")]
    script.expect(
        viewer, set_aside=[dict(zip(("seat", "joker", "replacement"), each, strict=True)) for each in found]
    )


@claim(r"{seat} deals hand (\d+)")
def _deals(script, seat, number):
    script.expect(dealer=seat, hand_number=int(number))


@claim(r"{seat} won the auction with (.+)")
def _won(script, seat, bid):
    script.expect(winning_bid={"seat": seat, "bid": bid})


@claim(r"the contract is {seat} (\d) (.+)")
def _contract_is(script, seat, level, declaration):
    script.expect(contract={"bidder": seat, "level": int(level), "declaration": declaration})


@claim(r"{seat} wins the trick")
def _trick_winner(script, seat):
    script.leader = seat
    script.expect(trick_winner=seat)


@claim(r"the tricks went to ([NESW ]+)")
def _trick_winners(script, seats):
    script.expect(result={"trick_winners": seats.split()})


@claim(r"(books so far|score) (.+)")
def _running(script, what, text):
    script.expect(**{what.split()[0]: tally(text)})


@claim(r"(books|points) (.+)")
def _scored(script, what, text):
    script.expect(result={what: tally(text)})


@claim(r"(made|set)")
def _made(script, word):
    script.expect(result={"made": word == "made"})


@claim(r"no Boston|Boston for (NS|EW)")
def _boston(script, team):
    script.expect(result={"boston": team})


@claim(r"the (kitty|discards) (?:was|were) {cards}")
def _revealed(script, what, cards):
    for seat in SEATS:
        script.expect(seat, result={what: sorted(cards.split())})


@claim(r"play goes on")
def _goes_on(script):
    script.expect(end=None)


@claim(r"(?:(NS|EW) win|nobody wins) \((.+)\)")
def _ends(script, team, reason):
    script.expect(phase="over", end={"reason": reason, "winner": team})
