"""House rules as a file or as settings: what `--rules` and `--set` mean."""

import difflib
import os
import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from typing import TypeVar

from referee.engine.notation import plain
from referee.engine.refusals import Malformed, quoted
from referee.engine.rules import OPTIONS, Rules, option_name
from referee.log.files import read_text

T = TypeVar("T")

MAX_RULES_CHARACTERS = 65_536
MAX_SETTING_CHARACTERS = 200

_ROOMY = Rules(jokers=0, max_hands=1)
"""Rules that any one option's value fits."""


def load_rules(
    name_or_file: str | None, settings: Iterable[str] = (), *, defaults: Mapping[str, object] | None = None
) -> Rules:
    """A preset (`standard` for None) or a house rules file, with each `OPTION=VALUE` of `settings` on top.

    The name may carry changes, as `str(rules)` writes them: `classic, min_bid=4`. This opens files, so a
    server must not pass it a stranger's text. `defaults` are for options that neither gives.
    """
    base, options = read_rules(name_or_file, settings)
    # One step, since an option of the file may be possible only together with a setting.
    return base.amended({**(defaults or {}), **options})


def read_rules(name_or_file: str | None, settings: Iterable[str]) -> tuple[Rules, dict[str, object]]:
    """The preset and the options that `load_rules` puts together."""
    changes = parse_settings(settings)
    base, options = _source("standard" if name_or_file is None else name_or_file)
    return base, {**options, **changes}


def parse_settings(settings: Iterable[str]) -> dict[str, str]:
    """Values as typed, by the options' proper names. One text may hold several, with commas between."""
    found: dict[str, str] = {}
    for setting in (part.strip() for each in settings for part in each.split(",")):
        typed, equals, value = setting.partition("=")
        if not equals:
            raise Malformed(f"{quoted(setting)} is not a setting. Write OPTION=VALUE, like min_bid=4.")
        _add(found, _option(typed), value.strip().strip(_QUOTES))
    return found


def _source(text: str) -> tuple[Rules, Mapping[str, object]]:
    name, _, changes = text.partition(",")
    try:
        preset = Rules.preset(name)
    except Malformed as error:
        if os.path.exists(text):
            return _read(text)
        if re.search(r"[./\\]", name):
            raise Malformed(f"There is no rules file {quoted(text, 200)}.") from None
        raise Malformed(f"{error} No file has that name either.") from None
    return preset, parse_settings([changes] if changes.strip() else [])


def _read(path: str) -> tuple[Rules, Mapping[str, object]]:
    try:
        found: dict[str, object] = {}
        for typed, value in _toml(read_text(path)):
            _add(found, "preset" if plain(typed) == "preset" else _option(typed), value)
        if not found:
            raise Malformed('The file holds no rules. Start it with a line like preset = "classic".')
        return Rules.preset(str(found.pop("preset", "standard"))), found
    except Malformed as error:
        raise Malformed(f"{path}: {error}") from None
    except OSError as error:
        raise Malformed(f"{path}: {error.strerror}.") from None


def _add(found: dict[str, T], name: str, value: T) -> None:
    if name != "preset":
        _ROOMY.amended({name: value})  # here, so that a bad value is blamed on where it was written
    if plain(str(found.setdefault(name, value))) != plain(str(value)):
        raise Malformed(f"{name} is given twice, with different values.")


def _option(typed: str) -> str:
    try:
        return option_name(typed)
    except Malformed:
        value = re.sub("[ _]", "-", plain(typed))
        if value == "preset":
            raise Malformed("A preset is not an option. Name it as the rules: --rules classic.") from None
        if difflib.get_close_matches(value, ["preset"], cutoff=0.8):
            raise Malformed(f"{quoted(typed.strip())} is not an option. Did you mean preset?") from None
        owners = [name for name, allowed in OPTIONS.items() if value in allowed]
        if len(owners) == 1:
            hint = f'Write {owners[0]} = "{value}".'
            raise Malformed(f"{quoted(typed.strip())} is a value, not an option. {hint}") from None
        raise


_QUOTES = "\"'“”„‘’"
_LINE = re.compile(rf"[{_QUOTES}]?(\w[\w -]*)[{_QUOTES}]? ?[=:] ?[{_QUOTES}]?([\w .-]+)[{_QUOTES}]?[,;]?")


def _toml(text: str) -> Iterator[tuple[str, object]]:
    if len(text) > MAX_RULES_CHARACTERS:
        raise Malformed(f"A rules file has at most {MAX_RULES_CHARACTERS:,} characters.")
    for number, line in enumerate(text.split("\n"), 1):
        # tomllib takes quadratic time over a long dotted key.
        if len(line.partition("#")[0].strip()) > MAX_SETTING_CHARACTERS:
            raise Malformed(
                f"Line {number} is too long: a setting has at most {MAX_SETTING_CHARACTERS} characters."
            )
    try:
        table = tomllib.loads(text)
    except (ValueError, RecursionError):
        yield from _as_typed(text)
        return
    for key, value in table.items():
        yield from (
            value.items() if plain(key) in ("rules", "options") and type(value) is dict else [(key, value)]
        )


def _as_typed(text: str) -> Iterator[tuple[str, str]]:
    """What is plainly meant though TOML forbids it: no quotes, curly quotes, `True`, a space in a name."""
    for number, line in enumerate(text.split("\n"), 1):
        bare = plain(line.partition("#")[0])
        if match := _LINE.fullmatch(bare):
            yield match[1].strip(), match[2].strip()
        elif bare not in ("", "[rules]", "[options]", "```", "```toml"):
            raise Malformed(
                f"Line {number}, {quoted(line.strip())}, is not a setting. "
                "Write one a line, like min_bid = 4, and start a title or a remark with #."
            )
