import shutil
import threading

import pytest
from fastapi.testclient import TestClient

from foveal.web.server import create_app, create_server, listen
from foveal.web.templating import STATIC


@pytest.fixture(scope="session")
def example():
    """Four paragraphs of easy prose, with two very hard sentences in the third."""
    return (STATIC / "example.txt").read_text(encoding="utf-8")


@pytest.fixture(scope="session")
def app():
    return create_app()


@pytest.fixture
def client(app):
    return TestClient(app, base_url="http://127.0.0.1:8642")


@pytest.fixture(scope="module")
def url(app):
    """The address of a real server."""
    with listen(0) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        server = create_server(app)
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        yield address
        server.should_exit = True
        thread.join()


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or pytest.skip("needs chromium on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=chromium, args=["--disable-background-networking"]
        )
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    """A tab with fresh storage. A script error or a breach of the page's policy fails the test."""
    context = browser.new_context(viewport={"width": 1280, "height": 800})
    context.set_default_timeout(60_000)
    faults = []
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
    yield context.new_page()
    context.close()
    assert not faults
