"""The rules and examples in spec/, as text. spec/conformance.md describes the notation."""

import re
from functools import cache
from typing import NamedTuple

from tests.needs import ROOT

SPEC = ROOT / "spec"
RULE_BOOK = ("rules.md", "options.md", "presets.md")
RULE_ID = r"[A-Z]+-[0-9]+[a-z]?"
DEFINITION = rf"^\*\*({RULE_ID})\*\*"


class Example(NamedTuple):
    name: str
    rule: str
    kind: str
    """`example`, a game to play, or `record`, a hand to audit."""
    lines: list[str]


def page(name, folder=SPEC):
    return (folder / name).read_text(encoding="utf-8")


def defined(*names):
    return [rule for name in names for rule in re.findall(DEFINITION, page(name), re.MULTILINE)]


def branches(block):
    """One list of lines for each `Either` or `Or`, after the lines that they share."""
    shared, forks = [], []
    for line in block.splitlines():
        line, forked = re.subn(r"^(Either|Or)\s", "", line.partition("#")[0])
        if forked:
            forks.append([])
        if line.strip():
            (forks[-1] if forks else shared).append(line.strip())
    return [shared + fork for fork in forks] or [shared]


@cache
def examples(kind, folder=SPEC):
    """An example belongs to the last rule above it in its section."""
    found = []
    for name in RULE_BOOK:
        rule = None
        for match in re.finditer(
            rf"{DEFINITION}|^## |^```{kind}\n(.*?)^```", page(name, folder), re.M | re.S
        ):
            if match[2] is None:
                rule, count = match[1], 0
                continue
            assert rule, f"{name} has an example that follows no rule"
            for lines in branches(match[2]):
                count += 1
                found.append(Example(f"{rule}.{count}", rule, kind, lines))
    return found


def outcomes(line):
    """A line's action, which may be empty, and the claims after its `=>`."""
    action, _, claims = line.partition("=>")
    return action.strip(), [claim.strip() for claim in claims.split(";") if claim.strip()]


def tally(text):
    north_south, east_west = re.fullmatch(r"NS (-?\d+), EW (-?\d+)", text).groups()
    return {"NS": int(north_south), "EW": int(east_west)}


class Phrases(list):
    """Patterns, each with the function that takes its groups. `{seat}` and `{cards}` are groups."""

    def __call__(self, pattern):
        card = "(?:[AKQJT2-9][SHDC]|[BL]J)"
        whole = pattern.replace("{seat}", "([NESW])").replace("{cards}", f"({card}(?: {card})*)")

        def register(function):
            self.append((re.compile(whole), function))
            return function

        return register

    def apply(self, subject, text):
        for pattern, function in self:
            if match := pattern.fullmatch(text):
                return function(subject, *match.groups())
        raise ValueError(f"{text!r} is not in the notation of the examples")
