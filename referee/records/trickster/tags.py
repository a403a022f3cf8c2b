"""The tags of the PBN or PTN exports in a message, and the text around them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from referee.engine.notation import plain
from referee.engine.rules import MAX_DEALS
from referee.records.record import MAX_RECORD_CHARS, MAX_RECORD_LINE_CHARS, Noted, Unreadable, record_lines

READ = (
    *("event", "gamecode", "gameoptionsjson", "dealer", "deal", "undealt", "declarer", "contract"),
    *("auction", "cardsadded", "cardsremoved", "play"),
)
CARD = r"[shdc♠♥♦♣](?:10|[akqjt2-9])|j[hl]"

_ABOUT = ("site", "date", "utcdate", "utctime", "board", "gamescores", "north", "east", "south", "west")
"""Tags that say nothing of the hand or its rules."""
_MARK = re.compile(r'(?im)^[^\w\n]{0,20}%[^\S\n]*p[bt]n\b|\[ ?(?:deal|gamecode|play|auction)[^\S\n]*["“”]')
# Inner quotes need not be escaped, so a value runs to the bracket, or else to the next tag or the line's end.
_TAG = r'\[ ?(?P<name>[a-z]\w*) ?"(?P<value>.*?)(?:" ?\](?![,}])|"? ?\]?$|" ?(?=\[[a-z]\w* "))'
_PART = re.compile(rf"(?i){_TAG}|(?P<comment>\{{[^}}]*\}}?|;.*|^%.*?(?=\[[a-z]\w* \"|$))")
_BROKEN_TAG = re.compile(
    r'(?i)\[ ?(?:[a-z]+|(?:event|deal) ?"(?:.*[^"\]])?|gameoptionsjson ?"(?:.*[^"\]]|[^}]*"))'
)


class ExportLine(NamedTuple):
    line: int
    written: str

    @property
    def text(self) -> str:
        return plain(self.written)


class Tag(NamedTuple):
    written: str
    line: int
    rows: list[ExportLine]
    """What follows it, up to the next tag."""

    @property
    def value(self) -> str:
        return plain(self.written)


def is_export(text: str) -> bool:
    return _MARK.search(text, 0, MAX_RECORD_CHARS) is not None


def split_exports(text: str) -> tuple[list[dict[str, Tag]], list[Noted[str]]]:
    """Each export's tags that are read, and the comments and other text. A tag that comes again starts the next."""
    exports: list[dict[str, Tag]] = [{}]
    unread: list[Noted[str]] = []
    last = ""
    for number, part in _parts(text):
        tags = exports[-1]
        if isinstance(part, str):
            _check_text(number, plain(part), in_play=last == "play" or not tags)
            if last in tags:
                tags[last].rows.append(ExportLine(number, part))
            else:
                unread.append(Noted(part, number))
        elif part["comment"]:
            if not re.match(r"(?i)%\s*p[bt]n\b", part[0]):
                unread.append(Noted(part[0].strip("{};% "), number))
            elif "play" in tags or "auction" in tags:
                exports.append({})
        elif (last := part["name"].lower()) in READ:
            if last in tags:
                exports.append(tags := {})
            tags[last] = Tag(part["value"], number, [])
        elif last not in _ABOUT:
            unread.append(Noted(f"{part['name']}: {part['value']}", number))
        if len(exports) > MAX_DEALS:
            raise Unreadable(number, f"A file may hold at most {MAX_DEALS} exports.")
    return [tags for tags in exports if tags] or [{}], [each for each in unread if each.value]


def _check_text(number: int, text: str, *, in_play: bool) -> None:
    if re.match(rf"\[ ?(?:{'|'.join(READ)})\b|(?:{'|'.join(READ)}) \".*\]$", text):
        raise Unreadable(number, 'A tag is written like [Dealer "N"].')
    if not in_play and re.fullmatch(rf"(?:(?:{CARD}) ){{3}}(?:{CARD})", text):
        raise Unreadable(number, 'These cards stand under no Play tag. Put [Play "N"] above the tricks.')


def _parts(text: str) -> Iterator[tuple[int, re.Match[str] | str]]:
    """Tags and comments, and the text between tags, which a comment does not cut in two."""
    opened = None
    for number, line in _unwrapped(text):
        if opened:
            if re.match(r'\[\w+ "', line):
                break
            line = "{" + line
        since, opened, between, at = opened, None, "", 0
        for part in _PART.finditer(line):
            between, at = f"{between} {line[at : part.start()]}", part.end()
            if not part["comment"]:
                yield from _text(number, between)
                between = ""
            elif part[0][0] == "{" and part[0][-1] != "}":
                opened = since if since and not part.start() else number
            elif part[0][0] == ";" and re.match(rf"(?i);\s*(?:{CARD})(?:\s*;\s*(?:{CARD}))+\s*$", part[0]):
                raise Unreadable(number, "In an export ; starts a comment. Put spaces between the cards.")
            yield number, part
        yield from _text(number, f"{between} {line[at:]}")
    if opened:
        raise Unreadable(opened, "A comment starts with { and never ends. Close it with }.")


def _text(number: int, text: str) -> Iterator[tuple[int, str]]:
    if re.search(r"\w", text) or text.split().count("-") > 1:
        yield number, text.strip()


def _unwrapped(text: str) -> list[tuple[int, str]]:
    """Mail breaks the long tags, and the rules must not be read from half of one."""
    lines: list[tuple[int, str]] = []
    for number, written in record_lines(text):
        line = re.sub(r"\\(?=[\[\]])", "", re.sub("[“”„]", '"', " ".join(written.split()))).lstrip("> ")
        last = lines[-1][1] if lines else ""
        if _BROKEN_TAG.fullmatch(last) and line[:1] != "[" and len(last) < MAX_RECORD_LINE_CHARS:
            lines[-1] = lines[-1][0], f"{last} {line}"
        else:
            lines.append((number, line))
    return lines
