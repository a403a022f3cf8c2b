"""The page in a real browser. Every test also shows that it made no request and logged no error."""

import random

import attrs
import pytest

from referee import Game, Rules
from referee.audit import audit
from referee.engine.cards import ALL_CARDS
from referee.engine.seats import SEATS
from referee.replay.html import render
from tests import needs
from tests.audit.served import Server
from tests.replay.replayed import BOOKS_ONLY, FORGOTTEN, RENEGE, TRICKSTER, TWO_BOOKS, saved
from tests.strategies import random_move

# What a screen reader is told of each card under each selector.
LABELS = """selectors => selectors.map(selector =>
    [...document.querySelectorAll(`${selector} :is(.card, .chip)`)].map(card => card.ariaLabel))"""
NAMED = {card.words: card for card in ALL_CARDS}


@pytest.fixture(scope="module")
def browser():
    chromium = needs.program("chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"]
        yield playwright.chromium.launch(executable_path=chromium, args=quiet)


@pytest.fixture(scope="module")
def tab(browser):
    return browser.new_page(offline=True, reduced_motion="reduce")


@pytest.fixture
def show(tab, tmp_path):
    path, troubles = tmp_path / "audit.html", []
    listeners = {
        "console": lambda message: troubles.append(message.text),
        "pageerror": lambda error: troubles.append(str(error)),
        "request": lambda request: request.url == path.as_uri() or troubles.append(request.url),
    }

    def open_page(*reports, width=1200):
        path.write_bytes(render([audit(it) if isinstance(it, str) else it for it in reports]).encode())
        tab.set_viewport_size({"width": width, "height": 700})
        tab.goto(path.as_uri())
        return tab

    open_page.troubles = troubles
    for event, listener in listeners.items():
        tab.on(event, listener)
    yield open_page
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert troubles == []


def labels(page, selector):
    return page.evaluate(LABELS, [selector])[0]


def said(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    return page.evaluate("document.getElementById('said').textContent")


def click(page, selector):
    page.dispatch_event(selector, "click")
    return said(page)


def two_hands():
    return Server(Rules(max_hands=2, target=0), seed=5).play()


def test_it_opens_on_the_verdict_with_the_offending_card_and_its_proof_marked(show):
    page = show(RENEGE)
    assert page.inner_text("body").startswith("Irregular")
    assert "West played 3D to a spade lead in trick 4, and the 5S in trick 8." in page.inner_text(".verdict")
    assert "who give 3 books to NS" in page.inner_text(".verdict")
    assert labels(page, "#trick") == ["ace of spades, by South", "3 of diamonds, by West, the offending card"]
    assert "5 of spades, the proof" in labels(page, "#seat-W")
    assert [each for each in labels(page, "#tricks") if "the " in each] == [
        "3 of diamonds, wins, the offending card",
        "5 of spades, the proof",
    ]
    assert [row.split() for row in page.locator(".sheet tbody tr").all_inner_texts()[:2]] == [
        ["1", "West,", "4", "uptown", "diamonds", "made", "as", "played", "3", "10", "0", "+4", "–", "–"],
        ["As", "ruled", "6", "7", "0", "-4", "2", "-3"],
    ]


@pytest.mark.slow
def test_buttons_and_keys_step_and_jump(show):
    page = show(RENEGE)
    for action, key, there in [
        ("next", "ArrowRight", "North plays the 3 of spades."),
        ("back", "ArrowLeft", "South plays the ace of spades."),
        ("trickNext", "Shift+ArrowRight", "West wins trick 4."),
        ("trickBack", "Shift+ArrowLeft", "South wins trick 3."),
        ("start", "Home", "North deals."),
        ("end", "End", "As played: EW make 4 uptown diamonds, with 10 books."),
    ]:
        assert said(page, "f", key) == there
        assert click(page, ".findings button") == "West plays the 3 of diamonds."
        assert click(page, f"[data-action={action}]") == there
    assert "who give 3 books to NS" in page.inner_text("#flagged")
    assert said(page, "Home", "ArrowLeft") == "North deals."
    page.click("[aria-label='Show trick 8']")
    assert said(page) == "South wins trick 8."
    page.fill("#step", "2")
    assert said(page) == "South bids 3 no trump."
    assert page.inner_text("#bids").split("\n") == ["East 3 uptown", "South 3 no trump"]
    assert said(page, "ArrowRight") == "West bids 4 uptown."  # once, though the slider has the focus


@pytest.mark.slow
def test_hands_are_reached_by_list_key_and_score_sheet(show):
    page = show(two_hands().export())

    def hand_after(*keys):
        said(page, *keys)
        return page.input_value("#hand")

    assert [hand_after(*keys) for keys in (["]"], ["]"], ["["], ["End", "ArrowRight"], ["ArrowLeft"])] == [
        *"22121"
    ]
    page.select_option("#hand", "2")
    assert said(page).endswith("deals.")
    click(page, "[aria-label='Show hand 1 on the table']")
    assert hand_after() == "1"
    assert "Chain: all" in page.inner_text(".proved")
    assert "Origin is unchecked" in page.inner_text(".unchecked")


def test_each_seat_is_shown_just_what_it_saw_live(show, tmp_path):
    rules = Rules.preset("every-trick", max_hands=1)
    game, rng, live = Game(rules, seed=1), random.Random(1), {}
    game.bid(game.turn, "6 uptown no trump")
    while len(live) < 14:
        live[len(game.events) - 2] = {seat: game.view(seat) for seat in SEATS}, game.legal_cards()
        game.move(game.turn, random_move(game, rng))
    assert game.view().set_aside
    page = show(saved(game, tmp_path))
    places = ["#kitty", "#discards", "#aside", "#tricks", *(f"#seat-{seat}" for seat in SEATS)]
    sweep = f"""([steps, places]) => steps.map(step => {{
        const slider = document.getElementById("step");
        slider.value = step;
        slider.dispatchEvent(new Event("input"));
        return ({LABELS})(places);
    }})"""
    for seat in SEATS:
        page.dispatch_event(f"#viewer [value={seat}]", "click")
        assert "bottom" in page.get_attribute(f"#seat-{seat}", "class")
        for (views, legal), piles in zip(
            live.values(), page.evaluate(sweep, [list(live), places]), strict=True
        ):
            view = views[seat]
            known = [[NAMED[name] for it in pile if (name := it.split(",")[0]) in NAMED] for pile in piles]
            kitty, discards, aside, tricks, *hands = known
            assert (set(kitty), set(discards)) == (set(view.kitty), set(view.discards))
            assert aside == [
                card for swap in view.set_aside for card in (swap.joker, swap.replacement) if card
            ]
            plays = [*(play for trick in view.tricks for play in trick.plays), *view.trick]
            assert sorted(tricks) == sorted(play.card for play in plays)
            assert hands == [list(view.hand) if each is seat else [] for each in SEATS]
            assert [len(pile) for pile in piles[4:]] == [view.card_counts[each] for each in SEATS]
            marked = {NAMED[it.split(",")[0]] for pile in piles for it in pile if it.endswith(", legal")}
            assert marked == set(legal if view.turn is seat and view.phase == "playing" else ())


@pytest.mark.slow
def test_unknown_cards_are_not_taken_for_face_down_ones(show):
    page = show(FORGOTTEN)
    said(page, "End")
    assert labels(page, "#trick") == ["unknown card, by East", "5 of spades, by South"]
    assert labels(page, "#seat-W") == ["9 of spades", "2 of clubs", *["unknown card"] * 9]
    assert "nobody recalls the card that was led" in page.inner_text("#moves")
    said(page, "v")
    assert set(labels(page, "#seat-W")) == {"face-down card"}
    assert set(labels(page, "#seat-N")) == {"unknown card"}


@pytest.mark.slow
def test_several_files_with_an_unreadable_and_a_tampered_one(show):
    lines = two_hands().lines()
    texts = [
        BOOKS_ONLY,
        RENEGE.replace("4. S: AS", "4. S: AZ"),
        "\n".join(lines[:30] + lines[31:]),
        TRICKSTER,
    ]
    page = show(*texts)
    assert page.text_content(".files h2") == "4 files: 1 clean, 1 irregular, 1 tampered, 1 unreadable"

    def opened(number):
        page.dispatch_event(f".files a[href='#file-{number}']", "click")
        page.wait_for_selector(f"#file-{number}")
        return page.inner_text("main")

    assert "Line 16" in opened(2)
    assert not page.is_visible("#replay")
    assert "Entry 31 is the first bad one" in opened(3)
    assert page.inner_text("#seq") == "Event 30"
    assert opened(4).startswith("Clean")
    assert said(page, "End") == "West wins trick 2."
    assert "Tampered" not in opened(1)
    assert said(page) == "West plays the 3 of diamonds."


def test_a_strangers_text_stays_text(show):
    hostile = "</script></title><img src=x onerror=alert(1)><!-- {{ 7 * 7 }} &amp; \"'"
    report = audit(RENEGE)
    finding = attrs.evolve(report.findings[0], message=hostile)
    texts = {
        "title": hostile,
        "file": hostile + "\u202e\udcff\0",
        "notes": (hostile,),
        "findings": (finding,),
    }
    report = attrs.evolve(report, players={SEATS[0]: hostile}, **texts)
    page = show(report, report)
    for selector in (".title", ".player", ".notes li", ".message", "#flagged"):
        assert page.locator(selector).first.text_content() == hostile
    for selector in (".file", ".files bdi"):
        assert page.locator(selector).first.text_content() == hostile + r"\u202e\udcff\x00"
    assert page.locator("img").count() == 0


@pytest.mark.slow
def test_its_policy_sheights_any_other_style_or_image(show):
    page = show(RENEGE)
    stopped = page.evaluate("""() => new Promise(done => {
        const stopped = new Set();
        addEventListener("securitypolicyviolation", event => {
            if (stopped.add(event.effectiveDirective).size === 2) done([...stopped].sort());
        });
        document.body.append(Object.assign(document.createElement("style"), {textContent: "p {color: red}"}));
        new Image().src = "beside-the-page.png";
    })""")
    assert stopped == ["img-src", "style-src-elem"]
    page.goto("about:blank")
    show.troubles.clear()


@pytest.mark.slow
def test_suits_differ_in_shape(show):
    shapes = show(RENEGE).evaluate("""() => ["spades", "hearts", "diamonds", "clubs"].map(suit =>
        [...document.querySelectorAll(`span.${suit} svg:first-of-type`)].map(pip => pip.innerHTML))""")
    assert [len(set(suit)) for suit in shapes] == [1, 1, 1, 1]
    assert len({suit[0] for suit in shapes}) == 4


@pytest.mark.slow
@pytest.mark.parametrize("width", [320, 390, 720])
def test_it_fits_a_small_screen_even_with_the_kitty_in_hand(show, width):
    page = show(attrs.evolve(audit(RENEGE), file="x" * 200), width=width)
    page.fill("#step", "7")
    heights = set()
    for _ in range(3):
        outside, scrolls, height = page.evaluate("""() => {
            const box = element => element.getBoundingClientRect();
            const felt = box(document.querySelector(".felt"));
            const outside = [...document.querySelectorAll(".felt .card")].map(box)
                .filter(card => card.left < felt.left || card.right > felt.right || card.bottom > felt.bottom);
            const root = document.documentElement;
            document.dispatchEvent(new KeyboardEvent("keydown", {key: "v"}));
            return [outside.length, root.scrollWidth > root.clientWidth, felt.height];
        }""")
        assert (outside, scrolls) == (0, False)
        heights.add(height)
    assert len(labels(page, "#seat-W")) == 18
    assert len(heights) == 1  # so the buttons stay under the finger


@pytest.mark.slow
def test_the_verdict_and_the_score_sheet_need_no_script(browser):
    page = browser.new_page(java_script_enabled=False, offline=True)
    page.set_content(render([audit(RENEGE), audit(FORGOTTEN)]))
    text = page.inner_text("body")
    page.close()
    assert all(
        words in text for words in ("Irregular", "5S in trick 8", "As ruled", "Unproved", "JavaScript")
    )


def test_the_page_opens_at_a_renege_that_follows_forgotten_tricks(show):
    page = show(TWO_BOOKS)
    assert "East plays the 5 of spades" in said(page)
    assert page.text_content("#books") == "–"
    leads = [len(page.query_selector_all(f"#tricks tbody tr:nth-child({row}) .led")) for row in (1, 2, 3)]
    assert leads == [1, 0, 1]
