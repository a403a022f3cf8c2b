"""`Game` behind PettingZoo's interface for games in which the agents take turns (AEC)."""

import random
import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

from gymnasium import spaces
from pettingzoo import AECEnv

from referee.bots import choose
from referee.dealing import seed_bytes
from referee.engine.cards import Card
from referee.engine.moves import Move
from referee.engine.notation import parse_seat
from referee.engine.refusals import Malformed, Refused, quoted
from referee.engine.rules import PRESETS, Rules
from referee.engine.seats import SEATS, Seat
from referee.env.actions import ACTIONS, take
from referee.env.observation import Observation, observation_space, observe
from referee.env.policies import Chooser
from referee.env.text import view_text
from referee.game import Game

_ONE_HAND = {"max_hands": 1, "ties": "stand"}
_RESET_OPTIONS = ("deals", "dealer", "score")


def _game_arguments(options: Mapping[str, Any]) -> dict[str, Any]:
    known = "The options of reset are deals, dealer and score"
    if not isinstance(options, Mapping):
        raise Malformed(f"{known}, in a dict, not {quoted(options)}.")
    for name in options:
        if name not in _RESET_OPTIONS:  # no error, because PettingZoo's api_test passes one of its own
            warnings.warn(f"{known}, so {quoted(name)} is ignored.", stacklevel=3)
    return {name: options[name] for name in _RESET_OPTIONS if name in options}


class BidWhistEnv(AECEnv[str, Observation, int]):
    """The agents are the seats, `N`, `E`, `S` and `W`, less those in `bots`, for which `bot` moves.

    An episode is one hand, rewarded with the team's points less the other team's, or one game, rewarded with
    1 for a win and -1 for a loss. An illegal action raises `Refused` and changes nothing.
    """

    metadata = {"name": "bid_whist_v0", "render_modes": ["ansi", "human"], "is_parallelizable": False}  # noqa: RUF012

    def __init__(
        self,
        rules: Rules = PRESETS["standard"],
        *,
        episode: Literal["hand", "game"] = "hand",
        bots: Iterable[str] = (),
        bot: Chooser = choose,
        render_mode: Literal["ansi", "human"] | None = None,
    ) -> None:
        if not isinstance(rules, Rules):
            raise Malformed(f"Expected Rules, such as Rules.preset('classic'), not {quoted(rules)}.")
        if episode not in ("hand", "game"):
            raise Malformed(f"An episode is a 'hand' or a 'game', not {quoted(episode)}.")
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise Malformed(f"render_mode is 'ansi', 'human' or None, not {quoted(render_mode)}.")
        if not callable(bot):
            raise Malformed(f"bot is a function of a view and the legal moves, not {quoted(bot)}.")
        self._one_hand = episode == "hand"
        self._rules = rules.amended(_ONE_HAND) if self._one_hand else rules
        self._bots, self._bot = {parse_seat(seat) for seat in bots}, bot
        self._seats = {seat.value: seat for seat in SEATS if seat not in self._bots}
        if not self._seats:
            raise Malformed("Leave at least one seat out of bots, for an agent.")
        # None until a seed is given, or the copies that a vectorized trainer makes would all deal alike.
        self._seeds: random.Random | None = None
        self._game: Game | None = None
        self._legal: Sequence[Move] = ()
        self._picked: list[Card] = []
        self.render_mode = render_mode
        self.possible_agents = list(self._seats)
        self.observation_spaces: dict[str, spaces.Space[Any]] = {
            agent: observation_space() for agent in self._seats
        }
        self.action_spaces: dict[str, spaces.Space[Any]] = {
            agent: spaces.Discrete(len(ACTIONS)) for agent in self._seats
        }
        self._reset_agents()

    def _reset_agents(self) -> None:
        self.agents = self.possible_agents.copy()
        self.agent_selection = self.agents[0]
        self.rewards = dict.fromkeys(self.agents, 0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    @property
    def game(self) -> Game:
        """The episode's game, hidden cards and all. It is there to read or save: move only with `step`."""
        if self._game is None:
            raise RuntimeError("Call reset() first.")
        return self._game

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> None:
        """A seed deals as `Game(seed=seed)` does, and also fixes the episodes that follow without one."""
        drawn = self._seeds.randbytes(32) if self._seeds and seed is None else seed
        self._game = Game(self._rules, seed=drawn, **_game_arguments(options or {}))
        if seed is not None:
            self._seeds = random.Random(seed_bytes(seed))
        self._reset_agents()
        self._next_turn(self._game)
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> Observation:
        if agent not in self._seats:
            raise Malformed(f"{quoted(agent)} is not an agent. The agents are {', '.join(self._seats)}.")
        view = self.game.view(self._seats[agent])
        if view.turn is view.seat:
            return observe(view, self._legal, self._picked)
        return observe(view, ())

    def step(self, action: int | None) -> None:
        game, agent = self.game, self.agent_selection
        if not self.agents:
            raise RuntimeError("The episode is over. Call reset() for the next.")
        if self.terminations[agent] or self.truncations[agent]:  # a wrapper may have ended the episode
            self._was_dead_step(action)  # type: ignore[arg-type]
            return
        if game.turn in self._bots:
            raise RuntimeError("A bot failed to move, so this episode cannot go on. Call reset().")
        if action is None:
            raise Malformed("The action is None only once the episode is over.")
        move = take(action, self._legal, self._picked)
        if move is not None:
            game.move(game.turn, move)
            self._next_turn(game)
        if self.render_mode == "human":
            self.render()

    def _next_turn(self, game: Game) -> None:
        while (seat := game.turn) in self._bots:
            try:
                game.move(seat, self._bot(game.view(seat), game.legal_moves()))
            except (Refused, Malformed) as error:  # these would say that the agent's action had not counted
                raise RuntimeError(f"The bot in seat {seat} chose an illegal move: {error}") from error
        self._legal, self._picked = game.legal_moves(), []
        if seat is None:
            self.rewards = {agent: self._reward(game, self._seats[agent]) for agent in self.agents}
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
            return
        self.agent_selection = str(seat)
        if self._rules.claims and (optional := game.optional_moves()):
            self._legal = (*self._legal, *optional)

    def _reward(self, game: Game, seat: Seat) -> float:
        if self._one_hand:
            return sum(hand.points[seat.team] - hand.points[seat.team.other] for hand in game.results)
        return 0 if game.winner is None else 1 if game.winner is seat.team else -1

    def render(self) -> str | None:
        """The table as the selected agent sees it. It is printed in the mode "human", and else returned."""
        text = view_text(self.game.view(self.agent_selection), self._picked)
        if self.render_mode != "human":
            return text
        print(text, end="\n\n")
        return None

    def close(self) -> None:
        """There is nothing to release."""


env = BidWhistEnv
"""PettingZoo's usual name for what makes an environment."""
