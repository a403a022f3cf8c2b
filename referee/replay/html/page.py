"""Reports as one file: the built script and style, the data, and text for a preview that runs no script."""

import base64
import hashlib
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

from referee.audit.report import Report
from referee.replay.case import ShownGame, shown_games

if TYPE_CHECKING:
    from jinja2 import Template


def render(reports: Sequence[Report]) -> str:
    return page_of(game for report in reports for game in shown_games(report))


def page_of(games: Iterable[ShownGame]) -> str:
    return _template().render(cases=sorted(games, key=lambda each: -each.case["urgency"]))


@cache
def _template() -> "Template":
    from jinja2 import Environment, StrictUndefined  # loading it takes longer than most audits
    from markupsafe import Markup

    folder = files(__package__)
    source, style, code = (
        folder.joinpath(name).read_text("utf-8") for name in ("page.html", "built/page.css", "built/page.js")
    )
    jinja = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    jinja.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    jinja.globals.update(
        style=Markup(style), code=Markup(code), style_hash=_hash(style), code_hash=_hash(code)
    )
    return jinja.from_string(source)


def _hash(source: str) -> str:
    """The page's policy lets only this very style and script run."""
    return "sha256-" + base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
