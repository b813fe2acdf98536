"""A site of three lessons, tested in Chromium at laptop and phone sizes."""

import base64
import html
import io
import json
import os
import re
import shutil
from importlib.metadata import distribution
from urllib.parse import urljoin
from zipfile import ZipFile

import numpy as np
import pytest
from browser import TIMEOUT_MS, drag, get_center, launch_chromium
from course_files import LESSONS, read_edition, read_source
from PIL import Image
from playwright.sync_api import expect
from submissions import run_command, run_grade
from web_site import (
    LAPTOP_OPTIONS,
    PHONE_OPTIONS,
    PYODIDE_DIRECTORY,
    URL_PREFIX,
    serve_directory,
    wait_for_explorer,
)

from lecturelib.checking import Exercise
from lecturelib.checking.judging import check_function
from lecturelib.execution.backends.in_process import InProcessSession
from lecturelib.execution.limits import Limits
from lecturelib.figures import nb00_start_here, nb01_linear_regression, nb02_basis_expansion
from lecturelib.site import building, packages
from lecturelib.site.wording import adapt_message

START_LESSON, REGRESSION_LESSON, BASIS_LESSON = LESSONS[:3]
LOW_DENSITY_PHONE = PHONE_OPTIONS | {"device_scale_factor": 1}
GITHUB_URL = "https://github.com/owner/course/tree/colab"

expect.set_options(timeout=TIMEOUT_MS)
pytestmark = pytest.mark.filterwarnings(
    "ignore:::myst_parser.sphinx_ext.myst_refs"
)  # MyST's own deprecation warnings


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The site's directory and URL."""
    if not PYODIDE_DIRECTORY.is_dir():
        assert not os.environ.get("CI"), "CI must fetch Pyodide"
        pytest.skip("no Pyodide: run bash .ci/fetch-pyodide .venv/pyodide")
    root, pyodide = tmp_path_factory.mktemp("served"), tmp_path_factory.mktemp("pyodide")
    shutil.copytree(PYODIDE_DIRECTORY, pyodide, dirs_exist_ok=True)
    with ZipFile(pyodide / "tqdm-4.0-py3-none-any.whl", "w") as wheel:  # to load on demand
        for path in distribution("tqdm").files:
            if ".." not in path.parts and path.suffix != ".pyc":
                wheel.write(path.locate(), path)
    with serve_directory(root) as site_url:
        options = "--frames", 60, "--pyodide", pyodide, "--address", site_url
        run_command(
            "site", root / URL_PREFIX, "00", "01", "02", *options, "--colab-folder", GITHUB_URL
        )
        yield root / URL_PREFIX, site_url


@pytest.fixture(scope="module")
def browser():
    with launch_chromium() as browser:
        yield browser


class BrowserTab:
    """One browser tab. `errors` collects script errors, failed loads and off-site requests."""

    def __init__(self, browser, site_url, device):
        self.site_url, self.errors, self.responses = site_url, [], []
        # Smooth scrolling costs seconds of software rendering for each click.
        self.page = browser.new_context(**device, reduced_motion="reduce").new_page()
        self.page.set_default_timeout(TIMEOUT_MS)
        self.page.route(re.compile(f"^(?!{re.escape(site_url)})"), self.block_request)
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.page.on(
            "response",
            lambda response: (self.responses if response.status < 400 else self.errors).append(
                response
            ),
        )

    def block_request(self, route):
        self.errors.append(route.request.url)
        route.abort()

    def open_lesson(self, lesson):
        self.page.goto(f"{self.site_url}{lesson.name}.html")

    def get_input(self, name):
        return self.page.locator(f".answer[data-name={name}] :is(textarea, [type=text])")

    def check_answer(self, name, text=None):
        if text is not None:
            self.get_input(name).fill(text)
        check = self.page.locator(f".check[data-name={name}]")
        check.get_by_role("button", name="Check").click()
        expect(check.get_by_role("button", name="Check")).to_be_enabled()
        return check.get_by_role("status")


@pytest.fixture(params=[LAPTOP_OPTIONS, PHONE_OPTIONS], ids=["laptop", "phone"])
def tab(request, browser, site):
    tab = BrowserTab(browser, site[1], request.param)
    yield tab
    tab.page.context.close()
    assert not tab.errors


laptop_only = pytest.mark.parametrize("tab", [LAPTOP_OPTIONS], ids=["laptop"], indirect=True)
phone_only = pytest.mark.parametrize("tab", [PHONE_OPTIONS], ids=["phone"], indirect=True)


@pytest.fixture(scope="module")
def shared_tab(browser, site):
    """A tab shared by several tests, so that Pyodide loads once."""
    shared_tab = BrowserTab(browser, site[1], LOW_DENSITY_PHONE)
    shared_tab.open_lesson(START_LESSON)
    yield shared_tab
    assert not shared_tab.errors


@pytest.fixture
def cleared_tab(shared_tab):
    """The shared tab, with no stored answers."""
    shared_tab.page.evaluate("localStorage.clear(), dispatchEvent(new Event('storage'))")
    return shared_tab


def test_lesson_is_under_1_mb_with_mathml_and_no_overflow(tab):
    tab.open_lesson(REGRESSION_LESSON)
    page = tab.page
    page.wait_for_load_state("networkidle")
    assert sum(int(response.headers.get("content-length", 0)) for response in tab.responses) < 1e6
    assert page.locator("math").count() > 50
    assert page.locator("merror, .latex-error").count() == 0
    assert not re.search(r"\$|\\[a-z]{3}", page.locator("article").text_content())
    wait_for_explorer(page, "fit_by_hand")
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


@laptop_only
def test_navigation_search_and_theme_switch_respond(tab):
    page = tab.page
    page.goto(tab.site_url)
    wait_for_explorer(page, "swap_the_parts")
    page.locator("article").get_by_role("link", name="install the notebooks").click()
    expect(page.locator("article")).to_contain_text("jupyter lab")
    page.locator(".sidebar-tree").get_by_role("link", name="Glossary").click()
    page.get_by_role("link", name="normal equations", exact=True).click()
    expect(page.locator("section:target")).to_contain_text("normal equations")
    page.get_by_placeholder("Search").fill("Antarctica")
    page.keyboard.press("Enter")
    page.locator("#search-results").get_by_role("link", name="0. Start here").click()
    expect(page.locator("article .highlighted").first).to_be_in_viewport()
    assert page.evaluate("scrollY") > 1000
    for scheme, is_dark in [("light", False), ("dark", True)]:
        page.emulate_media(color_scheme=scheme)
        color = page.evaluate("getComputedStyle(document.body).backgroundColor")
        assert (int(re.findall(r"\d+", color)[0]) < 128) == is_dark


def test_internal_links_resolve(site):
    directory, site_url = site
    for path in directory.glob("*.html"):
        for target in re.findall(r'(?:href|src)="([^"#?]+)', path.read_text("utf-8")):
            if "//" not in target:
                assert (directory / urljoin(site_url, target).removeprefix(site_url)).is_file(), (
                    target
                )
    glossary = (directory / "glossary.html").read_text("utf-8")
    links = re.findall(r'href="(\w+\.html)#([^"]+)"', glossary)
    assert len(links) > 10
    for name, anchor in links:
        assert f'id="{anchor}"' in (directory / name).read_text("utf-8")
    page = (directory / f"{START_LESSON.name}.html").read_text("utf-8")
    assert (
        f"colab.research.google.com/github/owner/course/blob/colab/{START_LESSON.name}.ipynb"
        in page
    )
    first_notebook = json.loads((directory / "colab" / f"{START_LESSON.name}.ipynb").read_bytes())[
        "cells"
    ][0]
    assert (
        directory / re.search(f"{site_url}(.*)", "".join(first_notebook["source"]))[1]
    ).is_file()


@pytest.mark.parametrize("lesson", LESSONS[:3], ids=lambda lesson: lesson.name)
def test_pages_and_downloads_contain_no_solutions(site, lesson):
    def strip_non_word(text):
        return re.sub(r"\W", "", text)

    directory, source = site[0], read_source(lesson)
    page = (directory / f"{lesson.name}.html").read_text("utf-8")
    page_text = strip_non_word(
        html.unescape(re.sub(r"(?s)<template>.*?</template>|<[^>]*>", "", page))
    )
    for cell in source.cells:
        if isinstance(cell.answers, Exercise):
            assert (
                strip_non_word(cell.student) in page_text
                and strip_non_word(cell.worked) not in page_text
            )
        elif cell.answers:
            assert strip_non_word(cell.solution)[:60] not in page_text
    starter_sources = [cell.source for cell in read_edition(lesson.name, is_worked=False).cells]
    for name in (
        f"{lesson.name}.ipynb",
        f"{lesson.name}/blank.ipynb",
        f"colab/{lesson.name}.ipynb",
    ):
        cells = json.loads((directory / name).read_bytes())["cells"]
        assert ["".join(cell["source"]) for cell in cells][
            -len(starter_sources) :
        ] == starter_sources


def expect_frame(container, explorer, **settings):
    """The caption equals the library's, and so does the image, apart from antialiasing."""
    expected_image, caption = explorer.render(**settings)
    expect(container.locator(".caption")).to_have_text(caption)
    data_url = (
        container.locator("canvas").evaluate("canvas => canvas.toDataURL()").partition(",")[2]
    )
    actual_image = Image.open(io.BytesIO(base64.b64decode(data_url))).convert("RGB")

    def count_different_pixels(other_image):
        size = other_image.width // 4, other_image.height // 4
        first_pixels, second_pixels = (
            np.asarray(image.resize(size, Image.BOX), int) for image in (actual_image, other_image)
        )
        return (np.abs(first_pixels - second_pixels).max(axis=2) > 60).sum()

    assert (
        count_different_pixels(expected_image) < count_different_pixels(explorer.render()[0]) / 10
    )


def get_position(ring):
    return [float(number) for number in ring.get_attribute("aria-label").split(":")[1].split(",")]


def test_dragged_point_snaps_to_matching_frame(tab):
    tab.open_lesson(START_LESSON)
    container, explorer = (
        wait_for_explorer(tab.page, "swap_the_parts"),
        nb00_start_here.swap_the_parts(),
    )
    container.get_by_label("loss", exact=True).select_option("absolute error")
    drag(container.locator(".ring"), -220, 100)
    position = get_position(container.locator(".ring"))
    assert position[0] < 0.7 and position[1] < 2
    degree = int(container.get_by_role("textbox").input_value())
    expect_frame(container, explorer, loss="absolute error", stray=position, degree=degree)
    container.get_by_role("button", name="Reset").click()
    expect(container.locator(".caption")).to_have_text(explorer.render()[1])


@laptop_only
def test_handles_sliders_and_typed_numbers_snap_to_frames(tab):
    tab.open_lesson(REGRESSION_LESSON)
    container, explorer = (
        wait_for_explorer(tab.page, "fit_by_hand"),
        nb01_linear_regression.fit_by_hand(),
    )
    fields = container.get_by_role("textbox").all()
    drag(container.get_by_role("button", name="your (w, b)"), 80, -90)
    container.get_by_role("slider", name="bias b").press("ArrowRight")
    fields[0].fill("2.345")
    fields[0].press("Enter")
    w, b = (float(field.input_value()) for field in fields)
    expect(container.get_by_role("status")).to_contain_text(f"to 2.345 is {w:.2f}")
    assert b > 0
    expect_frame(container, explorer, w=w, b=b)


@laptop_only
def test_second_added_point_replaces_first(tab):
    tab.open_lesson(BASIS_LESSON)
    container = wait_for_explorer(tab.page, "points_under_a_curve")
    explorer = nb02_basis_expansion.points_under_a_curve()
    x, y = get_center(container.locator("canvas"))
    for x_offset in (-110, 210):
        tab.page.mouse.click(x + x_offset, y - 120)
    examples = [*explorer.defaults["examples"], get_position(container.locator(".ring.small"))]
    assert examples[-1][0] > 0.6
    expect_frame(container, explorer, examples=np.array(examples))


@pytest.mark.parametrize(
    "body", ["X @ w + b", "X @ w", "np.sum(X * w) + b", "X @ nothing", "X @ w - b"]
)
def test_verdict_matches_kernel(shared_tab, body):
    code = f"def predict(X, w, b):\n    return {body}"
    session = InProcessSession(Limits())
    session.run_cell(code)
    note = check_function(START_LESSON.items["predict"], session.namespace["predict"]).to_note()
    verdict = shared_tab.check_answer("predict", code)
    expect(verdict).to_contain_text(note.title)
    expect(verdict).to_contain_text(adapt_message(note.evidence))
    expect(verdict).to_contain_text(adapt_message(note.message).replace("`", ""))


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("return X @ (w + b)", "a closer look"),
        ("retrun X", "SyntaxError"),
        ("print('<b>bold</b>')", "<b>bold</b>"),
        ("from scipy.linalg import blas", "check it in the notebook"),
        ("show(sizes=X.shape[1] * 111)", "sizes = 333"),
        ("import tqdm; return X @ w + b", "passed"),
        ("raise NotImplementedError", "Press Hint"),
        ("return X @ w + b\nprint(6 * 111)", "666"),
        ("while True: pass", "Is there an infinite loop?"),
        ("return X @ w + b", "passed"),
    ],
)
def test_checker_recovers_from_errors_and_timeouts(shared_tab, body, expected):
    expect(
        shared_tab.check_answer("predict", f"def predict(X, w, b):\n    {body}")
    ).to_contain_text(expected)


def test_questions_are_checked_and_hints_are_shown(shared_tab):
    shared_tab.page.locator("[name=part_to_change][value=c]").tap()
    expect(shared_tab.check_answer("part_to_change")).to_contain_text("passed")
    expect(shared_tab.check_answer("parameter_count", "7")).to_contain_text("not right yet")
    for text in ("7 + 1", "2^3", "8,0", "800%"):
        expect(shared_tab.check_answer("parameter_count", text)).to_contain_text("passed")
    check = shared_tab.page.locator(".check[data-name=predict]")
    for count in (1, 2):
        check.get_by_role("button", name="Hint").tap()
        expect(check.get_by_role("listitem")).to_have_count(count)


def test_answers_persist_and_download_as_gradable_notebook(cleared_tab, tmp_path):
    tab, page = cleared_tab, cleared_tab.page
    tab.get_input("predict").fill("")
    page.keyboard.type("def predict(X, w, b):\ny = X @ w\nreturn y + b")  # auto-indented
    tab.get_input("parameter_count").fill("2^3")
    tab.get_input("own_prediction_task").fill("Rain, from yesterday's clouds.")
    page.locator("[name=broadcast_shape][value=b]").check()
    new_page = page.context.new_page()  # A reload would discard the loaded Pyodide.
    new_page.goto(page.url)
    with new_page.expect_download() as download:
        new_page.get_by_role("button", name="Download with my answers").first.click()
    download.value.save_as(tmp_path / "in" / "ada.ipynb")
    new_page.close()
    points = sum(
        START_LESSON.items[name].points
        for name in ("predict", "parameter_count", "broadcast_shape")
    )
    assert float(run_grade(tmp_path / "in", tmp_path / "marks").rows["ada"]["score"]) == points
    assert "Rain, from yesterday" in (tmp_path / "marks" / "marking.csv").read_text("utf-8")
    page.get_by_role("button", name="Check all my answers").click()
    expect(page.locator(".progress")).to_contain_text(f"{points:g} of ")
    expect(page.get_by_role("button", name="Check all my answers")).to_be_enabled()


def test_verdicts_hints_and_score_persist_and_expire(cleared_tab):
    tab = cleared_tab
    page, points = tab.page, START_LESSON.items["predict"].points
    check = page.locator(".check[data-name=predict]")
    verdict, score = check.locator(".verdict"), page.locator(".progress .lesson-score")

    def expect_points(expected, is_outdated):
        expect(score).to_have_text(re.compile(f"^{expected:g} of "))
        expect(verdict).to_have_class("verdict outdated" if is_outdated else "verdict")

    helper = "def multiply(X, w):\n    return X @ w"
    tab.get_input("add_ones").fill(helper)
    code = "def predict(X, w, b):\n    return np.add(multiply(X, w), b)"
    expect(tab.check_answer("predict", code)).to_contain_text("passed")
    check.get_by_role("button", name="Hint").click()
    page.reload()
    expect(verdict).to_contain_text("passed")
    expect(check.get_by_role("listitem")).to_have_count(1)
    expect_points(points, False)
    home_page = page.context.new_page()
    home_page.goto(tab.site_url)
    home_score = home_page.locator(f"[data-lesson='{START_LESSON.name}'] .score")
    expect(home_score).to_have_text(re.compile(f"^{points:g} of "))
    tab.get_input("add_ones").fill(helper + " + 1")
    expect_points(0, True)
    expect(home_score).to_have_text(re.compile("^0 of .*2 answers to check"))
    tab.get_input("add_ones").fill(helper)
    tab.get_input("average_miss").fill("unrelated = np.ones(2)")
    expect_points(points, False)
    tab.get_input("predict").fill(code + " + 1")
    page.reload()
    expect_points(0, True)
    home_page.close()


def test_missing_package_is_announced_and_plot_has_editor(site):
    page = (site[0] / f"{REGRESSION_LESSON.name}.html").read_text("utf-8")
    assert re.search(r'class="limitations".*matplotlib', page)
    assert re.search(r"<textarea[^>]*>[^<]*# Your plot here", page)


def test_tab_key_reaches_explorer_outside_viewport(browser, site):
    page = BrowserTab(browser, site[1], LOW_DENSITY_PHONE).page
    page.goto(f"{site[1]}{START_LESSON.name}.html")
    page.keyboard.press("Tab")
    slider = page.locator("[data-frames] [type=range]").first
    expect(slider).to_be_attached()
    expect(slider).not_to_be_in_viewport()
    page.get_by_text("What happens, and why").first.press("Shift+Tab")
    expect(page.locator("[data-frames] :focus")).to_be_attached()


def test_practice_accepts_keyboard_input_and_tolerates_invalid_history(browser, site):
    tab = BrowserTab(browser, site[1], LOW_DENSITY_PHONE)
    page, key = tab.page, f"{site[1]} practice:history"
    page.add_init_script(f"localStorage[{key!r}] ??= '{{invalid'")
    page.goto(f"{site[1]}practice.html?lesson=03")
    panel = page.locator(".lecturelib-practice")
    expect(panel.get_by_role("heading")).to_contain_text("Lesson 03")
    panel.get_by_role("button", name="Show solution").press("Enter")
    answer = panel.locator(".solution pre").last.inner_text().strip()
    assert panel.locator("math").count() and not panel.locator(".katex-error").count()
    if panel.get_by_role("radio").count():
        panel.locator(f"[type=radio][value={answer}]").press("Space")
    for field, text in zip(panel.get_by_role("textbox").all(), answer.split(";")):
        field.fill(text)
    page.keyboard.press("Shift+Enter")
    expect(panel.locator(".practice-verdict")).to_contain_text("Correct")
    page.keyboard.press("Enter")
    expect(panel.locator(".solution")).to_be_empty()
    expect(panel.locator(".fields :focus")).to_have_count(1)
    expect(panel.locator("details")).to_contain_text("0%")
    assert page.evaluate("key => localStorage[key]", key).count('"correct": false') == 1
    page.context.close()
    assert not tab.errors


@phone_only
def test_narrow_page_stacks_panels_and_marks_scrolling(tab):
    tab.open_lesson(REGRESSION_LESSON)
    container = wait_for_explorer(tab.page, "fit_by_hand")
    canvas, ring = container.locator("canvas"), container.get_by_role("button", name="your (w, b)")
    tab.page.wait_for_function(
        "canvas => canvas.clientHeight > canvas.clientWidth", arg=canvas.element_handle()
    )
    w_field, b_field = container.get_by_role("textbox").all()
    w, b, (x, y) = float(w_field.input_value()), float(b_field.input_value()), get_center(ring)
    bounding_box = canvas.bounding_box()
    assert y > bounding_box["y"] + 0.45 * bounding_box["height"]  # in the second panel
    drag(ring, 70, -60)
    assert float(w_field.input_value()) > w and float(b_field.input_value()) > b
    assert get_center(ring) == pytest.approx((x + 70, y - 60), abs=35)  # a coarse grid of frames
    tab.page.locator("article details").evaluate_all("all => all.forEach(e => (e.open = true))")
    tab.page.wait_for_function("""() => {
        const clipped = [...document.querySelectorAll("article *")].filter((element) =>
            element.scrollWidth > element.clientWidth + 1
            && /auto|scroll/.test(getComputedStyle(element).overflowX));
        return clipped.length && clipped.every((element) =>
            getComputedStyle(element, "::after").content.includes("Scroll"));
    }""")


@laptop_only
def test_answer_stored_by_release_0_2_is_loaded(tab):
    tab.page.goto(tab.site_url)
    storage_key = f"{tab.site_url} parameter_count"
    tab.page.evaluate("key => localStorage.setItem(key, '8')", storage_key)
    tab.open_lesson(START_LESSON)
    expect(tab.get_input("parameter_count")).to_have_value("8")


@pytest.mark.usefixtures("site")
def test_local_pyodide_version_matches_cdn():
    version = json.loads((PYODIDE_DIRECTORY / "package.json").read_bytes())["version"]
    assert f"/v{version}/" in packages.PYODIDE_CDN


def test_rebuild_replaces_only_generated_files(tmp_path, monkeypatch):
    (tmp_path / "thesis.txt").write_text("mine")
    assert "files that are not a site" in run_command("site", tmp_path, status=2).output

    def build_site_with_page(name):
        def build_site(site, *_):
            site.mkdir()
            (site / name).touch()

        monkeypatch.setattr(building, "_build_site", build_site)
        run_command("site", tmp_path / "site")

    build_site_with_page("old.html")
    (tmp_path / "site" / "CNAME").touch()
    build_site_with_page("new.html")
    assert {path.name for path in (tmp_path / "site").glob("[!.]*")} == {"CNAME", "new.html"}


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["99"], "starts with 99"),
        (["00", "--pyodide", "."], "has no pyodide.mjs"),
        (["00", "--colab-folder", GITHUB_URL], "requires --address"),
    ],
)
def test_invalid_options_are_reported_before_writing(tmp_path, options, expected):
    assert expected in run_command("site", tmp_path / "site", *options, status=2).output
    assert not (tmp_path / "site").exists()
