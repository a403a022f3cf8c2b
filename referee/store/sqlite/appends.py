"""Writes a batch of appends to SQLite.

Every call into SQLite gives up the GIL several times, and getting it back from a busy event loop can take
5 ms each time. So a batch of moves is one statement: an insert into a view, whose trigger checks each head
and does the rest. If the trigger refuses a row, the statement has written nothing, and the batch is halved
until the append at fault stands alone.
"""

import json
import sqlite3
from collections.abc import Sequence
from pathlib import Path

from referee.store.group_commit import Outcomes, failures
from referee.store.protocol import Append, Conflict
from referee.store.sqlite.file import failure
from referee.store.tables import label_key, player_key

_CONFLICT = "not the head"
_COLUMNS = 11
_MOST_ROWS = 400

# Both live in the connection, not in the file. `state` is null on all but an append's last row, and is set
# only when it changes: setting a column rewrites the pages of its indexes.
SETUP = f"""
CREATE TEMP VIEW appending (
    game_id, created, revision, seq, line, request, state, alarm_at, alarm_grace, private, result
) AS SELECT 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0;
CREATE TEMP TRIGGER append INSTEAD OF INSERT ON appending BEGIN
    INSERT INTO entries VALUES (
        coalesce(
            (SELECT game FROM games WHERE game_id = new.game_id AND created = new.created
                AND head = new.seq - 1 AND revision = new.revision),
            raise(ABORT, '{_CONFLICT}')
        ),
        new.seq, new.line, new.request
    );
    UPDATE games SET head = new.seq, alarm_at = new.alarm_at, alarm_grace = new.alarm_grace
    WHERE game_id = new.game_id;
    INSERT INTO changing SELECT new.game_id, new.state, new.private, new.result
    WHERE coalesce(new.private, new.result) IS NOT NULL
        OR new.state <> (SELECT state FROM games WHERE game_id = new.game_id);
END;
CREATE TEMP VIEW changing (game_id, state, private, result) AS SELECT 0, 0, 0, 0;
CREATE TEMP TRIGGER change INSTEAD OF INSERT ON changing BEGIN
    UPDATE games SET state = new.state, result = coalesce(new.result, result) WHERE game_id = new.game_id;
    REPLACE INTO privates SELECT game, new.private FROM games
    WHERE game_id = new.game_id AND new.private IS NOT NULL;
END;
"""


def write(connection: sqlite3.Connection, path: Path, changes: Sequence[Append]) -> Outcomes:
    """Never raises."""
    try:
        _commit(connection, changes)
    except (sqlite3.IntegrityError, sqlite3.DataError, ValueError, OverflowError) as error:
        if half := len(changes) // 2:
            return [*write(connection, path, changes[:half]), *write(connection, path, changes[half:])]
        return [Conflict() if str(error) == _CONFLICT else failure(path, error)]
    except Exception as error:
        return failures(failure(path, error), changes)
    return [None] * len(changes)


def _commit(connection: sqlite3.Connection, changes: Sequence[Append]) -> None:
    values: list[object] = []
    players: list[object] = []
    new_games = []
    for change in changes:
        game_id, seq = change.game_id, change.after
        if not seq:
            new_games.append(change)
        for player_id in change.player_ids:
            players += (game_id, player_key(player_id), change.created)
        *earlier, last = change.rows
        for row in earlier:
            seq += 1
            values += (game_id, change.created, change.revision, seq, *row, None, None, None, None, None)
        alarm = change.alarm or (None, None)
        values += (
            game_id,
            change.created,
            change.revision,
            seq + 1,
            *last,
            change.state,
            *alarm,
            change.private,
            change.result,
        )
    if not (new_games or players) and len(values) <= _most_values(connection, _COLUMNS):
        _insert(connection, "INSERT INTO appending", _COLUMNS, values)
        return
    connection.execute("BEGIN IMMEDIATE")
    with connection:
        _create(connection, new_games)
        _insert(connection, "INSERT OR IGNORE INTO labels", 3, players)
        _insert(connection, "INSERT INTO appending", _COLUMNS, values)


def _create(connection: sqlite3.Connection, changes: Sequence[Append]) -> None:
    """A game that exists is passed over here; the trigger then finds that its head is not 0."""
    games: list[object] = []
    labels: list[object] = []
    for change in changes:
        given = dict(change.labels or {})
        games += (change.game_id, 0, change.state, change.created, json.dumps(given))
        for name, value in given.items():
            labels += (change.game_id, label_key(name, value), change.created)
    _insert(connection, "INSERT OR IGNORE INTO games (game_id, head, state, created, labels)", 5, games)
    _insert(connection, "INSERT OR IGNORE INTO labels", 3, labels)


def _insert(connection: sqlite3.Connection, start: str, columns: int, values: list[object]) -> None:
    step = _most_values(connection, columns)
    row = f"({','.join('?' * columns)})"
    for index in range(0, len(values), step):
        part = values[index : index + step]
        connection.execute(f"{start} VALUES {','.join([row] * (len(part) // columns))}", part)


def _most_values(connection: sqlite3.Connection, columns: int) -> int:
    """In one statement. Before 3.32, SQLite binds only 999."""
    return columns * min(_MOST_ROWS, connection.getlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER) // columns)
