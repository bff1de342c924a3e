import os
import shutil

import pytest
from filelock import FileLock
from playwright.sync_api import sync_playwright
from threadpoolctl import threadpool_limits
from workflow_runs import QUICK, Workflow

# Tests run side by side, and threads that wait for a busy core are very slow.
threadpool_limits(1)


def pytest_collection_modifyitems(items):
    """A test is slow by its folder or its fixtures. Any other that runs Snakemake is marked."""
    for item in items:
        if item.path.parent.name == "workflow" or "quick" in item.fixturenames:
            item.add_marker(pytest.mark.workflow)
        if item.path.parent.name == "browser" or "browser" in item.fixturenames:
            item.add_marker(pytest.mark.browser)


@pytest.fixture(scope="session")
def need():
    """Skip where a program is missing, except in CI, which must run everything."""

    def check(available, reason):
        if not available:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)

    return check


@pytest.fixture(scope="session")
def quick(tmp_path_factory, worker_id):
    """Every study at a small size, built once for all workers. Tests only read it."""
    shared = tmp_path_factory.getbasetemp()
    workflow = Workflow((shared if worker_id == "master" else shared.parent) / "quick")
    with FileLock(workflow.folder / "lock"):
        if not (workflow.folder / "results/report.html").exists():
            workflow.run(QUICK)
    return workflow


@pytest.fixture
def report(quick):
    return quick.folder / "results" / "report.html"


@pytest.fixture(scope="session")
def browser(need):
    program = next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
    )
    need(program, "Chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser):
    """Open a page. The test fails if it logs an error or asks for anything but itself."""
    problems, contexts = [], []

    def open_page(path, **options):
        contexts.append(browser.new_context(offline=True, **options))
        page = contexts[-1].new_page()
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", problems.append)
        page.on(
            "request",
            lambda asked: (
                asked.url.startswith(("data:", path.as_uri())) or problems.append(asked.url)
            ),
        )
        page.goto(path.as_uri())
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert problems == []
