"""The values on a typed record's lines, as people write them. All take `plain` text and raise `Malformed`."""

import re
from collections.abc import Iterator, Mapping

from referee.engine.bids import PASS, Bid
from referee.engine.cards import Card, Suit
from referee.engine.notation import Terms, parse_bid, parse_cards, parse_seat, parse_terms
from referee.engine.refusals import Malformed, quoted
from referee.engine.rules import Rules, option_name
from referee.engine.seats import Seat, Team
from referee.house import parse_settings
from referee.records.record import UNKNOWN
from referee.records.words import PRESET, RANK, SEAT, SUIT_WORD, SURE_SEAT, TEAM, team_named

_RANK_FIRST = "(?:10|[akqjt2-9])[shdc]|[bl]j"
_SUIT, _RANKS = f"[♠♥♦♣]|{SUIT_WORD}|[shdc]", rf"(?:(?:void|none|{RANK}|-)[ ,;/|]*+)++"
_SUIT_GROUP = re.compile(rf"({_SUIT})[ :=]*+({_RANKS})")
"""`♠ A K 4`, `H: void`, `diamonds 10 2`."""
_GROUPED = re.compile(rf"(?:(?:{_SUIT})[ :=]*+{_RANKS}|\b(?:[bl]j|(?:big|little)(?: joker)?)\b[ ,;/|]*+)++")
_RANKS_OF = re.compile(rf"(?<![^ ,;])((?:(?:{RANK}),? +){{2,13}})of ({SUIT_WORD})\b")


def read_cards(text: str) -> list[Card]:
    """A `?` counts only where it stands alone: `KH?` is a doubt, and neither one card nor two."""
    text = re.sub(r"\.{2,}|\.$|\b(?:and|the)\b|&|[()\[\]]", " ", text)
    text = re.sub(r"\btrey\b", "three", re.sub(r"\blil\b['’]?", "little", text))
    text = _RANKS_OF.sub(lambda group: _spelt(group[2], group[1]), text)
    if _GROUPED.fullmatch(text.strip()):
        text = _SUIT_GROUP.sub(lambda group: _spelt(group[1], group[2]), text)
    text = re.sub(
        rf"\b(?:{_RANK_FIRST}){{2,}}\b", lambda run: " ".join(re.findall(_RANK_FIRST, run[0])), text
    )
    cards: list[Card] = []
    for at, part in enumerate(re.split(r"(?<![^ ,;/|-])\?\??(?![^ ,;/|-])", text)):
        cards += [UNKNOWN] * (at > 0) + parse_cards(part.strip(" ,;/|-"))
    return cards


def read_voids(text: str) -> list[Suit]:
    """The suits that a list of cards calls void."""
    named = re.findall(rf"(?<![a-z0-9])({_SUIT})[ :=]*(?:void|none)\b", text)
    return [suit for name in named if (suit := read_cards(f"a{name[0]}")[0].suit)]


def _spelt(suit: str, ranks: str) -> str:
    return "".join(f" {rank}{suit[0]} " for rank in re.findall(RANK, ranks))


def by_seat(text: str) -> list[tuple[Seat | None, str]]:
    """The text cut before each seat that it names."""
    parts: list[tuple[Seat | None, str]] = []
    seat, start = None, 0
    for match in re.finditer(rf"(?<![^ ,;/|(\[])({SEAT})(?:[)\]]? ?[:=>-]+|[)\].]?(?:[ ,;|]|$))", text):
        before = text[start : match.start()]
        if match[1] == "s" and re.search(r"(?<![^ ,;])(?:10|[akqjt2-9]|of) $", before):
            continue  # `10 S` is a card
        parts.append((seat, before))
        seat, start = parse_seat(match[1]), match.end()
    parts.append((seat, text[start:]))
    return parts if parts[0][1].strip(" ([|") else parts[1:]


def read_holdings(text: str) -> Iterator[tuple[Seat, list[Card], list[Suit]]]:
    one = re.fullmatch(rf"({SEAT})\b[ :=,;-]*(.*)", text)
    # In `N: S A K H 2`, the S is spades.
    for seat, part in [(parse_seat(one[1]), one[2])] if one and _GROUPED.fullmatch(one[2]) else by_seat(text):
        if seat is None:
            raise Malformed('Say whose cards these are, as in "Left N: 3C 9D".')
        yield seat, read_cards(part), read_voids(part)


def read_swaps(text: str) -> Iterator[tuple[Seat, Card, Card]]:
    for seat, part in by_seat(text):
        words = re.split(r"\bfor\b|->|=|→", part)
        groups = [read_cards(each) for each in words]
        cards = [card for group in groups for card in group]
        if len(groups) == 1 and all(card.suit is None for card in cards):
            cards = [each for card in cards for each in (card, UNKNOWN)]
        jokers = cards[::2]
        if seat is None or not cards or len(cards) % 2 or any(card not in ("BJ", "LJ") for card in jokers):
            raise Malformed('Write the seat, the joker and the card drawn for it, as in "N BJ for 7C".')
        yield from ((seat, joker, drawn) for joker, drawn in zip(jokers, cards[1::2], strict=True))


_LEVEL = "[0-9]+|one|two|three|four|five|six|seven|eight|nine"
_PASS = "no bid|pass(?:e[sd])?|p"
_BID_WORD = re.compile(rf"(?:{_PASS})\b|\b(?:{SEAT}) ?[:=]|[0-9]+[a-z]*|[a-z]+|[^ .()]")


def read_bids(text: str) -> list[tuple[Seat | None, Bid]]:
    """With or without commas: a seat, a pass or a second level starts the next call."""
    if re.fullmatch(r"(?:all|everyone|everybody) pass(?:e[sd])?\.?", text):
        return [(None, PASS)] * len(Seat)
    if "?" in text:
        raise Malformed(
            'Leave out a call that nobody recalls, and name the others\' seats: "S pass, W 4 up".'
        )
    calls: list[tuple[Seat | None, list[str]]] = []
    seats_named = re.search(rf"\b(?:{SURE_SEAT})\b", text) is not None
    for chunk in re.split("[,;/|]", text):
        words = [word for word in _BID_WORD.findall(chunk) if word not in ("bid", "bids")]
        for at, word in enumerate(words):
            said = calls[-1][1] if calls else []
            following = words[at + 1] if at + 1 < len(words) else ""
            south = at == 0 or _is_pass(said) or (seats_named and _starts_call(following))
            if re.fullmatch(rf"(?:{SEAT}) ?[:=]|{SURE_SEAT}", word) or (word == "s" and south):
                calls.append((parse_seat(word.rstrip(" :=")), []))
            elif word == "-" and (at or len(words) > 1):
                continue
            elif calls and not said:
                said.append(word)
            elif at == 0 or not calls or _is_pass(said) or (_starts_call(word) and _starts_call(*said)):
                if at and calls and not _starts_call(said[0]):
                    raise Malformed("Put commas between the bids.")
                calls.append((None, [word]))
            else:
                said.append(word)
        if len(words) > 1 and calls and not calls[-1][1]:
            raise Malformed('Put each seat before its call, as in "N 4 up, E pass". Write no trump as NT.')
    return [(seat, parse_bid(" ".join(said))) for seat, said in calls]


def _is_pass(words: list[str]) -> bool:
    return len(words) == 1 and re.fullmatch(_PASS, words[0]) is not None


def _starts_call(*words: str) -> bool:
    return any(re.fullmatch(rf"[0-9]+[a-z]*|{_LEVEL}|{_PASS}", word) for word in words)


def read_contract(text: str) -> tuple[Seat | Team | None, Terms]:
    """A lone S is South where the trump is named otherwise, or where it comes first; else it is spades."""
    text = re.sub(
        r"\b(?:by|bids?|of|at|as|an?|and(?! (?:north|east|south|west))|is|was|were|for|called"
        r"|are(?! (?:high|low|good|no)))\b|['’]s\b|[:=;|!]",
        " ",
        text,
    ).strip()
    # In `N S 4 up`, North may have bid spades.
    if (team := re.search(rf"^{TEAM}|{TEAM}$", text)) and not re.fullmatch("n s|e w", team[0]):
        seat, terms = read_contract(text[: team.start()] + text[team.end() :])
        if seat not in (None, *team_named(team[0])):
            raise Malformed(f"{quoted(text)} names two bidders.")
        return seat or team_named(team[0]), terms
    text = text.replace("/", " ")
    text = re.sub(rf"^({SEAT})(?=[0-9])", r"\1 ", text)
    seats = {parse_seat(word) for word in re.findall(rf"\b(?:{SURE_SEAT})\b", text)}
    # In `S 4 N low`, South may be playing no trump, or North spades.
    if len(seats) > 1 or re.search(r"^ *s\b.*\bn\b|[0-9] n\b.*\bs\b", text):
        raise Malformed(f"{quoted(text.strip())} names two seats. Write the bidder and the trump in full.")
    text = re.sub(rf"\b(?:{SURE_SEAT})\b", " ", text).strip()
    if not seats and (lone := re.search(r"\bs\b", text)):
        rest = parse_terms(text[: lone.start()] + text[lone.end() :])
        if rest.trump is not None or lone.start() == 0:
            return Seat.S, rest
    return next(iter(seats), None), parse_terms(text)


def read_trump(text: str) -> Terms:
    """Here a lone D is diamonds, and `none` is no trump."""
    text = re.sub(r"^(?:is|was|are|were) ", "", text)
    return parse_terms({"d": "diamonds", "none": "no trump"}.get(text, text))


def read_claim(text: str) -> Seat:
    rest = (
        r"(?:claim(?:s|ed) )?(?:all )?(?:of )?(?:the )?(?:rest|remaining|all)(?: of the)?(?: books| tricks)?"
    )
    match = re.fullmatch(rf"({SEAT})\b[ ,:(-]*(?:{rest}|claim(?:s|ed))?[ .!)]*", text)
    if match is None:
        raise Malformed(
            'A claim or a concession is one player\'s, of all the books that are left: "Claim: N". '
            'For any other count, write it like "Books: NS 10, EW 3".'
        )
    return parse_seat(match[1])


def read_tally(text: str, *, signed: bool) -> dict[Team, int]:
    """A number for one team or for both. Books are not `signed`, so a dash before them is only a dash."""
    text = re.sub(r" ?\b(?:books?|points?|pts|tricks?)\b|\.$", "", text).replace("minus ", "-")
    number = r"(?P<sign>[-+]?)(?P<gap> ?)(?P<number>[0-9]{1,5})(?![0-9])"
    team = rf"(?P<team>{TEAM}|\b(?:{SEAT})\b)"
    forms = (
        rf"{team}(?P<joint> ?[:=,] ?| - (?=[-+])| (?:took|made|won|got) | ?){number}",
        rf"{number}(?P<joint> ?(?:for |to )?){team}",
    )
    for form in forms:
        found = list(re.finditer(form, text))
        if found and re.fullmatch(r"(?:[ ,;/|&]|and|to|(?<= )-(?= ))*", re.sub(form, "", text)):
            break
    else:
        raise Malformed(f"{quoted(text.strip())} is not a number for each team. Write it like NS 3, EW 10.")
    dashes = [each for each in found if each["sign"] == "-" and (each["gap"] or not each["joint"])]
    between = any(each["gap"] or text[: each.start()][-1:].isalpha() for each in dashes if each.start())
    if signed and (len(dashes) == len(found) if form is forms[0] else between):
        raise Malformed(f"In {quoted(text.strip())} the dash may or may not be a minus. Write NS 3, EW -4.")
    tally = {team_named(each["team"]): int(each["sign"] * signed + each["number"]) for each in found}
    if len(tally) != len(found):
        raise Malformed("A team is named twice. Write it like NS 3, EW 10.")
    if not signed and any(each["sign"] == "-" and each not in dashes for each in found):
        raise Malformed("A team cannot take fewer than no books.")
    return tally


def read_rules(text: str, amendments: Mapping[str, object]) -> Rules:
    """A preset, options, or both. A record is a stranger's text, so it can name no file."""
    text = re.sub(" ?[=:] ?", "=", re.sub("[\"'“”‘’()]", " ", text)).strip(" .")
    text = re.sub(rf"^({PRESET})(?: rules)?(?: with| -)?(?= |$)", r"\1,", text.removeprefix("preset="))
    text = re.sub(r"(=[^ ,;=]+) (?=[^,;=]+=)", r"\1,", text)
    parts = [bare for part in re.split("[,;]", text) if (bare := part.strip())]
    preset = parts.pop(0) if parts and "=" not in parts[0] else "standard"
    # In one step, since an option may be possible only together with an amendment.
    return Rules.preset(preset).amended(
        {**parse_settings(parts), **{option_name(name): value for name, value in amendments.items()}}
    )
