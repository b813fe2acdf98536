"""Every lesson's deck, in Chromium at 1280 by 720. Only one explorer has frames."""

import re
import shutil

import nbformat
import pytest
from browser import TIMEOUT_MS, drag, launch_chromium
from course_files import LESSONS, read_edition, read_source
from playwright.sync_api import expect
from web_site import URL_PREFIX, serve_directory

from lecturelib.authoring.course import PACKAGE_DIRECTORY
from lecturelib.authoring.source import Source
from lecturelib.checking import Exercise, Lesson
from lecturelib.errors import LecturelibError
from lecturelib.figures import nb01_linear_regression
from lecturelib.site.frames import write_frames
from lecturelib.site.pages import LessonPage
from lecturelib.site.slide_outline import outline_slides
from lecturelib.site.slide_text import select_key_sentences, split_sentences
from lecturelib.site.slides import copy_reveal, write_deck

REGRESSION_LESSON_NAME = "01_linear_regression"
LEAD_IN = "With one feature and no intercept, the model predicts"
FIND_OVERFLOW_SCRIPT = """() => {
    const slides = [...document.querySelectorAll(".slides > section")];
    for (const slide of slides) slide.style.display = "block";
    const isTooTall = (box) => !box.clientHeight || box.scrollHeight > box.clientHeight + 1;
    const isTooWide = (box) => box.scrollWidth > box.clientWidth + 1;
    return slides.flatMap((slide, index) =>
        [...slide.querySelectorAll(".slide-content, .slide-body")].some(isTooTall) ||
        [...slide.querySelectorAll(".slide-content, .slide-text")].some(isTooWide)
            ? [`${index + 1}: ${slide.querySelector("h1, h2").textContent}`] : []);
}"""


def write_decks(site_directory):
    shutil.copytree(PACKAGE_DIRECTORY / "site" / "static", site_directory / "_static")
    for path in [*PACKAGE_DIRECTORY.glob("drawing/*.*s"), PACKAGE_DIRECTORY / "rendering/math.css"]:
        shutil.copy(path, site_directory / "_static")
    copy_reveal(site_directory)
    for lesson in LESSONS:
        (site_directory / lesson.name).mkdir()
        page = LessonPage(lesson, read_edition(lesson.name, is_worked=False), site_directory)
        page.to_markdown(set(), "", "")
        write_deck(page, read_source(lesson))


@pytest.fixture(scope="module")
def site_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("served") / URL_PREFIX
    write_decks(directory)
    write_frames(
        nb01_linear_regression.fit_by_hand, directory / REGRESSION_LESSON_NAME / "fit_by_hand", 30
    )
    return directory


@pytest.fixture(scope="module")
def open_deck(site_directory):
    """A function that loads a deck in one shared page. A request to another host is an error."""
    errors, request_urls = [], []
    with serve_directory(site_directory.parent.parent) as site_url, launch_chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.set_default_timeout(TIMEOUT_MS)
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda request: request_urls.append(request.url))

        def load_deck(name, query=""):
            page.goto(f"{site_url}slides/{name}.html{query}")
            page.locator(".pdf-page" if query else ".reveal.ready").first.wait_for()
            return page

        yield load_deck
    assert not errors
    assert [url for url in request_urls if not url.startswith((site_url, "blob:", "data:"))] == []


def show_slide(page, selector):
    index = page.locator(selector).first.evaluate(
        "element => [...document.querySelectorAll('section')].indexOf(element.closest('section'))"
    )
    page.evaluate("index => { location.hash = `/${index}` }", index)
    expect(page.locator(f"section.present {selector}").first).to_be_attached(timeout=TIMEOUT_MS)
    return page.locator("section.present")


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.name)
def test_deck_has_lecture_length_and_no_overflow(open_deck, lesson):
    page = open_deck(lesson.name)
    assert page.evaluate(FIND_OVERFLOW_SCRIPT) == []
    assert 15 <= page.locator("section").count() <= 40
    assert page.locator("merror, .latex-error, .notice").count() == 0
    html = re.sub(r"(?s)<code.*?</code>|<img[^>]*>", "", page.locator(".slides").inner_html())
    assert re.findall(r"(?:\$|\*\*).{0,40}", html) == []  # unrendered Markdown


def test_overflow_is_detected(open_deck):
    page = open_deck(REGRESSION_LESSON_NAME)
    page.locator(".slide-text").first.evaluate("text => text.append('word '.repeat(500))")
    assert page.evaluate(FIND_OVERFLOW_SCRIPT) == ["1: 1. Linear regression"]


def test_explorer_is_draggable_and_keys_then_advance(open_deck):
    page = open_deck(REGRESSION_LESSON_NAME)
    slide = show_slide(page, "[data-frames$='/fit_by_hand/']")
    caption = slide.locator(".caption")
    expect(caption).to_contain_text("cost", timeout=TIMEOUT_MS)
    initial_caption = caption.text_content()
    drag(slide.get_by_role("button", name="your (w, b)"), 80, -90)
    expect(caption).not_to_have_text(initial_caption, timeout=TIMEOUT_MS)
    expect(slide.locator(".slide-answer")).to_be_hidden()
    page.wait_for_function("document.activeElement === document.body")
    page.keyboard.press("Space")
    expect(slide.locator(".slide-answer")).to_be_visible(timeout=TIMEOUT_MS)


def test_remote_advances_while_an_explorer_has_the_focus(open_deck):
    page = open_deck(REGRESSION_LESSON_NAME)
    slide = show_slide(page, "[data-frames$='/fit_by_hand/']")
    slide.get_by_role("button", name="your (w, b)").press("PageDown")
    expect(slide.locator(".slide-answer")).to_be_visible(timeout=TIMEOUT_MS)
    assert page.evaluate("document.activeElement === document.body")


def test_pdf_has_one_page_per_slide(open_deck):
    page = open_deck(REGRESSION_LESSON_NAME, "?print-pdf")
    pdf = page.pdf(prefer_css_page_size=True)
    assert len(re.findall(rb"/Type /Page\b", pdf)) == page.locator("section").count()


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.name)
def test_deck_omits_solutions_and_optional_sections(lesson):
    source = read_source(lesson)
    slides = outline_slides(source.cells, read_edition(lesson.name, is_worked=False).cells, {})
    texts = [element.markdown for slide in slides for element in slide.elements]
    text = "\n".join(texts + [note for slide in slides for note in slide.notes])
    solutions = [cell.solution for cell in source.cells if isinstance(cell.answers, Exercise)]
    assert [solution for solution in solutions if solution in text] == []
    assert not any("(optional)" in slide.heading for slide in slides)
    assert "Key formulas" in [slide.heading for slide in slides]
    assert slides[1].heading == "Introduction"
    assert len(set(texts)) == len(texts)
    for slide in slides:
        assert sum("\n|---" in element.markdown for element in slide.elements) <= 1
    assert not any(text.startswith(("Run the next cell", "The next cell")) for text in texts)


def test_short_deck_shows_a_printed_result_with_its_context():
    lesson = next(lesson for lesson in LESSONS if lesson.name.startswith("11"))
    edition = read_edition(lesson.name, is_worked=False)
    slides = outline_slides(read_source(lesson).cells, edition.cells, {})
    texts = ["\n".join(element.markdown for element in slide.elements) for slide in slides]
    [text] = [text for text in texts if "Two forecasters" in text]
    assert "-log y = 2.30" in text and "can hardly tell them apart" in text
    assert any("Watch the loss" in text and "z = 40" in text for text in texts)
    assert not any("**odds ratio**" in text and "**true positive**" in text for text in texts)


def test_optional_question_is_shown_if_its_cells_have_slide_types(tmp_path):
    lesson = Lesson("sample")
    lesson.choice("sign", right="a", a="It is a square.", b="It cannot be.")
    (path := tmp_path / "sample.py").write_text(
        "# %% [markdown]\n# # Title\n\n# %% [markdown]\n# ## 1. More (optional)\n\n"
        '# %% [markdown] slideshow={"slide_type": "slide"}\n# ### Question: the sign\n#\n'
        "# - **(a)** Positive\n# - **(b)** Negative\n\n"
        '# %% slideshow={"slide_type": "fragment"}\n'
        '### BEGIN SOLUTION\nsign = "a"\n### END SOLUTION\n\n# %%\ncheck(sign=sign)\n'
    )
    source = Source.read(path, lesson)
    slide = outline_slides(source.cells, source.create_edition(is_worked=False).cells, {})[-1]
    assert slide.heading == "Question: the sign"
    assert slide.elements[-1].markdown == "**(a)** It is a square."


def test_key_sentence_includes_its_antecedents():
    sentences = [
        "Unrelated.",
        "The check passes new rows.",
        "These have no label.",
        "See **this**.",
    ]
    assert select_key_sentences(sentences, includes_last=False) == [" ".join(sentences[1:])]


def read_sample_source(tmp_path, metadata):
    path = tmp_path / "sample.py"
    path.write_text(
        "# %% [markdown]\n# # Title\n\n"
        f"# %% [markdown]\n# ## 1. Topic\n#\n# Spoken. {LEAD_IN}\n#\n# $$y = x.$$\n\n"
        f"# %% [markdown] {metadata}\n# An aside.\n\n"
        "# %% [markdown]\n# ## 2. More (optional)\n\n"
        "# %%\nplt.show()\n"
    )
    return Source.read(path, Lesson("sample"))


@pytest.mark.parametrize("slide_type", ["", "slide", "fragment", "-", "notes", "skip"])
def test_explicit_slide_type_overrides_derived_type(tmp_path, slide_type):
    source = read_sample_source(tmp_path, f'slideshow={{"slide_type": "{slide_type}"}}')
    edition = source.create_edition(is_worked=False)
    nbformat.validate(edition)
    slide_types = [cell.metadata.slideshow["slide_type"] for cell in edition.cells]
    assert slide_types == ["slide", "slide", slide_type or "notes", "skip", "skip"]
    slides = outline_slides(source.cells, edition.cells, {})
    assert len(slides) == (3 if slide_type == "slide" else 2)
    assert slides[1].elements[0].markdown == f"{LEAD_IN}\n\n$$y = x.$$"
    is_shown = slides[-1].elements[-1].markdown == "An aside."
    assert is_shown == (slide_type in ("slide", "fragment", "-"))
    assert ("An aside." in slides[-1].notes) == (slide_type in ("", "notes"))


@pytest.mark.parametrize("value", ['{"slide_type": "slides"}', '"slide"'])
def test_invalid_slide_type_is_rejected(tmp_path, value):
    with pytest.raises(LecturelibError, match=r"sample\.py, line \d+: slideshow is"):
        read_sample_source(tmp_path, f"slideshow={value}").create_edition(is_worked=False)


def test_sentences_are_not_split_inside_formulas_or_parentheses():
    sentences = ["It is $1. 5$ or 0.5.", "(One aside. Two.)", "**Label.** Call `a. B` now."]
    assert split_sentences(" ".join(sentences)) == sentences
