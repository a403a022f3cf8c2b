"""The page's text. All but the card table is plain HTML, so it also reads in a preview that runs no script."""

import base64
import hashlib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from jinja2 import Environment, StrictUndefined, Template
from markupsafe import Markup

from referee.audit.report import Finding, Report, Verdict
from referee.audit.text import ending_text, hand_text, ruling_text
from referee.engine.scoring import is_made
from referee.house import rule_sheet
from referee.narration import printable
from referee.replay.html.script import FACES, table_script
from referee.replay.steps import HandReplay, replays

_MEANING = {
    Verdict.CLEAN: "Every move fits the rules",
    Verdict.UNPROVED: "The file does not settle it",
    Verdict.IRREGULAR: "A rule was broken, or a claim is wrong",
    Verdict.TAMPERED: "The log cannot be trusted",
    Verdict.UNREADABLE: "The file could not be judged",
}


class _Place(NamedTuple):
    """Where the table shows a finding."""

    hand: int
    step: int


def render(reports: Sequence[Report]) -> str:
    return _template().render(reports=reports)


@cache
def _template() -> Template:
    folder = files(__package__)
    source, style, code = (
        folder.joinpath(f"page.{kind}").read_text("utf-8") for kind in ("html", "css", "js")
    )
    jinja = Environment(
        autoescape=True, undefined=StrictUndefined, finalize=_spelt_out, trim_blocks=True, lstrip_blocks=True
    )
    jinja.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    jinja.globals.update(
        style=Markup(style),
        code=Markup(code),
        style_hash=_hash(style),
        code_hash=_hash(code),
        faces=FACES,
        meaning=_MEANING,
        replays=lambda report: list(replays(report)),
        place=_place,
        table_script=table_script,
        hand_text=hand_text,
        ruling_text=ruling_text,
        ending_text=ending_text,
        rule_sheet=rule_sheet,
        is_made=is_made,
    )
    return jinja.from_string(source)


def _hash(source: str) -> str:
    """The page's policy lets only this very style and script run."""
    return "sha256-" + base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()


def _spelt_out(value: object) -> object:
    """Escaping stops markup, but not a character that turns the text around it or that UTF-8 cannot hold."""
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _place(finding: Finding, hands: Sequence[HandReplay]) -> _Place | None:
    """A finding about an entry of no hand is shown at the last sound event before it."""
    for replayed in reversed(hands):
        by_entry = finding.hand is None and finding.seq is not None and replayed.seqs[0] <= finding.seq
        if by_entry or replayed.hand.number == finding.hand:
            return _Place(replayed.hand.number, replayed.step_of(finding))
    return None
