"""Whole games as conformance cases. Unlike the examples, these record what `Game` does."""

from hashlib import sha256
from itertools import count

from referee import CLAIM, Bid, Card, Claim, Declaration, Discard, Game, Refused, Rules
from referee.conformance.facts import facts
from referee.engine.cards import deck
from referee.engine.events import Dealt
from referee.engine.rules import PRESETS

# Between them and the presets, every value of an option that a live game uses is played.
HOUSES = [
    "jokers=1 bidding=level-only all_pass=redeal dealer_may_match=true sport=trump kitty_book=first-trick "
    "downtown_ace=bidder-chooses set=to-defenders target=0 max_hands=3",
    "bidding=level-or-no-trump sport=always no_trump_jokers=must-shed no_trump_joker_lead=last-resort "
    "boston_points=13 minus_loses=false target=5 defenders=over-six",
    "claims=true ties=stand min_no_trump_bid=2 target=0 max_hands=2",
]
KINDS = {Bid: "bid", Declaration: "declare", Discard: "discard", Card: "play", Claim: "claim"}
RULE_OF_PHASE = {"bidding": "BID-4", "declaring": "CONTRACT-2", "discarding": "KITTY-1", "playing": "PLAY-3"}


def whole_games():
    for number, name in enumerate(PRESETS, 1):
        yield _varied(f"game.{name}", f"PRESET-{number}", name, PRESETS[name])
    for number, house in enumerate(HOUSES, 1):
        rules = Rules.preset(**dict(setting.split("=") for setting in house.split()))
        yield _varied(f"game.house-{number}", "OPTION-1", "standard", rules)


def _varied(name, rule, preset, rules):
    """The first short game that has trumps and no trump, both directions, a made contract and a set."""
    seed = next(seed for seed in range(500) if _is_varied(_played(rules, seed)))
    steps = []
    game = _played(rules, seed, steps)
    dealt = [event for event in game.events if isinstance(event, Dealt)]
    return {
        "name": name,
        "rule": rule,
        "preset": preset,
        "options": rules.differences(PRESETS[preset]),
        "dealer": dealt[0].dealer,
        "score": {"NS": 0, "EW": 0},
        "deals": [
            {
                "hands": {seat: sorted(cards) for seat, cards in each.hands.items()},
                "kitty": sorted(each.kitty),
            }
            | ({"draw_order": list(each.draw_order)} if each.draw_order else {})
            for each in dealt
        ],
        "steps": steps,
    }


def _is_varied(game):
    traits = [
        (each.made, each.contract.no_trump, each.contract.declaration.direction) for each in game.results
    ]
    claimed = any(each.claimed_by for each in game.results) == game.rules.claims
    return game.over and claimed and all(len(set(trait)) == 2 for trait in zip(*traits, strict=True))


def _pick(items, *why):
    """By a hash, since `random` may choose otherwise in another Python."""
    return items[int.from_bytes(sha256(repr(why).encode()).digest()) % len(items)]


def _played(rules, seed, steps=None):
    game = Game(rules, seed=seed)
    for turn in count():
        if game.over or len(game.results) == 4:
            break
        legal = game.legal_moves()
        if game.phase == "bidding":
            low = [bid for bid in legal if bid.level <= rules.lowest_level(no_trump=True)]
            legal = [*legal[:1] * len(low), *low]  # passes and low bids, so that some are made
        move = CLAIM if CLAIM in game.optional_moves() else _pick(legal, seed, turn)
        if steps is None:
            game.move(game.turn, move)
        else:
            steps += _recorded(game, move, turn)
    return game


def _step(seat, move, **more):
    return {
        "seat": seat,
        KINDS[type(move)]: sorted(move.cards) if type(move) is Discard else move is CLAIM or str(move),
        **more,
    }


def _seen(game, seat, rule, *keys):
    seen = facts(game.view(seat), game.legal_moves() if seat is game.turn else ())
    return {"seat": seat, "expect": {key: seen[key] for key in keys}, "rule": rule}


def _recorded(game, move, turn):
    seat, phase, hands = game.turn, game.phase, len(game.results)
    keys = ["turn", "legal", *["discard_count"] * (phase == "discarding")]
    yield _seen(game, seat, RULE_OF_PHASE[phase], *keys)
    if phase != "playing" or (turn % 5 == 0 and move is not CLAIM):
        yield from _refusal(game, move, turn)
    yield _step(seat, move, rule=RULE_OF_PHASE[phase])
    game.move(seat, move)
    if len(game.results) > hands:
        yield _seen(game, seat, "SCORE-1" if game.results[-1].made else "SCORE-2", "result", "score")
        yield _seen(game, seat, "END-2", "end", "phase", "dealer", "hand_number")
    elif phase != "playing" and game.phase == "playing":
        yield _seen(game, seat, "PLAY-1", "turn", "contract")
        for viewer in seat.clockwise:
            yield _seen(game, viewer, "KITTY-2", "hand", "kitty", "discards", "set_aside", "card_counts")
    elif phase == "playing" and not game.view().trick:
        yield _seen(game, seat, "PLAY-4", "trick_winner", "books")


def _refusal(game, move, turn):
    """One illegal move. Its rule is drawn first, so that the rare ones show."""
    seat, hand = game.turn, game.view(game.turn).hand
    wrong = {
        Bid: lambda: [Bid(0), Bid(8), *(Bid(level, "uptown") for level in (1, 2, 3)), Bid(1), hand[0]],
        Declaration: lambda: [
            Declaration(way, trump) for way in ("uptown", "downtown") for trump in ("clubs", "no trump")
        ],
        Discard: lambda: [Discard(move.cards[1:]), Discard([*move.cards[1:], move.cards[-1]])],
        Card: lambda: [*hand, next(card for card in deck(0) if card not in hand)],
    }[type(move)]()
    by_rule = {}
    for mover, attempt in [(seat.left, move), *((seat, each) for each in wrong)]:
        try:
            game.copy().move(mover, attempt)
        except Refused as refusal:
            refused = {"reason": refusal.reason, "rule": refusal.rule}
            by_rule[refusal.rule] = _step(mover, attempt, refused=refused, rule=refusal.rule)
    yield _pick(list(by_rule.values()), "refusal", turn)
