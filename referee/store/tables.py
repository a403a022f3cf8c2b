"""What SQLite and PostgreSQL have in common: the same tables, read by the same SQL.

games     a row a game: its head, revision, state, alarm and listing; `game` is the number that other tables use
entries   a row an entry
privates  what is kept beside a game's log; apart, so that the row that every move changes stays small
labels    an index to `games.labels`, and to who has had a seat or a reservation in each game
settings, pulse
"""

import hashlib
import json
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any

from referee.store.protocol import Alarm, Listing, Pulse, Query, Row, StoredGame, StoreError

Record = Any
"""A sequence of column values."""
Values = Mapping[str, Any]

LISTING = ("g.game_id", "g.head", "g.state", "g.created", "g.labels", "g.result", "g.acknowledged")
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_COUNTED = 500
"""A label on more games than this is simply a common one."""


def storable(game_id: str) -> bool:
    """Ids to look up come from callers. One that no database could hold names no game."""
    return not _UNSTORABLE.search(game_id)


def label_key(name: str, value: str) -> str:
    """A digest fits an index whatever the label's length and characters."""
    return hashlib.sha256(json.dumps([name, value]).encode()).hexdigest()[:32]


def player_key(player_id: str) -> str:
    """No digest, since the schema's second step makes the same in SQL."""
    return f"player {player_id[:200]}"


def check_version(where: str, found: int, known: int) -> None:
    if found > known:
        raise StoreError(
            f"{where} has schema version {found}, which is newer than this release reads (up to {known}). "
            "Upgrade the referee."
        )


def stored_game(record: Record) -> StoredGame:
    """From the columns of `LISTING`, the alarm's two, the revision, the private text, and [[seq, line, request]]."""
    *listing, at, grace, revision, private, entries = record
    return StoredGame(
        listing=_listing(listing),
        alarm=None if at is None else Alarm(at, grace or 0),
        private=private or "",
        rows=[Row(line or "", request) for _, line, request in sorted(entries, key=lambda entry: entry[0])],
        revision=revision,
    )


def _listing(record: Record) -> Listing:
    game_id, head, state, created, labels, result, acknowledged = record
    return Listing(
        game_id=game_id,
        head=head,
        state=state,
        created=created,
        labels=_labels(labels),
        result=result,
        acknowledged=bool(acknowledged),
    )


def _labels(text: str) -> dict[str, str]:
    """One game's damaged labels must not fail the page that it is listed on."""
    try:
        return {name: value for name, value in json.loads(text).items() if isinstance(value, str)}
    except (ValueError, TypeError, AttributeError, RecursionError):
        return {}


class Tables(ABC):
    _schema: str
    _ended_since: str
    """The test for `Query.ended_since`, in the terms of its index."""

    @abstractmethod
    async def _select(self, columns: Sequence[str], rest: str, values: Values) -> Sequence[Record]:
        """`SELECT columns rest`, where `:name` stands for a value. The order of the result is not kept."""

    @abstractmethod
    async def _complete_copies(self) -> None:
        """For games that were copied in whole, with no `player_ids`, and perhaps from an older schema."""

    async def due(self, pulse: Pulse, limit: int) -> Mapping[str, int]:
        records = await self._select(
            ("g.alarm_at", "g.game_id", "g.head"),
            f"FROM {self._schema}.games g WHERE alarm_at <= :now AND alarm_grace <= :calm "
            "ORDER BY alarm_at LIMIT :limit",
            {"now": pulse.now, "calm": pulse.now - pulse.recovered, "limit": limit},
        )
        return {game_id: head for _, game_id, head in sorted(records)}

    async def count_open(self) -> int:
        return await self._count(f"{self._schema}.games WHERE state IN ('waiting', 'playing')", {})

    async def list_games(self, query: Query) -> Sequence[Listing]:
        if query.unacknowledged and query.state not in (None, "ended"):
            return []
        keys = [label_key(name, value) for name, value in query.labels.items()]
        keys += [player_key(query.player_id)] if query.player_id else []
        values: dict[str, Any] = {f"label{index}": key for index, key in enumerate(keys)}
        games, labels = f"{self._schema}.games g", f"{self._schema}.labels"
        source, order, tests = games, "g.created, g.game_id", ["TRUE"]
        # Walk the shortest index: a rare label's, else that of the open or unacknowledged games.
        if keys:
            count, values["rarest"] = min([(await self._count_labelled(key), key) for key in keys])
            if count < _COUNTED or not (query.unacknowledged or query.state in ("waiting", "playing")):
                source, order = f"{labels} l CROSS JOIN {games}", "l.created, l.game_id"
                tests += ["l.label = :rarest", "g.game_id = l.game_id"]
        if query.ended_since and not keys:
            # The LIMIT keeps the planner from walking all the ended games in order of age instead.
            recent = f"SELECT * FROM {self._schema}.games WHERE {self._ended_since} LIMIT"
            values["since"] = query.ended_since
            if await self._count(f"({recent} {_COUNTED}) AS few", values) < _COUNTED:
                source = f"({recent} {2**31 - 1}) g"
            elif not (
                query.after or query.unacknowledged
            ):  # too many to sort for every page: start at the oldest
                tests.append(f"g.created >= (SELECT min(created) FROM ({recent} {2**31 - 1}) AS many)")
        tests += [
            f"EXISTS (SELECT 1 FROM {labels} WHERE game_id = g.game_id AND label = :label{index})"
            for index in range(len(keys))
        ]
        if query.unacknowledged:
            tests.append("g.state = 'ended' AND NOT g.acknowledged")
        elif query.state:
            tests.append("g.state = :state")
        if query.after:
            tests.append(f"({order}) > (:created, :game_id)")
            values |= {"created": query.after[0], "game_id": _UNSTORABLE.split(query.after[1])[0]}
        records = await self._select(
            LISTING,
            f"FROM {source} WHERE {' AND '.join(tests)} ORDER BY {order} LIMIT :limit",
            values | {"state": query.state, "limit": query.limit},
        )
        found = {(listing.created, listing.game_id): listing for listing in map(_listing, records)}
        # Only a damaged row can come before the cursor, and it would send its caller round in circles.
        return [found[place] for place in sorted(found) if not query.after or place > query.after]

    async def _count_labelled(self, key: str) -> int:
        few = f"SELECT 1 FROM {self._schema}.labels WHERE label = :key ORDER BY created LIMIT {_COUNTED}"
        return await self._count(f"({few}) AS few", {"key": key})

    async def _count_games(self) -> int:
        return await self._count(f"{self._schema}.games", {})

    async def _count(self, rows: str, values: Values) -> int:
        [[count]] = await self._select(("count(*)",), f"FROM {rows}", values)
        return int(count)

    async def _settings(self) -> dict[str, str]:
        return dict(await self._select(("name", "value"), f"FROM {self._schema}.settings", {}))
