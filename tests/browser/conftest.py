import pytest
from browser.lab import Lab, chromium


# Playwright keeps an event loop running while it is open, which would upset other areas' tests.
@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    with Lab.start(tmp_path_factory.mktemp("lab")) as lab:
        yield lab
