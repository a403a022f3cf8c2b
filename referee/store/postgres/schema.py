"""The PostgreSQL schema. Everything lives in the schema `referee`, so a platform can share the database.

Each write is one statement, most of them a function. That takes one round trip, needs no session state,
which PgBouncer would lose, and leaves a node that freezes holding no lock.
"""

CHANNEL = "referee"
LOCK = int.from_bytes(b"BidWhist")
"""The advisory lock under which the schema changes and games are imported."""


def _append_function(condition: str) -> str:
    """`condition` is what a game must meet besides its head."""
    return f"""
    -- Takes the changes in order of game id, so that two batches cannot deadlock. Says which were written.
    -- Plans last as long as the session, so one made while the tables were small must not scan them.
    CREATE OR REPLACE FUNCTION referee.append(changes jsonb, channel text, hints text[]) RETURNS boolean[]
    LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
    DECLARE
        c record;
        number bigint;
        written boolean[] := '{{}}';
    BEGIN
        PERFORM referee.begin_write();
        FOR c IN SELECT * FROM jsonb_to_recordset(changes) AS (
            game_id text, after bigint, lines text[], requests text[], state text, at bigint, grace bigint,
            private text, result text, created bigint, labels text, label_keys text[], revision bigint
        ) LOOP
            IF c.after = 0 THEN
                INSERT INTO referee.games (game_id, head, state, alarm_at, alarm_grace, created, labels, result)
                VALUES (c.game_id, cardinality(c.lines), c.state, c.at, c.grace, c.created, c.labels, c.result)
                ON CONFLICT DO NOTHING RETURNING game INTO number;
            ELSE
                UPDATE referee.games SET head = head + cardinality(c.lines), state = c.state,
                    alarm_at = c.at, alarm_grace = c.grace, result = coalesce(c.result, result)
                WHERE game_id = c.game_id AND created = c.created AND head = c.after {condition}
                RETURNING game INTO number;
            END IF;
            written := written || FOUND;
            CONTINUE WHEN NOT FOUND;
            INSERT INTO referee.entries SELECT number, c.after + place, line, request
            FROM unnest(c.lines, c.requests) WITH ORDINALITY AS given (line, request, place);
            IF c.private IS NOT NULL THEN
                INSERT INTO referee.privates VALUES (number, c.private)
                ON CONFLICT (game) DO UPDATE SET private = excluded.private;
            END IF;
            IF c.after = 0 THEN
                INSERT INTO referee.labels SELECT c.game_id, unnest(c.label_keys), c.created;
            END IF;
        END LOOP;
        PERFORM pg_notify(channel, hint) FROM unnest(hints) AS hint;
        RETURN written;
    END $$;
    """


# Step N takes the schema to version N. A released step never changes.
STEPS = (
    """
    CREATE TABLE referee.version (version integer NOT NULL);
    INSERT INTO referee.version VALUES (0);
    CREATE TABLE referee.games (
        game bigint GENERATED ALWAYS AS IDENTITY,
        game_id text COLLATE "C" PRIMARY KEY,
        head bigint NOT NULL,
        state text NOT NULL CHECK (state IN ('waiting', 'playing', 'ended')),
        alarm_at bigint,
        alarm_grace bigint,
        created bigint NOT NULL,
        labels text NOT NULL,
        result text,
        acknowledged boolean NOT NULL DEFAULT false
    ) WITH (autovacuum_vacuum_scale_factor = 0.01);
    CREATE INDEX games_by_age ON referee.games (created, game_id);
    CREATE INDEX games_by_state ON referee.games (state, created, game_id);
    CREATE INDEX games_unacknowledged ON referee.games (created, game_id)
        WHERE state = 'ended' AND NOT acknowledged;
    CREATE INDEX games_by_alarm ON referee.games (alarm_at) WHERE alarm_at IS NOT NULL;
    CREATE TABLE referee.entries (
        game bigint,
        seq bigint,
        line text NOT NULL,
        request text,
        PRIMARY KEY (game, seq)
    );
    CREATE TABLE referee.privates (game bigint PRIMARY KEY, private text NOT NULL);
    CREATE TABLE referee.labels (
        game_id text COLLATE "C",
        label text COLLATE "C",
        created bigint NOT NULL,
        PRIMARY KEY (game_id, label)
    );
    CREATE INDEX labels_by_age ON referee.labels (label, created, game_id);
    CREATE TABLE referee.settings (name text PRIMARY KEY, value text NOT NULL);
    CREATE TABLE referee.pulse (
        one integer PRIMARY KEY CHECK (one = 1),
        noted bigint NOT NULL,
        recovered bigint NOT NULL
    );

    -- Every write starts here. A stricter synchronous_commit is kept. Without the lock timeout, each call
    -- that its node has given up on would keep a session waiting.
    CREATE FUNCTION referee.begin_write() RETURNS void LANGUAGE plpgsql AS $$
    BEGIN
        PERFORM set_config('lock_timeout', '5s', true);
        IF current_setting('synchronous_commit') = 'off' THEN
            PERFORM set_config('synchronous_commit', 'on', true);
        END IF;
    END $$;

    """
    + _append_function("")
    + """
    CREATE FUNCTION referee.acknowledge(id text) RETURNS void LANGUAGE plpgsql AS $$
    BEGIN
        PERFORM referee.begin_write();
        UPDATE referee.games SET acknowledged = true WHERE game_id = id AND state = 'ended';
    END $$;

    CREATE FUNCTION referee.delete_game(id text) RETURNS void LANGUAGE plpgsql AS $$
    DECLARE
        number bigint;
    BEGIN
        PERFORM referee.begin_write();
        DELETE FROM referee.games WHERE game_id = id RETURNING game INTO number;
        IF FOUND THEN
            DELETE FROM referee.entries WHERE game = number;
            DELETE FROM referee.privates WHERE game = number;
            DELETE FROM referee.labels WHERE game_id = id;
        END IF;
    END $$;

    CREATE FUNCTION referee.swap(setting text, was text, becomes text) RETURNS text LANGUAGE plpgsql AS $$
    BEGIN
        PERFORM referee.begin_write();
        IF was IS NULL THEN
            INSERT INTO referee.settings VALUES (setting, becomes) ON CONFLICT DO NOTHING;
        ELSE
            UPDATE referee.settings SET value = becomes WHERE name = setting AND value = was;
        END IF;
        RETURN (SELECT value FROM referee.settings WHERE name = setting);
    END $$;

    -- The clock is read under the row's lock, so that pulses are noted in order.
    CREATE FUNCTION referee.note_pulse(gap bigint, OUT moment bigint, OUT calm_since bigint)
    LANGUAGE plpgsql AS $$
    BEGIN
        PERFORM referee.begin_write();
        INSERT INTO referee.pulse VALUES (1, 0, 0) ON CONFLICT DO NOTHING;
        PERFORM FROM referee.pulse FOR UPDATE;
        moment := floor(extract(epoch FROM clock_timestamp()) * 1000);
        UPDATE referee.pulse SET noted = moment,
            recovered = CASE WHEN noted = 0 OR moment - noted >= gap THEN moment ELSE recovered END
        RETURNING recovered INTO calm_since;
    END $$;
    """,
    """
    CREATE FUNCTION referee.parsed(given text) RETURNS jsonb LANGUAGE plpgsql STRICT AS $$
    BEGIN
        RETURN given::jsonb;
    EXCEPTION WHEN data_exception OR program_limit_exceeded THEN
        RETURN NULL;
    END $$;

    -- An ended game's players are in its result, which spares reading its log.
    CREATE FUNCTION referee.index_players() RETURNS void LANGUAGE sql AS $$
        INSERT INTO referee.labels
        SELECT game_id, 'player ' || left(player_id, 200), created FROM (
            SELECT game_id, created, ended #>> ARRAY['players', seat, '0'] AS player_id
            FROM referee.games, referee.parsed(result) AS ended, unnest(ARRAY['N', 'E', 'S', 'W']) AS seat
            WHERE state = 'ended'
            UNION ALL
            SELECT game_id, created, referee.parsed(line) #>> '{event,player_id}'
            FROM referee.games JOIN referee.entries USING (game)
            WHERE state <> 'ended' AND strpos(line, '"player_joined"') > 0
        ) AS found WHERE player_id <> '' ON CONFLICT DO NOTHING
    $$;
    SELECT referee.index_players();
    """,
    """
    ALTER TABLE referee.games ADD COLUMN revision bigint NOT NULL DEFAULT 0;
    CREATE FUNCTION referee.millis(stamp text) RETURNS bigint LANGUAGE plpgsql STRICT AS $$
    BEGIN
        RETURN round(extract(epoch FROM stamp::timestamptz) * 1000);
    EXCEPTION WHEN data_exception THEN
        RETURN NULL;
    END $$;

    -- Release 1.0.0 kept who sits where only in the log. A seat's last entry says whether it is taken.
    UPDATE referee.privates p SET private = referee.parsed(private) || jsonb_build_object('seated', (
        SELECT coalesce(jsonb_object_agg(seat, jsonb_build_array(
            coalesce(event ->> 'player_id', ''),
            coalesce(referee.parsed(p.private) #>> ARRAY['names', seat || tenure], ''),
            coalesce(event -> 'bot', 'false')
        )), '{}') FROM (
            SELECT event ->> 'seat' AS seat, (array_agg(event ORDER BY seq DESC))[1] AS event,
                count(*) FILTER (WHERE event ->> 'type' = 'seat_replaced') AS tenure
            FROM (SELECT seq, referee.parsed(line) -> 'event' AS event FROM referee.entries WHERE game = p.game) e
            WHERE event ->> 'type' IN ('player_joined', 'seat_replaced') GROUP BY 1
        ) AS seats WHERE seat IN ('N', 'E', 'S', 'W') AND event ->> 'type' = 'player_joined'
    ))
    WHERE game IN (SELECT game FROM referee.games WHERE state IN ('waiting', 'playing'))
        AND jsonb_typeof(referee.parsed(private)) = 'object' AND referee.parsed(private) -> 'seated' IS NULL;

    -- Also those who were replaced or have only had a reservation, but nobody who has been forgotten.
    CREATE OR REPLACE FUNCTION referee.index_players() RETURNS void LANGUAGE sql AS $$
        INSERT INTO referee.labels
        SELECT game_id, 'player ' || left(player_id, 200), created FROM referee.games JOIN (
            SELECT game, referee.parsed(line) #>> '{event,player_id}' AS player_id
            FROM referee.entries LEFT JOIN referee.privates USING (game)
            WHERE strpos(line, '"player_joined"') > 0 AND NOT coalesce(
                strpos(private, '"forgotten"') > 0 AND referee.parsed(private) -> 'forgotten' @> to_jsonb(seq), false
            )
            UNION ALL
            SELECT game, unnest(ARRAY[
                kept #>> '{reserved,N,0}', kept #>> '{reserved,E,0}',
                kept #>> '{reserved,S,0}', kept #>> '{reserved,W,0}'
            ] || ARRAY(SELECT jsonb_array_elements_text(kept -> 'unreserved')
                WHERE jsonb_typeof(kept -> 'unreserved') = 'array'))
            FROM referee.privates, referee.parsed(private) AS kept WHERE strpos(private, '"reserved"') > 0
        ) AS found USING (game) WHERE player_id <> '' ON CONFLICT DO NOTHING
    $$;
    SELECT referee.index_players();

    -- Before 1.2.0, the end's time and the counts of timeouts and absences stood only in the log.
    WITH counted AS (
        SELECT game, jsonb_object_agg(name, seats) AS counts FROM (
            SELECT game, name, jsonb_object_agg(seat, times) AS seats FROM (
                SELECT game, CASE event ->> 'type' WHEN 'timed_out' THEN 'timeouts' ELSE 'absences' END AS name,
                    event ->> 'seat' AS seat, count(*) AS times
                FROM (
                    SELECT game, referee.parsed(line) -> 'event' AS event FROM referee.entries
                    WHERE strpos(line, '"timed_out"') > 0 OR strpos(line, '"player_away"') > 0
                ) AS noted
                WHERE event ->> 'type' IN ('timed_out', 'player_away') AND event ->> 'seat' IN ('N', 'E', 'S', 'W')
                GROUP BY 1, 2, 3
            ) AS by_seat GROUP BY game, name
        ) AS by_name GROUP BY game
    ), still_open AS (
        UPDATE referee.privates p SET private = referee.parsed(private) || counts
        FROM counted JOIN referee.games USING (game)
        WHERE p.game = counted.game AND state <> 'ended' AND jsonb_typeof(referee.parsed(private)) = 'object'
    )
    UPDATE referee.games g
    SET result = referee.parsed(result) || coalesce(counts, '{}') || jsonb_build_object('ended', coalesce((
        SELECT referee.millis(referee.parsed(line) ->> 'time') FROM referee.entries
        WHERE game = g.game AND seq = g.head
    ), g.created))
    FROM (SELECT game_id, counts FROM referee.games LEFT JOIN counted USING (game)) AS each_game
    WHERE each_game.game_id = g.game_id AND jsonb_typeof(referee.parsed(result) -> 'end') = 'object';

    CREATE FUNCTION referee.erase(
        id text, made bigint, at_head bigint, at_revision bigint,
        player text, new_private text, new_result text, requests jsonb
    ) RETURNS boolean LANGUAGE plpgsql AS $$
    DECLARE
        number bigint;
    BEGIN
        PERFORM referee.begin_write();
        UPDATE referee.games SET revision = revision + 1, result = new_result
        WHERE game_id = id AND created = made AND head = at_head AND revision = at_revision
        RETURNING game INTO number;
        IF NOT FOUND THEN
            RETURN false;
        END IF;
        UPDATE referee.privates SET private = new_private WHERE game = number;
        UPDATE referee.entries SET request = value FROM jsonb_each_text(requests)
        WHERE game = number AND seq = key::bigint;
        DELETE FROM referee.labels WHERE game_id = id AND label = player;
        RETURN true;
    END $$;

    DROP FUNCTION referee.millis;
    ALTER FUNCTION referee.parsed IMMUTABLE;
    CREATE INDEX games_by_end ON referee.games ((referee.parsed(result) -> 'ended')) WHERE result IS NOT NULL;
    """
    + _append_function("AND revision = coalesce(c.revision, 0)"),
)
REVISIONS_SINCE = 3
"""The first version whose games have the column `revision`."""

APPEND = "SELECT referee.append(%(batch)s, %(channel)s, %(hints)s) AS written"
APPEND_WITH_PLAYERS = f"""
    WITH done AS ({APPEND}), noted AS (
        INSERT INTO referee.labels SELECT game_id, label, created
        FROM done, jsonb_to_recordset(%(players)s) AS (place integer, game_id text, label text, created bigint)
        WHERE written[place] ON CONFLICT DO NOTHING
    ) SELECT written FROM done"""
