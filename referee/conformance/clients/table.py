"""One check's game: a referee of its own, the client in North's seat, and a script in the other three."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager

from referee.client_command import ClientCommand, ClientProcess, exit_text
from referee.conformance.clients import citations
from referee.conformance.clients.citations import Citation
from referee.conformance.clients.proxy import LOOPBACK, Proxy
from referee.conformance.clients.tap import Tap
from referee.conformance.clients.witness import Fault, Witness
from referee.engine.refusals import Refused
from referee.engine.seats import Seat
from referee.engine.state import BETWEEN_HANDS, BIDDING, DECLARING, DISCARDING, PLAYING
from referee.protocol import GameView, Setup
from referee.protocol.setup import GivenMove
from referee.server.addresses import Address
from referee.server.node import serving
from referee.service import Caller, Keys, Limits, Referee
from referee.store import MemoryStore

CLIENT, OTHERS = Seat.N, (Seat.E, Seat.S, Seat.W)
_POLL_SECONDS = 0.005
_LIMITS = Limits(requests_per_second=1_000_000)  # the other seats move at once, and so may the client
_TASKS = {
    BIDDING: "bid",
    DECLARING: "declare",
    DISCARDING: "discard",
    PLAYING: "play a card",
    BETWEEN_HANDS: "send ready",
}


class Table:
    """A method that waits for the client raises `Fault` if it errs, exits, or takes over `timeout` seconds."""

    referee: Referee
    proxy: Proxy
    client: ClientProcess
    host: Caller

    def __init__(self, timeout: float, is_interrupted: Callable[[], bool]) -> None:
        self.witness = Witness()
        self.occasion, self.citation = "", citations.JOIN
        self.joined = False
        self._timeout, self._is_interrupted = timeout, is_interrupted
        self._tap = Tap(self.witness)
        self._store, self._keys = MemoryStore(), Keys()
        self._server = AsyncExitStack()
        self._players: dict[Seat, Caller] = {}

    @asynccontextmanager
    async def opened(self, setup: Setup, command: ClientCommand) -> AsyncIterator[None]:
        """Starts the client. None of its calls is answered before the block first waits."""
        async with AsyncExitStack() as stack:
            stack.push_async_callback(self.stop_server)
            await self.start_server()
            created = await self.referee.create_game(Caller.operator(), setup)
            self.host = Caller.host(created.game_id)
            for seat in OTHERS:
                joined = await self.referee.join_game(await self.referee.authenticate(created.invites[seat]))
                self._players[seat] = await self.referee.authenticate(joined.token)
            self.proxy = stack.enter_context(Proxy(await stack.enter_async_context(self._tap.serving())))
            self.client = stack.enter_context(command.start(created.invites[CLIENT], self.proxy.address))
            yield

    async def start_server(self) -> None:
        enter = self._server.enter_async_context
        self.referee = await enter(Referee(self._store, self._keys, limits=_LIMITS))
        self._tap.connect(str(await enter(serving(self.referee, Address(LOOPBACK, 0)))))

    async def stop_server(self) -> None:
        await self._server.aclose()

    def after(self, occasion: str, citation: Citation) -> None:
        """Names what has just happened. A later fault is reported as coming "after" it."""
        if self.witness.fault is None:
            self.occasion, self.citation = occasion, citation

    async def view(self, seat: Seat | None = None) -> GameView:
        """As one of the other seats sees the game, or else the host. Raises `Fault` if the client has erred."""
        view = await self.referee.get_game(self._players[seat] if seat else self.host)
        if self.witness.fault:
            raise self.witness.fault
        if view.end and view.end.seat is CLIENT:
            raise Fault("resigned, so the check could not be finished")
        return view

    async def wait_for(self, task: str, done: Callable[[GameView], object]) -> GameView:
        """`task` is what the client has to do meanwhile."""
        deadline = time.monotonic() + self._timeout
        while True:
            if self._is_interrupted():
                raise KeyboardInterrupt
            exited = self.client.exited.done()  # before the view, which then has all that the client did
            view = await self.view()
            if done(view):
                return view
            if exited:
                raise Fault(f"{exit_text(self.client.exited.result())} when it should {task}")
            if time.monotonic() > deadline:
                raise Fault(f"did not {task} within {self._timeout:g} seconds")
            await asyncio.sleep(_POLL_SECONDS)

    async def join(self) -> None:
        if not self.joined:
            await self.wait_for("join the game", lambda view: CLIENT in view.players)
            self.joined = True
            if not self.occasion:
                self.citation = citations.LISTED_MOVES

    async def play_until(self, reached: Callable[[GameView], object]) -> GameView:
        """Or to the end. The other seats make their first legal move, which in the auction is a pass."""
        await self.join()
        while not reached(view := await self.view()) and not view.end:
            if view.turn in OTHERS:
                await self.move_now(view.turn, (await self.view(view.turn)).prompt.legal_moves[0])
            else:
                await self.wait_for(_TASKS[view.phase], lambda now: now.prompt.seq > view.prompt.seq)
        return view

    async def move(self, seat: Seat, *moves: GivenMove) -> None:
        """Makes each move when the seat is next on turn."""
        for move in moves:
            await self.play_until(lambda view: view.turn is seat)
            await self.move_now(seat, move)

    async def move_now(self, seat: Seat, move: GivenMove) -> None:
        try:
            await self.referee.make_move(self._players[seat], move)
        except Refused:
            await self.view()  # the client may just have resigned
            raise

    async def finish(self) -> None:
        """Plays to the end of the game, at which the client must exit with status 0."""
        await self.play_until(lambda view: False)
        if not self.occasion:
            self.after("the game ended", citations.GAME_END)
        await self.wait_for("exit at game_ended", lambda view: self.client.exited.done())
        if status := self.client.exited.result():
            raise Fault(f"{exit_text(status)} at the end of the game, where status 0 was expected")
