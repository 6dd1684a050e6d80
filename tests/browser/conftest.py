import pytest
from browser.lab import PATIENCE, Lab, chromium
from playwright.sync_api import expect

expect.set_options(timeout=PATIENCE * 1000)


# Playwright keeps an event loop running while it is open, which would upset other areas' tests.
@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    with Lab.start(tmp_path_factory.mktemp("lab")) as lab:
        yield lab
