"""Take the tutorial's pictures of the example project. It needs Chromium on PATH."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

FIGURES = Path(__file__).parent.parent / "docs" / "figures"


def save(page: Page, name: str, shown: str) -> None:
    page.locator(shown).first.wait_for()
    page.locator("[aria-busy=true]").wait_for(state="detached")
    page.mouse.move(0, 0)
    path = FIGURES / f"app-{name}.png"
    page.screenshot(path=path)
    Image.open(path).convert("RGB").quantize(method=Image.Quantize.FASTOCTREE).save(path)


def take_pictures(page: Page) -> None:
    page.get_by_role("button", name="Open the example project").click()
    save(page, "overview", "#lead")
    page.get_by_role("link", name="Correct").click()
    page.locator("#quote-list input").nth(1).check()
    save(page, "correct", ".quote-tools.active")
    page.get_by_role("link", name="Compare").click()
    page.select_option("#side-a", label="Aria headphones")
    save(page, "compare", ".side-card:has-text('Aria')")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        command = [sys.executable, "-m", "arde", "app", folder, "--port", "0", "--no-browser"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                page = browser.new_page(viewport={"width": 1240, "height": 760})
                page.set_default_timeout(300_000)
                page.goto(next(line for line in server.stdout or () if line.startswith("http")))
                take_pictures(page)
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
