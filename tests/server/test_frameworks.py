"""The app under other frameworks' routers and middleware."""

import json

import pytest
from channels.routing import URLRouter
from django.conf import settings
from django.urls import path, re_path
from starlette.middleware.gzip import GZipMiddleware

from referee.server import asgi
from referee.service import Referee
from referee.store import MemoryStore
from tests.server.test_pages import check_pages, hosting
from tests.service.hosting import KEYS
from tests.web_channel import envelope, fetch, post


@pytest.mark.parametrize(("route", "prefix"), [(path, "whist/"), (re_path, "^whist/"), (re_path, "^whist")])
async def test_the_app_works_under_django_channels(route, prefix):
    def visit(url):
        check_pages(f"{url}whist/")
        assert json.loads(post(f"{url}whist/", "CreateGame").body)["hostToken"]
        assert prefix.endswith("/") or fetch(f"{url}whist").status == 307

    if not settings.configured:
        settings.configure(USE_I18N=False)
    async with Referee(MemoryStore(), KEYS) as referee:
        await hosting(URLRouter([route(prefix, asgi(referee, open=True))]), visit)


async def test_a_stream_names_its_encoding_so_that_no_middleware_compresses_it():
    """Before 1.5, Starlette holds back what it compresses until it has a buffer full."""

    def visit(url):
        for kind in ("application/connect+proto", "application/grpc-web"):
            response = post(url, "WatchGame", envelope(b""), content_type=kind, accept_encoding="gzip")
            assert response.headers["content-encoding"] == "identity"

    async with Referee(MemoryStore(), KEYS) as referee:
        await hosting(GZipMiddleware(asgi(referee), minimum_size=1), visit)


async def test_a_referee_that_is_stopping_lives_but_is_not_ready():
    def visit(url):
        assert [fetch(url + probe).status for probe in ("healthz", "readyz")] == [200, 503]

    async with Referee(MemoryStore(), KEYS) as referee:
        referee.end_watches()
        await hosting(asgi(referee), visit)
