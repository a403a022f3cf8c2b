"""Bid Whist as a PettingZoo environment, for training a bot. See docs/environment.md."""

try:
    from referee.env.environment import BidWhistEnv, env
except ModuleNotFoundError as error:
    raise ImportError("referee.env needs the `env` extra: pip install 'bid-whist-referee[env]'") from error
from referee.env.actions import ACTIONS
from referee.env.observation import FIELDS, Observation
from referee.env.policies import Policy, player

__all__ = ["ACTIONS", "FIELDS", "BidWhistEnv", "Observation", "Policy", "env", "player"]
