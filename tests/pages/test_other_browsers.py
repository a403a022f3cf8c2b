"""A hand and the desk in Firefox and in WebKit, as Debian builds them. Playwright drives only its own builds."""

import os
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.common import TimeoutException
from selenium.webdriver.support.wait import WebDriverWait

from tests import needs
from tests.pages.games import AUCTION, KEEPING_ACES, ROUND_OF_TRUMPS, Game
from tests.pages.visitors import UNHURRIED
from tests.replay.replayed import STOPPED

_CORNER = "const {width, height} = arguments[0].getBoundingClientRect(); return [9 - width / 2, -height / 8]"


def firefox(stack):
    options = webdriver.FirefoxOptions()
    options.binary_location = needs.program("firefox-esr")
    options.add_argument("--headless")
    return webdriver.Firefox(options, webdriver.FirefoxService(needs.program("geckodriver")))


def webkit(stack):
    driver = needs.program("WebKitWebDriver")
    # It has no headless mode. Xvfb picks a free display, and prints its number.
    command = [needs.program("Xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x900x24"]
    screen = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
    stack.callback(screen.terminate)
    environment = {**os.environ, "DISPLAY": f":{screen.stdout.readline().strip()}"}
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")))
    options.add_argument("--automation")
    return webdriver.WebKitGTK(options, webdriver.WebKitGTKService(driver, env=environment))


class Visitor:
    def __init__(self, driver):
        self.driver = driver

    def open(self, url):
        self.driver.get("about:blank")
        self.driver.get(url)
        self.driver.execute_script(UNHURRIED)

    def find(self, selector, words=""):
        """Waits for the element that holds these words."""
        script = "return [...document.querySelectorAll(arguments[0])].find(it => it.textContent.includes(arguments[1]))"
        try:
            return WebDriverWait(self.driver, 60, 0.05).until(
                lambda driver: driver.execute_script(script, selector, words)
            )
        except TimeoutException:
            page = self.driver.execute_script("return document.body.innerText")
            pytest.fail(f"No {selector} has {words!r}. The page says: {page}")

    def press(self, words):
        self.find("button:enabled, label", words).click()

    def pick(self, card):
        slot = self.find(f".bottom .slot:enabled:has([data-card='{card}'])")
        offset = map(round, self.driver.execute_script(_CORNER, slot))
        webdriver.ActionChains(self.driver, duration=0).move_to_element_with_offset(
            slot, *offset
        ).click().perform()


@pytest.fixture(
    scope="module",
    params=[pytest.param(firefox, marks=pytest.mark.slow), pytest.param(webkit, marks=pytest.mark.long)],
)
def visitor(request):
    with ExitStack() as stack:
        driver = stack.enter_context(request.param(stack))
        driver.set_window_size(1200, 800)
        yield Visitor(driver)


def test_a_hand(server, client, visitor):
    game = Game(server, client)
    game.move(*AUCTION[:3])
    visitor.open(game.url)
    visitor.find(".segments label", "4").click()
    visitor.press("Bid 4 uptown")
    visitor.find(".status", "Pick 6 cards")
    for card in KEEPING_ACES[0].split()[1:]:
        visitor.pick(card)
    for words in ("Discard", "Spades", "Make spades trump"):
        visitor.press(words)
    visitor.find(".status", "Your lead")
    visitor.pick("BJ")
    visitor.find(".status", "West to play")
    game.move(*ROUND_OF_TRUMPS[1:])
    visitor.press("Claim the rest")
    visitor.find(".outcome", "13 books − 6 = 7 points")
    visitor.press("Replay")
    visitor.find(".verdict-word", "Clean")


def test_the_desk(server, visitor):
    visitor.open(f"{server.url}#desk")
    visitor.find("textarea").send_keys(f"{STOPPED}3. N: 4D KD 5D 6D".replace("\n", webdriver.Keys.RETURN))
    visitor.press("Get the ruling")
    visitor.find(".verdict-word", "Irregular")
    visitor.find("main", "reneged")
