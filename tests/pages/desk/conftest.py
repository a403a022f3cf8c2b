import pytest

from tests.pages.visitors import CLUB, PHONE


@pytest.fixture
def desk(visit, server):
    def open_desk(screen=PHONE, url=None, **options):
        page = visit(f"{url or server.url.replace('127.0.0.1', CLUB)}#desk", screen, instant=False, **options)
        page.wait_for_selector("textarea")
        return page

    return open_desk
