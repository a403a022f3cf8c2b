"""Random taps, corrections and undos on the picker's model. Its record must be read, and say what was tapped."""

import json
import random
import subprocess
from copy import deepcopy
from pathlib import Path

import pytest
from attrs import Factory, define

from referee.audit import audit
from referee.engine.rules import PRESETS
from referee.engine.seats import SEATS, Seat
from referee.records.files import pages
from referee.records.reader import texts_in
from referee.replay.case import shown_games
from tests import needs

pytestmark = pytest.mark.slow

HANDS, TAPS = 4, 110
SKIPPED = ["?"] * 4
ASSUMED = (2, 4)
TRUMPS = ["spades", "hearts", "diamonds", "clubs", "no trump"]
OPTIONS = [
    {},
    {},
    {"downtown_ace": "bidder-chooses"},
    {"min_no_trump_bid": "5"},
    {"no_trump_jokers": "must-shed"},
]
NAMES = [
    *("", "Dee", "dee", "Mrs. Johnson", "Ann (Sr)", "[Bo]", "Ray, Jr.", "Al & Bo", "W Brown", "Eve", "Nat"),
    *(
        "West",
        "n",
        "Mr. South",
        "4",
        "BJ",
        "KC",
        "Ace",
        "Jack",
        "Kitty",
        "Boston",
        "Low",
        "Trump",
        "Me",
        "Us",
        "Zoë #2",
        "?",
        "李",
    ),
]
NEVER_THE_DESKS_DOING = ("BID", "CONTRACT")


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    """Calls one of the model's functions, and returns what the screen would show."""
    node, bundle = needs.program("node"), tmp_path_factory.mktemp("model") / "model.mjs"
    bundler = needs.ROOT / "clients/web/node_modules/.bin/rolldown"
    if not bundler.exists():
        needs.missing("clients/web/node_modules")
    source = Path(__file__).with_name("model.ts")
    subprocess.run([node, bundler, source, "-p", "node", "-o", bundle], check=True, capture_output=True)
    with subprocess.Popen(
        [node, bundle], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:

        def call(*words):
            print(json.dumps(words), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield call


def case_of(record):
    report = audit(record, budget=2_000)
    assert report.verdict != "unreadable", f"{record}\n{report.text()}"
    return shown_games(report)[0].case


@define
class Meant:
    """What the director means the record to say. It is kept apart from the model, and knows nothing of leads."""

    cards: list = Factory(list)
    """Four to a book."""
    led: dict = Factory(dict)
    left: dict = Factory(dict)
    claimer: str = ""
    numbers: tuple = ()
    """Of just two books."""
    is_assumed: bool = False
    filling: int | None = None
    """The place in `cards` that is next, in a book that was skipped."""


class Director:
    def __init__(self, model, rng, preset):
        self.model, self.rng, self.past, self.judged = model, rng, [], set()
        self.meant = Meant(numbers=ASSUMED, is_assumed=True) if rng.random() < 0.25 else Meant()
        names = dict(zip(SEATS, rng.sample(NAMES, 4), strict=True))
        self.call("begin", {"names": names, "justTwo": bool(self.meant.numbers)})
        self.set_terms(preset)

    def call(self, *words):
        self.screen = self.model(*words)

    def set_terms(self, preset):
        """Any contract that the screen lets through."""
        rng = self.rng
        self.call("withTerms", {"rules": {"preset": preset, "options": rng.choice(OPTIONS)}})
        self.offer = case_of(self.screen["offerRecord"])["rules"]
        self.call("offered", self.offer)
        while True:
            self.terms = {
                "bidder": rng.choice(SEATS),
                "level": rng.randint(1, 7),
                "direction": rng.choice(["uptown", "downtown"]),
                "trump": rng.choice(TRUMPS),
                "aces": rng.choice(["", "high", "low"]),
            }
            self.call("withTerms", self.terms)
            if not self.screen["lack"]:
                break
        self.call("fitted")
        deck, tricks = self.offer["deck"], self.offer["tricks"]
        for meant in (self.meant, *self.past):
            meant.cards = [card if card in deck else "?" for card in meant.cards[: 4 * tricks]]
            meant.led = {book: seat for book, seat in meant.led.items() if book < tricks}
            meant.left = {seat: [each for each in held if each in deck] for seat, held in meant.left.items()}
            if meant.numbers[1:] > (tricks,):
                meant.numbers, meant.is_assumed = ASSUMED, True
            meant.filling = None if (meant.filling or 0) >= 4 * tricks else meant.filling

    @property
    def room(self):
        return 8 if self.meant.numbers else 4 * self.offer["tricks"]

    def enter(self, *words):
        """A tap that Undo takes back. Returns what is meant, to be changed to match."""
        self.past.append(deepcopy(self.meant))
        self.call(*words)
        return self.meant

    def unused(self):
        return [card for card in self.offer["deck"] if card not in self.meant.cards]

    def tap_a_card(self):
        meant, card = self.meant, self.rng.choice([*self.unused(), *"???"])
        at = len(meant.cards) if meant.filling is None else meant.filling
        if self.screen["asked"] is not None or at == self.room:
            before = self.screen
            self.call("withCard", card)
            assert self.screen == before
            self.say_who_led()
            return
        assert self.screen["slot"].items() >= {"book": at // 4, "place": at % 4}.items()
        self.enter("withCard", card).cards[at : at + 1] = [card]
        if meant.filling is not None:
            meant.filling = at + 1 if (at + 1) % 4 or meant.cards[at + 1 : at + 5] == SKIPPED else None

    def say_who_led(self):
        if (book := self.screen["asked"]) is not None:
            seat = self.rng.choice(SEATS)
            self.enter("withLeader", seat).led[book] = seat

    def say_another_led(self):
        if self.screen["slot"]:
            self.call("withLeaderAsked")
            self.say_who_led()

    def skip(self):
        if self.screen["maySkip"]:
            self.meant.cards, book = self.enter("withBookSkipped").cards + SKIPPED, len(self.meant.cards) // 4
            self.meant.led.pop(book, None)

    def correct(self):
        """A card is changed, or swapped with another. A skipped book starts to be filled."""
        meant = self.meant
        if not meant.cards:
            return
        at = self.rng.randrange(len(meant.cards))
        self.call("withFix", {"book": at // 4, "place": at % 4})
        meant.filling = at - at % 4 if meant.cards[at - at % 4 :][:4] == SKIPPED else None
        if meant.filling is None:
            self.say_who_led()
            old = meant.cards[at]
            card = self.rng.choice([each for each in (*self.offer["deck"], "?") if each != old])
            self.enter("withCard", card)
            meant.cards = [old if each == card != "?" else each for each in meant.cards]
            meant.cards[at] = card

    def undo(self):
        self.call("undone")
        self.meant = self.past.pop() if self.past else self.meant

    def stop_play(self):
        """Cards still held and a claim, or else the numbers of the two books."""
        rng, meant, seat = self.rng, self.meant, self.rng.choice(SEATS)
        if meant.numbers:
            numbers = sorted(rng.sample(range(1, self.offer["tricks"] + 1), 2))
            self.enter("withNumbers", *numbers).numbers = tuple(numbers)
            meant.is_assumed = False
        elif len(meant.cards) == self.room:
            return
        elif rng.random() < 0.4:
            self.enter("withClaimer", seat).claimer = seat
        else:
            elsewhere = [card for each, held in meant.left.items() if each is not seat for card in held]
            free = [card for card in self.unused() if card not in elsewhere]
            cards = rng.sample(free, min(rng.randint(0, self.holds(seat)), len(free)))
            self.enter("withHeld", seat, cards).left[seat] = cards
        meant.filling = None

    def change_the_rules(self):
        self.set_terms(self.rng.choice(list(PRESETS)))

    def holds(self, seat):
        books, part = divmod(len(self.meant.cards), 4)
        leader = self.screen["leaders"][-1]
        return self.room // 4 - books - bool(leader and seat in Seat(leader).clockwise[:part])

    def act(self):
        deeds = {
            self.tap_a_card: 70,
            self.undo: 8,
            self.correct: 8,
            self.stop_play: 6,
            self.skip: 12,
            self.say_another_led: 2,
            self.change_the_rules: 1,
        }
        self.rng.choices(list(deeds), list(deeds.values()))[0]()
        self.forget_what_play_has_overtaken()
        # The server's answer may come only after more taps.
        while self.screen["waitsFor"] and self.rng.random() < 0.7:
            self.call("withAnswers", case_of(self.screen["waitsFor"]))
            self.forget_what_play_has_overtaken()

    def forget_what_play_has_overtaken(self):
        meant = self.meant
        left = {seat: [card for card in held if card not in meant.cards] for seat, held in meant.left.items()}
        meant.left = {seat: held for seat, held in left.items() if 0 < len(held) <= self.holds(seat)}
        meant.claimer = "" if len(meant.cards) == self.room else meant.claimer

    def check(self):
        meant, screen, text = self.meant, self.screen, self.screen["record"]
        if not screen["placed"]:  # the ruling is barred, and the director must be able to tell why
            assert screen["asked"] is not None or screen["waitsFor"] or screen["slot"].get("filling"), text
            return
        if text in self.judged:
            return
        self.judged.add(text)
        report = audit(text, budget=2_000)
        assert report.verdict != "unreadable", f"{text}\n{report.text()}"
        comments = ["which came first" in each.value for each in report.unread]
        assert comments == [True] * (meant.is_assumed), text
        assert {seat: report.who(seat) for seat in SEATS} == screen["names"], text

        contract = report.hands[0].contract
        direction, trump = contract.declaration.direction, contract.declaration.trump
        said = {"bidder": contract.bidder, "level": contract.level, "direction": direction, "trump": trump}
        assert said.items() <= self.terms.items(), text
        if screen["aces"] and self.terms["aces"]:
            assert (contract.declaration.aces or report.rules.downtown_ace) == self.terms["aces"], text

        (hand,) = texts_in(pages(text.encode()), None, {}, [])[0].read(()).record.hands
        numbers = meant.numbers or range(1, 14)
        books = {numbers[at // 4]: meant.cards[at : at + 4] for at in range(0, len(meant.cards), 4)}
        assert [list(trick.cards) for trick in hand.tricks] == [
            books.get(number, SKIPPED) for number in range(1, max(books, default=0) + 1)
        ], text
        led = {numbers[book]: seat for book, seat in meant.led.items() if book < len(books)}
        assert all(hand.tricks[number - 1].leader is seat for number, seat in led.items()), text
        assert {seat: held.value for seat, held in hand.left.items()} == meant.left, text
        assert (hand.claim.value if hand.claim else "") == meant.claimer, text
        for finding in report.findings:
            assert not finding.rule.startswith(NEVER_THE_DESKS_DOING), text
            assert finding.reason != "NOT_YOUR_TURN" or (finding.trick in led and meant.numbers != (2, 4)), (
                text
            )


@pytest.mark.parametrize("preset", PRESETS)
def test_the_record_is_always_readable_and_says_what_was_tapped(model, preset):
    for hand in range(HANDS):
        director = Director(model, random.Random(f"{preset} {hand}"), preset)
        for _ in range(TAPS):
            director.act()
            director.check()


def two_books(model, rules, trump, books):
    terms = {"rules": rules, "bidder": "N", "level": 4, "direction": "uptown", "trump": trump}
    screen = model("begin", {"justTwo": True, **terms})
    model("offered", case_of(screen["offerRecord"])["rules"])
    for leader, *cards in books:
        model("withLeader", leader)
        for card in cards:
            screen = model("withCard", card)
    return screen


def accused(screen, numbers=ASSUMED):
    report = audit(screen["record"])
    assert report.verdict != "unreadable", screen["record"]
    return {(each.seat, each.reason, numbers.index(each.trick)) for each in report.findings}


def test_two_books_without_numbers_accuse_only_whom_all_numbers_would(model):
    rng, waited, ruled = random.Random(0), 0, 0
    for _ in range(40):
        options = {
            "no_trump_joker_lead": rng.choice(["free", "last-resort", "last-resort"]),
            "no_trump_jokers": rng.choice(["powerless", "must-shed", "set-aside"]),
            "first_lead": rng.choice(["bidder", "left-of-dealer"]),
        }
        cards = rng.sample(["2H", "3H", "4H", "5H", "2S", "3S", "?", "?"], 8)
        for joker in rng.sample(["BJ", "LJ"], rng.randint(1, 2)):
            cards[rng.choice([0, 4, rng.randrange(8)])] = joker
        books = [[rng.choice(SEATS), *cards[at : at + 4]] for at in (0, 4)]
        trump = rng.choice(["spades", *["no trump"] * 3])
        screen = two_books(model, {"preset": "standard", "options": options}, trump, books)
        if not screen["mayRule"]:
            assert (trump, options["no_trump_joker_lead"]) == ("no trump", "last-resort")
            waited += 1
        elif found := accused(screen):
            ruled += 1
            for numbers in ((1, 2), (1, 12), (10, 11), (11, 12)):
                assert found <= accused(model("withNumbers", *numbers), numbers), screen["record"]
    assert waited > 3 and ruled > 3


def test_one_number_alone_is_not_used(model):
    books = [["N", "AH", "2H", "3H", "4H"], ["W", "5D", "6D", "7D", "8D"]]
    unnumbered = two_books(model, {"preset": "standard", "options": {}}, "spades", books)["record"]
    for numbers in ((3, 0), (0, 3), (4, 4)):
        assert model("withNumbers", *numbers)["record"] == unnumbered
        assert model("withEveryBook")["record"] == unnumbered
