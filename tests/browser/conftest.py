import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import closing
from pathlib import Path
from urllib.parse import urlparse

import pytest
from playwright.sync_api import TimeoutError as NotInTime
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[2]
STREAMLIT = (sys.executable, "-m", "streamlit", "run", "app.py", "--server.headless=true", "--server.port")
CHROMIUMS = (
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
)  # The lightest first.
BUSY = "[data-testid=stProgress], [data-testid=stSpinner], [data-testid=stSkeleton], [data-stale=true]"
# Playwright's routes could refuse other hosts too, but they turn the browser's cache off.
LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"

# Without a GPU, drawing the spinners takes a core away from the work that they wait for.
STILL = """const still = new CSSStyleSheet();
still.replaceSync("*, ::before, ::after { animation: none !important; transition: none !important }");
document.adoptedStyleSheets = [still];"""


def free_port():
    with closing(socket.create_server(("127.0.0.1", 0))) as probe:
        return probe.getsockname()[1]


class Server:
    """The real app on a loopback port. Its Ollama host is a loopback port where nothing listens."""

    def __init__(self, command=STREAMLIT, folder=ROOT, port=None, **env):
        self.command, self.folder, self.port = command, folder, port or free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.env = {"OLLAMA_HOST": f"127.0.0.1:{free_port()}"} | {
            name: str(value) for name, value in env.items()
        }
        self.start()

    def start(self):
        self.process = subprocess.Popen(
            [*self.command, str(self.port)],
            cwd=self.folder,
            env=os.environ | self.env,
            stdout=subprocess.DEVNULL,
        )
        for _ in range(600):
            try:
                urllib.request.urlopen(f"{self.url}/_stcore/health", timeout=1).close()
                return
            except OSError:
                time.sleep(0.1)
        self.stop()
        raise AssertionError("the app did not start")

    def stop(self):
        self.process.kill()
        self.process.wait()


class Tab:
    """A browser tab that records in `outside` any request to another host. The browser refuses them."""

    def __init__(self, page):
        self.page = page
        self.outside = []
        page.set_default_timeout(90_000)
        page.add_init_script(STILL)
        page.on("request", self._note)

    def _note(self, request):
        url = urlparse(request.url)
        if url.scheme in ("http", "https") and url.hostname != "127.0.0.1":
            self.outside.append(request.url)

    def open(self, url):
        self.page.goto(url)
        self.page.locator("h1").wait_for()
        return self.settle()

    def settle(self):
        """Wait until the script and its jobs have ended; return the page's text."""
        idle = f"""() => !document.querySelector('{BUSY}') &&
            document.querySelector('[data-testid=stApp]').dataset.testScriptState === 'notRunning'"""
        calm = 0
        while calm < 3:
            self.page.wait_for_timeout(200)
            calm = calm + 1 if self.page.evaluate(idle) else 0
            self.page.wait_for_function(idle, timeout=240_000, polling=200)
        assert not self.page.locator("[data-testid=stException]").count(), "the page crashed"
        return self.page.locator("[data-testid=stMain]").inner_text()

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=name).first.click()
        return self.settle()

    def go(self, page):
        """Follow the sidebar's link, which keeps the session."""
        self.page.locator("[data-testid=stSidebar]").get_by_text(page, exact=True).first.click()
        self.page.wait_for_function("(page) => document.title.startsWith(page)", arg=page)
        return self.settle()

    def paste(self, label, text):
        box = self.page.get_by_role("textbox", name=label)
        box.fill(text)
        box.press("Control+Enter")
        return self.settle()

    def upload(self, file):
        self.page.locator("input[type=file]").first.set_input_files(file)
        self.page.get_by_text(file.name[:6]).first.wait_for()
        return self.settle()

    def download(self, label):
        with self.page.expect_download() as download:
            self.page.get_by_role("button", name=label).first.click()
        return download.value.path()

    def select(self, label, option):
        box = self.page.get_by_role("combobox", name=label).first
        for last in (
            False,
            False,
            True,
        ):  # The list closes if the sidebar scrolls, as when a section unfolds.
            box.click()
            box.fill(option)
            try:
                self.page.get_by_role("option", name=option).first.click(timeout=None if last else 10_000)
                break
            except NotInTime:
                if last:
                    raise
        return self.settle()


@pytest.fixture(scope="session")
def chromium(missing):
    expect.set_options(timeout=90_000)  # As long as a tab waits for anything else.
    program = os.environ.get("NARRSIM_CHROMIUM") or next(filter(None, map(shutil.which, CHROMIUMS)), None)
    if not program:
        missing("Chromium is needed: put it on PATH, or set NARRSIM_CHROMIUM")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=program, args=["--disable-gpu", "--no-proxy-server", LOOPBACK_ONLY]
        )
        yield browser
        browser.close()


@pytest.fixture(scope="session")
def window(chromium):
    """Shared, so that Streamlit's scripts are fetched and compiled once. Each tab is a new session."""
    return chromium.new_context(viewport={"width": 1366, "height": 900}, reduced_motion="reduce")


@pytest.fixture
def tab(window):
    window.clear_cookies()
    with window.new_page() as page:
        yield Tab(page)


@pytest.fixture(scope="session")
def own_port():
    """The browser's cache goes by port, so the tests' own servers take turns on one."""
    return free_port()


@pytest.fixture(scope="session")
def server(chromium, shared_home):
    """One server for the tests that store nothing. It has the demo corpus only."""
    running = Server()
    yield running
    running.stop()


@pytest.fixture
def start_server(chromium, own_port):
    """Starts a server of the test's own, with these environment variables."""
    started = []

    def start(*how, **env):
        started.append(Server(*how, port=own_port, **env))
        return started[-1]

    yield start
    for running in started:
        running.stop()


@pytest.fixture(scope="module")
def offline(chromium, tmp_path_factory):
    """A server that has no cached model, and cannot download one."""
    folder = tmp_path_factory.mktemp("offline")
    running = Server(NARRSIM_HOME=folder, HF_HOME=folder, HF_HUB_CACHE=folder, HF_HUB_OFFLINE=1)
    yield running
    running.stop()
