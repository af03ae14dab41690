"""How soon the editor's view follows a keystroke, in real Chromium, on Linux.

python benchmarks/editor.py                   # 500, 5,000 and 50,000 words of CLEAR
python benchmarks/editor.py --words 5000 --edits 100
python benchmarks/editor.py --screenshot docs/images/editor.png
"""

import argparse
import os
import random
import shutil
import statistics
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import Image
from playwright.sync_api import Browser, Page, sync_playwright

from foveal.training.corpora.graded import clear

DATA = Path(__file__).parents[2] / "shared" / "data"

# From the key going down to the end of the frame that shows the marks and panels of the new text.
STOPWATCH = """() => {
    const summary = document.getElementById("summary");
    window.elapsed = new Promise((resolve) => {
        let start;
        addEventListener("keydown", (event) => { start = event.timeStamp }, { once: true });
        new MutationObserver((_, observer) => {
            if (summary.ariaBusy === "true") return;
            observer.disconnect();
            requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
        }).observe(summary, { attributeFilter: ["aria-busy"] });
    });
}"""
PLACE_CARET = """async (share) => {
    const area = document.getElementById("text");
    const caret = area.value.indexOf(" ", share * area.value.length);
    area.setSelectionRange(caret, caret);
    area.closest(".scroller").scrollTop = share * area.offsetHeight - 200;
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
}"""


@contextmanager
def running_editor(model: str) -> Iterator[tuple[Browser, str, int]]:
    """A browser, and the address and process id of a fresh `foveal serve`."""
    command = [sys.executable, "-m", "foveal", "serve", "--port", "0", "--model", model]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = next(word for word in server.stdout.readline().split() if "://" in word)
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(
                    executable_path=shutil.which("chromium"),
                    args=["--disable-background-networking"],
                )
                yield browser, url, server.pid
                browser.close()
        finally:
            server.terminate()


def cpu_ms(browser: Browser, server_pid: int) -> tuple[float, float]:
    """The CPU time used so far by the server, and by all of the browser's processes."""
    fields = Path(f"/proc/{server_pid}/stat").read_text().rpartition(")")[2].split()
    server = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    return 1000 * server, 1000 * sum(process["cpuTime"] for process in processes)


def wait_until_shown(page: Page) -> None:
    page.wait_for_selector("#grade", timeout=0)
    page.wait_for_selector("#quality[aria-busy=false]", timeout=0)


def measure(browser: Browser, url: str, server_pid: int, text: str, edits: int) -> str:
    page = browser.new_page(viewport={"width": 1280, "height": 800})
    page.goto(url)
    page.set_input_files("#picker", {"name": "a.txt", "mimeType": "", "buffer": text.encode()})
    wait_until_shown(page)
    pick, times = random.Random(0), []
    before = cpu_ms(browser, server_pid)
    for edit in range(edits):
        if edit % 5 == 0:
            page.evaluate(PLACE_CARET, pick.uniform(0, 0.95))
        page.evaluate(STOPWATCH)
        page.keyboard.press(" very"[edit % 5])
        times.append(page.evaluate("window.elapsed"))
    after = cpu_ms(browser, server_pid)
    page.close()
    server, chromium = ((end - start) / edits for start, end in zip(before, after, strict=True))
    figures = statistics.median(times), statistics.quantiles(times, n=20)[-1], server, chromium
    return " | ".join(f"{figure:.0f}" for figure in figures)


def screenshot(browser: Browser, url: str, path: Path) -> None:
    page = browser.new_page(viewport={"width": 1280, "height": 900}, device_scale_factor=1.5)
    page.goto(url)
    page.click("#example")
    wait_until_shown(page)
    page.eval_on_selector("#text", "t => t.selectionStart = t.value.indexOf('mediocre')")
    page.wait_for_selector("#caret-word:text-is('mediocre')")
    page.screenshot(path=path)
    Image.open(path).quantize(256, Image.Quantize.MAXCOVERAGE).save(path, optimize=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--model", default="default")
    parser.add_argument("--words", type=int, nargs="+", default=[500, 5_000, 50_000])
    parser.add_argument("--edits", type=int, default=40)
    parser.add_argument("--screenshot", type=Path, help="save a picture, and measure nothing")
    options = parser.parse_args()
    with running_editor(options.model) as (browser, url, server_pid):
        if options.screenshot:
            return screenshot(browser, url, options.screenshot)
        passages = [passage.text for passage in clear(options.data)]
        random.Random(0).shuffle(passages)
        print("| Words | Median ms | 95th percentile ms | Server CPU ms | Browser CPU ms |")
        print("|---|---|---|---|---|")
        for words in options.words:
            text = ""
            while len(text.split()) < words:
                text += passages.pop() + "\n\n"
            row = measure(browser, url, server_pid, text, options.edits)
            print(f"| {len(text.split()):,} | {row} |", flush=True)


if __name__ == "__main__":
    main()
