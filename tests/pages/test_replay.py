"""The page of `--html` in a real browser. Every test also shows that it made no request and logged no error."""

import random
import re
from itertools import groupby

import attrs
import pytest

from referee import Game, Rules
from referee.audit import audit
from referee.engine.seats import SEATS
from referee.replay.html import render
from tests.audit.served import Server
from tests.pages.visitors import LAPTOP, PHONE, SIDEWAYS, button, faults
from tests.replay.replayed import (
    BOOKS_ONLY,
    EVENING,
    FORGOTTEN,
    LONG_NAMES,
    PLAYERS,
    RENEGE,
    STOPPED,
    SUBSTITUTE,
    TEAMS,
    TRICKSTER,
    TWO_BOOKS,
    TWO_QUESTIONS,
    claimed,
    covered,
    saved,
)
from tests.strategies import random_move

slow = pytest.mark.slow
WRONG_SCORE = BOOKS_ONLY + "Points: NS 0, EW 5\n"


@pytest.fixture(scope="module")
def tab(browser):
    return browser.new_page(offline=True, reduced_motion="reduce")


@pytest.fixture
def show(tab, tmp_path):
    path, troubles = tmp_path / "audit.html", []
    listeners = {
        "console": lambda message: troubles.append(message.text),
        "pageerror": lambda error: troubles.append(str(error)),
        "request": lambda request: request.url.startswith(tmp_path.as_uri()) or troubles.append(request.url),
    }

    def open_page(*reports, screen=LAPTOP):
        path.write_bytes(render([audit(it) if isinstance(it, str) else it for it in reports]).encode())
        tab.set_viewport_size(screen)
        tab.emulate_media(media="screen")
        tab.goto("about:blank")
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
    """What a screen reader is told of each card and sign."""
    return page.eval_on_selector_all(f"{selector} [role=img]", "all => all.map(each => each.ariaLabel)")


def cards(page, selector):
    return page.eval_on_selector_all(f"{selector} [data-card]", "all => all.map(each => each.dataset.card)")


def said(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    return page.text_content(".said")


def click(page, selector):
    page.dispatch_event(selector, "click")
    return said(page)


def viewer(page):
    return page.inner_text(".viewers [aria-pressed=true]")


def two_hands():
    return Server(Rules(max_hands=2, target=0), seed=5).play()


def folder():
    lines = two_hands().lines()
    texts = {
        "clean.pbn": TRICKSTER,
        "slip.txt": RENEGE.replace("4. S: AS", "4. S: AZ"),
        "open.txt": STOPPED,
        "renege.txt": WRONG_SCORE,
        "cut.jsonl": "\n".join(lines[:30] + lines[31:]),
    }
    return [audit(text, name=name) for name, text in texts.items()]


def test_it_opens_on_the_verdict_with_the_offending_card_and_its_proof_marked(show):
    page = show(RENEGE)
    assert page.inner_text("body").split()[:3] == ["Irregular", "West", "reneged"]
    assert all(words in page.inner_text(".findings") for words in ("3♦", "trick 4", "5♠", "trick 8"))
    assert "3 books to NS" in page.inner_text(".rulings")
    assert labels(page, ".trick") == ["ace of spades", "3 of diamonds, the offending card"]
    assert "5 of spades, the proof" in labels(page, "[data-seat=W]")
    assert (cards(page, "td:has(.sign-bad)"), cards(page, "td:has(.sign-note)")) == (["3D"], ["5S"])
    assert [row.split() for row in page.locator(".report-sheet tbody tr").all_inner_texts()[:2]] == [
        ["1", "West,", "4", "uptown", "diamonds", "made", "as", "played", "3", "10", "0", "+4", "–", "–"],
        ["As", "ruled", "6", "7", "0", "-4", "2", "-3"],
    ]


@slow
def test_buttons_and_keys_step_and_jump(show):
    page = show(RENEGE)
    for move, key, there in [
        ("next", "ArrowRight", "North plays the 3 of spades."),
        ("back", "ArrowLeft", "South plays the ace of spades."),
        ("trickNext", "Shift+ArrowRight", "West wins trick 4."),
        ("trickBack", "Shift+ArrowLeft", "South wins trick 3."),
        ("start", "Home", "North deals."),
        ("end", "End", "As played: EW make 4 uptown diamonds, with 10 books."),
    ]:
        assert said(page, "f", key) == there
        assert click(page, ".findings button") == "West plays the 3 of diamonds."
        assert click(page, f".step-{move}") == there
    assert "3 books to NS" in page.inner_text(".flag")
    assert said(page, "Home", "ArrowLeft") == "North deals."
    button(page, "Show trick 8").press("Enter")
    assert said(page) == "South wins trick 8."
    page.fill("[aria-label=Step]", "2")
    assert said(page) == "South bids 3 no trump."
    assert page.inner_text(".pile-bids").split("\n") == ["East 3 uptown", "South 3 no trump"]
    assert said(page, "ArrowRight") == "West bids 4 uptown."  # once, though the slider has the focus


@slow
def test_hands_are_reached_by_list_key_and_score_sheet(show):
    page = show(two_hands().export())

    def hand_after(*keys):
        said(page, *keys)
        return page.input_value("select")

    assert [hand_after(*keys) for keys in (["]"], ["]"], ["["], ["End", "ArrowRight"], ["ArrowLeft"])] == [
        *"22121"
    ]
    page.select_option("select", "2")
    assert said(page).endswith("deals.")
    click(page, "[aria-label='Show hand 1 on the table']")
    assert hand_after() == "1"
    assert "Chain: all" in page.inner_text(".proved")
    assert "Origin is unchecked" in page.inner_text(".unchecked")


@slow
def test_the_arrows_step_after_a_click_on_a_viewer_or_the_list_of_hands(show):
    page = show(two_hands().export())
    button(page, "East").click()
    before = said(page, "[")
    assert said(page, "ArrowRight") != before
    page.focus("select")
    said(page, "ArrowRight")
    assert (viewer(page), page.input_value("select"), page.input_value("[aria-label=Step]")) == (
        "E",
        "1",
        "2",
    )


@slow
def test_a_clean_report_opens_on_its_result_and_an_earlier_score_says_that_it_is(show):
    report = audit(two_hands().export())
    page = show(report)
    assert page.inner_text(".fact-score").split("\n") == [
        "Score",
        f"NS {report.score.ns}, EW {report.score.ew}",
    ]
    said(page, "[")
    assert page.inner_text(".fact-score").split("\n") == ["Score before", "NS 0, EW 0"]
    assert (
        show(STOPPED + "Left N: BJ LJ AS QS JS TS 9S 8S AH QH").inner_text(".fact-score dt") == "Score before"
    )


@slow
def test_a_step_has_a_link_and_back_returns_to_it(show, tmp_path):
    page = show(*folder())
    button(page, "renege.txt irregular").click()
    button(page, "East").click()
    there = said(page, "ArrowRight")
    link = page.get_by_role("link", name="Copy link").evaluate("link => link.href")
    page.wait_for_url(link)
    (elsewhere := tmp_path / "elsewhere.html").write_text("<link rel=icon href=data:,>")

    for come_back in (page.go_back, lambda: page.goto(link)):
        page.goto(elsewhere.as_uri())
        come_back()
        assert (said(page), viewer(page)) == (there, "E")
        assert [seat for seat in SEATS if cards(page, f"[data-seat={seat}]")] == ["E"]

    page.goto(elsewhere.as_uri())
    page.goto(link.partition("#")[0] + "#file=99&hand=x&step=-4&as=Q")
    assert (page.inner_text(".verdict-word"), viewer(page)) == ("Tampered", "All")


def test_each_seat_is_shown_just_what_it_saw_live(show, tmp_path):
    rules = Rules.preset("every-trick", max_hands=1)
    game, rng, live = Game(rules, seed=1), random.Random(1), {}
    game.bid(game.turn, "6 uptown no trump")
    while len(live) < 14:
        live[len(game.events) - 2] = {seat: game.view(seat) for seat in SEATS}, game.legal_cards()
        game.move(game.turn, random_move(game, rng))
    assert game.view().set_aside
    page = show(saved(game, tmp_path))
    places = [
        ".pile-kitty",
        ".pile-discards",
        ".pile-aside",
        ".trick-list",
        *(f"[data-seat={it}]" for it in SEATS),
    ]
    sweep = """async ([steps, places]) => {
        const slider = document.querySelector("[aria-label=Step]"), seen = [];
        for (const step of steps) {
            slider.value = step;
            slider.dispatchEvent(new Event("input"));
            await new Promise(done => setTimeout(done));
            seen.push(places.map(place => [...document.querySelectorAll(`${place} :is(.card, .listed)`)]
                .map(card => [card.dataset.card ?? "#", card.matches(".dim")])));
        }
        return seen;
    }"""
    for seat in SEATS:
        button(page, seat.word).dispatch_event("click")
        assert page.get_attribute(".place.bottom", "data-seat") == seat
        for (views, legal), piles in zip(
            live.values(), page.evaluate(sweep, [list(live), places]), strict=True
        ):
            view = views[seat]
            kitty, discards, aside, tricks, *hands = [[it for it, _ in pile if it != "#"] for pile in piles]
            assert (set(kitty), set(discards)) == (set(view.kitty), set(view.discards))
            assert aside == [
                card for swap in view.set_aside for card in (swap.joker, swap.replacement) if card
            ]
            plays = [*(play for trick in view.tricks for play in trick.plays), *view.trick]
            assert sorted(tricks) == sorted(play.card for play in plays)
            assert hands == [list(view.hand) if each is seat else [] for each in SEATS]
            assert [len(pile) for pile in piles[4:]] == [view.card_counts[each] for each in SEATS]
            shaded = {card for pile in piles for card, dim in pile if dim}
            on_turn = view.turn is seat and view.phase == "playing"
            assert shaded == (set(view.hand) - set(legal) if on_turn else set())


@slow
def test_a_seats_view_names_no_card_of_a_finding_that_it_has_not_seen(show):
    page = show(RENEGE)

    def names_the_proof():
        return [words for words in ("5♠", '"5S"', "5 of spades") if words in page.inner_html(".replay")]

    assert len(names_the_proof()) == 3
    button(page, "North").click()
    assert said(page) == "West plays the 3 of diamonds."
    assert names_the_proof() == []
    page.click(".findings button")
    assert viewer(page) == "All"


@slow
def test_unknown_cards_are_not_taken_for_face_down_ones(show):
    page = show(FORGOTTEN)
    said(page, "End")
    assert cards(page, ".trick") == ["?", "5S"]
    assert cards(page, "[data-seat=W]") == ["9S", "2C", *"?" * 9]
    assert "nobody recalls the card that was led" in page.inner_text(".moves")
    said(page, "v")
    assert set(labels(page, "[data-seat=W]")) == {"a card face down"}
    assert set(labels(page, "[data-seat=N]")) == {"an unknown card"}


@slow
def test_an_unproved_play_and_a_wrong_score_are_marked(show):
    page = show(STOPPED)
    assert said(page) == "North plays the king of spades."
    assert "king of spades, an unproved play" in labels(page, ".trick")
    assert cards(page, "td:has(.sign-doubt)") == ["KS"]
    page = show(WRONG_SCORE)
    assert [each.split(",")[0].strip() for each in page.locator(".disputed").all_inner_texts()] == ["0", "+4"]
    assert "EW 5" in page.inner_text(".remark")
    assert labels(page, ".facts") == []
    said(page, "f")
    assert (labels(page, ".fact-books"), labels(page, ".fact-score")) == ([], ["not as the table had it"])


@slow
def test_a_claim_and_a_bots_moves_are_shown(show):
    page = show(claimed().export())
    page.select_option("select", index=page.locator("option").count() - 1)
    said(page, "v", "End")
    assert page.inner_text(".felt .stopped").endswith("claims the rest.")
    assert page.inner_text(".trick-list .stopped") == page.inner_text(".felt .stopped")
    assert all(cards(page, f"[data-seat={seat}]") for seat in SEATS)
    assert sum(int(word.strip(",")) for word in page.inner_text(".fact-books dd").split()[1::2]) == 13
    page = show(covered().export())
    assert said(page, "Home", "ArrowRight").endswith("A bot made this move.")
    said(page, "End")
    assert page.inner_text(".pile-bots") == "North: the bid; East: trick 2 and trick 3; West: every move"


@slow
def test_a_solved_hand_has_each_legal_cards_books_and_a_chart_but_not_in_a_seats_view(show):
    report = audit(RENEGE, solve=True)
    best = report.hands[0].best_play
    page = show(report, screen=PHONE)
    said(page, "ArrowLeft")
    badges = page.eval_on_selector_all(
        ".card-badge", "all => all.map(it => [it.parentNode.dataset.card, it.textContent])"
    )
    assert dict(badges) == {card: str(books) for card, books in best.reneges[0].legal.items()}
    course = [books for books, _ in groupby([best.books, *(choice.after for choice in best.choices)])]
    assert f": {', then '.join(map(str, course))}. They need 10." in page.get_attribute(
        ".books-chart", "aria-label"
    )
    assert (
        page.locator(".cost").all_inner_texts().count("−1")
        == [each.cost for each in best.mistakes].count(1)
        > 0
    )
    assert "all hands open" in page.inner_text(".best-play")
    button(page, "West").click()
    assert page.locator(".card-badge, .best-play, .cost").count() == 0


@slow
def test_a_folder_opens_on_its_worst_file(show):
    page = show(*folder())
    assert (
        page.inner_text(".report-files p")
        == "5 files: 1 tampered, 1 irregular, 1 unreadable, 1 unproved, 1 clean"
    )
    assert "Entry 31 is the first bad one" in page.inner_text(".findings")
    assert page.inner_text(".event-number") == "Event 30"
    button(page, "slip.txt unreadable").click()
    assert "Line 16" in page.inner_text(".findings")
    assert not page.is_visible(".replay")
    button(page, "clean.pbn clean").click()
    assert said(page, "End") == "West wins trick 2."
    button(page, "renege.txt irregular").click()
    assert said(page) == "West plays the 3 of diamonds."


@slow
def test_print_has_every_file_and_each_hand_whole_under_its_number(show):
    page = show(*folder())
    page.evaluate(
        "addEventListener('beforeprint', () => window.printed = document.querySelector('.printout').textContent)"
    )
    page.pdf()
    assert all(report.file in page.evaluate("printed") for report in folder())
    page.emulate_media(media="print")
    page.wait_for_selector(".printout article")
    assert not page.is_visible(".replay")
    hands = page.eval_on_selector_all(
        ".printed-hand",
        "all => all.map(it => [it.innerText.slice(0, 7), getComputedStyle(it).breakInside, it.offsetHeight])",
    )
    assert [hand[:2] for hand in hands] == [["Hand 1:", "avoid"]] * 4
    assert max(height for *_, height in hands) < 680  # a sheet's shorter side, less its margins


def test_a_strangers_text_stays_text(show):
    hostile = "</script></title><img src=x onerror=alert(1)><!-- {{ 7 * 7 }} &amp; \"'"
    report = audit(RENEGE)
    report = attrs.evolve(
        report,
        title=hostile,
        file=hostile + "\u202e\udcff\0",
        notes=(hostile,),
        findings=(attrs.evolve(report.findings[0], message=hostile),),
        players={SEATS[0]: hostile},
    )
    page = show(report, report)
    for selector in (".verdict-about bdi", "[data-seat=N] .name", ".notes li", ".message", ".flag"):
        assert page.locator(selector).first.text_content() == hostile
    assert page.locator(".report-files bdi").first.text_content() == hostile + r"\u202e\udcff\x00"
    assert page.locator("img").count() == 0


@slow
def test_its_policy_stops_any_other_style_or_image(show):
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


@slow
def test_suits_and_marks_differ_in_shape_and_axe_finds_no_fault(show):
    page = show(*folder(), screen=PHONE)
    for name in ("open.txt unproved", "renege.txt irregular"):
        button(page, name).click()
        assert faults(page) == []
    shapes = page.evaluate("""() => [..."SHDC"].map(suit => [...document.querySelectorAll(
        `.suit-sign.suit-${suit} path, .card .suit-${suit} > path`)].map(pip => pip.getAttribute("d")))""")
    assert [len(set(suit)) for suit in shapes] == [1, 1, 1, 1]
    assert len({suit[0] for suit in shapes}) == 4
    assert sorted(page.locator(".card-mark").all_inner_texts()) == ["!", "★"]


@slow
@pytest.mark.parametrize(
    "screen", [{"width": 320, "height": 560}, PHONE, SIDEWAYS, {"width": 720, "height": 900}]
)
@pytest.mark.parametrize("players", ["", LONG_NAMES], ids=["seats", "names"])
def test_it_fits_a_small_screen_legibly_even_with_the_kitty_in_hand(show, screen, players):
    page = show(attrs.evolve(audit(players + RENEGE), file="x" * 200), screen=screen)
    heights = set()
    for step, keys in ((7, []), (7, ["v"]), (30, ["v"]), (68, ["v"] * 3)):
        page.get_by_label("Step", exact=True).fill(str(step))
        said(page, *keys)
        outside, scrolls, height, smallest = page.evaluate("""() => {
            const box = element => element.getBoundingClientRect();
            const felt = box(document.querySelector(".replay-felt"));
            const outside = [...document.querySelectorAll(".felt .card")].map(box)
                .filter(card => card.left < felt.left || card.right > felt.right || card.bottom > felt.bottom);
            const worded = [...document.querySelectorAll("main *:not(svg *)")]
                .filter(each => [...each.childNodes].some(node => node.data?.trim()));
            const root = document.documentElement;
            return [outside.length, root.scrollWidth > root.clientWidth, felt.height,
                    Math.min(...worded.map(each => parseFloat(getComputedStyle(each).fontSize)))];
        }""")
        assert (outside, scrolls) == (0, False)
        assert smallest >= 12
        heights.add(round(height))
    assert len(heights) == 1  # so the buttons stay under the finger


@slow
@pytest.mark.parametrize("screen", [PHONE, SIDEWAYS, {"width": 667, "height": 320}, LAPTOP])
@pytest.mark.parametrize("players", ["", LONG_NAMES], ids=["seats", "names"])
def test_show_brings_the_card_its_proof_and_the_buttons_into_sight(show, screen, players):
    page = show(players + RENEGE, screen=screen)
    said(page, "Home")
    page.click(".findings button")
    for selector in (".card.mark-bad", ".card.mark-note", ".place.top", ".place.bottom", ".step-next"):
        box = page.locator(selector).bounding_box()
        assert 0 <= box["y"] <= screen["height"] - box["height"], selector


@slow
def test_the_table_stays_in_sight_beside_the_last_trick_of_a_long_list(show):
    page = show(audit(RENEGE, solve=True))
    button(page, "Show trick 12").evaluate("it => it.scrollIntoView({block: 'end'})")
    assert page.locator(".place.top").bounding_box()["y"] >= 0


@slow
def test_the_verdict_the_ruling_and_the_score_need_no_script(browser):
    page = browser.new_page(java_script_enabled=False, offline=True)
    page.set_content(render([audit(FORGOTTEN), audit(RENEGE)]))
    text = page.inner_text("body")
    page.close()
    assert text.split()[:3] == ["Irregular", "West", "reneged"]
    assert all(words in text for words in ("trick 8", "Ruling", "NS 2, EW -3", "Unproved", "JavaScript"))


def test_the_page_opens_at_a_renege_that_follows_forgotten_tricks(show):
    page = show(TWO_BOOKS)
    assert "East plays the 5 of spades" in said(page)
    assert page.text_content(".fact-books dd") == "–"
    assert [len(cards(page, f".trick-list tbody tr:nth-child({row}) .led")) for row in (1, 2, 3)] == [1, 0, 1]


@slow
def test_a_question_comes_with_the_lines_that_answer_it(show):
    page = show(TWO_QUESTIONS, screen=PHONE)
    lines = [answer.line for question in audit(TWO_QUESTIONS).questions for answer in question.answers]
    assert page.locator(".question code").all_inner_texts() == lines
    assert page.locator(".question legend").last.inner_text().startswith("Line 5: 'Time called'")
    assert (page.locator("button").count(), faults(page)) == (0, [])


@slow
def test_the_teams_go_by_the_tables_words(show):
    page = show(audit(PLAYERS + RENEGE, solve=True), screen=PHONE)
    assert "the hand scores Ann & Cy 0, Bo & Di -4. At best play" in page.inner_text(".verdict-outcome")
    assert said(page, "End") == "As played: 4 uptown diamonds is made, with 10 books for Bo & Di."
    assert page.locator(".fact-score p").all_text_contents() == ["Ann & Cy 2", "Bo & Di -3"]
    assert page.locator(".report-sheet thead bdi").all_inner_texts() == ["Ann & Cy", "Bo & Di"] * 3
    said(page, "f", "ArrowLeft")
    assert not re.search(r"\b(NS|EW)\b", page.inner_html("main"))
    assert faults(page) == []


@slow
def test_a_substitute_is_named_only_in_the_hands_that_she_played(show):
    page = show(SUBSTITUTE)
    assert (page.inner_text("h1"), page.inner_text("[data-seat=E] .name")) == ("Eve reneged", "Eve")
    assert "Eve plays for Bo." in page.locator(".report-sheet tbody").last.inner_text()
    said(page, "[")
    assert page.inner_text("[data-seat=E] .name") == "Bo"


@slow
@pytest.mark.parametrize(
    ("text", "place", "words"),
    [
        (EVENING, ".report-files", "2 games: 1 irregular, 1 clean"),
        ("Sharks 7, Jets 3", ".verdict-outcome", "The score is Sharks 7, Jets 3. Sharks win."),
        ("Bye: Sharks", ".verdict-outcome", "Sharks win (they had a bye)."),
        (
            "Teams: Sharks vs Jets\nForfeit: Jets",
            ".verdict-outcome",
            "Sharks win (the other team forfeited).",
        ),
        ("Hand,Bidder,Bid,Books,Us,Them\n1,Them,5,set,0,-5", ".report-sheet", "1 Them, 5 set – – 0 -5 0 -5"),
        ("We | They\n4 | 0\n4 | -5\nColumns: totals", ".report-sheet", "2 as written – – 0 -5 4 -5"),
        (f"{TEAMS}Penalty: Sharks 2", ".report-sheet", "0 +4 3 4 Ruling: the director's points"),
        (
            f"{RENEGE}Ruling: none",
            ".report-sheet",
            "diamonds made 3 10 0 +4 2 5 Ruling: by the director's word",
        ),
        (f"{TEAMS}Ruling: 2 books against Jets", ".report-sheet", "As ruled 5 8 0 -4 5 -4"),
        (
            f"{TWO_BOOKS}Books: NS 8, EW 5",
            ".report-sheet",
            "set as played 8 5 -4 0 – – As ruled 11 2 +5 0 5 0",
        ),
    ],
    ids=lambda value: value[-16:],
)
def test_each_shape_of_report_is_shown_and_fits_the_smallest_phone(show, text, place, words):
    page = show(text, screen={"width": 320, "height": 560})
    assert words in " ".join(page.inner_text(place).split())
    assert page.evaluate("document.documentElement.scrollWidth") == 320
