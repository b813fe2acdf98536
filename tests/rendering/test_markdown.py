"""Rendering Markdown and LaTeX.

answers.txt holds model-written answers. Below each is the outline of a rendering that was compared
with JupyterLab 4.7 in Chromium; a title that ends in "(differs)" marks a deliberate difference.
"""

import base64
import random
import re
from html import unescape
from html.parser import HTMLParser
from pathlib import Path

import pytest
from browser import launch_chromium
from course_files import LESSONS, read_source

from lecturelib.rendering import get_stylesheet, render_markdown

ANSWERS = re.findall(
    r"(?ms)^=== (.*?)\n(.*?)\n--> (.*?)$",
    Path(__file__).with_name("answers.txt").read_text("utf-8"),
)
IMAGES = {"sketch.png": ("image/png", "AAAA")}


def get_outline(html):
    """Keep the text and the structural tags, without attributes or invisible characters."""
    html = re.sub(r"</?(?:mi|mn|mo|mrow|mspace|mpadded)\b[^>]*>|[\u2061-\u2063\ufe00]", "", html)
    html = re.sub(r'<(\w+)(?:( display="block"| notation="\w+")|[^>])*>', r"<\1\2>", html)
    return " ".join(unescape(re.sub(r"</\w+>", "</>", html)).split())


def get_text(html):
    return unescape(re.sub(r"<[^>]*>", "", html)).strip()


@pytest.mark.parametrize(("title", "text", "expected"), ANSWERS, ids=[row[0] for row in ANSWERS])
def test_answer_matches_reviewed_outline(title, text, expected):
    assert get_outline(render_markdown(text, IMAGES)) == expected


def test_course_text_renders_without_errors():
    for lesson in LESSONS:
        for cell in read_source(lesson).cells:
            if cell.kind != "code":
                html = render_markdown(cell.student)
                assert "<merror" not in html and 'class="notice"' not in html, cell.student


@pytest.mark.parametrize(
    "text",
    [
        "if a<b and c>d then",
        "x<i is small, y>i is large",
        "a <mean>b</mean> <class 'float'> List<int>",
        "<script>alert(1)</script>",
        "<style>p { display: none }</style>",
        "<!-- my answer --> <textarea>b",
        "<svg><text>a</text></svg> <math><mphantom>b</mphantom></math>",
        '<div title="never closed',
        "@@0@@ and @@1@@",
    ],
)
def test_unsupported_markup_stays_visible(text):
    assert get_text(render_markdown(text)) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("<a href='https://example.org/é'>a</a>", "a (https://example.org/é)"),
        ('<a href="https://example.org">a', "a\n (https://example.org)"),
        ("<https://example.org>", "https://example.org"),
        ("[a](javascript:alert(1))", "a (javascript:alert(1))"),
        ("$95% of rows$", "95% of rows"),
        ("![](https://example.org/a.png)", "not in the notebook: https://example.org/a.png"),
        ("![a](attachment:lost.png)", "not in the notebook: a (attachment:lost.png)"),
        ("| a |\n|---|\n| b | surplus |", "surplus"),
        ("[1]: https://example.org/unused", "https://example.org/unused"),
        ("a \ud800 b", "a ? b"),
        ("> " * 30 + "deep", "deep"),
        (r"$\begin{tabular}a\end{tabular}$", r"\begin{tabular}a\end{tabular} [LaTeX not rendered"),
        (r"$${a \\ b}$$", r"{a \\ b} [LaTeX not rendered"),
    ],
)
def test_hidden_content_is_shown(text, expected):
    assert expected in get_text(render_markdown(text))


def test_overline_and_big_delimiter_avoid_browser_layout_bugs():
    html = render_markdown(r"$\overline{x^2} \underline{y} \big)^2$")
    assert html.count('<mspace class="rule">') == 2 and "<msup><mrow><mi></mi><mo" in html


def test_macro_definitions_do_not_leak_between_texts():
    assert "<merror" not in render_markdown(r"$\def\private#1{#1}$ $\private x$")
    assert "<merror" in render_markdown(r"$\private x$")


def test_cached_text_gets_each_students_own_image():
    for data in ("AAAA", "BBBB"):
        html = render_markdown("![](attachment:a%20b.png)", {"a b.png": ("image/png", data)})
        assert f'src="data:image/png;base64,{data}"' in html


def test_large_inline_image_is_not_counted_as_text():
    url = "data:image/png;base64," + "A" * 200_000
    assert f'src="{url}"' in render_markdown(f"![]({url})")


def test_image_type_and_data_cannot_inject_markup():
    images = {"a": ("text/html", "AAAA"), "b": ("image/png", '"><b>')}
    html = render_markdown("![](attachment:a) ![](attachment:b)", images)
    assert "unsupported type text/html" in html and 'src="data:image/png;base64,b">' in html


@pytest.mark.parametrize(
    "text",
    [
        r"$\newcommand{\a}[1]{\a{#1#1}}\a x$",
        r"$\def\a{\a}\a$ " * 1000,
        r"$\let\b\def \b\a{\a\a}\a$",
        "$" + r"\sqrt" * 3900 + " x$",
        "$" + "x^{" * 900 + "}" * 900 + "$",
        "$" + r"\left(" * 100 + r"\right)" * 100 + "$",
        "$" + "x+" * 5000 + "$",
        "[a]: $" + "x" * 3000 + "$\n\n" + "[a] " * 100,
        "[a]: " + "x" * 3000 + "\n\n" + "[a] " * 1000,
        "![](attachment:a) " * 1000,
        "x" * 100_000,
    ],
    ids=lambda text: text[:24],
)
def test_input_past_a_limit_gets_a_notice_and_bounded_output(text):
    html = render_markdown(text, {"a": ("image/png", "A" * 10_000)})
    assert 'class="notice"' in html and len(html) < 200_000


class InertnessChecker(HTMLParser):
    def handle_starttag(self, tag, attributes):
        assert tag not in ("a", "script", "style", "svg", "iframe", "form")
        for name, value in attributes:
            assert not name.startswith("on") and name not in ("href", "id")
            assert name != "src" or value.startswith("data:image/")
            assert name != "style" or not re.search("url|position|display", value)


def test_random_markup_is_inert():
    fragments = r"""$ $$ \\ { } ` < > " ' [ ]( ) ![ a & % \text{ \def \a #1 \begin{align}
        \end{align} \href{javascript:a} \eqref{a} \color{ <script> <svg> <math> <mtext> <table>
        </p> <code> <a <img <span src=x src=//a href=javascript:a onerror=a id=a
        attachment:sketch.png style=position:fixed style=background:url(a)""".split()  # noqa: SIM905
    generator = random.Random(0)
    for _ in range(1000):
        parts = generator.choices([*fragments, "\n", ">", ">"], k=12)
        text = "".join(part + generator.choice(["", " "]) for part in parts)
        InertnessChecker().feed(render_markdown(text, IMAGES))


def test_browser_displays_svg_without_running_its_script():
    svg = b"""<svg xmlns="http://www.w3.org/2000/svg" width="30" height="20">
        <script>top.document.title = "ran"</script></svg>"""
    images = {"a": ("image/svg+xml", base64.b64encode(svg).decode())}
    html = render_markdown(r"![](attachment:a) $\cancel{x}$", images)
    with launch_chromium() as browser:
        page = browser.new_page()
        page.set_content(f'<style>{get_stylesheet()}</style><div class="prose">{html}</div>')
        assert page.locator("img").evaluate("image => image.naturalWidth") == 30
        assert page.title() == ""
        style = page.locator("menclose").evaluate("node => getComputedStyle(node).backgroundImage")
        assert "linear-gradient" in style
