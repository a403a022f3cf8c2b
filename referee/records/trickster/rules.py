"""The rules of a Trickster Cards export, from its `Event` text, its options and its cards."""

import re
from collections.abc import Iterator, Mapping

from referee.engine.cards import BIG_JOKER, LITTLE_JOKER
from referee.engine.notation import plain
from referee.engine.rules import Value
from referee.records.record import HandRecord, Noted
from referee.records.trickster.tags import Tag

_KNOWN_WORDS = re.compile(
    r"(?:trickster cards:.*)?whist(?: to (?:±|\+/?-)? ?[0-9]+)?|(?:no|[012]) jokers?|(?:no|[0-9]-card) kitty"
    r"|min bid [0-9]|bidder (?:gets kitty|leads|gets kitty (?:&|and) leads)|low beats high|2[x×] for nt"
    r"|defensive scoring|(?:bid )?whist.* to (?:±|\+/?-)? ?[0-9]+|bid whist|"
)
_KNOWN_OPTIONS = (
    *("bidderleads", "biddergetskitty", "lowbeatshigh", "doublefornt", "defensivescoring", "minbid"),
    *("kittysize", "nosuggestions", "nowatching"),
)


def export_options(tags: Mapping[str, Tag], hand: HandRecord, unread: list[Noted[str]]) -> dict[str, Value]:
    """What differs from `classic`. What is not understood is added to `unread`."""
    event = tags["event"].value if "event" in tags else ""
    written = dict(_options(tags["gameoptionsjson"].written)) if "gameoptionsjson" in tags else {}
    flags = {name.lower(): value.lower() for name, value in written.items() if _is_known(name, value)}
    for part in tags["event"].written.split(",") if event else ():
        if not _KNOWN_WORDS.fullmatch(plain(part)):
            unread.append(Noted(part.strip(), tags["event"].line))
    for name, value in written.items():
        if not _is_known(name, value):
            unread.append(Noted(f"the option {name}, set to {value}", tags["gameoptionsjson"].line))

    def says(phrase: str, flag: str) -> bool:
        return phrase in event if event else flags.get(flag) == "true"

    def bidder(words: str, flag: str) -> bool:
        """The site leaves out an option that is off. An export that is silent on both is of the usual game."""
        silent = "gameoptionsjson" not in tags and "bidder" not in event
        return flags[flag] == "true" if flag in flags else silent or re.search(words, event) is not None

    options: dict[str, Value] = {
        **_deck(hand, event),
        "bidding": "low-equals-high" if flags.get("lowbeatshigh") == "false" else "low-beats-high",
        "no_trump_multiplier": 2 if says("2x for nt", "doublefornt") or "2× for nt" in event else 1,
    }
    if says("defensive scoring", "defensivescoring"):
        options["defenders"] = "over-six"
    if not bidder(r"bidder (?:gets kitty (?:&|and) )?leads", "bidderleads"):
        options["first_lead"] = "left-of-dealer"
    if not bidder("bidder gets kitty", "biddergetskitty") and options.get("kitty", True):
        options["exchange"] = False
    if least := re.search(r"min bid ([0-9])\b", event):
        options["min_bid"] = int(least[1])
    elif "minbid" in flags:
        options["min_bid"] = flags["minbid"]
    if target := re.search(r"\bto (?:±|\+/?-)? ?([0-9]{1,4})\b", event):
        options["target"] = int(target[1])
    return options


def _is_known(name: str, value: str) -> bool:
    return name.lower() in _KNOWN_OPTIONS and re.fullmatch("true|false|[0-9]{1,4}", value.lower()) is not None


def _options(json: str) -> Iterator[tuple[str, str]]:
    """It is not JSON where the quotes were mangled, and only flat values matter."""
    for name, value in re.findall(r'"(\w+)"+:"*([^",{}\[\]]*)', re.sub(r"[\\ ]", "", json)):
        yield name, value or "several values"


def _deck(hand: HandRecord, event: str) -> dict[str, Value]:
    """The cards decide; the Event's words serve only where too few are shown."""
    sizes = {len(cards.value) for cards in hand.dealt.values()}
    dead = next((len(each.value) for each in (hand.kitty, hand.discards) if each and each.value), 0)
    if not dead and (sizes == {13} or len(hand.tricks) == 13 or (not sizes and "no kitty" in event)):
        return {"jokers": 0, "kitty": False}
    if 4 <= dead <= 6:
        return {"jokers": dead - 4}
    said = re.search(r"\b(no|[012]) jokers?", event)
    jokers = int(said[1].replace("no", "0")) if said else 2
    return {"jokers": max(jokers, len(hand.cards & {BIG_JOKER, LITTLE_JOKER}))}
