"""A club's site with the referee inside: `python club_site.py FOLDER PORT`. It needs FastAPI and the extra `web`.

The site has the members, seats them, covers for one who drops, and keeps the results. The referee has the rest.
To run several nodes, give them one FOLDER, and the URL of one PostgreSQL database in CLUB_DATABASE.
"""

import asyncio
import hashlib
import os
import secrets
import socket
import sqlite3
import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Annotated
from urllib.parse import parse_qsl

import uvicorn
from fastapi import Cookie, Depends, FastAPI, HTTPException, Request, Response
from fastapi.responses import HTMLResponse, PlainTextResponse, RedirectResponse
from jinja2 import Template

from referee import Malformed, Refused, Rules, Team
from referee.protocol import GameSummary, Player, Setup
from referee.server import asgi
from referee.service import Caller, Keys, Referee
from referee.store import PostgresStore, SqliteStore

GRACE_SECONDS = float(os.environ.get("CLUB_GRACE_SECONDS", 20))
PAGE = Template(Path(__file__).with_suffix(".html").read_text(encoding="utf-8"), autoescape=True)

folder = Path(sys.argv[1])
keys = Keys.load(folder / "keys.json", create=True)
store = PostgresStore(url) if (url := os.environ.get("CLUB_DATABASE")) else SqliteStore(folder / "games.db")
referee, operator = Referee(store, keys), Caller.operator()
club = sqlite3.connect(folder / "club.db", isolation_level=None)
club.executescript("""
    CREATE TABLE IF NOT EXISTS members (id TEXT PRIMARY KEY, name TEXT UNIQUE, password BLOB, session TEXT);
    CREATE TABLE IF NOT EXISTS results (
        game_id TEXT, member TEXT, outcome TEXT, ended TEXT, opponents TEXT, score TEXT, UNIQUE (game_id, member)
    );
    CREATE TABLE IF NOT EXISTS expected (game_id TEXT, seat TEXT, due REAL, UNIQUE (game_id, seat));
""")


def expect_back(player: Caller) -> None:
    """Unless this is called again within the grace, on any node, a bot moves for the player."""
    row = player.game_id, player.seat, time.time() + GRACE_SECONDS
    club.execute("REPLACE INTO expected VALUES (?, ?, ?)", row)


async def cover_for_the_absent() -> None:
    while True:
        await asyncio.sleep(min(GRACE_SECONDS / 4, 1))
        overdue = club.execute("DELETE FROM expected WHERE due < ? RETURNING game_id, seat", [time.time()])
        for game_id, seat in overdue.fetchall():
            with suppress(Refused):  # the game is over
                await referee.set_away(Caller.host(game_id), seat=seat)


async def open_games(player_id: str = "") -> list[GameSummary]:
    page = await referee.list_games(operator, state="playing", player_id=player_id)
    games = list(page.games)
    while token := page.next_page_token:
        page = await referee.list_games(operator, state="playing", player_id=player_id, page_token=token)
        games += page.games
    return games


def result_for(game: GameSummary, seat: str) -> tuple[str, str, str, str]:
    """The outcome, the end's time, the opponents and the score, from this seat's side."""
    assert game.end and game.ended
    ours, theirs = (Team.NS, Team.EW) if seat in Team.NS else (Team.EW, Team.NS)
    outcome = "no result" if not game.end.winner else "won" if game.end.winner is ours else "lost"
    opponents = " and ".join(player.name or "a bot" for at, player in game.players.items() if at in theirs)
    return outcome, game.ended.isoformat(), opponents, f"{game.end.score[ours]} to {game.end.score[theirs]}"


async def record_results() -> None:
    async for game in referee.finished_games(operator):
        for seat, player in game.players.items():
            if game.end and not player.bot:  # after a crash before the acknowledgement, the game comes again
                row = game.game_id, player.player_id, *result_for(game, seat)
                club.execute("INSERT OR IGNORE INTO results VALUES (?, ?, ?, ?, ?, ?)", row)
        with suppress(Refused):
            await referee.acknowledge_game(operator, game.game_id)


@asynccontextmanager
async def running(site: FastAPI) -> AsyncIterator[None]:
    async with referee:
        for game in await open_games():  # after a restart, everybody gets the grace afresh
            away = (await referee.get_game(Caller.spectator(game.game_id))).away
            for seat, player in game.players.items():
                if not player.bot and seat not in away:
                    expect_back(Caller.player(game.game_id, seat))
        tasks = [asyncio.create_task(job()) for job in (record_results, cover_for_the_absent)]
        yield
        for task in tasks:
            task.cancel()


site = FastAPI(lifespan=running, openapi_url=None)
site.mount("/whist", asgi(referee))


async def signed_in(session: Annotated[str, Cookie()] = "") -> Player:
    for player_id, name in club.execute("SELECT id, name FROM members WHERE session = ?", [session]):
        return Player(player_id, name)
    raise HTTPException(303, headers={"Location": "/sign-in"})


async def form(request: Request) -> dict[str, str]:
    return dict(parse_qsl((await request.body()).decode(errors="replace")))


Member = Annotated[Player, Depends(signed_in)]
Form = Annotated[dict[str, str], Depends(form)]


async def seat_of(game_id: str, member: Member) -> Caller:
    """The referee believes any Caller, so this is where a member is kept out of another's seat."""
    for seat, player in (await referee.get_game(Caller.spectator(game_id))).players.items():
        if player.player_id == member.player_id:
            return Caller.player(game_id, seat)
    return Caller.spectator(game_id)


Viewer = Annotated[Caller, Depends(seat_of)]


@site.get("/readyz")
async def ready() -> Response:
    return Response(status_code=200 if referee.healthy else 503)


@site.get("/sign-in")
async def ask_to_sign_in() -> Response:
    return HTMLResponse(PAGE.render())


@site.post("/sign-in")
async def sign_in(fields: Form) -> Response:
    """A name that is new to the club joins it."""
    name, password = fields.get("name", "").strip(), fields.get("password", "")
    if not (0 < len(name) <= 40 and name.isprintable() and password):
        raise Malformed("Give a name of up to 40 characters, and a password.")
    club.execute(
        "INSERT OR IGNORE INTO members VALUES (?, ?, NULL, ?)",
        (secrets.token_hex(8), name, secrets.token_hex()),
    )
    [(player_id, session)] = club.execute("SELECT id, session FROM members WHERE name = ?", [name])
    digest = await asyncio.to_thread(
        hashlib.scrypt, password.encode(), salt=player_id.encode(), n=2**14, r=8, p=1
    )
    club.execute("UPDATE members SET password = ? WHERE id = ? AND password IS NULL", (digest, player_id))
    if not club.execute(
        "SELECT 1 FROM members WHERE id = ? AND password = ?", (player_id, digest)
    ).fetchall():
        return PlainTextResponse("That is not this member's password.", 403)
    response = RedirectResponse("/", 303)
    response.set_cookie("session", session, httponly=True, samesite="lax")
    return response


@site.post("/sign-out")
async def sign_out(member: Member) -> Response:
    """On every device, since the member's session gets a new secret."""
    club.execute("UPDATE members SET session = ? WHERE id = ?", (secrets.token_hex(), member.player_id))
    response = RedirectResponse("/sign-in", 303)
    response.delete_cookie("session")
    return response


@site.get("/")
async def home(member: Member) -> Response:
    mine = [member.player_id]
    page = PAGE.render(
        member=member,
        games=await open_games(member.player_id),
        others=club.execute("SELECT id, name FROM members WHERE id <> ? ORDER BY name", mine).fetchall(),
        results=club.execute("SELECT * FROM results WHERE member = ? ORDER BY ended DESC", mine).fetchall(),
        match=secrets.token_hex(16),
    )
    return HTMLResponse(page, headers={"Cache-Control": "no-store"})


@site.post("/tables")
async def open_table(member: Member, fields: Form) -> Response:
    names = dict(club.execute("SELECT id, name FROM members"))
    players = {"S": member} | {
        seat: Player(fields[seat], names[fields[seat]]) for seat in "WNE" if fields.get(seat) in names
    }
    if len(set(players.values())) < len(players):
        raise Malformed("A member can take only one seat.")
    rules = Rules.preset("standard").amended({"max_hands": fields.get("hands", "4")})
    setup = Setup(rules, players=players, bots=[seat for seat in "WNE" if seat not in players])
    # The form's own id: sent twice, it opens one table.
    created = await referee.create_game(operator, setup, request_id=fields.get("match", ""))
    for seat in players:
        expect_back(Caller.player(created.game_id, seat))
    return RedirectResponse(f"/tables/{created.game_id}", 303)


@site.get("/tables/{game_id}")
async def table(viewer: Viewer) -> Response:
    page = PAGE.render(viewer=viewer, token=await referee.issue_token(viewer), millis=GRACE_SECONDS * 250)
    return HTMLResponse(page, headers={"Cache-Control": "no-store"})


@site.post("/tables/{game_id}/here", status_code=204)
async def still_here(viewer: Viewer) -> None:
    if viewer.seat:
        # One who chose to step away at the table is still expected, and stays away.
        place = viewer.game_id, viewer.seat
        if not club.execute("SELECT 1 FROM expected WHERE game_id = ? AND seat = ?", place).fetchall():
            await referee.set_away(viewer, away=False)
        expect_back(viewer)


@site.exception_handler(Refused)
@site.exception_handler(Malformed)
async def explain(request: Request, error: Exception) -> Response:
    return PlainTextResponse(str(error), 400)


class Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        referee.end_watches()  # uvicorn waits for open streams before it ends the lifespan
        await super().shutdown(sockets)


port = socket.create_server(("127.0.0.1", int(sys.argv[2])))
print(f"The club is at http://127.0.0.1:{port.getsockname()[1]}/", flush=True)
with suppress(KeyboardInterrupt):
    Server(uvicorn.Config(site, log_level="warning")).run([port])
