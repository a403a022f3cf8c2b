import copy
import pickle
import random
import re
import subprocess
import sys

import pytest

pytest.importorskip("pettingzoo", reason="PettingZoo does not install on the newest Python")

import numpy as np
from pettingzoo.test import api_test, seed_test
from pettingzoo.utils import conversions, wrappers

from referee import CLAIM, CONCEDE, PASS, Card, Deal, Discard, Game, Malformed, Refused, Rules, Seat
from referee.bots import choose
from referee.engine.cards import ALL_CARDS, deck
from referee.engine.outcome import move_in
from referee.engine.rules import PRESETS
from referee.env import ACTIONS, FIELDS, env, player
from referee.protocol import Setup
from tests.engine.test_secrecy import hidden_swap, twin
from tests.needs import ROOT
from tests.server.tables import Table
from tests.strategies import random_move, whole_games
from tests.test_docs import blocks

PAGE = "docs/environment.md"
# PettingZoo advises against a dict of spaces, though its own card games have one, and against names like "N".
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")


def allowed(observation):
    return observation["action_mask"].nonzero()[0].tolist()


def make(table, move):
    for each in move.cards if isinstance(move, Discard) else [move]:
        table.step(ACTIONS.index(each))


def play_out(table, rng):
    """Gives each agent's reward."""
    rewards = {}
    for agent in table.agent_iter():
        observation, rewards[agent], over, _, _ = table.last()
        assert over or rewards[agent] == 0
        table.step(None if over else rng.choice(allowed(observation)))
    return rewards


def field(table, agent, name):
    return table.observe(agent)["observation"][FIELDS[name]]


def ones(table, agent, name):
    return field(table, agent, name).nonzero()[0].tolist()


def cards(table, agent, name):
    return {ALL_CARDS[place] for place in ones(table, agent, name)}


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("settings", [{}, {"episode": "game", "bots": "EW"}], ids=["hand", "game"])
def test_pettingzoos_own_tests(preset, settings):
    api_test(env(PRESETS[preset], **settings), num_cycles=200)
    seed_test(lambda: env(PRESETS[preset], **settings), num_cycles=15)


@whole_games(25)
def test_the_mask_is_the_legal_moves_under_any_rules(rules, seed):
    table, game, rng = env(rules), Game(rules, seed=seed), random.Random(seed)
    table.reset(seed=seed)
    while not game.results:
        observation = table.observe(game.turn)
        legal = game.legal_cards() or game.legal_moves()
        assert {ACTIONS[action] for action in allowed(observation)} == {*legal, *game.optional_moves()}
        assert table.agent_selection == game.turn and not allowed(table.observe(game.turn.left))
        assert table.observation_space(game.turn).contains(observation)
        with pytest.raises(Refused):
            table.step(rng.choice((observation["action_mask"] == 0).nonzero()[0]))
        make(table, move := random_move(game, rng))
        game.move(game.turn, move)
    lead = game.results[0].points["NS"] - game.results[0].points["EW"]
    assert play_out(table, rng) == {"N": lead, "E": -lead, "S": lead, "W": -lead}


def table_at(game):
    dealt, table = game.events[1], env(game.rules, episode="game")
    deal = Deal(dealt.hands, dealt.kitty, dealt.draw_order)
    table.reset(seed=0, options={"deals": [deal], "dealer": dealt.dealer})
    for _, move in filter(None, map(move_in, game.events)):
        make(table, move)
    return table


@whole_games(40)
def test_hidden_cards_change_no_observation(rules, seed):
    rng, game = random.Random(seed), Game(rules, seed=seed)
    game.move(game.turn, game.legal_moves()[-1])  # so that the hand is not thrown in
    for _ in range(rng.choice([0, 3, 4, 5, rng.randrange(40)])):
        game.move(game.turn, random_move(game, rng))
    table = table_at(game)
    for viewer in Seat:
        other = table_at(twin(game, hidden_swap(game, viewer, rng)))
        assert other.game.events != table.game.events
        np.testing.assert_equal(other.observe(viewer), table.observe(viewer))
        assert viewer is not game.turn or other.render() == table.render()


def at_the_discard(rules=PRESETS["standard"], **settings):
    """North holds the top spades, East the hearts, South the diamonds and West the clubs. North has bid 4."""
    suited = deck(0)
    hands = {seat: suited[13 * place : 13 * place + 12] for place, seat in enumerate("NESW")}
    table = env(rules, **settings)
    deal = Deal(hands, "BJ LJ 2S 2H 2D 2C")
    table.reset(seed=0, options={"deals": [deal], "dealer": "W", "score": {"NS": 2, "EW": -3}})
    say(table, "4 downtown", "pass", "pass", "pass")
    return table


def say(table, *moves):
    for move in moves:
        table.step([str(each) for each in ACTIONS].index(move))


def test_a_discard_is_picked_one_card_at_a_time_and_unseen():
    table = at_the_discard()
    others = [table.observe(agent) for agent in "ESW"]
    say(table, "2H", "2D")
    assert cards(table, "N", "discards") == {"2H", "2D"} and len(cards(table, "N", "hand")) == 16
    assert {ACTIONS[action] for action in allowed(table.observe("N"))} == cards(table, "N", "hand")
    np.testing.assert_equal([table.observe(agent) for agent in "ESW"], others)
    assert "Discards: 2H 2D\n" in table.render()
    say(table, "2C", "KS", "QS", "JS")
    assert set(table.game.view("N").discards) == {"2H", "2D", "2C", "KS", "QS", "JS"}


def test_each_field_holds_what_the_manual_says():
    table = at_the_discard(Rules(downtown_ace="low"))
    say(table, "2H", "2D", "2C", "KS", "QS", "JS", "downtown spades", "BJ", "AH", "AD", "AC", "LJ", "KH")
    place = ALL_CARDS.index
    for_south = {
        "phase": [3],
        "turn": [0],
        "dealer": [1],
        "auction": [0, 15, 30 + 4, 30 + 9, 45],
        "bidder": [2],
        "level": [3],
        "direction": [1],
        "trump": [0],
        "aces_low": [0],
        "hand": list(range(place("KD"), place("2D"))),
        "kitty": [],
        "discards": [],
        "set_aside": [],
        "leader": [2],
        "trick": [2 * 54 + place("LJ"), 3 * 54 + place("KH")],
        "played": [place("AD"), 54 + place("AC"), 2 * 54 + place("BJ"), 3 * 54 + place("AH")],
        "trick_number": [place(card) for card in ("BJ", "AH", "AD", "AC")],
        "led": [place("BJ")],
        "books": [0],
        "score": [0, 1],
        "sets": [],
        "hands_scored": [],
    }
    assert {name: ones(table, "S", name) for name in FIELDS} == for_south
    assert [*field(table, "E", "books"), *field(table, "E", "score")] == [0, 2, -3, 2]
    assert cards(table, "N", "kitty") == {"BJ", "LJ", "2S", "2H", "2D", "2C"}
    say(table, "KD", "KC")
    assert field(table, "W", "trick_number")[place("KC")] == 2


def test_jokers_that_are_set_aside_are_shown_by_seat():
    table = at_the_discard(PRESETS["every-trick"])
    say(table, "2H", "2D", "2C", "KS", "QS", "JS", "downtown no trump")
    assert ones(table, "E", "set_aside") == [6, 7]
    assert "Kitty: BJ LJ 2S 2H 2D 2C\nSet aside: N BJ, N LJ\n" in table.render()


def test_a_claim_and_a_concession_are_actions_where_the_rules_allow_them():
    table = at_the_discard(Rules(claims=True))
    say(table, "2H", "2D", "2C", "KS", "QS", "JS", "downtown spades")
    assert [ACTIONS[action] for action in allowed(table.observe("N"))[-2:]] == [CLAIM, CONCEDE]
    say(table, "claim")
    assert table.rewards == {"N": 7, "E": -7, "S": 7, "W": -7}


def test_the_manual_lists_the_fields_and_actions_as_they_are():
    page = (ROOT / PAGE).read_text()
    rows = re.findall(r"^\| `(\w+)` \| (\d+) \| (\d+) \|", page, re.MULTILINE)
    assert rows == [(name, str(at.start), str(at.stop - at.start)) for name, at in FIELDS.items()]
    ranges = re.findall(r"^\| (\d+)(?: to (\d+))? \| `([^`]+)`(?: to `([^`]+)`)?", page, re.MULTILINE)
    numbers = [number for low, high, _, _ in ranges for number in range(int(low), int(high or low) + 1)]
    assert numbers == list(range(len(ACTIONS)))
    for low, high, first, last in ranges:
        assert (str(ACTIONS[int(low)]), str(ACTIONS[int(high or low)])) == (first, last or first)


def test_the_manuals_code_runs(capsys):
    exec("\n".join(blocks(PAGE, "python")), {})
    assert blocks(PAGE, "text")[0] in capsys.readouterr().out


def test_a_bad_action_changes_nothing():
    table = at_the_discard()
    say(table, "2H")
    before = table.observe("N")
    for action in (ACTIONS.index("2H"), ACTIONS.index("AH"), ACTIONS.index(PASS)):
        with pytest.raises(Refused):
            table.step(action)
    for action in (
        None,
        -1,
        len(ACTIONS),
        3.0,
        Card("AS"),
        True,
        np.array(3.0),
        np.array([3]),
        np.array([3, 4]),
    ):
        with pytest.raises(Malformed):
            table.step(action)
    np.testing.assert_equal(table.observe("N"), before)


@pytest.mark.parametrize(
    "settings",
    [
        {"rules": "classic"},
        {"episode": "trick"},
        {"bots": "NESW"},
        {"bot": "builtin"},
        {"render_mode": "rgb_array"},
    ],
)
def test_bad_settings_are_refused(settings):
    with pytest.raises(Malformed):
        env(**settings)


def test_a_step_outside_an_episode_asks_for_a_reset():
    table = env()
    with pytest.raises(RuntimeError, match="reset"):
        table.step(0)
    with pytest.raises(RuntimeError, match="reset"):
        play_out(table, random.Random(1))
    table.reset(seed=1)
    play_out(table, random.Random(1))
    with pytest.raises(RuntimeError, match="reset"):
        table.step(None)


def test_a_seed_fixes_the_later_episodes_too():
    def deals(seed):
        table, dealt = env(), []
        for each in (seed, None, None):
            table.reset(seed=each)
            dealt.append(table.game.view("N").hand)
        return dealt

    assert deals(5) == deals(np.int64(5)) and len({*deals(5), *deals(6)}) == 6


def test_a_misspelt_option_or_agent_is_pointed_out():
    table = env(bots="EW")
    with pytest.warns(UserWarning, match="'deal' is ignored"):
        table.reset(options={"deal": []})
    with pytest.raises(Malformed, match="in a dict"):
        table.reset(options=["deals"])
    with pytest.raises(Malformed, match="The agents are N, S"):
        table.observe("E")


def lowest_action(observation):
    return observation["action_mask"].argmax()


COPIERS = pytest.mark.parametrize(
    "copied", [copy.deepcopy, lambda table: pickle.loads(pickle.dumps(table))], ids=["deepcopy", "pickle"]
)


@COPIERS
def test_a_copy_plays_on_alike_and_apart(copied):
    table = at_the_discard(bot=player(lowest_action))
    say(table, "2H")
    other = copied(table)
    assert play_out(other, random.Random(1)) == play_out(table, random.Random(1))
    assert other.game.events == table.game.events
    table.reset(), other.reset()
    assert other.game.events == table.game.events


@COPIERS
def test_copies_that_were_never_seeded_deal_differently(copied):
    table = env()
    table.reset()
    other = copied(table)
    table.reset(), other.reset()
    assert other.game.events != table.game.events


def test_a_bots_illegal_move_is_not_blamed_on_the_agent():
    table = env(bots="EW", bot=lambda view, legal: Card("AS"))
    table.reset(seed=1, options={"dealer": "W"})
    with pytest.raises(RuntimeError, match="The bot in seat E chose an illegal move"):
        say(table, "pass")
    with pytest.raises(RuntimeError, match="reset"):
        say(table, "pass")
    assert len(table.game.view().auction) == 1


def test_a_wrapper_may_cut_an_episode_short():
    table = at_the_discard()
    table.truncations = dict.fromkeys(table.agents, True)
    for _ in table.agent_iter():
        table.step(None)
    assert not table.agents


def test_pettingzoos_wrappers_and_its_conversion_for_turns():
    table = wrappers.OrderEnforcingWrapper(wrappers.TerminateIllegalWrapper(env(bots="EW"), -20))
    table.reset(seed=1, options={"dealer": "W"})
    say(table, "claim")
    assert play_out(table, random.Random(1)) == {"N": -20, "S": 0}
    table = conversions.turn_based_aec_to_parallel(env(bots="EW"))
    seen, _ = table.reset(seed=1)
    while table.agents:
        seen, rewards, *_ = table.step({agent: lowest_action(seen[agent]) for agent in table.agents})
    assert rewards["N"] == rewards["S"] != 0


def test_the_highest_score_is_inside_the_observation_space():
    most = Rules(
        exchange=False, claims=True, boston_points=1000, no_trump_multiplier=2, target=0, max_hands=500
    )
    suited, table = deck(0), env(most, episode="game")
    hands = {seat: suited[13 * place : 13 * place + 12] for place, seat in enumerate("NESW")}
    deals = [Deal(hands, "BJ LJ 2S 2H 2D 2C")] * 500
    table.reset(seed=0, options={"deals": deals, "score": {"NS": 10_000}})
    number = {str(move): action for action, move in enumerate(ACTIONS)}
    north = iter(["7 no trump", "uptown no trump", "claim"] * 500)
    while not table.game.over:
        table.step(number[next(north) if table.agent_selection == "N" else "pass"])
    assert field(table, "N", "score")[0] == 1_010_000
    assert table.observation_space("N").contains(table.observe("N"))


def test_a_game_against_the_built_in_bot_rewards_the_winners():
    table = env(episode="game", bots="ESW")
    table.reset(seed=3)
    assert play_out(table, random.Random(3)) == {"N": 1 if table.game.winner == "NS" else -1}
    game = Game(seed=3)
    for seat, move in filter(None, map(move_in, table.game.events)):
        assert seat == "N" or move == choose(game.view(seat), game.legal_moves())
        game.move(seat, move)
    assert game.over


@pytest.mark.slow
def test_a_player_shows_its_policy_the_observations_of_training(server):
    rules, seen = Rules(max_hands=2, target=0), []

    def policy(observation):
        seen.append(observation)
        return allowed(observation)[-1]  # the highest bid, so that it discards too

    deals = [Deal.shuffled(rules, seed) for seed in range(2)]
    served = Table(server, Setup(rules, dealer="W", deals=deals, pause=True))
    while not served.view().end:
        for seat in Seat:
            if (view := served.view(seat)).prompt.legal_moves:
                served.move(seat, (player(policy) if seat == "N" else choose)(view, view.prompt.legal_moves))
    table = env(rules, episode="game", bots="ESW")
    table.reset(options={"deals": deals, "dealer": "W"})
    for observation in seen:
        np.testing.assert_equal(table.observe("N"), observation)
        table.step(allowed(observation)[-1])
    assert table.game.over and field(table, "N", "hands_scored") == 2 and field(table, "N", "sets")[0] == 2


@pytest.mark.slow
def test_without_the_extra_the_error_says_what_to_install():
    code = "import sys; sys.modules['gymnasium'] = None; import referee.env"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "bid-whist-referee[env]" in done.stderr.splitlines()[-1]
