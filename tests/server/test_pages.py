"""The pages, the guard against other sites, and the app inside another."""

import asyncio
import gzip
import json
import re
import socket

import pytest
import uvicorn
from fastapi import FastAPI

from referee.engine.refusals import Malformed
from referee.server import asgi
from referee.server.files import PAGES
from referee.server.origins import parse_origin
from referee.service import Referee
from referee.store import MemoryStore
from tests.servers import WEB, Server
from tests.service.hosting import KEYS
from tests.web_channel import fetch, post

FRIEND = "https://club.example"


@pytest.fixture(scope="module")
def friendly(tmp_path_factory):
    with Server(
        tmp_path_factory.mktemp("friendly"), *WEB, "--open", "--allow-origin", "HTTPS://Club.example:443/"
    ) as server:
        yield server


def check_pages(url):
    """The start page and all that it links to. Returns their responses."""
    page = fetch(url)
    links = re.findall(r'(?:src|href)="\./([^"]+)"', page.body.decode())
    linked = [fetch(url + link) for link in links]
    assert any(link.endswith(".js") for link in links)
    assert [each.body for each in (page, *linked)] == [
        (PAGES / name).read_bytes() for name in ("index.html", *links)
    ]
    return page, dict(zip(links, linked, strict=True))


def test_the_page_is_checked_each_time_and_its_assets_are_kept(server):
    page, linked = check_pages(server.url)
    assert (page.headers["content-type"], page.headers["cache-control"]) == (
        "text/html; charset=utf-8",
        "no-cache",
    )
    for link, response in linked.items():
        assert ("immutable" in response.headers["cache-control"]) == link.startswith("assets/")
        assert ("javascript" in response.headers["content-type"]) == link.endswith(".js")
    again = fetch(server.url, if_none_match=page.headers["etag"])
    assert (again.status, again.body) == (304, b"")
    assert fetch(server.url, if_none_match='W/"older"').body == page.body
    assert fetch(server.url, "HEAD").headers["content-length"] == str(len(page.body))


def test_a_page_is_compressed_for_whoever_takes_it(server):
    plain = fetch(server.url, accept_encoding="br, gzip;q=0").body
    assert gzip.decompress(fetch(server.url, accept_encoding="gzip;q=0.5, br").body) == plain


def test_a_page_may_load_nothing_from_elsewhere_and_only_friends_may_frame_it(friendly):
    headers = fetch(friendly.url).headers
    policy = {
        name: sources for name, *sources in map(str.split, headers["content-security-policy"].split(";"))
    }
    assert policy.pop("frame-ancestors") == ["'self'", FRIEND]
    assert (policy["default-src"], policy["script-src"]) == (["'none'"], ["'self'"])
    assert {source for sources in policy.values() for source in sources} == {"'none'", "'self'", "data:"}
    assert headers["x-content-type-options"] == "nosniff"


@pytest.mark.parametrize("path", ["../web.py", "%2e%2e/web.py", "assets/", "assets/../index.html", "%00"])
def test_no_path_leads_out_of_the_pages(server, path):
    assert fetch(server.url + path).status == 404


@pytest.mark.parametrize(
    ("path", "up"), [("{}", ""), ("%23{}", ""), ("%2523{}.", ""), ("%23{}/", "../"), ("{}%22%3E%3Cb%3E", "")]
)
def test_a_link_that_lost_its_hash_sign_is_explained_and_not_logged(server, path, up):
    token = json.loads(post(server.url, "CreateGame").body)["hostToken"]
    page = fetch(server.url + path.format(token))
    assert (page.status, page.headers["content-type"]) == (404, "text/html; charset=utf-8")
    assert (page.headers["cache-control"], page.headers["referrer-policy"]) == ("no-store", "no-referrer")
    assert re.search(rf'<a href="\./{up}#{token}">Open', page.body.decode())
    assert token not in server.log


@pytest.mark.parametrize(
    "origin",
    ["https://other.example", "http://club.example", f"{FRIEND}.other.example", "http://127.0.0.1:1", "null"],
)
def test_another_sites_page_gets_nothing(friendly, origin):
    asking = fetch(f"{friendly.url}referee.v1.RefereeService/CreateGame", "OPTIONS", origin=origin)
    for response in (
        asking,
        post(friendly.url, "CreateGame", origin=origin),
        fetch(friendly.url, origin=origin),
    ):
        assert (response.status, response.headers["access-control-allow-origin"]) == (403, None)
        assert "--allow-origin" in json.loads(response.body)["message"]


def test_an_allowed_page_may_call_and_read_answers_and_refusals(friendly):
    wanted = "authorization,content-type"
    url = f"{friendly.url}referee.v1.RefereeService/GetGame"
    asking = fetch(url, "OPTIONS", origin=FRIEND, access_control_request_headers=wanted)
    assert asking.headers["access-control-allow-headers"] == wanted
    responses = [asking, *(post(friendly.url, rpc, origin=FRIEND) for rpc in ("CreateGame", "GetGame"))]
    assert [(each.status, each.headers["access-control-allow-origin"]) for each in responses] == [
        (status, FRIEND) for status in (204, 200, 401)
    ]


def test_our_own_page_may_call_also_through_a_proxy_that_changes_the_host(server):
    own = server.url.rstrip("/")
    assert post(server.url, "ListPresets", origin=own).status == 200
    assert post(server.url, "ListPresets", origin=FRIEND, sec_fetch_site="same-origin").status == 200
    assert post(server.url, "ListPresets", origin=own, sec_fetch_site="cross-site").status == 403


def test_an_open_server_on_loopback_answers_only_to_its_own_names(friendly):
    ours = ("localhost:8080", "LOCALHOST.", "whist.localhost", "127.0.0.1", "[::1]:1", "club.example")
    others = (
        "other.example",
        "localhost.other.example",
        "127.0.0.1.other.example",
        "192.0.2.1",
        "",
        "a@localhost",
    )
    for host in (*ours, *others):
        responses = (
            fetch(friendly.url, host=host),
            post(friendly.url, "CreateGame", host=host, origin=f"http://{host}"),
        )
        assert [each.status for each in responses] == [200 if host in ours else 403] * 2, host


@pytest.mark.parametrize("text", ["*", "club.example", f"{FRIEND}/whist", f"{FRIEND}; script-src *", "null"])
def test_what_is_no_origin_is_refused(text):
    with pytest.raises(Malformed, match="is not an origin"):
        parse_origin(text)


async def hosting(app, visit):
    """Serves the app while a thread visits its URL."""
    port = socket.create_server(("127.0.0.1", 0))
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, lifespan="off"))
    serving = asyncio.create_task(server.serve([port]))
    try:
        await asyncio.to_thread(visit, f"http://127.0.0.1:{port.getsockname()[1]}/")
    finally:
        server.should_exit = True
        await serving


@pytest.mark.parametrize("prefix", ["/games/whist", "/referee"])
async def test_the_app_works_inside_another_under_any_prefix(prefix, caplog):
    caplog.set_level("INFO", "uvicorn.access")

    def visit(url):
        check_pages(url)
        assert b"#seat_secret" in fetch(f"{url}%23seat_secret").body
        assert fetch(url.rstrip("/")).status == 307
        assert json.loads(post(url, "CreateGame").body)["hostToken"]
        assert post(url, "CreateGame", host="other.example").status == 403
        assert json.loads(post(url.replace(prefix, "/closed"), "GetServerInfo", host="other.example").body)[
            "version"
        ]
        assert post(url.replace(prefix, "/closed"), "CreateGame").status == 401

    async with Referee(MemoryStore(), KEYS) as referee:
        site = FastAPI()
        site.mount(prefix, asgi(referee, open=True))
        site.mount("/closed", asgi(referee))
        await hosting(site, lambda url: visit(f"{url}{prefix[1:]}/"))
    assert f"GET {prefix}/%28link%29" in caplog.text and "secret" not in caplog.text
