"""Retake the demo's screenshots with the bundled model: python docs/images/take_demo_screenshots.py"""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import Browser, Page, expect, sync_playwright

FOLDER = Path(__file__).parent


def open_example(browser: Browser, url: str, name: str, width: int, height: int) -> Page:
    page = browser.new_page(viewport={"width": width, "height": height}, locale="en-US", color_scheme="light")
    page.goto(url)
    page.get_by_role("button", name=name, exact=True).click(timeout=90_000)
    expect(page.locator(".figures")).to_have_count(3, timeout=30_000)
    expect(page.locator(".text").last).not_to_have_text("…")
    return page


def main() -> None:
    command = [sys.executable, "-m", "chatbot", "--demo", "--no-browser", "--no-cache", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as demo, sync_playwright() as playwright:
        try:
            url = next(found[0] for line in demo.stderr or () if (found := re.search(r"http://\S+", line)))
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            open_example(browser, url, "Shopping", 960, 1020).screenshot(path=FOLDER / "demo.png")
            open_example(browser, url, "梅西", 390, 900).screenshot(path=FOLDER / "demo-phone.png")
        finally:
            demo.terminate()


if __name__ == "__main__":
    main()
