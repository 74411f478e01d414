"""What a user does on the page."""

from playwright.sync_api import expect

# Holds back the next answer from a route, and lets it through even though the page has aborted it.
_HOLD_ANSWER = """(route) => {
  const real = fetch;
  window.letThrough = null;
  window.fetch = async (path, options) => {
    if (path !== route) return real(path, options);
    window.fetch = real;
    const answer = await (await real(path, { ...options, signal: null })).json();
    await new Promise((resolve) => (window.letThrough = resolve));
    return { ok: true, json: async () => answer };
  };
}"""
# Keeps the name and the address of the next link that is followed, be it in the page or not.
_CATCH_LINK = """() => {
  const keep = (link) => (window.followed = [link.download, link.href]);
  HTMLAnchorElement.prototype.click = function () { keep(this); };
  addEventListener("click", (event) => {
    if (event.target.download) keep(event.target), event.preventDefault();
  });
}"""
_KEEP_BLOBS = """window.blobs = {};
const addressOf = URL.createObjectURL;
URL.createObjectURL = (blob) => { const address = addressOf(blob); blobs[address] = blob; return address; };
"""
_SHOWN = """() => {
  const pane = document.querySelector("#target").cloneNode(true);
  for (const other of pane.querySelectorAll("#card, .notes")) other.remove();
  return pane.textContent;
}"""


def downloaded(site, selector):
    """The name and the text of the file that a click saves. Playwright hears of no download in Firefox."""
    if site.context.browser.browser_type.name != "firefox":
        with site.expect_download() as download:
            site.click(selector)
        return download.value.suggested_filename, download.value.path().read_text()
    site.evaluate(_CATCH_LINK)
    site.click(selector)
    for _ in range(200):
        if followed := site.evaluate("() => window.followed"):
            return followed[0], site.evaluate("(address) => blobs[address].text()", followed[1])
        site.wait_for_timeout(100)
    raise AssertionError("Nothing was downloaded.")


def opened(tab, client):
    tab.add_init_script(_KEEP_BLOBS)
    tab.goto(str(client.base_url))
    expect(tab.locator("#source-language")).to_have_value("en")
    return tab


def shown(site):
    """The translation on show, without the notes and the card that stand within it."""
    return site.evaluate(_SHOWN)


def until(site, condition):
    """Playwright's own waits for a function compile a string, which the page's policy forbids."""
    for _ in range(400):
        if condition():
            return
        site.wait_for_timeout(50)
    raise AssertionError(f"it never happened, and the page shows {shown(site)!r}")


def shows(site, translation):
    until(site, lambda: shown(site) == translation)


def write(site, text, translation):
    site.fill("#source", text)
    shows(site, translation)
    if text:
        expect(site.locator("#copy")).to_be_enabled()


def word(site, text, pane="#target .sentence"):
    return site.locator(f"{pane} > .word", has_text=text).first


def retype(site, old, new):
    """By the keys, since Playwright's double click reaches Firefox as two single ones."""
    word(site, old).click()
    for key in ["Control+ArrowLeft", *["Shift+ArrowRight"] * len(old)]:
        site.keyboard.press(key)
    site.keyboard.type(new)


def lit_by(site, text, pane="#target .sentence"):
    box = word(site, text, pane).bounding_box()
    site.mouse.move(0, 0)
    site.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    return lit(site)


def lit(site):
    return site.locator(".sentence > .lit").all_text_contents()


def copied(site):
    """Presses Copy, and pastes into a box of its own, since a page may not simply read the clipboard."""
    site.click("#copy")
    expect(site.locator("#copy")).to_have_text("Copied")
    site.evaluate("() => document.body.appendChild(document.createElement('textarea')).focus()")
    site.keyboard.press("Control+v")
    expect(site.locator("body > textarea").last).not_to_have_value("")
    return site.locator("body > textarea").last.input_value()


def hold_answer(site, route):
    site.evaluate(_HOLD_ANSWER, route)


def wait_until_held(site):
    until(site, lambda: site.evaluate("() => Boolean(window.letThrough)"))


def let_through(site):
    wait_until_held(site)
    site.evaluate("async () => { letThrough(); await new Promise(requestAnimationFrame); }")
