"""The SQLite schema, and what brings the games of earlier releases up to it."""

# An ended game's players are in its result, which spares reading its log. CASE keeps damaged text from the parser.
_INDEX_SEATED = """
    INSERT OR IGNORE INTO labels
    SELECT game_id, 'player ' || substr(player_id, 1, 200), created FROM (
        SELECT game_id, created, CASE WHEN json_valid(CAST(result AS TEXT))
            THEN json_extract(CAST(result AS TEXT), '$.players.' || value || '[0]') END AS player_id
        FROM games CROSS JOIN json_each('["N", "E", "S", "W"]') WHERE state = 'ended'
        UNION ALL
        SELECT game_id, created, CASE WHEN json_valid(CAST(line AS TEXT))
            THEN json_extract(CAST(line AS TEXT), '$.event.player_id') END
        FROM games CROSS JOIN entries USING (game) WHERE state <> 'ended' AND line LIKE '%"player_joined"%'
    ) WHERE player_id <> ''
"""

# Release 1.0.0 kept who sits where only in the log. A seat's last entry says whether it is taken.
_COPY_SEATS = """
    UPDATE privates SET private = json_set(private, '$.seated', json((
        SELECT json_group_object(seat, json_array(
            coalesce(json_extract(line, '$.event.player_id'), ''),
            coalesce(json_extract(privates.private, '$.names.' || seat || tenure), ''),
            json(CASE WHEN json_extract(line, '$.event.bot') THEN 'true' ELSE 'false' END)
        )) FROM (
            SELECT json_extract(line, '$.event.seat') AS seat, max(seq), line,
                sum(json_extract(line, '$.event.type') = 'seat_replaced') AS tenure
            FROM entries WHERE game = privates.game AND CASE WHEN typeof(line) = 'text' AND json_valid(line)
                THEN json_extract(line, '$.event.type') IN ('player_joined', 'seat_replaced') END
            GROUP BY seat
        ) WHERE seat IN ('N', 'E', 'S', 'W') AND json_extract(line, '$.event.type') = 'player_joined'
    )))
    WHERE game IN (SELECT game FROM games WHERE state IN ('waiting', 'playing'))
        AND CASE WHEN typeof(private) = 'text' AND json_valid(private)
            THEN json_type(private, '$.seated') IS NULL END
"""

# One pass over the logs. Before 1.2.0, replaced and reserved players were not indexed, and the end's time and
# the counts of timeouts and absences stood only in the log. Players who were forgotten stay out of the index.
COMPLETE_GAMES = f"""
    {_COPY_SEATS};
    CREATE TEMP TABLE noted AS
    SELECT game, seq, json_extract(line, '$.event.type') AS type, json_extract(line, '$.event.seat') AS seat,
        json_extract(line, '$.event.player_id') AS player_id
    FROM entries WHERE CASE WHEN typeof(line) = 'text' AND (
        instr(line, '"player_joined"') OR instr(line, '"timed_out"') OR instr(line, '"player_away"')
    ) THEN json_valid(line) END;
    CREATE INDEX temp.noted_by_game ON noted (game);
    CREATE TEMP VIEW readable AS SELECT game, game_id, created,
        CASE WHEN typeof(private) = 'text' AND json_valid(private) THEN private ELSE '{{}}' END AS secrets
    FROM games LEFT JOIN privates USING (game);
    INSERT OR IGNORE INTO labels SELECT game_id, 'player ' || substr(player_id, 1, 200), created FROM (
        SELECT game_id, created, player_id FROM noted CROSS JOIN readable USING (game)
        WHERE seq NOT IN (SELECT value FROM json_each(secrets, '$.forgotten'))
        UNION ALL
        SELECT game_id, created, CASE WHEN type = 'array' THEN json_extract(value, '$[0]') END
        FROM readable CROSS JOIN json_each(secrets, '$.reserved')
        UNION ALL
        SELECT game_id, created, value FROM readable CROSS JOIN json_each(secrets, '$.unreserved')
    ) WHERE player_id <> '';
    CREATE TEMP TABLE counted (game INTEGER PRIMARY KEY, counts TEXT);
    INSERT INTO counted SELECT game, json_group_object(name, json(seats)) FROM (
        SELECT game, name, json_group_object(seat, times) AS seats FROM (
            SELECT game, CASE type WHEN 'timed_out' THEN 'timeouts' ELSE 'absences' END AS name, seat,
                count(*) AS times
            FROM noted WHERE type IN ('timed_out', 'player_away') AND seat IN ('N', 'E', 'S', 'W') GROUP BY 1, 2, 3
        ) GROUP BY game, name
    ) GROUP BY game;
    UPDATE privates SET private = json_patch(private, (SELECT counts FROM counted WHERE game = privates.game))
    WHERE game IN (SELECT game FROM counted CROSS JOIN games USING (game) WHERE state <> 'ended')
        AND CASE WHEN typeof(private) = 'text' AND json_valid(private)
            THEN coalesce(json_type(private, '$.timeouts'), json_type(private, '$.absences')) IS NULL END;
    UPDATE games SET result = json_set(
        json_patch(result, coalesce((SELECT counts FROM counted WHERE game = games.game), '{{}}')),
        '$.ended',
        coalesce((
            SELECT strftime('%s', stamp) * 1000 + substr(stamp, 21, 3) FROM (
                SELECT CASE WHEN typeof(line) = 'text' AND json_valid(line)
                    THEN json_extract(line, '$.time') END AS stamp
                FROM entries WHERE game = games.game AND seq = games.head
            )
        ), created)
    ) WHERE CASE WHEN typeof(result) = 'text' AND json_valid(result)
        THEN json_type(result, '$.end') = 'object' AND json_type(result, '$.ended') IS NULL END;
    DROP VIEW readable; DROP TABLE noted; DROP TABLE counted
"""
ENDED = "(CASE WHEN typeof(result) = 'text' AND json_valid(result) THEN json_extract(result, '$.ended') END)"

# Step N takes the schema to version N. A released step never changes.
STEPS = (
    """
    CREATE TABLE games (
        game INTEGER PRIMARY KEY AUTOINCREMENT,
        game_id TEXT NOT NULL UNIQUE,
        head INTEGER NOT NULL,
        state TEXT NOT NULL CHECK (state IN ('waiting', 'playing', 'ended')),
        alarm_at INTEGER,
        alarm_grace INTEGER,
        created INTEGER NOT NULL,
        labels TEXT NOT NULL,
        result TEXT,
        acknowledged INTEGER NOT NULL DEFAULT 0
    );
    CREATE INDEX games_by_age ON games (created, game_id);
    CREATE INDEX games_by_state ON games (state, created, game_id);
    CREATE INDEX games_unacknowledged ON games (state, created, game_id) WHERE NOT acknowledged;
    CREATE INDEX games_by_alarm ON games (alarm_at) WHERE alarm_at IS NOT NULL;
    CREATE TABLE entries (
        game INTEGER NOT NULL,
        seq INTEGER NOT NULL,
        line TEXT NOT NULL,
        request TEXT,
        UNIQUE (game, seq)
    );
    CREATE TABLE privates (game INTEGER PRIMARY KEY, private TEXT NOT NULL);
    CREATE TABLE labels (
        game_id TEXT NOT NULL,
        label TEXT NOT NULL,
        created INTEGER NOT NULL,
        UNIQUE (game_id, label)
    );
    CREATE INDEX labels_by_age ON labels (label, created, game_id);
    CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
    CREATE TABLE pulse (
        one INTEGER PRIMARY KEY CHECK (one = 1),
        noted INTEGER NOT NULL,
        recovered INTEGER NOT NULL
    );
    """,
    _INDEX_SEATED,
    f"""
    ALTER TABLE games ADD COLUMN revision INTEGER NOT NULL DEFAULT 0;
    {COMPLETE_GAMES};
    CREATE INDEX games_by_end ON games ({ENDED}) WHERE result IS NOT NULL
    """,
)
