"""Chromium at the panel of a running bot. Set PANEL_SCREENSHOTS to a folder to keep pictures."""

import os
import shutil
from contextlib import asynccontextmanager
from pathlib import Path

from axe_playwright_python.async_playwright import Axe
from playwright.async_api import async_playwright, expect

from bot.views.panel import sign_in_address
from core.service.caller import Operator

DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 390, "height": 800}
SCREENSHOTS = os.environ.get("PANEL_SCREENSHOTS")
PATIENCE_MS = 30_000


class Panel:
    def __init__(self, page, api):
        self.page, self.api, self.errors = page, api, []
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", lambda said: said.type == "error" and self.errors.append(said.text))

    async def sign_in(self, caller=None):
        secret = await self.api.magi.sessions.new_link(caller or Operator(person="misato"))
        await self.page.goto("about:blank")
        await self.page.goto(address := sign_in_address(self.api.url, secret))
        await self.page.locator("form.ask").wait_for()
        return address

    async def go(self, address):
        await self.page.goto(f"{self.api.url}/magi/#/{address}")

    async def press(self, name):
        controls = self.page.get_by_role("button", name=name, exact=True)
        await controls.or_(self.page.get_by_role("link", name=name, exact=True)).last.click()

    async def choose_language(self, label, language):
        """The page reloads, which would interrupt the test's next navigation."""
        async with self.page.expect_event("load"):
            await self.page.get_by_label(label).select_option(language)

    async def type(self, label, text):
        await self.page.get_by_role("textbox", name=label).last.fill(text)

    async def shows(self, text, where="body"):
        await expect(self.page.locator(where).first).to_contain_text(text, use_inner_text=True)

    def forgive(self, words):
        """Chromium logs every refused request, those that a test provokes too."""
        self.errors[:] = [each for each in self.errors if words not in each]

    async def examine(self, name):
        """The screen has no serious finding from axe, and fits a phone."""
        await expect(self.page.locator(".typing")).to_have_count(0)
        findings = (await Axe().run(self.page, options={"resultTypes": ["violations"]})).response[
            "violations"
        ]
        self.errors += [
            f"{name}: {each['nodes'][0]['html']} {each['nodes'][0]['failureSummary']}"
            for each in findings
            if each["impact"] in ("serious", "critical")
        ]
        for size in (PHONE, DESKTOP):
            await self.page.set_viewport_size(size)
            assert await self.page.evaluate("document.documentElement.scrollWidth") <= size["width"]
            if SCREENSHOTS:
                path = Path(SCREENSHOTS, f"{name}-{size['width']}.png")
                whole = not await self.page.locator("dialog").count()
                await self.page.screenshot(path=path, full_page=whole)


@asynccontextmanager
async def open_panel(api):
    expect.set_options(timeout=PATIENCE_MS)
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = await browser.new_page(viewport=DESKTOP, locale="en-GB")
        page.set_default_timeout(PATIENCE_MS)
        yield Panel(page, api)
        await browser.close()
