"""Names as people write them: which spellings are one name, and which may be."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache

_APOSTROPHES = str.maketrans(dict.fromkeys("’‘ʼ`´", "'"))
_AND = re.compile(r"[&+/,]|\sand\s", re.IGNORECASE)
_COMPARED = 60
"""So many characters of a name are searched for a slip of the pen."""


@lru_cache(maxsize=16_384)
def folded(name: str) -> str:
    """The same for a name however it is capitalised or spaced, and whichever apostrophe it has."""
    return " ".join(unicodedata.normalize("NFKC", name.translate(_APOSTROPHES)).casefold().split())


def alphabetical(name: str) -> tuple[str, str]:
    return name.casefold(), name


def parts(name: str) -> list[str]:
    """The two halves of a name like `Ada & Cy` or `Rise and Fly`. Any other name is its only part."""
    halves = [half.strip() for half in _AND.split(name)]
    return halves if len(halves) == 2 and all(halves) else [name]


def cuts(name: str) -> list[tuple[str, str]]:
    """Each way to cut a name in two at an `and` or a sign for it."""
    halves = ((name[: mark.start()].strip(), name[mark.end() :].strip()) for mark in _AND.finditer(name))
    return [each for each in halves if all(each)]


def usual_spelling(spellings: Iterable[str]) -> str:
    """The commonest of those that are not all in one case."""
    times = Counter(spellings)
    return min(times, key=lambda name: (name.islower() or name.isupper(), -times[name], name))


def lookalikes(names: Iterable[str]) -> list[tuple[str, ...]]:
    """Groups of names that differ by a letter. Such names share a shortening, so no two need be compared."""
    groups = defaultdict(set)
    for name in names:
        for short in _shortenings(name):
            groups[short].add(name)
    return sorted({tuple(sorted(group)) for group in groups.values() if len(group) > 1})


def _shortenings(name: str) -> set[str]:
    words = re.findall(r"[^\W_]+", folded(name).removeprefix("the ")[:_COMPARED])
    whole = "".join(words)
    # A number or an initial is there to tell names apart, as in `Team 2` or `Dee B`.
    letters = "".join(word if len(word) > 1 else " " for word in words)
    shorter = {whole[:at] + whole[at + 1 :] for at, letter in enumerate(letters) if letter.isalpha()}
    return {each for each in (whole, *shorter) if len(each) >= 3}
