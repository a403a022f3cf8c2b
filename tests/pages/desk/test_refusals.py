"""The desk behind a proxy that answers in the referee's place."""

import pytest
from playwright.sync_api import expect

from tests.pages.desk.director import paste
from tests.replay.replayed import RENEGE

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(("status", "said"), [(413, "larger than the proxy"), (504, "not answered in time")])
def test_a_proxys_refusal_is_shown_and_not_retried(desk, status, said):
    page, asked = desk(), []
    page.route("**/AuditFile", lambda route: asked.append(route.fulfill(status=status, body="<html>")))
    paste(page, RENEGE)
    expect(page.get_by_role("alert")).to_contain_text(said)
    assert len(asked) == 1 and not page.locator(".outage").count()


@pytest.mark.parametrize("to", ["desk", ""])
def test_leaving_the_ruling_ends_its_audit(desk, to):
    page = desk()
    page.route("**/AuditFile", lambda route: None)
    with page.expect_request("**/AuditFile"):
        paste(page, RENEGE)
    with page.expect_event("requestfailed", lambda request: request.url.endswith("AuditFile")):
        page.evaluate("to => { location.hash = to }", to)


def test_leaving_any_screen_ends_its_calls_and_their_outage(desk):
    page = desk()
    page.route("**/DescribeRules", lambda route: route.fulfill(status=502))
    page.evaluate("location.hash = 'new'")
    expect(page.locator(".outage")).to_be_visible()
    page.route("**/referee.v1.*/*", lambda route: None)  # so no answer ends the outage
    page.evaluate("location.hash = 'standings'")  # which makes no call of its own
    expect(page.locator(".outage")).to_have_count(0)
