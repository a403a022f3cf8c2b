"""The example site on two nodes, behind each proxy."""

import pytest

from tests.embedding.club import Member, club_site, results
from tests.front import PROXIES, front
from tests.operations.probes import until
from tests.pages.test_club_site import Framed
from tests.pages.visitors import button, due, hand_of, play_until

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("name", PROXIES)
def test_a_member_plays_on_when_the_games_node_is_lost(name, visit, tmp_path, postgres_url):
    with (
        club_site(tmp_path, database=postgres_url) as first,
        club_site(tmp_path, database=postgres_url) as second,
        front(name, tmp_path, [first[0], second[0]]) as proxy,
    ):
        ada = visit(proxy.url, ignore_https_errors=True)
        ada.get_by_label("Name").fill("Ada")
        ada.get_by_label("Password").fill("secret")
        button(ada, "Sign in or join").click()
        ada.get_by_label("Most hands").fill("1")
        button(ada, "Deal").click()
        table = Framed(ada)
        play_until([table], lambda: 0 < len(hand_of(table)) <= 9)
        _, process = (first, second)[proxy.node_of(ada.url.rpartition("/")[2])]
        process.kill()
        play_until([table], lambda: due(table) == "over")
        [(member, outcome)] = until(lambda: results(tmp_path))
        assert member == "Ada" and outcome in ("won", "lost")


def test_a_member_who_is_covered_by_one_node_comes_back_at_the_other(tmp_path, postgres_url):
    with (
        club_site(tmp_path, database=postgres_url, grace=600) as (patient, _),
        club_site(tmp_path, database=postgres_url, grace=0.1) as (hasty, _),
    ):
        ada, ben = Member(patient, "Ada"), Member(patient, "Ben")
        [ben_id] = ada.others()
        table = ada.ask("tables", W=ben_id).headers["location"]
        ben.url = hasty
        ben.ask(f"{table}/here", still="here")
        until(lambda: ada.call(table, "GetGame").get("view").get("away"))
        ben.url = patient
        ben.ask(f"{table}/here", still="here")
        assert not ada.call(table, "GetGame")["view"].get("away")
