"""What a director does at the desk."""

from playwright.sync_api import expect

from tests.pages.visitors import button

_DROP = """files => {
    const dataTransfer = new DataTransfer();
    for (const [name, bytes] of files) dataTransfer.items.add(new File([Uint8Array.from(bytes)], name));
    document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
}"""


def choose(page, *names):
    for name in names:
        page.get_by_role("radio", name=name, exact=True).check()


def begin(page, *contract):
    button(page, "Tap in a hand").click()
    choose(page, *contract or ("North", "4", "Uptown", "spades"))


def tap(page, cards):
    for card in cards.split():
        page.click(f".deck [data-card='{card}']")


def prompts(page, words):
    expect(page.locator("h1")).to_have_text(words)


def record(page):
    return page.inner_text("pre").splitlines()


def paste(page, text):
    page.fill("textarea", text)
    button(page, "Get the ruling").click()


def drop(page, **files):
    page.evaluate(_DROP, [[name, list(data)] for name, data in files.items()])


def verdict(page, word):
    expect(page.locator(".verdict-word")).to_have_text(word)
