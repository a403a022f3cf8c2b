"""The sides of a match, as the user names them."""

import importlib
import random
import re
from collections.abc import Callable, Sequence
from functools import reduce
from typing import cast

from attrs import frozen

from referee.client_command import ClientCommand
from referee.engine.moves import Move
from referee.engine.refusals import Malformed, quoted
from referee.engine.view import View
from referee.match.terms import Terms

Strategy = Callable[[View, Sequence[Move]], object]

_OUR_OWN = {"builtin": "referee.bots:choose", "random": "referee.match.sides:at_random"}
_DOTTED = r"[\w-]+(?:\.[\w-]+)*"
_chance = random.Random()
"""That of the side `random`. An opponent that seeds Python's own generator must not steer it."""


@frozen
class Side:
    """It has either a function or a command."""

    number: int
    """From 1, in the order given."""
    name: str
    function: str = ""
    """As `module:function`."""
    command: ClientCommand | None = None

    @property
    def is_our_own(self) -> bool:
        return self.function in _OUR_OWN.values()

    @property
    def is_users_function(self) -> bool:
        return bool(self.function) and not self.is_our_own


def parse_sides(texts: Sequence[str]) -> list[Side]:
    if len(texts) < 2:
        raise Malformed("A match needs two sides or more, as in: referee match builtin random")
    names = [re.sub(r"^python:|(\s+(--?\w+[ =])?\{(invite|server)\})+$", "", text.strip()) for text in texts]
    return [
        _side(number, f"{name} ({number})" if names.count(name) > 1 else name, text.strip())
        for number, (name, text) in enumerate(zip(names, texts, strict=True), 1)
    ]


def _side(number: int, name: str, text: str) -> Side:
    if text in _OUR_OWN:
        return Side(number, name, _OUR_OWN[text])
    if re.fullmatch(f"python:{_DOTTED}:{_DOTTED}", text) and ".py:" not in text:
        return Side(number, name, text.removeprefix("python:"))
    if text.startswith("python:"):
        raise Malformed(
            f"{quoted(text)} names no function. For `choose` in mybot.py, write python:mybot:choose."
        )
    if "{invite}" not in text:
        raise Malformed(
            f"{quoted(text)} is not a side. Give builtin, random, python:MODULE:FUNCTION, "
            "or a command in quotes, such as './player {invite} {server}'."
        )
    return Side(number, name, command=ClientCommand.parse(text))


def load(function: str) -> Strategy:
    module, _, name = function.partition(":")
    found = reduce(getattr, name.split("."), cast("object", importlib.import_module(module)))
    if not callable(found):
        raise TypeError(f"{function} is not a function.")
    return cast("Strategy", found)


def seed_chance(terms: Terms, occasion: str) -> None:
    """So that a side which plays at random plays the same with any number of jobs."""
    _chance.seed(terms.derived_seed(f"luck {occasion}"))
    random.seed(terms.derived_seed(f"random {occasion}"))


def at_random(view: View, legal: Sequence[Move]) -> Move:
    return _chance.choice(legal)
