import contextlib
import os
import tarfile

import jinja2
import pytest
from hypothesis import HealthCheck, settings

from tests.support import outside
from tests.support.ledgers import REPOSITORY, MadeUpLedger

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

OUTSIDE_FIXTURES = {"authority", "start_browser", "judge", "start_python"}


def pytest_itemcollected(item):
    if OUTSIDE_FIXTURES.intersection(item.fixturenames):
        item.add_marker("outside")
    if "start_browser" in item.fixturenames:
        item.add_marker("browser")


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    outside.test_is_marked = item.get_closest_marker("outside") is not None


@pytest.fixture(scope="session", autouse=True)
def _compile_each_template_once():
    """Compiling the theme is most of the time that a small build takes. An edited template is compiled anew."""
    compile_template, compiled = jinja2.Environment.compile, {}

    def compile_once(environment, *arguments, **options):
        key = (environment.autoescape, *arguments, *options.items())
        if key not in compiled:
            compiled[key] = compile_template(environment, *arguments, **options)
        return compiled[key]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(jinja2.Environment, "compile", compile_once)
        yield


@pytest.fixture
def ledger(tmp_path):
    """An empty, valid ledger."""
    return MadeUpLedger(tmp_path / "ledger")


def _browser_scope(fixture_name, config):
    """Playwright's event loop must not outlive its module among other tests. Firefox is too slow to start for each."""
    return "session" if config.getoption("markexpr") == "browser" else "module"


@pytest.fixture(scope=_browser_scope)
def start_browser():
    """Start Chromium or, with REPROLEDGER_TEST_BROWSER=firefox-esr, Debian's Firefox with these preferences."""
    name = os.environ.get("REPROLEDGER_TEST_BROWSER", "chromium")
    executable = outside.program(name)
    from playwright.sync_api import sync_playwright

    def start(preferences=None):
        if name.startswith("firefox"):
            # Playwright loses track of a page that Back restores from memory.
            preferences = {"browser.sessionhistory.max_total_viewers": 0, **(preferences or {})}
            # This channel speaks WebDriver BiDi, so it drives a stock Firefox and needs no build of Playwright's.
            return playwright.firefox.launch(
                channel="moz-firefox", executable_path=executable, firefox_user_prefs=preferences
            )
        return playwright.chromium.launch(executable_path=executable, args=["--disable-quic"])

    with sync_playwright() as playwright:
        yield start


@pytest.fixture(scope=_browser_scope)
def browser(start_browser):
    return start_browser()


@pytest.fixture
def scriptless_browser(start_browser):
    """For a context with `java_script_enabled=False`, which Firefox ignores."""
    with contextlib.closing(start_browser({"javascript.enabled": False})) as started:
        yield started


@pytest.fixture
def authority(tmp_path):
    """A timestamp authority on loopback."""
    from tests.support.authority import MadeUpAuthority

    with MadeUpAuthority(tmp_path / "authority").serving() as running:
        yield running


def _unpacked(name, tmp_path_factory):
    folder = tmp_path_factory.mktemp(f"version-1-{name}")
    with tarfile.open(REPOSITORY / f"tests/fixtures/version-1/{name}.tar.xz") as archive:
        for member in filter(tarfile.TarInfo.isfile, archive):
            (folder / member.name).parent.mkdir(parents=True, exist_ok=True)
            (folder / member.name).write_bytes(archive.extractfile(member).read())
    return folder


@pytest.fixture(scope="session")
def version_1_ledger(tmp_path_factory):
    """The path of a ledger folder that version 1 released. Copy it before changing or building it."""
    return _unpacked("ledger", tmp_path_factory)


@pytest.fixture(scope="session")
def version_1_site(tmp_path_factory):
    """The path of the site that version 1 built from that ledger folder. Copy it before changing it."""
    return _unpacked("site", tmp_path_factory)


@pytest.fixture(scope="session")
def version_1_programs(tmp_path_factory):
    """The path of a folder with version 1's `mcp_server/` and some of its `templates/`."""
    return _unpacked("programs", tmp_path_factory)


@pytest.fixture
def ledger_2(tmp_path):
    """An empty, valid ledger in format 2."""
    return MadeUpLedger(tmp_path / "ledger", format="2")
