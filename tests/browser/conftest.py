import pytest

from tests.support.browser import chromium, signed_in_page


# Playwright keeps an event loop running for as long as it lives, so it must not outlive its module.
@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser, server):
    """An administrator's page. A script error on it fails the test."""
    page = signed_in_page(browser, server)
    page.goto("about:blank")  # The floor reloads when a station is added, which would cut a navigation short.
    yield page
    page.context.close()
    assert page.faults == []
