--
-- PostgreSQL database dump
--


-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: referee; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA referee;


--
-- Name: acknowledge(text); Type: FUNCTION; Schema: referee; Owner: -
--

CREATE FUNCTION referee.acknowledge(id text) RETURNS void
    LANGUAGE plpgsql
    AS $$
    BEGIN
        PERFORM referee.begin_write();
        UPDATE referee.games SET acknowledged = true WHERE game_id = id AND state = 'ended';
    END $$;


--
-- Name: append(jsonb, text, text[]); Type: FUNCTION; Schema: referee; Owner: -
--

CREATE FUNCTION referee.append(changes jsonb, channel text, hints text[]) RETURNS boolean[]
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
    DECLARE
        c record;
        number bigint;
        written boolean[] := '{}';
    BEGIN
        PERFORM referee.begin_write();
        FOR c IN SELECT * FROM jsonb_to_recordset(changes) AS (
            game_id text, after bigint, lines text[], requests text[], state text, at bigint, grace bigint,
            private text, result text, created bigint, labels text, label_keys text[]
        ) LOOP
            IF c.after = 0 THEN
                INSERT INTO referee.games (game_id, head, state, alarm_at, alarm_grace, created, labels, result)
                VALUES (c.game_id, cardinality(c.lines), c.state, c.at, c.grace, c.created, c.labels, c.result)
                ON CONFLICT DO NOTHING RETURNING game INTO number;
            ELSE
                UPDATE referee.games SET head = head + cardinality(c.lines), state = c.state,
                    alarm_at = c.at, alarm_grace = c.grace, result = coalesce(c.result, result)
                WHERE game_id = c.game_id AND created = c.created AND head = c.after RETURNING game INTO number;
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


--
-- Name: begin_write(); Type: FUNCTION; Schema: referee; Owner: -
--

CREATE FUNCTION referee.begin_write() RETURNS void
    LANGUAGE plpgsql
    AS $$
    BEGIN
        PERFORM set_config('lock_timeout', '5s', true);
        IF current_setting('synchronous_commit') = 'off' THEN
            PERFORM set_config('synchronous_commit', 'on', true);
        END IF;
    END $$;


--
-- Name: delete_game(text); Type: FUNCTION; Schema: referee; Owner: -
--

CREATE FUNCTION referee.delete_game(id text) RETURNS void
    LANGUAGE plpgsql
    AS $$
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


--
-- Name: index_players(); Type: FUNCTION; Schema: referee; Owner: -
--

CREATE FUNCTION referee.index_players() RETURNS void
    LANGUAGE sql
    AS $$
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


--
-- Name: note_pulse(bigint); Type: FUNCTION; Schema: referee; Owner: -
--

CREATE FUNCTION referee.note_pulse(gap bigint, OUT moment bigint, OUT calm_since bigint) RETURNS record
    LANGUAGE plpgsql
    AS $$
    BEGIN
        PERFORM referee.begin_write();
        INSERT INTO referee.pulse VALUES (1, 0, 0) ON CONFLICT DO NOTHING;
        PERFORM FROM referee.pulse FOR UPDATE;
        moment := floor(extract(epoch FROM clock_timestamp()) * 1000);
        UPDATE referee.pulse SET noted = moment,
            recovered = CASE WHEN noted = 0 OR moment - noted >= gap THEN moment ELSE recovered END
        RETURNING recovered INTO calm_since;
    END $$;


--
-- Name: parsed(text); Type: FUNCTION; Schema: referee; Owner: -
--

CREATE FUNCTION referee.parsed(given text) RETURNS jsonb
    LANGUAGE plpgsql STRICT
    AS $$
    BEGIN
        RETURN given::jsonb;
    EXCEPTION WHEN data_exception OR program_limit_exceeded THEN
        RETURN NULL;
    END $$;


--
-- Name: swap(text, text, text); Type: FUNCTION; Schema: referee; Owner: -
--

CREATE FUNCTION referee.swap(setting text, was text, becomes text) RETURNS text
    LANGUAGE plpgsql
    AS $$
    BEGIN
        PERFORM referee.begin_write();
        IF was IS NULL THEN
            INSERT INTO referee.settings VALUES (setting, becomes) ON CONFLICT DO NOTHING;
        ELSE
            UPDATE referee.settings SET value = becomes WHERE name = setting AND value = was;
        END IF;
        RETURN (SELECT value FROM referee.settings WHERE name = setting);
    END $$;


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: entries; Type: TABLE; Schema: referee; Owner: -
--

CREATE TABLE referee.entries (
    game bigint NOT NULL,
    seq bigint NOT NULL,
    line text NOT NULL,
    request text
);


--
-- Name: games; Type: TABLE; Schema: referee; Owner: -
--

CREATE TABLE referee.games (
    game bigint NOT NULL,
    game_id text NOT NULL COLLATE pg_catalog."C",
    head bigint NOT NULL,
    state text NOT NULL,
    alarm_at bigint,
    alarm_grace bigint,
    created bigint NOT NULL,
    labels text NOT NULL,
    result text,
    acknowledged boolean DEFAULT false NOT NULL,
    CONSTRAINT games_state_check CHECK ((state = ANY (ARRAY['waiting'::text, 'playing'::text, 'ended'::text])))
)
WITH (autovacuum_vacuum_scale_factor='0.01');


--
-- Name: games_game_seq; Type: SEQUENCE; Schema: referee; Owner: -
--

ALTER TABLE referee.games ALTER COLUMN game ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME referee.games_game_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: labels; Type: TABLE; Schema: referee; Owner: -
--

CREATE TABLE referee.labels (
    game_id text NOT NULL COLLATE pg_catalog."C",
    label text NOT NULL COLLATE pg_catalog."C",
    created bigint NOT NULL
);


--
-- Name: privates; Type: TABLE; Schema: referee; Owner: -
--

CREATE TABLE referee.privates (
    game bigint NOT NULL,
    private text NOT NULL
);


--
-- Name: pulse; Type: TABLE; Schema: referee; Owner: -
--

CREATE TABLE referee.pulse (
    one integer NOT NULL,
    noted bigint NOT NULL,
    recovered bigint NOT NULL,
    CONSTRAINT pulse_one_check CHECK ((one = 1))
);


--
-- Name: settings; Type: TABLE; Schema: referee; Owner: -
--

CREATE TABLE referee.settings (
    name text NOT NULL,
    value text NOT NULL
);


--
-- Name: version; Type: TABLE; Schema: referee; Owner: -
--

CREATE TABLE referee.version (
    version integer NOT NULL
);


--
-- Data for Name: entries; Type: TABLE DATA; Schema: referee; Owner: -
--

INSERT INTO referee.entries VALUES (1, 1, '{"event":{"clock":{"millis":3600000,"on_timeout":"forfeit"},"commitment":"59fdabcf21b31d336161a393fdb65455cee8f707babaff88533e5f30daba5fe1","dealer":null,"format":1,"game_id":"6cc59690c119601e57e9c4a4","given_deals":3,"hosted":false,"pause":false,"preset":"standard","rules":{"all_pass":"dealer-bids","bidding":"low-beats-high","boston_points":0,"dealer_may_match":false,"declare":"after-kitty","defenders":"nothing","downtown_ace":"high","exchange":true,"first_lead":"bidder","jokers":2,"kitty":true,"kitty_book":"bidder","made":"over-six","max_hands":3,"max_sets":0,"min_bid":1,"minus_loses":true,"no_trump_joker_lead":"free","no_trump_jokers":"powerless","no_trump_multiplier":1,"renege":"books","renege_books":3,"set":"minus-bid","sport":"never","target":1000},"rules_version":1,"score":{"EW":0,"NS":0},"type":"game_created"},"hash":"60864af299ab18dde293b9a83eb2eb23648f8eacce76320609d613042df1188c","seq":1,"time":"2026-12-25T14:33:16.326Z"}', NULL);
INSERT INTO referee.entries VALUES (1, 2, '{"event":{"bot":false,"entropy":"4e","player_id":"id-N","seat":"N","type":"player_joined"},"hash":"60d64eefdcee86d03851cda871c2429400b192e298f0d2767bb42ad27c47afe1","seq":2,"time":"2026-12-25T14:33:16.338Z"}', NULL);
INSERT INTO referee.entries VALUES (1, 3, '{"event":{"bot":false,"entropy":"45","player_id":"id-E","seat":"E","type":"player_joined"},"hash":"10f561edcb708672633fb0c0e6ecec6a2fc470332a779411eb31b104f65eae88","seq":3,"time":"2026-12-25T14:33:16.341Z"}', NULL);
INSERT INTO referee.entries VALUES (1, 4, '{"event":{"bot":false,"entropy":"53","player_id":"id-S","seat":"S","type":"player_joined"},"hash":"c3de00a13ef90d8919f122950e259e384304fe77ec94606e2d4078f8c369e83a","seq":4,"time":"2026-12-25T14:33:16.343Z"}', NULL);
INSERT INTO referee.entries VALUES (1, 5, '{"event":{"bot":false,"entropy":"57","player_id":"id-W","seat":"W","type":"player_joined"},"hash":"2b9d1d78e95e06379080ff780fad6f93bfbc25327053449c83454d06830e78fc","seq":5,"time":"2026-12-25T14:33:16.346Z"}', NULL);
INSERT INTO referee.entries VALUES (1, 6, '{"event":{"dealer":"W","draw_order":[],"hand":1,"hands":{"E":["LJ","7S","3S","AD","JD","TD","8D","AC","KC","8C","4C","2C"],"N":["QS","AH","QH","9H","5H","3H","QD","9D","QC","TC","5C","3C"],"S":["BJ","TS","8S","5S","KH","TH","7D","5D","3D","JC","9C","6C"],"W":["AS","KS","9S","2S","8H","7H","6H","2H","KD","4D","2D","7C"]},"kitty":["JS","6S","4S","JH","4H","6D"],"type":"dealt"},"hash":"92815bf37c236f65082a81a346c24a77cebfcbf90cf2f454725160085af9c27e","salt":"11f67f897678c34f763cef8d507c28b6","seq":6,"time":"2026-12-25T14:33:16.346Z"}', NULL);
INSERT INTO referee.entries VALUES (1, 7, '{"event":{"bid":"3 uptown","seat":"N","type":"bid_made"},"hash":"50dbc011895f1972b052cc7946fd6cdf846081eaaebe2e20953823611709ea30","seq":7,"time":"2026-12-25T14:33:16.353Z"}', 'cae8d4191ba9e169f45a11fb76a27982 7545a336acca43ea584ee80dae48bcd4 7');
INSERT INTO referee.entries VALUES (1, 8, '{"event":{"bid":"4 downtown","seat":"E","type":"bid_made"},"hash":"301c4d4c095754248d97f6e4a98e9de862b30dc0e86206430a513563e3c9b7e7","seq":8,"time":"2026-12-25T14:33:16.359Z"}', 'ef2c399812561e559f5e9b0f28a24b7d e1e4d0f85d545da76496647027b20a1d 8');
INSERT INTO referee.entries VALUES (1, 9, '{"event":{"bid":"pass","seat":"S","type":"bid_made"},"hash":"9be0b825992068bf3593c8c72ef8e2d410ab0dc1d64dd8fcbd3f5a480136c1d1","seq":9,"time":"2026-12-25T14:33:16.363Z"}', '9a3a4b9a1b78cf3641bab45ed90ce262 c3e3e9591068ac7b5396c3e68fc422ba 9');
INSERT INTO referee.entries VALUES (1, 10, '{"event":{"bid":"pass","seat":"W","type":"bid_made"},"hash":"c37cffbb72a8fbc9a09eb7680fbe6331de294fe399d0b256d91bdd16fd168024","seq":10,"time":"2026-12-25T14:33:16.368Z"}', NULL);
INSERT INTO referee.entries VALUES (1, 11, '{"event":{"bid":"4 downtown","seat":"E","type":"auction_won"},"hash":"501474c779065d7291734b0dedcea271ad93a002d296706397664901ac8d0b95","seq":11,"time":"2026-12-25T14:33:16.368Z"}', NULL);
INSERT INTO referee.entries VALUES (1, 12, '{"event":{"cards":["JS","6S","4S","JH","4H","6D"],"seat":"E","type":"kitty_taken"},"hash":"33cd6ded6344df45ec0d374dd1cf4f7336b987aed283773844cd50f744239ba3","salt":"c24b97f33e116d9b06dc093106033980","seq":12,"time":"2026-12-25T14:33:16.368Z"}', '1fa34adfead55efdcaa87d41fcac2de3 b6e317534916796ab190c3895cb932f4 10');
INSERT INTO referee.entries VALUES (1, 13, '{"event":{"cards":["JH","4H","JD","KC","8C","4C"],"seat":"E","type":"discarded"},"hash":"5f323ede691907dd326edd241dcad47185348db58dc6f6214db2080abd354790","salt":"1fcdd1829978d3f05da44e3d72aa58c0","seq":13,"time":"2026-12-25T14:33:16.374Z"}', '0257db543a40152922a670e4953a6ddb 8f470d9449d8728fc7dfd59a7fc2083c 13');
INSERT INTO referee.entries VALUES (1, 14, '{"event":{"declaration":"downtown spades","seat":"E","type":"declared"},"hash":"3e8459c2256e5c5e78ffaf7dfca8349c32d21ce876682a72d38e488c098f4e4b","seq":14,"time":"2026-12-25T14:33:16.379Z"}', NULL);
INSERT INTO referee.entries VALUES (1, 15, '{"event":{"leader":"E","type":"play_started"},"hash":"f0b02a452cc4fffad95992be30b9c3aacb2cc471401787008dcf6a803eb4308c","seq":15,"time":"2026-12-25T14:33:16.379Z"}', '39ca3f31c113cac5c4287e79ec318d76 f85516c8bc2f7a740f7a2cea55adc65f 14');
INSERT INTO referee.entries VALUES (1, 16, '{"event":{"card":"JS","seat":"E","type":"card_played"},"hash":"849dd8f60da074b9680954c3a40bd62be66ea06e582ba2362163cf5ba5880fef","seq":16,"time":"2026-12-25T14:33:16.383Z"}', 'b2872bc269f31588940214630bc1c4b8 6253bd8fd40939013e944ea5525a5c62 16');
INSERT INTO referee.entries VALUES (1, 17, '{"event":{"card":"TS","seat":"S","type":"card_played"},"hash":"ae36464f2ed7c508af0cb6fab92ca920c205026a4b8657df00d907c321b1b8a8","seq":17,"time":"2026-12-25T14:33:16.386Z"}', '8ab631f8c0300dc5135a0404386bafdb d218033ead204c972e3a5251646b3524 17');
INSERT INTO referee.entries VALUES (1, 18, '{"event":{"card":"2S","seat":"W","type":"card_played"},"hash":"369a786dcbfb96d05a09cd47821c148cfc06528bd1dc5f8f9fc74de9974b5e7b","seq":18,"time":"2026-12-25T14:33:16.389Z"}', '1d3a2a5385773f8bc7ddf50a31d210df 0fd6db2277f337dc268a050e398a196b 18');
INSERT INTO referee.entries VALUES (1, 19, '{"event":{"card":"QS","seat":"N","type":"card_played"},"hash":"03f55dd8fb34876615ed1bd34d662a2098b3fb131ae42581e5971ada4b6cfe0d","seq":19,"time":"2026-12-25T14:33:16.394Z"}', NULL);
INSERT INTO referee.entries VALUES (1, 20, '{"event":{"seat":"W","trick":1,"type":"trick_won"},"hash":"87da23b04c2834efc8c5160067d23ecd8e5ba879d35da8645ffc46243269dd73","seq":20,"time":"2026-12-25T14:33:16.394Z"}', 'a6a7755fd902d45bad5f2c66bdd9549e fb8b1327ac73d9514bb3f6b0e6bc9052 19');
INSERT INTO referee.entries VALUES (1, 21, '{"event":{"card":"AS","seat":"W","type":"card_played"},"hash":"391fd74574995790bf085132472acb63af59789884a208ba12ba50f4cbcfe8ee","seq":21,"time":"2026-12-25T14:33:16.399Z"}', 'e8138b3e6ad2bddb002298acb3b9d758 fe6c71b6991eb06e0776ac155ad12ae0 21');
INSERT INTO referee.entries VALUES (1, 22, '{"event":{"card":"QH","seat":"N","type":"card_played"},"hash":"2466d536bf224604081c883bb671869b2d2fb0a31a4b1017d6bb67cd0ae1f59d","seq":22,"time":"2026-12-25T14:33:16.411Z"}', '02bb48706dca44371398f4719dbf8fd2 2c9baf2aa5224c8d5a3a7038336a972a 22');
INSERT INTO referee.entries VALUES (1, 23, '{"event":{"card":"7S","seat":"E","type":"card_played"},"hash":"55760772973fef153f78ccb43ad10326a1bc96ded8410ab156c3c32b431df829","seq":23,"time":"2026-12-25T14:33:16.416Z"}', 'b4168126385d2f8e1ca33531e039cbac bbab863c1569f8581ffbbaf6bd6e90a3 23');
INSERT INTO referee.entries VALUES (1, 24, '{"event":{"card":"BJ","seat":"S","type":"card_played"},"hash":"56a3fbf11c150550eaf0c504290bac5b991d98b24fc16830f1f27e34ef88936f","seq":24,"time":"2026-12-25T14:33:16.420Z"}', NULL);
INSERT INTO referee.entries VALUES (1, 25, '{"event":{"seat":"S","trick":2,"type":"trick_won"},"hash":"3e721ccb92f788d27e8d5ebab39ba831f8d440780b9bfa27cabee3f52ba597f1","seq":25,"time":"2026-12-25T14:33:16.420Z"}', 'e4f582b68bd86c8bf51f794a620ce4db 2681e29265f07a4f5b2a359b54759efa 24');
INSERT INTO referee.entries VALUES (1, 26, '{"event":{"card":"KH","seat":"S","type":"card_played"},"hash":"cd9ffcae8b4205f43baf33f7bc2678c21b07384a80d14e6484ccaaa4a34968b9","seq":26,"time":"2026-12-25T14:33:16.423Z"}', '74264b780781a431ddd42eaba6e4a9d6 665f67656b5473b052367001cf6ed22a 26');
INSERT INTO referee.entries VALUES (1, 27, '{"event":{"card":"2H","seat":"W","type":"card_played"},"hash":"76740794de8beb66304d2e26a8f4a73ae695b1a016e5fe8614e93ecd5fc5d3b6","seq":27,"time":"2026-12-25T14:33:16.427Z"}', 'd024cbcac4b2d405bfc338a3df95b61f 4cc28f83404d7b562f6b53c3a610c4b3 27');
INSERT INTO referee.entries VALUES (1, 28, '{"event":{"card":"AH","seat":"N","type":"card_played"},"hash":"f6c439931cebb2f7bd4275ee591174ba482f7abf725525e05a1a7f8633a7ee65","seq":28,"time":"2026-12-25T14:33:16.436Z"}', 'a513dca9e007ab0e2dbcb4ed40348170 4b61033e78ac0aea413680a0964908b3 28');
INSERT INTO referee.entries VALUES (1, 29, '{"event":{"card":"6S","seat":"E","type":"card_played"},"hash":"7d75b9a7109394b6e9a0c8c2e88eb55af191a032b99d3c4ce27ac6c5d57de122","seq":29,"time":"2026-12-25T14:33:16.443Z"}', NULL);
INSERT INTO referee.entries VALUES (1, 30, '{"event":{"seat":"E","trick":3,"type":"trick_won"},"hash":"f098213edfd748b9780bda87dfb4cc94cff08ff5fd3080cf88d2f66690e99701","seq":30,"time":"2026-12-25T14:33:16.443Z"}', '632e02d84ba53071bba21c0f59f11780 244ba64445f3abc89dc0179abbae5dd7 29');
INSERT INTO referee.entries VALUES (1, 31, '{"event":{"card":"LJ","seat":"E","type":"card_played"},"hash":"65a995b73611ea335d6420fb1d733f976ccb0607da7d1384d7c883cb67b1e52a","seq":31,"time":"2026-12-25T14:33:16.449Z"}', '5d8bfae9622e1104bfef85b56a5d4576 ecb14d362d7e46d6dd00d6b8db47bb6c 31');
INSERT INTO referee.entries VALUES (1, 32, '{"event":{"card":"8S","seat":"S","type":"card_played"},"hash":"f8abd550c42cc78f211d5509233d3f9c566876cfee2a5e65da0da098d5c1336e","seq":32,"time":"2026-12-25T14:33:16.452Z"}', '06665eb9b3968ebcd60a44bf840d8e5f 808f7f063823f134842a62577b491c24 32');
INSERT INTO referee.entries VALUES (1, 33, '{"event":{"card":"KS","seat":"W","type":"card_played"},"hash":"b43184b296a52ea7b10ba972b0b4ffc7231f9119be3462339af54ecd1504b851","seq":33,"time":"2026-12-25T14:33:16.456Z"}', 'fa32fa1e90ebe8e92f164a231cb47c31 c3f46ae5a02acd0bff5d6a4207f3397f 33');
INSERT INTO referee.entries VALUES (1, 34, '{"event":{"card":"9H","seat":"N","type":"card_played"},"hash":"341b391afc89acfa7064bbfeda424cb6a25f172fb7a00afd45b15bc814c534f2","seq":34,"time":"2026-12-25T14:33:16.461Z"}', NULL);
INSERT INTO referee.entries VALUES (1, 35, '{"event":{"seat":"E","trick":4,"type":"trick_won"},"hash":"8f6b65c6f10751ea90aecb0a657510291c2792c766dc1736ce628e216f935c75","seq":35,"time":"2026-12-25T14:33:16.461Z"}', 'e83242a07fce161d38499394f7b9c7d5 748fa133e9e5ebfcc3e5049a45e1fe76 34');
INSERT INTO referee.entries VALUES (1, 36, '{"event":{"card":"3S","seat":"E","type":"card_played"},"hash":"4a9b817c590356072a718f9556e355c2deba1c9e328a41bcf5d774ece43cca6e","seq":36,"time":"2026-12-25T14:33:16.466Z"}', 'ae266a47249624a93bb03f3e59329ff4 252b4dd3276f4b95c1aec85563482c00 36');
INSERT INTO referee.entries VALUES (1, 37, '{"event":{"card":"5S","seat":"S","type":"card_played"},"hash":"0a534e438d48aed8974e51acac3ca69f7510107946b60dfa1dee7cadc53e4172","seq":37,"time":"2026-12-25T14:33:16.472Z"}', '22f3125fdc96218651816624bc9e6b6f d864c4934e243755ce6f203d734ab669 37');
INSERT INTO referee.entries VALUES (1, 38, '{"event":{"card":"9S","seat":"W","type":"card_played"},"hash":"4354414dac649ad0acbb482a26f991d280b4751c9f2bae08054dee6e29381280","seq":38,"time":"2026-12-25T14:33:16.476Z"}', 'baf9e56ca9f8e0b89a225014316e72ae 3010db931e67b9b236e319770179ae05 38');
INSERT INTO referee.entries VALUES (1, 39, '{"event":{"card":"5H","seat":"N","type":"card_played"},"hash":"9aaf34dd903bc181f657e54a502dc1ce6fe1541cffa93c6383b77788795decb5","seq":39,"time":"2026-12-25T14:33:16.482Z"}', NULL);
INSERT INTO referee.entries VALUES (1, 40, '{"event":{"seat":"E","trick":5,"type":"trick_won"},"hash":"330e062b7eef3bf076f66f4bdbe8b0f9e8e306ee00de50afeaaf823d9b1af907","seq":40,"time":"2026-12-25T14:33:16.482Z"}', '49d6fcca50cd2cc32226e4b65b80f438 b8b5d7968943c50939bef7d75832841f 39');
INSERT INTO referee.entries VALUES (1, 41, '{"event":{"card":"AD","seat":"E","type":"card_played"},"hash":"6e1d893fcdea75e6da0d6aa60aeda5250b327c031e5cafa7c59a7fbd2cd57e9a","seq":41,"time":"2026-12-25T14:33:16.490Z"}', '7944367d0f7c5983fdfac6b6dce61abb 3be106e09576a5fbb117b757ee8176bb 41');
INSERT INTO referee.entries VALUES (1, 42, '{"event":{"card":"7D","seat":"S","type":"card_played"},"hash":"c7739dc32d766349a6853e40c73945528c0dfd556b4afad415fde1928946e6c7","seq":42,"time":"2026-12-25T14:33:16.494Z"}', '1d96b6cab3cc6d611aa703be32329ed5 20b63e46bd517f1349478af457ad3267 42');
INSERT INTO referee.entries VALUES (1, 43, '{"event":{"card":"KD","seat":"W","type":"card_played"},"hash":"9aedc3224cf25bb7308962695af5d37e36c5c24ae1c48dc9da83fa95b649ee0d","seq":43,"time":"2026-12-25T14:33:16.499Z"}', 'ac75e4d19c1311a258f8d863960ac27b b771bd0551060ee07b087ce3abcdb4ab 43');
INSERT INTO referee.entries VALUES (1, 44, '{"event":{"card":"QD","seat":"N","type":"card_played"},"hash":"a2165494eae55785bee2f0a89d906d6ad9400d7180d14a05fffbb54ab8f353d7","seq":44,"time":"2026-12-25T14:33:16.507Z"}', NULL);
INSERT INTO referee.entries VALUES (1, 45, '{"event":{"seat":"E","trick":6,"type":"trick_won"},"hash":"4b6ea248f02ded3bfbd7fcca645c709dad7cf6c7b2acae6fbbfd0d0904da63ac","seq":45,"time":"2026-12-25T14:33:16.507Z"}', 'e9ebda195b3aeff7978a969d02962179 43f5a2901f447744c9796c06b4693216 44');
INSERT INTO referee.entries VALUES (1, 46, '{"event":{"card":"AC","seat":"E","type":"card_played"},"hash":"781bfd610b565dca1a84d9f3e4a59e0fcae07cc3619ffe9d5073b77055c2ed92","seq":46,"time":"2026-12-25T14:33:16.514Z"}', 'e63b1a4d5b32092aae770a10538b1a4a 9084afde55fd2a2e1f6b52c3f25c9179 46');
INSERT INTO referee.entries VALUES (1, 47, '{"event":{"card":"JC","seat":"S","type":"card_played"},"hash":"21e18558698e05f1b7e39d8c4e0c18f8698a176eac98a6b278af2695333660a9","seq":47,"time":"2026-12-25T14:33:16.520Z"}', '6c64333cfb87da9cac28ed2aee059517 9347dc6c560dbc487b9306c2fbcb9ff1 47');
INSERT INTO referee.entries VALUES (1, 48, '{"event":{"card":"7C","seat":"W","type":"card_played"},"hash":"699111f8f50c61837d39fb1504bd4aeeeba1145f8137a8ce9647cb5fd7b105cb","seq":48,"time":"2026-12-25T14:33:16.525Z"}', 'bed85a96bdd97a46aa06140b1eae32d0 5f93323b785d6bc54f6ec95855d9c04c 48');
INSERT INTO referee.entries VALUES (1, 49, '{"event":{"card":"QC","seat":"N","type":"card_played"},"hash":"24aafd0122b133d29ab689c7900e17c407582ba4727f46974af9097cf8799270","seq":49,"time":"2026-12-25T14:33:16.531Z"}', NULL);
INSERT INTO referee.entries VALUES (1, 50, '{"event":{"seat":"E","trick":7,"type":"trick_won"},"hash":"7e71e4d1198698a934de429cbd0186c79d408380a54d28d85b148a7bb4f5828f","seq":50,"time":"2026-12-25T14:33:16.531Z"}', 'd5bc3959622aa6e9152a95ff0683f1df 67f0c2b868ad1ac057378d8821335dc1 49');
INSERT INTO referee.entries VALUES (1, 51, '{"event":{"card":"TD","seat":"E","type":"card_played"},"hash":"db3cfba15df1c744a5bd2e8e0160503b9ead84c7015ace1bfcd5d867392dcd49","seq":51,"time":"2026-12-25T14:33:16.535Z"}', 'a2a1ef903309daa6d044be16899c577d b89925121f1400bd65ade9720028f159 51');
INSERT INTO referee.entries VALUES (1, 52, '{"event":{"card":"3D","seat":"S","type":"card_played"},"hash":"8eb8ddb1562a37c5339361dba823b2d6da3d3fba7a44aedd876d72ac3a6fcede","seq":52,"time":"2026-12-25T14:33:16.538Z"}', 'e81d0c3eac5a5f597980cc0bed0385fc 515950484bc4b8e3362bf5bd5938cff1 52');
INSERT INTO referee.entries VALUES (1, 53, '{"event":{"card":"2D","seat":"W","type":"card_played"},"hash":"b33e5b27111b7cfb19140fd8177e90727fd7e9280525e172edee3af8ccf202bf","seq":53,"time":"2026-12-25T14:33:16.541Z"}', '80a8aeb1cea10089352d2e9a94ea47d2 a2262f9520160fa0a92974634267c00a 53');
INSERT INTO referee.entries VALUES (1, 54, '{"event":{"card":"9D","seat":"N","type":"card_played"},"hash":"84981ee2f19484ed4142c912481137c1245c3eba11df956c898cf5963c7ae7e3","seq":54,"time":"2026-12-25T14:33:16.546Z"}', NULL);
INSERT INTO referee.entries VALUES (1, 55, '{"event":{"seat":"W","trick":8,"type":"trick_won"},"hash":"853f12ce6f9df6952a51052dc81b32fec3c490a2b5454877a135d0cb781810af","seq":55,"time":"2026-12-25T14:33:16.546Z"}', '94eabc48219811dc1947f6d83a697433 77de566ae55f92bacfe8e5eab1f8c75f 54');
INSERT INTO referee.entries VALUES (1, 56, '{"event":{"card":"4D","seat":"W","type":"card_played"},"hash":"73462bd36ace7b79aade6a9ece091e15360b5f608ddb5acb3c1f4e2f81b87e6e","seq":56,"time":"2026-12-25T14:33:16.549Z"}', '3a1fcb0ad587d3e8251609735f5cf9e9 aaf755420d5a4202bad8124a8808c117 56');
INSERT INTO referee.entries VALUES (1, 57, '{"event":{"card":"TC","seat":"N","type":"card_played"},"hash":"ed52ec1c30f12dbbe5bb2883e3b37679e3a15e22058f7cbf9736cd5be57e670f","seq":57,"time":"2026-12-25T14:33:16.554Z"}', 'f3daa93ee39f551e34fcd1c85dec601e 0c64d8e71c14acdcc86c7e40a3da0109 57');
INSERT INTO referee.entries VALUES (1, 58, '{"event":{"card":"8D","seat":"E","type":"card_played"},"hash":"30873792ba66940c01b6180ab800ee69e3681b2de93ced75aa0a83c88cc69532","seq":58,"time":"2026-12-25T14:33:16.559Z"}', 'fb8f9b0a45911f63772703e42d822cb1 8223b34192496ccaaee8b5cdec8279e9 58');
INSERT INTO referee.entries VALUES (1, 59, '{"event":{"card":"5D","seat":"S","type":"card_played"},"hash":"a141b2689515b0c16ae0d933f1e6db780e540dc96d614358351e4abb2e52b37b","seq":59,"time":"2026-12-25T14:33:16.562Z"}', NULL);
INSERT INTO referee.entries VALUES (1, 60, '{"event":{"seat":"W","trick":9,"type":"trick_won"},"hash":"ec83bc00af369d1a1632daa5c7f4bd59b00926b09557409b99bcb3ac9c1fe9f3","seq":60,"time":"2026-12-25T14:33:16.562Z"}', 'd69e3ee11ce9131247f21f4d0151f39e dd2089f3a2d64d53767f3c35184a0223 59');
INSERT INTO referee.entries VALUES (1, 61, '{"event":{"card":"6H","seat":"W","type":"card_played"},"hash":"9aa4c1b34e41a09cd2a18dcaa30f0801b887866762b5ae4277c17bc0d01d630a","seq":61,"time":"2026-12-25T14:33:16.567Z"}', 'dfa596e6010d6ff2ebbc782c56829852 562c3ba59e88f71885060933b1b26d8e 61');
INSERT INTO referee.entries VALUES (1, 62, '{"event":{"card":"3H","seat":"N","type":"card_played"},"hash":"2e1a0d69823921e10d75a979fd74ad9687b3578cfcabb15437b8eeff302eefc5","seq":62,"time":"2026-12-25T14:33:16.573Z"}', 'e6395c455f56f8622d1e74d2e4f325f4 eec126379ddc592594b7bbebd379c2b1 62');
INSERT INTO referee.entries VALUES (1, 63, '{"event":{"card":"4S","seat":"E","type":"card_played"},"hash":"ef8ee9b0576274c8d573cbb687e4d27cfbf1cb6b49bd38709eb38f480be178ab","seq":63,"time":"2026-12-25T14:33:16.578Z"}', '2a61a8ccee380e2c82e5759abb58ad2f 38d81ddbc3ccada40fd26dc09817cfc4 63');
INSERT INTO referee.entries VALUES (1, 64, '{"event":{"card":"TH","seat":"S","type":"card_played"},"hash":"cd908bf12d831cbbefd7142be482ed8dbfafed3ba3c09025e42a1fed8677efb5","seq":64,"time":"2026-12-25T14:33:16.581Z"}', NULL);
INSERT INTO referee.entries VALUES (1, 65, '{"event":{"seat":"E","trick":10,"type":"trick_won"},"hash":"0bfec7166899cc6451756eb7d9cd705ebf7e121a27d65fa1cd0e6b61a4363ea9","seq":65,"time":"2026-12-25T14:33:16.581Z"}', '3a30fc6ca8e1de72a53ef2171e5d13b4 b1a11d4233bfe41ce009955c44394a44 64');
INSERT INTO referee.entries VALUES (1, 66, '{"event":{"card":"6D","seat":"E","type":"card_played"},"hash":"61fe3a687aee1d441e941ae9b558ae8ecd6659ae911765750812906f294af27d","seq":66,"time":"2026-12-25T14:33:16.585Z"}', '03c6b738b8de51e757233034de53f406 c1833e8213db1e59a16421cf04e76310 66');
INSERT INTO referee.entries VALUES (1, 67, '{"event":{"card":"9C","seat":"S","type":"card_played"},"hash":"6d4371201a05fef3cdb3f8899df3d719265dc7e22929b5dec018c589826fa0a9","seq":67,"time":"2026-12-25T14:33:16.589Z"}', '6177244ba0ebe6d9d6bd81a3a55180d3 263df4ece9f132dd75f5adf2bfb36734 67');
INSERT INTO referee.entries VALUES (1, 68, '{"event":{"card":"8H","seat":"W","type":"card_played"},"hash":"f2a6c05c891ae0998e52c850d6746d8a5d2ef3958e7a61e014c10b80d1b7da56","seq":68,"time":"2026-12-25T14:33:16.594Z"}', 'f2845f3d394c2c88cdbac7a0b3eb0318 4b72a293feb0aede436f9f24fb76cc48 68');
INSERT INTO referee.entries VALUES (1, 69, '{"event":{"card":"5C","seat":"N","type":"card_played"},"hash":"7c2386aa43c37da0518b4efa0c5f09c77882b051aac9515c9046db1a9167372a","seq":69,"time":"2026-12-25T14:33:16.600Z"}', NULL);
INSERT INTO referee.entries VALUES (1, 70, '{"event":{"seat":"E","trick":11,"type":"trick_won"},"hash":"b389ee33883c5b902e7e2983bcdcb23abbf08d70eba63a32228474d59683d437","seq":70,"time":"2026-12-25T14:33:16.600Z"}', '4368161f0069973f92b24563bec975c4 5a54506f4b2545e6936456c1436edfbc 69');
INSERT INTO referee.entries VALUES (1, 71, '{"event":{"card":"2C","seat":"E","type":"card_played"},"hash":"1bc55c8924b41a55ac3efb0026b2743cbfa578e809b8b2698a369a88b9063944","seq":71,"time":"2026-12-25T14:33:16.607Z"}', '0139d4fc8db98abc6bf79a80a4115888 60009d9261ab7b25e7069d2ee0184c66 71');
INSERT INTO referee.entries VALUES (1, 72, '{"event":{"card":"6C","seat":"S","type":"card_played"},"hash":"6f8346e595301db976b90ff513f97d0fa898d710610c5ffcd33c40068c4c5fad","seq":72,"time":"2026-12-25T14:33:16.611Z"}', '891f4be1613f059c0fc49d5f853cab1d 39a7da2a1bf5ac2585af51091273cff2 72');
INSERT INTO referee.entries VALUES (1, 73, '{"event":{"card":"7H","seat":"W","type":"card_played"},"hash":"d22968a700bf7f205c8f942260c8eea65a6f0aa42b74c05c1f252c386ec86019","seq":73,"time":"2026-12-25T14:33:16.617Z"}', '4ebdb4507216f5a035241e3c761f9eea 73952fd68ca9fc1cbe7584debdd1dd7b 73');
INSERT INTO referee.entries VALUES (1, 74, '{"event":{"card":"3C","seat":"N","type":"card_played"},"hash":"1e8111b7101afb5d24b2327a3e1760dc7f1245a2ffa2538fe811f84e40caf90d","seq":74,"time":"2026-12-25T14:33:16.628Z"}', NULL);
INSERT INTO referee.entries VALUES (1, 75, '{"event":{"seat":"E","trick":12,"type":"trick_won"},"hash":"a239cf8edd6543fb80d86cd3d1262bb108cd439bb323f541ec90ef98420b1c89","seq":75,"time":"2026-12-25T14:33:16.628Z"}', NULL);
INSERT INTO referee.entries VALUES (1, 76, '{"event":{"books":{"EW":12,"NS":1},"boston":null,"discards":["JH","4H","JD","KC","8C","4C"],"hand":1,"kitty":["JS","6S","4S","JH","4H","6D"],"made":true,"points":{"EW":6,"NS":0},"score":{"EW":6,"NS":0},"type":"hand_scored"},"hash":"e5348678b840ccda154bfda0eedef61abb08ee924150f0afe230f2da0702098c","seq":76,"time":"2026-12-25T14:33:16.628Z"}', NULL);
INSERT INTO referee.entries VALUES (1, 77, '{"event":{"hand":1,"secret":"445719cf59dae1049b8f3b5ea187994925846eb52d37370358b6d22cd12cd407","type":"secret_revealed"},"hash":"b0f1a1b31e56bfb72c454cccbea17747a3385c6e2ad878f96eb4e270a3b6ccf3","seq":77,"time":"2026-12-25T14:33:16.628Z"}', NULL);
INSERT INTO referee.entries VALUES (1, 78, '{"event":{"dealer":"N","draw_order":[],"hand":2,"hands":{"E":["BJ","TS","AH","QH","8H","7H","5H","3H","TD","3D","7C","6C"],"N":["JS","7S","3S","JH","TH","9H","4H","2H","AD","2D","4C","3C"],"S":["KS","9S","5S","KD","QD","6D","5D","4D","JC","TC","9C","8C"],"W":["LJ","8S","6S","4S","2S","6H","JD","9D","8D","7D","5C","2C"]},"kitty":["AS","QS","KH","AC","KC","QC"],"type":"dealt"},"hash":"52464eb4a8f84bc423741600812d802a467caa8ea72ccbaa4e44e360bfe30782","salt":"bfa098e6e983e99dd4ca54a812a6d01e","seq":78,"time":"2026-12-25T14:33:16.628Z"}', 'e6048e13beaba22c07a9bfb8a9e3ce87 26abb15095f7a74589fa1791803da378 74');
INSERT INTO referee.entries VALUES (1, 79, '{"event":{"bid":"5 downtown","seat":"E","type":"bid_made"},"hash":"6cb4ff1bcf63a0b6cff6c88f5e1da36795bd76d601d4ec1c5040b6bac6d084c0","seq":79,"time":"2026-12-25T14:33:16.636Z"}', 'c34a6a49935b138360e55517bbc0b6fb 83618cee72bf64dc4a15fec25dca7b71 79');
INSERT INTO referee.entries VALUES (1, 80, '{"event":{"bid":"pass","seat":"S","type":"bid_made"},"hash":"82adaa3728201632a6ec7efe898257ce100686bc3722106b3af72297b9d1d81d","seq":80,"time":"2026-12-25T14:33:16.641Z"}', 'fd319e5f8da118e99da7bb1979f59a06 3266966616bf2ad60f8ab974bacc5577 80');
INSERT INTO referee.entries VALUES (1, 81, '{"event":{"bid":"pass","seat":"W","type":"bid_made"},"hash":"8a8c5bec1cdbd7e1b0c0b1d5a661ddeeee1b03c45fb9dc4fc7c619c85fafc80b","seq":81,"time":"2026-12-25T14:33:16.647Z"}', 'a7dfdc8a73d70235a7a34f08fce62941 496b8328ff91ad6af6d00a1fc168e615 81');
INSERT INTO referee.entries VALUES (1, 82, '{"event":{"bid":"pass","seat":"N","type":"bid_made"},"hash":"69b196e44c946c347a4082efc47f7b1545777da110731d453f31295a1d0004b7","seq":82,"time":"2026-12-25T14:33:16.656Z"}', NULL);
INSERT INTO referee.entries VALUES (1, 83, '{"event":{"bid":"5 downtown","seat":"E","type":"auction_won"},"hash":"66bba6328f977e0a9ab3ee47d62056ac8143d1fdfe6d36e0fc43e5db7f4b4e29","seq":83,"time":"2026-12-25T14:33:16.656Z"}', NULL);
INSERT INTO referee.entries VALUES (1, 84, '{"event":{"cards":["AS","QS","KH","AC","KC","QC"],"seat":"E","type":"kitty_taken"},"hash":"84d9a312a11bbd9459ebb564d3c586f7ef50d06c67940a1bea592046a1d89b57","salt":"92fbc46de1e514eaa5ac9fccb81afb54","seq":84,"time":"2026-12-25T14:33:16.656Z"}', '728daed66a15a8ddf760497802834955 e9a3fa80ee6dd0f33145a8707aca38ba 82');
INSERT INTO referee.entries VALUES (1, 85, '{"event":{"cards":["QS","TS","TD","3D","KC","QC"],"seat":"E","type":"discarded"},"hash":"1cb94e12db45618f64a4ecb51af8a6d23bfa27033413511e0601142f6283efe9","salt":"62e24e4fafe340bfdbfeede567eb2448","seq":85,"time":"2026-12-25T14:33:16.663Z"}', '2643e4a335105a38bb135028f1707a0c 88f029c829bf554c339b1252be0a5ba1 85');
INSERT INTO referee.entries VALUES (1, 86, '{"event":{"declaration":"downtown hearts","seat":"E","type":"declared"},"hash":"a7d41bba13e0ea98d84026dd09d313e5e7b608919c542b31142f95e92d044ae1","seq":86,"time":"2026-12-25T14:33:16.668Z"}', NULL);
INSERT INTO referee.entries VALUES (1, 87, '{"event":{"leader":"E","type":"play_started"},"hash":"5cf3490c91eec51acafd47541035df5ce64637fee30bfd12eec5953b8b75b69f","seq":87,"time":"2026-12-25T14:33:16.668Z"}', 'de03c65877a1035ecbdf796600a8c0ad e10bc67cb53b000dbea74db3b18b4b55 86');
INSERT INTO referee.entries VALUES (1, 88, '{"event":{"card":"BJ","seat":"E","type":"card_played"},"hash":"fc85dab4814edb4227d9e22d5387771f942e565d0b70e858ad220081131d7615","seq":88,"time":"2026-12-25T14:33:16.676Z"}', '24af50217429427ade9b9f81303fa973 1943b5d33c466a0176c4cd4509c2eb0b 88');
INSERT INTO referee.entries VALUES (1, 89, '{"event":{"card":"KD","seat":"S","type":"card_played"},"hash":"db5301ef8aa552052de00e8ef1973636f955602daa88acceed94866808dff7de","seq":89,"time":"2026-12-25T14:33:16.681Z"}', '2aa0547a73c83b6a8ea6c353125d1b5b 8740cf5557e1f04aa1224bb07ffa9721 89');
INSERT INTO referee.entries VALUES (1, 90, '{"event":{"card":"6H","seat":"W","type":"card_played"},"hash":"5f90ee2161b95c4c7fac6f712b3d6d1d7d560ec1356aac3b9b0af61314310108","seq":90,"time":"2026-12-25T14:33:16.684Z"}', '6db91670f70af22beefe8e7f6d29d4f7 8ba9c2f313e9ca75d499b1e4a81158f5 90');
INSERT INTO referee.entries VALUES (1, 91, '{"event":{"card":"JH","seat":"N","type":"card_played"},"hash":"7d16492bed6fcc223d05c325037b351de1c9b755610a14ec910bb1e097c82f92","seq":91,"time":"2026-12-25T14:33:16.690Z"}', NULL);
INSERT INTO referee.entries VALUES (1, 92, '{"event":{"seat":"E","trick":1,"type":"trick_won"},"hash":"eed827ab4bc893c834dd32423a50a4071f3ebe892e70646f3edaea9ae9137072","seq":92,"time":"2026-12-25T14:33:16.690Z"}', 'a8baa534b096cdc47a57ecf584550dfe c2f9855892772f1327ce5e668980c5c0 91');
INSERT INTO referee.entries VALUES (1, 93, '{"event":{"card":"KH","seat":"E","type":"card_played"},"hash":"57f6f805880618e234174900b13e113e7f24742e522d510bd4cd9abc51db723b","seq":93,"time":"2026-12-25T14:33:16.694Z"}', 'da0b722f5b2e33cf04c2156d5f6baf72 ac571ec1c9045dc86617dbd4415488ab 93');
INSERT INTO referee.entries VALUES (1, 94, '{"event":{"card":"JC","seat":"S","type":"card_played"},"hash":"536616639124ad7d60d223180a612272bdc09309dcb404bb07e88be62f304998","seq":94,"time":"2026-12-25T14:33:16.698Z"}', 'cc839d2fd84ad41d20a4618f5e240bbf 7d25aa354652f58c139f3c7582b57a58 94');
INSERT INTO referee.entries VALUES (1, 95, '{"event":{"card":"LJ","seat":"W","type":"card_played"},"hash":"0d63fbd1edd7da196c1879fe537fd504cda811c8e5b84a886c01b3cd6ab15031","seq":95,"time":"2026-12-25T14:33:16.702Z"}', 'f1b0d20356edcd5416a0da88f1ca6ab4 d8650e3ef39b105aac45e88eb0ad2810 95');
INSERT INTO referee.entries VALUES (1, 96, '{"event":{"card":"TH","seat":"N","type":"card_played"},"hash":"da84f2f07013b6b9c8db6bb794c4cfefa6f8dfd9123cd3c98a6f0d9244ab4604","seq":96,"time":"2026-12-25T14:33:16.707Z"}', NULL);
INSERT INTO referee.entries VALUES (1, 97, '{"event":{"seat":"W","trick":2,"type":"trick_won"},"hash":"1d3827bd2cae1f3e527df098c95c88691d60486c7a17703455553913273af4f3","seq":97,"time":"2026-12-25T14:33:16.707Z"}', '9a4bcdf96e2dc11842c9352f9efc5fdc 085efb0b2bc96c66e41b7feccf4a233a 96');
INSERT INTO referee.entries VALUES (1, 98, '{"event":{"card":"5C","seat":"W","type":"card_played"},"hash":"3becc30863d535d118723bb8fa27335e3997ab86e80069057bc12b836267b207","seq":98,"time":"2026-12-25T14:33:16.710Z"}', '5efadcb1caf194ab71e80890647c020b cbe925a62bf4ec0c62248a7be8947f70 98');
INSERT INTO referee.entries VALUES (1, 99, '{"event":{"card":"4C","seat":"N","type":"card_played"},"hash":"d14dfd6ff1ce4baee2792a465140397895177346a049b785bc890cbec2153a83","seq":99,"time":"2026-12-25T14:33:16.716Z"}', 'ed5a440908cbeb82447c3992deaa4c2f 768646f7319bab174461d975d232a133 99');
INSERT INTO referee.entries VALUES (1, 100, '{"event":{"card":"AC","seat":"E","type":"card_played"},"hash":"ac8eb80462c82cc46ad3e77fa93dcad3e1cdfc415a7bae63cccff1a037d0f9c8","seq":100,"time":"2026-12-25T14:33:16.722Z"}', '7114d617bee37756efe6712e5af0a336 f085c8d16fbda9c7a288fd966d9333c1 100');
INSERT INTO referee.entries VALUES (1, 101, '{"event":{"card":"TC","seat":"S","type":"card_played"},"hash":"4d75549986a4ecd9ac6d521aa8ba2291ba95e45ea7bb12fdffc69dd30028210d","seq":101,"time":"2026-12-25T14:33:16.725Z"}', NULL);
INSERT INTO referee.entries VALUES (1, 102, '{"event":{"seat":"E","trick":3,"type":"trick_won"},"hash":"dc7d5a7c62a8ea720bf10fbd9f8596a5ca6d9cac34692681001766b22fec29d7","seq":102,"time":"2026-12-25T14:33:16.725Z"}', '807e1e6e0be3f8a710e54376e7b9b0c4 9a8703ae2a2759ad7b080da6b90a623c 101');
INSERT INTO referee.entries VALUES (1, 103, '{"event":{"card":"AH","seat":"E","type":"card_played"},"hash":"8f31ba9e55a42a9b8009afaa1d3b50baf7fbb80ab70558e069fbc058167f457c","seq":103,"time":"2026-12-25T14:33:16.730Z"}', '1db3df4ff049665ff74e38dbe02a6f30 02f64307e9ff590d416410bea91456e3 103');
INSERT INTO referee.entries VALUES (1, 104, '{"event":{"card":"KS","seat":"S","type":"card_played"},"hash":"896f42bad94535042bfb80c7bdbaa85b52ade5f0f5b66d6df4296e0837eaacfb","seq":104,"time":"2026-12-25T14:33:16.734Z"}', '812171166c8d9d452ab213d8543a6364 22dff7d04e16d00cf33b7cb9f51c65cd 104');
INSERT INTO referee.entries VALUES (1, 105, '{"event":{"card":"JD","seat":"W","type":"card_played"},"hash":"fb1b9671807b527660b8de56d1fac81268a17e98f473c08c2d0335008de47805","seq":105,"time":"2026-12-25T14:33:16.738Z"}', 'e0eb7d4b827ba058f67cd55083be1ca8 7b1bf71028a079c763a20baed321390d 105');
INSERT INTO referee.entries VALUES (1, 106, '{"event":{"card":"9H","seat":"N","type":"card_played"},"hash":"9f5d1b4c39d677e37546373fcf3361afa58a46a9893bd74f170d401a9dbdc77b","seq":106,"time":"2026-12-25T14:33:16.743Z"}', NULL);
INSERT INTO referee.entries VALUES (1, 107, '{"event":{"seat":"E","trick":4,"type":"trick_won"},"hash":"b07bc85486fdeb04150e279747140b740a61bbc16132da0fc1de30019f47ce9b","seq":107,"time":"2026-12-25T14:33:16.743Z"}', 'f23bf9aa0c56426bef2822749215732e c56dc355cc425ef838cb289b54bfde1d 106');
INSERT INTO referee.entries VALUES (1, 108, '{"event":{"card":"QH","seat":"E","type":"card_played"},"hash":"b5e8ff6c33a1f7db8c2b3e78361f7f107fcdaf01fdff11f1be0e0e72e6da0238","seq":108,"time":"2026-12-25T14:33:16.748Z"}', '70433cd0d909a16ecf19ca082a9d9fc2 bfbeaee10138d2b88f3c8fc20db90963 108');
INSERT INTO referee.entries VALUES (1, 109, '{"event":{"card":"9S","seat":"S","type":"card_played"},"hash":"71fa74c34fef1ee191ad54f7bb565a391b975d32667843d9469d1a553e784b0b","seq":109,"time":"2026-12-25T14:33:16.751Z"}', '9aaedf1a6af6c956575e0e470bbf08e2 da23ae5c739ce4630ac6428c7eb15063 109');
INSERT INTO referee.entries VALUES (1, 110, '{"event":{"card":"8S","seat":"W","type":"card_played"},"hash":"452bc76e3948b31fb285a5f8954716c7d683024f3ca9af680938b2baa87c4ca3","seq":110,"time":"2026-12-25T14:33:16.756Z"}', '3c436a0c4ad21a7a68136d32873637d7 9e9e22b74125492e1add0ca17938ff1c 110');
INSERT INTO referee.entries VALUES (1, 111, '{"event":{"card":"4H","seat":"N","type":"card_played"},"hash":"3802833dae00c199746adc669791ee92862d323ca83f74d45a87ef640b8ee325","seq":111,"time":"2026-12-25T14:33:16.761Z"}', NULL);
INSERT INTO referee.entries VALUES (1, 112, '{"event":{"seat":"N","trick":5,"type":"trick_won"},"hash":"cec32375c4f662fd1dcb2a8ad72a5a2078d52f2be4b1df0af664e15c6fd2ef42","seq":112,"time":"2026-12-25T14:33:16.761Z"}', '5af5297aa0de7f5f0e2f09953539baa3 23d5c893c51c5f0d0771cb8a88e44d33 111');
INSERT INTO referee.entries VALUES (2, 1, '{"event":{"clock":null,"commitment":"44b751b98b42463dd1d96e762ec852561951ad2c186a9090a7b00fd18b618285","dealer":null,"format":1,"game_id":"221b9fe0e00d01e1752d682c","given_deals":0,"hosted":false,"pause":false,"preset":"standard","rules":{"all_pass":"dealer-bids","bidding":"low-beats-high","boston_points":0,"dealer_may_match":false,"declare":"after-kitty","defenders":"nothing","downtown_ace":"high","exchange":true,"first_lead":"bidder","jokers":2,"kitty":true,"kitty_book":"bidder","made":"over-six","max_hands":0,"max_sets":0,"min_bid":1,"minus_loses":true,"no_trump_joker_lead":"free","no_trump_jokers":"powerless","no_trump_multiplier":1,"renege":"books","renege_books":3,"set":"minus-bid","sport":"never","target":7},"rules_version":1,"score":{"EW":0,"NS":0},"type":"game_created"},"hash":"bc9830c494a7abf0a532670c8f2144540c09af45206911b3203dd3c1ba64a248","seq":1,"time":"2026-12-25T14:33:16.765Z"}', NULL);
INSERT INTO referee.entries VALUES (2, 2, '{"event":{"bot":true,"entropy":"","player_id":"","seat":"E","type":"player_joined"},"hash":"dbfb678aa62b8364e9ddd80bf04f6a086a3ca2fdbc4a74e0a731ceed4038ca19","seq":2,"time":"2026-12-25T14:33:16.765Z"}', NULL);
INSERT INTO referee.entries VALUES (2, 3, '{"event":{"bot":true,"entropy":"","player_id":"","seat":"S","type":"player_joined"},"hash":"77c2dade11fe48ae99ba94b0a23b6000730c333b7c99bd39711942746a0380ab","seq":3,"time":"2026-12-25T14:33:16.765Z"}', NULL);
INSERT INTO referee.entries VALUES (2, 4, '{"event":{"bot":true,"entropy":"","player_id":"","seat":"W","type":"player_joined"},"hash":"2f51e5a29393003233c153cc3f8c6f87b6580e320547d5fd000242754dc6d79d","seq":4,"time":"2026-12-25T14:33:16.765Z"}', '82c6a38d7a85cd3db31f36b139a40068 6274b3de246bf615e545ed42788bec0b 1');
INSERT INTO referee.entries VALUES (3, 1, '{"event":{"clock":null,"commitment":"c925c3c7fe278c7c1891bebdc80b8d44109fd029278e71918d2cdfb7a3753a56","dealer":null,"format":1,"game_id":"c2c8b0bcd4fbecc7242aa1d5","given_deals":0,"hosted":true,"pause":false,"preset":"standard","rules":{"all_pass":"dealer-bids","bidding":"low-beats-high","boston_points":0,"dealer_may_match":false,"declare":"after-kitty","defenders":"nothing","downtown_ace":"high","exchange":true,"first_lead":"bidder","jokers":2,"kitty":true,"kitty_book":"bidder","made":"over-six","max_hands":0,"max_sets":0,"min_bid":1,"minus_loses":true,"no_trump_joker_lead":"free","no_trump_jokers":"powerless","no_trump_multiplier":1,"renege":"books","renege_books":3,"set":"minus-bid","sport":"never","target":7},"rules_version":1,"score":{"EW":0,"NS":0},"type":"game_created"},"hash":"3a4037bd5c630622447c3be0e9f0faf8bfc0a5f8fba7883c5660c80885a1250b","seq":1,"time":"2026-12-25T14:33:16.768Z"}', NULL);
INSERT INTO referee.entries VALUES (3, 2, '{"event":{"bot":false,"entropy":"","player_id":"id-N","seat":"N","type":"player_joined"},"hash":"929433c054d7aabfe9558a3f5d96db3253f103084245e8ef6e033093eccad3d6","seq":2,"time":"2026-12-25T14:33:16.768Z"}', NULL);
INSERT INTO referee.entries VALUES (3, 3, '{"event":{"bot":true,"entropy":"","player_id":"","seat":"E","type":"player_joined"},"hash":"8182bfd559d4bf23e6afea33bab806ed124b0824ec72215443cad06a72c3fba4","seq":3,"time":"2026-12-25T14:33:16.768Z"}', NULL);
INSERT INTO referee.entries VALUES (3, 4, '{"event":{"bot":true,"entropy":"","player_id":"","seat":"S","type":"player_joined"},"hash":"960c3b49ef5ee7e25f73aafb924c03d9bfa1fa0e9fec0fdcb519238ffdd7725c","seq":4,"time":"2026-12-25T14:33:16.768Z"}', NULL);
INSERT INTO referee.entries VALUES (3, 5, '{"event":{"bot":true,"entropy":"","player_id":"","seat":"W","type":"player_joined"},"hash":"99e245b66bb20ebf077988909a4b81350ada9dadf7a5abfbc82eb9cea7a51582","seq":5,"time":"2026-12-25T14:33:16.768Z"}', NULL);
INSERT INTO referee.entries VALUES (3, 6, '{"event":{"dealer":"S","draw_order":[],"hand":1,"hands":{"E":["JS","9S","8S","2S","4H","2H","8D","3D","2D","KC","QC","5C"],"N":["LJ","KS","4S","3S","KH","JH","8H","5H","QD","7D","6C","2C"],"S":["BJ","QS","7S","QH","7H","6H","JD","6D","JC","TC","9C","8C"],"W":["AS","6S","5S","TH","9H","AD","KD","5D","4D","7C","4C","3C"]},"kitty":["TS","AH","3H","TD","9D","AC"],"type":"dealt"},"hash":"328283eaf56e4567715d756e52bf5b5ee71996dd4e6e4f37c2f46edd928bfe20","salt":"2ebd871073f39e153196f44131200fa8","seq":6,"time":"2026-12-25T14:33:16.768Z"}', NULL);
INSERT INTO referee.entries VALUES (3, 7, '{"event":{"hand":1,"secret":"9607fe054ca3f9757357e41978dd2bbdc2c3cf9abda0fda8a1c93fa621a28f44","type":"secret_revealed"},"hash":"1b25a645a552f7c50a22194a088adf65e50f2affb81410ddf40af7991e7c2ed3","seq":7,"time":"2026-12-25T14:33:16.770Z"}', NULL);
INSERT INTO referee.entries VALUES (3, 8, '{"event":{"reason":"resigned","score":{"EW":0,"NS":0},"seat":"N","type":"game_ended","winner":"EW"},"hash":"429155e4d476e6144040a45c4e75fdc812a6f958df873db0529ee7d34b4b4893","seq":8,"time":"2026-12-25T14:33:16.770Z"}', NULL);


--
-- Data for Name: games; Type: TABLE DATA; Schema: referee; Owner: -
--

INSERT INTO referee.games OVERRIDING SYSTEM VALUE VALUES (1, '6cc59690c119601e57e9c4a4', 112, 'playing', 1798212796761, 3600000, 1798209196326, '{"table": "open"}', NULL, false);
INSERT INTO referee.games OVERRIDING SYSTEM VALUE VALUES (2, '221b9fe0e00d01e1752d682c', 4, 'waiting', 1798295596765, 3600000, 1798209196765, '{}', NULL, false);
INSERT INTO referee.games OVERRIDING SYSTEM VALUE VALUES (3, 'c2c8b0bcd4fbecc7242aa1d5', 8, 'ended', NULL, NULL, 1798209196768, '{}', '{"end": {"type": "game_ended", "reason": "resigned", "winner": "EW", "score": {"NS": 0, "EW": 0}, "seat": "N"}, "players": {"N": ["id-N", "", false], "E": ["", "", true], "S": ["", "", true], "W": ["", "", true]}}', false);


--
-- Data for Name: labels; Type: TABLE DATA; Schema: referee; Owner: -
--

INSERT INTO referee.labels VALUES ('6cc59690c119601e57e9c4a4', '3d1715b4fa86a47be39ea185e967911a', 1798209196326);
INSERT INTO referee.labels VALUES ('6cc59690c119601e57e9c4a4', 'player id-N', 1798209196326);
INSERT INTO referee.labels VALUES ('6cc59690c119601e57e9c4a4', 'player id-E', 1798209196326);
INSERT INTO referee.labels VALUES ('6cc59690c119601e57e9c4a4', 'player id-S', 1798209196326);
INSERT INTO referee.labels VALUES ('6cc59690c119601e57e9c4a4', 'player id-W', 1798209196326);
INSERT INTO referee.labels VALUES ('c2c8b0bcd4fbecc7242aa1d5', 'player id-N', 1798209196768);


--
-- Data for Name: privates; Type: TABLE DATA; Schema: referee; Owner: -
--

INSERT INTO referee.privates VALUES (1, '{"root": "8d6cfb2482735a77e21754e38f2f7e3029ede9412c805f92c5417192d94bff94", "deals": [{"hands": {"N": ["QS", "AH", "QH", "9H", "5H", "3H", "QD", "9D", "QC", "TC", "5C", "3C"], "E": ["LJ", "7S", "3S", "AD", "JD", "TD", "8D", "AC", "KC", "8C", "4C", "2C"], "S": ["BJ", "TS", "8S", "5S", "KH", "TH", "7D", "5D", "3D", "JC", "9C", "6C"], "W": ["AS", "KS", "9S", "2S", "8H", "7H", "6H", "2H", "KD", "4D", "2D", "7C"]}, "kitty": ["JS", "6S", "4S", "JH", "4H", "6D"], "draw_order": []}, {"hands": {"N": ["JS", "7S", "3S", "JH", "TH", "9H", "4H", "2H", "AD", "2D", "4C", "3C"], "E": ["BJ", "TS", "AH", "QH", "8H", "7H", "5H", "3H", "TD", "3D", "7C", "6C"], "S": ["KS", "9S", "5S", "KD", "QD", "6D", "5D", "4D", "JC", "TC", "9C", "8C"], "W": ["LJ", "8S", "6S", "4S", "2S", "6H", "JD", "9D", "8D", "7D", "5C", "2C"]}, "kitty": ["AS", "QS", "KH", "AC", "KC", "QC"], "draw_order": []}, {"hands": {"N": ["BJ", "8S", "2S", "JH", "7H", "JD", "8D", "7D", "5D", "JC", "9C", "6C"], "E": ["AS", "KS", "TS", "9S", "7S", "6S", "QH", "TH", "8H", "4H", "3H", "QC"], "S": ["JS", "5S", "4S", "KH", "9H", "2H", "AD", "QD", "6D", "4D", "AC", "5C"], "W": ["LJ", "AH", "6H", "5H", "KD", "TD", "3D", "2D", "KC", "TC", "8C", "3C"]}, "kitty": ["QS", "3S", "9D", "7C", "4C", "2C"], "draw_order": []}], "tokens": {"host": "2332688ca65086aeb04e2c4efa838f35", "spectator": "70966abe585249863cf4969d05ef8aca", "invite N": "884632121285b940bbd696671b94b354", "invite E": "52831b21d19d5b653f5360486563948e", "invite S": "c7074ddd42420d3c08ee5a2e44d6cd53", "invite W": "7688826ff866e5797db7634d78bfc682", "seat N": "ab92df3c547bfc750206e8adc19b5bd6", "seat E": "ec82dbf1cc39b5bd36dfa7e9f1fa2259", "seat S": "14361bced90f1e1cac63162e0ea15909", "seat W": "1c5e2348d209c64bd42ac68d71235e57"}, "names": {"N0": "North", "E0": "East", "S0": "South", "W0": "West"}, "seated": {"N": ["id-N", "North", false], "E": ["id-E", "East", false], "S": ["id-S", "South", false], "W": ["id-W", "West", false]}}');
INSERT INTO referee.privates VALUES (2, '{"root": "ed2ad21b7ad7f1467876c6d9450eb0940e72233d38bc59529834329f5056c002", "deals": [], "tokens": {"host": "5b3bb89045ae4e33f0fe403f1eb5aa27", "spectator": "5e699a4854d5490b5eff0a0f4cfb1fe8", "invite N": "b3590db2c13ad4da84969c32171dc935"}, "names": {}, "seated": {"E": ["", "", true], "S": ["", "", true], "W": ["", "", true]}}');
INSERT INTO referee.privates VALUES (3, '{"root": "4e25c45d9d1a2f22521499356651762e3cc266995f29582cd99ab6ba106cdef7", "deals": [], "tokens": {}, "names": {}, "seated": {"N": ["id-N", "", false], "E": ["", "", true], "S": ["", "", true], "W": ["", "", true]}}');


--
-- Data for Name: pulse; Type: TABLE DATA; Schema: referee; Owner: -
--

INSERT INTO referee.pulse VALUES (1, 1798209196316, 1798209196316);


--
-- Data for Name: settings; Type: TABLE DATA; Schema: referee; Owner: -
--

INSERT INTO referee.settings VALUES ('keys', '6279d4d790bd9ccf965748c466339eb341ac77700603e31c8d2fb457ad763565 ba2a75bad64a7dc520eeb2158c5d9d122a9d5ee8bc9e669da4b73811f9e23c01 496b314cf261359b035d0777145759c9cd7b3229282c3738c8af050eed20c471');


--
-- Data for Name: version; Type: TABLE DATA; Schema: referee; Owner: -
--

INSERT INTO referee.version VALUES (2);


--
-- Name: games_game_seq; Type: SEQUENCE SET; Schema: referee; Owner: -
--

SELECT pg_catalog.setval('referee.games_game_seq', 3, true);


--
-- Name: entries entries_pkey; Type: CONSTRAINT; Schema: referee; Owner: -
--

ALTER TABLE ONLY referee.entries
    ADD CONSTRAINT entries_pkey PRIMARY KEY (game, seq);


--
-- Name: games games_pkey; Type: CONSTRAINT; Schema: referee; Owner: -
--

ALTER TABLE ONLY referee.games
    ADD CONSTRAINT games_pkey PRIMARY KEY (game_id);


--
-- Name: labels labels_pkey; Type: CONSTRAINT; Schema: referee; Owner: -
--

ALTER TABLE ONLY referee.labels
    ADD CONSTRAINT labels_pkey PRIMARY KEY (game_id, label);


--
-- Name: privates privates_pkey; Type: CONSTRAINT; Schema: referee; Owner: -
--

ALTER TABLE ONLY referee.privates
    ADD CONSTRAINT privates_pkey PRIMARY KEY (game);


--
-- Name: pulse pulse_pkey; Type: CONSTRAINT; Schema: referee; Owner: -
--

ALTER TABLE ONLY referee.pulse
    ADD CONSTRAINT pulse_pkey PRIMARY KEY (one);


--
-- Name: settings settings_pkey; Type: CONSTRAINT; Schema: referee; Owner: -
--

ALTER TABLE ONLY referee.settings
    ADD CONSTRAINT settings_pkey PRIMARY KEY (name);


--
-- Name: games_by_age; Type: INDEX; Schema: referee; Owner: -
--

CREATE INDEX games_by_age ON referee.games USING btree (created, game_id);


--
-- Name: games_by_alarm; Type: INDEX; Schema: referee; Owner: -
--

CREATE INDEX games_by_alarm ON referee.games USING btree (alarm_at) WHERE (alarm_at IS NOT NULL);


--
-- Name: games_by_state; Type: INDEX; Schema: referee; Owner: -
--

CREATE INDEX games_by_state ON referee.games USING btree (state, created, game_id);


--
-- Name: games_unacknowledged; Type: INDEX; Schema: referee; Owner: -
--

CREATE INDEX games_unacknowledged ON referee.games USING btree (created, game_id) WHERE ((state = 'ended'::text) AND (NOT acknowledged));


--
-- Name: labels_by_age; Type: INDEX; Schema: referee; Owner: -
--

CREATE INDEX labels_by_age ON referee.labels USING btree (label, created, game_id);


--
-- PostgreSQL database dump complete
--


