"""Pointing at an order pad in Chromium, as a player does: by mouse at a desk, or by touch on a phone."""

import json
import os
import re
import threading
import time
import zlib
from base64 import b64decode
from contextlib import contextmanager, nullcontext

from pbem.desk.pad.server import PadServer

from support.browser import chromium

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 390, "height": 780}, "has_touch": True, "is_mobile": True}
SIZES = {"desktop": DESKTOP, "phone": PHONE}
_PATIENCE = 120
_CENTRE = """(what) => {
  const names = [...document.querySelectorAll("#map text")];
  const found = what.place ? names.find((text) => text.textContent === what.place) : document.querySelector(what);
  const { x, y, width, height } = found.getBoundingClientRect();
  const below = (what.below ?? 0) * document.getElementById("map").getScreenCTM().a;
  return [x + width / 2, y + height / 2 + below, width, height];
}"""
"""The middle and size of what a selector finds, or of a spot that lies `below` the printed name of a `place`."""


def contents_of(page):
    """All that the judge wrote into a pad."""
    return json.loads(zlib.decompress(b64decode(re.search(r'id="data"[^>]*>([^<]*)', page)[1])))


@contextmanager
def launched():
    """The Chromium that is installed. Playwright only drives it, and downloads nothing."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        browser = playwright.chromium.launch(
            executable_path=chromium(), chromium_sandbox=not is_root, args=["--disable-gpu"]
        )
        yield browser
        browser.close()


@contextmanager
def serving(table):
    with PadServer(table) as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.02,))
        thread.start()
        try:
            yield server
        finally:
            server.shutdown()
            thread.join()


class Pad:
    """One open pad. It is worked only through what a player sees, and fails on any error in the page."""

    def __init__(self, context, is_touched):
        self.page, self.is_touched, self.errors, self.requests = context.new_page(), is_touched, [], []
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", lambda message: message.type == "error" and self.errors.append(message.text))
        self.page.on("request", lambda request: self.requests.append(request.url))

    @contextmanager
    def showing(self, address):
        """Open a pad, and afterwards forget all that was written in it."""
        self.errors.clear()
        self.page.goto(address)
        self.settle()
        try:
            yield self
        finally:
            self.page.evaluate("localStorage.clear()")

    def settle(self):
        """Wait until the page has done all that it was asked to."""
        deadline = time.monotonic() + _PATIENCE
        while self.page.evaluate("document.body.getAttribute('aria-busy')") != "false" and not self.errors:
            assert time.monotonic() < deadline
            time.sleep(0.05)
        assert self.errors == []

    def _touch(self, x, y):
        (self.page.touchscreen.tap if self.is_touched else self.page.mouse.click)(x, y)
        self.settle()

    def press(self, key):
        """Press the button that has this key."""
        self.press_on(f'[data-key="{key}"]')

    def press_on(self, selector):
        self.page.evaluate("(s) => document.querySelector(s).scrollIntoView({block: 'nearest'})", selector)
        self._touch(*self.page.evaluate(_CENTRE, selector)[:2])

    def has(self, selector):
        """Whether something is there to be seen."""
        return self.page.evaluate("(s) => Boolean(document.querySelector(s)?.checkVisibility())", selector)

    def heading(self):
        return self.page.evaluate("document.querySelector('#unit h2').textContent")

    def _data(self, selector, name):
        return self.page.evaluate(f"(s) => [...document.querySelectorAll(s)].map((e) => e.dataset.{name})", selector)

    def keys(self, start):
        """What follows `start` in the keys of the buttons that are there."""
        return [key.removeprefix(f"{start} ") for key in self._data(f'[data-key^="{start} "]', "key")]

    def marked(self, kind):
        """The places that are marked on the map as `reach` or as `target`."""
        return self._data(f"#sketch .{kind}", "place")

    def _on_screen(self, what):
        """The middle of something on the map, once the map has been dragged to bring it into the clear."""
        across, down, width, height = self.page.evaluate(_CENTRE, "#viewport")
        x, y, *_ = self.page.evaluate(_CENTRE, what)
        if abs(x - across) < width / 2 - 55 and abs(y - down) < height / 2 - 25:
            return x, y
        self.page.mouse.move(across, down)
        self.page.mouse.down()
        self.page.mouse.move(2 * across - x, 2 * down - y)
        self.page.mouse.up()
        return self.page.evaluate(_CENTRE, what)[:2]

    def point(self, place):
        """Point at a hex or town by its printed name. If the pad asks what is meant, take the first meaning."""
        self._touch(*self._on_screen({"place": place, "below": 26 if place[0].isdigit() else -21}))
        if self.has("#chooser"):
            self.press_on("#chooser button")

    def turn(self, words):
        """Point at one of the arrows around the unit in hand."""
        self._touch(*self._on_screen(f'.handle[data-words="{words}"]'))

    def step_by(self, key):
        """Press a button that makes a step, and close the report that the new page opens with."""
        with self.page.expect_event("load", timeout=300_000):
            self.page.locator(f'[data-key="{key}"]').click()
        self.settle()
        self.press_on("#news button")

    def pane(self, name):
        if self.has("#tabs"):
            self.press_on(f"#tab-{name}")

    def text(self):
        """The orders, as the link to save them has them."""
        return self.page.evaluate("decodeURIComponent(document.querySelector('[download]').href.split(',')[1])")

    def lines(self):
        return self.text().splitlines()[1:-1]


@contextmanager
def opened_pad(browser, address, size="desktop", **settings):
    with browser.new_context(**SIZES[size], **settings) as context:
        pad = Pad(context, is_touched=size == "phone")
        with pad.showing(address) if address else nullcontext(pad):
            yield pad
