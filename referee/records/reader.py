"""A file's pages as games, each of which can be read again with more lines added."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Literal, NamedTuple

from referee.engine.rules import Rules
from referee.records.files import Page
from referee.records.games import GameLines, games_in
from referee.records.grammar import addressed
from referee.records.lines import Line, typed_lines
from referee.records.readings import Parsed
from referee.records.record import MAX_GAMES, Unreadable, record_lines
from referee.records.tokens import Words
from referee.records.trickster.export import read_export
from referee.records.trickster.tags import is_export
from referee.records.typed import read_typed


class Text(NamedTuple):
    """One game's."""

    kind: Literal["typed", "trickster"]
    page: str
    """Its tab in a workbook."""
    size: int
    """In lines."""
    read: Callable[[Sequence[str]], Parsed]
    """With these lines added. Raises `Unreadable`."""


def texts_in(
    pages: Sequence[Page], rules: Rules | None, options: Mapping[str, object], answers: Sequence[str]
) -> list[Text]:
    """`answers` go to every game, unless they end in the number of one, as in `(game 2)`."""
    if len(pages) == 1 and is_export(text := pages[0].text):
        export = partial(read_export, rules=rules, options=options)
        return [
            Text("trickster", "", text.count("\n"), lambda more: export("\n".join([text, *answers, *more])))
        ]
    texts: list[Text] = []
    shared_rules = _rules_of_the_workbook(pages)
    for page in pages:
        end = page.text.rstrip("\n").count("\n") + 1
        added = [Line(end + at, text, is_answer=True) for at, text in enumerate(answers, 1)]
        try:
            lines = typed_lines(page.text)
            added += [] if any(map(_is_of_rules, lines)) else shared_rules
            added += [line for line in lines if _is_for_the_file(line)]
            games = games_in([line for line in lines if line not in added], _starts(added))
        except Unreadable as error:
            where = f" That is in the sheet {page.name}." if len(pages) > 1 else ""
            raise Unreadable(error.line, error.cause + where) from None
        for game in games:
            own = list(_for_game(added, len(texts) + 1))
            read = partial(_read, game._replace(lines=game.lines + own), end + len(answers), rules, options)
            texts.append(Text("typed", page.name, len(game.lines), read))
            if len(texts) > MAX_GAMES:
                raise Unreadable(None, f"A file may hold at most {MAX_GAMES:,} games.")
    return texts


def _rules_of_the_workbook(pages: Sequence[Page]) -> list[Line]:
    """For the sheets that give none, if all the others give the same."""
    stated: dict[tuple[str, ...], list[Line]] = {}
    for page in pages if len(pages) > 1 else ():
        lines = [Line(*row) for row in record_lines(page.text) if "rules" in row[1].lower()]
        if lines := list(filter(_is_of_rules, lines)):
            stated[tuple(word for line in lines for word in line.words().texts)] = lines
    return stated.popitem()[1] if len(stated) == 1 else []


def _is_of_rules(line: Line) -> bool:
    return bool(line.field and line.field.key == "rules" and line.field.value)


def _read(
    game: GameLines, end: int, rules: Rules | None, options: Mapping[str, object], more: Sequence[str]
) -> Parsed:
    added = [Line(end + at, text, is_answer=True) for at, text in enumerate(more, 1)]
    return read_typed(game._replace(lines=[*game.lines, *_for_game(added, 0)]), rules, options)


def _is_for_the_file(line: Line) -> bool:
    return "game" in addressed(line.tokens)[1] or _start(line) is not None


def _start(line: Line) -> int | None:
    """`New game: line 12`."""
    field = line.field
    return Words(field.value).skip(["line"]).number() if field and field.key == "new game" else None


def _starts(lines: Sequence[Line]) -> set[int]:
    return set(filter(None, map(_start, lines)))


def _for_game(lines: Sequence[Line], number: int) -> Iterator[Line]:
    for line in lines:
        tokens, address = addressed(line.tokens)
        if _start(line) is None and address.get("game", number) == number:
            hand = f" (hand {address['hand']})" if "hand" in address else ""
            yield Line(line.number, f"{Words(tokens)}{hand}", is_answer=True) if "game" in address else line
