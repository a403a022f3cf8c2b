"""A tally as a server answers it."""

import json
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from referee.audit import Report, audit
from referee.audit.files import may_hold_games
from referee.engine.refusals import Malformed, quoted
from referee.engine.rules import Rules, option_name
from referee.log.notation import parse_keys
from referee.records.settings import rules_for_records
from referee.standings import parse_order
from referee.standings.files import Source, roster_in, tally_of
from referee.standings.spreadsheet import spreadsheet


def answer(
    *contents: bytes,
    files: Sequence[tuple[str, Sequence[str]]],
    roster: str = "",
    rank_by: Sequence[str] = (),
    preset: str = "",
    options: Mapping[str, str],
    answers: Sequence[str] = (),
    public_key: str = "",
) -> tuple[str, str]:
    """The standings as JSON and as CSV. `files` has the name and the answers of each of `contents`."""
    order = parse_order(",".join(rank_by)) if rank_by else ()
    rules, keys = _rules(preset, options), parse_keys(public_key) if public_key else None
    named = {name: content for (name, _), content in zip(files, contents, strict=True)}
    if roster and roster not in named:
        raise Malformed(f"The roster {quoted(roster)} is none of the files.")
    entries, has_other_tabs = roster_in(roster, named[roster]) if roster else ([], False)
    kept = [(name, own) for name, own in files if name != roster or has_other_tabs]

    def audited(name: str, own: Sequence[str], answers: Sequence[str] = (), **terms: Any) -> Report:
        return audit(named[name], name=name, answers=[*own, *answers], public_key=keys, **terms)

    found = tally_of(
        [
            Source(name, partial(audited, name, own), partial(named.__getitem__, name))
            for name, own in kept
            if may_hold_games(name)
        ],
        [name for name, _ in kept if not may_hold_games(name)],
        rules=rules,
        options=options,
        answers=answers,
        roster=entries,
        rank_by=order,
    )
    return json.dumps(found), spreadsheet(found)


def _rules(preset: str, options: Mapping[str, str]) -> Rules | None:
    """A mistake in these is the caller's, and must not be laid to each file."""
    named = {option_name(typed): value for typed, value in options.items()}
    if not preset:
        return None
    rules_for_records(Rules.preset(preset), named)
    return Rules.preset(preset)
