"""`lecturelib mark`, the feedback pages and the report, in Chromium."""

import base64
import io
import re
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest
from browser import launch_chromium
from homework import ESSAY_ITEM, SIGNED_BODY
from PIL import Image
from playwright.sync_api import expect

TIMEOUT_MS = 30_000
SCRIPT_ANSWER = """<script>window.ran = 1</script><img src=x onerror="window.ran = 1">
[a link](javascript:window.ran=1) <style>body {display: none}</style> $\\href{javascript:x}{y}$"""
DELAY_REPLIES = """() => {
    const original = window.fetch;
    window.fetch = (...request) =>
        new Promise((resolve) => setTimeout(resolve, 250)).then(() => original(...request));
}"""


@contextmanager
def run_server(path):
    command = [sys.executable, "-m", "lecturelib", "mark", path, "--no-browser", "--name", "Kim"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            server.url = re.search(r"http://\S+", server.stdout.readline())[0]
            yield server
        finally:
            server.kill()


@pytest.fixture(scope="module")
def browser():
    with launch_chromium() as browser:
        yield browser


@pytest.fixture
def homework(homework):
    Image.new("RGB", (1200, 40), "teal").save(photo := io.BytesIO(), "png")
    essays = {
        "ada": r"As $\frac{a}{b}$ shows. ![](attachment:p.png)",
        "bob": SCRIPT_ANSWER,
        "cy": "",
    }
    files = {f"{student}.ipynb": homework.solve(essay=essay) for student, essay in essays.items()}
    files["ada.ipynb"].cells[files["ada.ipynb"].find_cell(f"answer-{ESSAY_ITEM}")][
        "attachments"
    ] = {"p.png": {"image/png": base64.b64encode(photo.getvalue()).decode()}}
    homework.grade(files)
    return homework


def open_page(browser, url):
    page = browser.new_page()
    page.set_default_timeout(TIMEOUT_MS)
    page.goto(url)
    page.wait_for_selector(".total")
    return page


def expect_text(page, selector, text):
    expect(page.locator(selector)).to_contain_text(text, timeout=TIMEOUT_MS)


def type_and_wait(page, keys):
    page.keyboard.type(keys)
    page.evaluate("async () => { while (isBusy) await new Promise(setTimeout); }")


def test_question_is_graded_from_the_keyboard(homework, browser):
    with run_server(homework.marks) as server:
        page = open_page(browser, server.url)
        assert page.request.get(server.url[:-1]).status == 403
        assert page.request.post(server.url.partition("?")[0], data="{}").status == 403
        expect_text(page, "#task", "A single wrongly recorded example")
        page.fill("#new-text", "Names outliers")
        type_and_wait(page, "\n1,5\n0z1z1cWell put.\n")
        expect_text(page, "#questions", "3 of 3 marked")
        page.reload()
        expect_text(page, "#grade", "Saved by Kim")
        expect(page.locator("#comment")).to_have_value("Well put.")

        html = ""
        for position in (1, 2, 3):
            page.keyboard.press("ArrowRight")
            expect_text(page, "#answer", f"Answer {position} of 3")
            html += page.inner_html("main")
            assert not page.locator("main :is(script, style, [onerror], [href])").count()
        assert "<mfrac>" in html and "data:image/png" in html
        assert not re.search(r"\b(ada|bob)\b", html) and not page.evaluate("window.ran")
        type_and_wait(page, "/ada\ns")
        expect_text(page, ".names", "ada")
        assert r"$\frac{a}{b}$" in page.inner_text("#answer")
        page.keyboard.press("s")
        page.click("#answer img")
        assert page.locator("#zoom img").bounding_box()["width"] > 1000
        page.keyboard.press("Escape")
        type_and_wait(page, "p7\n")
        expect_text(page, "#error", "not between 0 and 2")
        page.keyboard.press("Escape")
        type_and_wait(page, "cNot this.")
        page.keyboard.press("Escape")
        assert "Not this" not in page.input_value("#comment") and not page.inner_text("#error")
        if sys.platform != "win32":
            server.send_signal(signal.SIGINT)
            assert "Graded 3 of 3" in server.stdout.read()
            assert homework.read_column() == {"ada": "4.5", "bob": "4.5", "cy": "3"}


def test_input_is_queued_during_slow_replies_and_rejected_save_is_retried(homework, browser):
    with run_server(homework.marks) as server:
        page = open_page(browser, server.url)
        page.evaluate(DELAY_REPLIES)
        type_and_wait(page, "p1\nzp1.5\nzp0.5\n")
        other_page = open_page(browser, page.url)
        other_page.fill("#new-text", "A new item")
        type_and_wait(other_page, "\n1\n")
        type_and_wait(page, "cKeep this.\nz")
        expect_text(page, "#error", "changed elsewhere")
        type_and_wait(page, "\nn")
        student = page.inner_text(".names")
    homework.regrade()
    assert sorted(homework.read_column().values()) == ["3.5", "4", "4.5"]
    assert "Keep this." in homework.read_feedback(student)


def test_page_handles_concurrent_tabs_and_server_termination(homework, browser):
    with run_server(homework.marks) as server:
        first_page, second_page = (open_page(browser, server.url) for _ in range(2))
        type_and_wait(first_page, "0")
        type_and_wait(second_page, "f")
        expect_text(second_page, "#error", "changed elsewhere")
        expect_text(second_page, ".total", "0 of 2")
        type_and_wait(second_page, "zfzfu")
        expect_text(second_page, "#answer", "Answer 3 of 3")
        server.kill()
        server.wait()
        second_page.keyboard.press("f")
        expect_text(second_page, "#error", "not saved")
    assert not (homework.marks / "grades.csv").exists()
    homework.regrade()
    assert sorted(homework.read_column().values()) == ["", "3", "5"]


def test_feedback_and_report_fit_mobile_viewport_offline(homework, browser):
    homework.grade(
        {"a_student_with_a_very_long_file_name.pdf": b"", "di.ipynb": homework.solve(SIGNED_BODY)}
    )
    page, urls = browser.new_page(viewport={"width": 340, "height": 600}), []
    page.on("request", lambda request: urls.append(request.url))
    for path in ("report.html", homework.read_column("feedback")["ada"]):
        page.goto((homework.marks / path).as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= 340
    assert page.locator("img").evaluate("image => image.naturalWidth") == 1200
    assert "a poor cost" in page.inner_text("body") and "wrongly recorded" not in page.content()
    assert [url for url in urls if not url.startswith(("file:", "data:"))] == []
