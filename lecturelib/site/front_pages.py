"""Write the sources of the pages that are not lessons: home, installation, notation, glossary."""

import re
from collections.abc import Sequence
from html import escape
from pathlib import Path

from docutils.nodes import make_id

from ..authoring.colab import WHEEL_FILENAME
from ..authoring.course import get_course_directory
from ..authoring.course_outline import Course
from ..authoring.cross_references import OMITTED, adapt_references
from ..authoring.markers import escape_markdown
from .pages import LessonPage, render_macro, wrap_html

INTRODUCTION = """\
This is a course on linear models for regression and classification, for people who are new to
machine learning. You need a little Python, and to have met vectors, matrices and derivatives.

You drag the data and watch the fit follow. You write each algorithm yourself in NumPy, and a wrong
answer is told which mistake it made. The checks run in your browser, with nothing to install."""
AFTER_LESSON_LIST = """\
Your answers and points are stored only in this browser. {practice}The
<a href="formula_sheet.html">formula sheet</a> has the key formulas to print. To change and run
every cell, [install the notebooks](installation.md)."""
PRACTICE_SENTENCE = "[Practice](practice.md) has unlimited problems for revision. "
INSTALLATION_SECTION = """\
# Installation

You can read the lessons, move the figures and check answers on this site without installing
anything. Install the notebooks to change and run every cell, or to use your own data.

## On your computer

1. Install Python 3.15 from [python.org](https://www.python.org/downloads/). Python 3.13 and 3.14
   also work.
2. Create a directory for the course, and save the course's library in it:
   <a href="{wheel}" download>{wheel}</a>.
3. Save a lesson in the same directory. At the top of its page, **Download the notebook** gives a
   blank copy, and **Download with my answers** gives one with your work.
4. Open a terminal in that directory and run these commands. The second one needs the network.

   On macOS or Linux:

   ```sh
   python3 -m venv .venv
   .venv/bin/pip install jupyterlab {wheel}
   .venv/bin/jupyter lab
   ```

   On Windows:

   ```bat
   py -m venv .venv
   .venv\\Scripts\\pip install jupyterlab {wheel}
   .venv\\Scripts\\jupyter lab
   ```

JupyterLab opens in your browser. Double-click the notebook in the list on the left, click its
first code cell, and press Shift+Enter to run each cell in turn. Press Ctrl+C twice in the terminal
to stop. Next time, run only the last command.
"""
CHECKOUT = """
If you have a copy of the course's repository, `python3 course.py start` does all of this, for
every lesson.
"""
COLAB_SECTION = """
## In Google Colab

The Colab link at the top of each lesson gives a notebook that installs the library in its first
cell. If the link downloads a file, open it in Colab with **File > Upload notebook**.
"""
GLOSSARY_ROW = re.compile(r"(?m)^\| ([^|]+?) \|(.*)\| (\d+(?:, \d+)*) \|$")


def write_front_pages(
    source_directory: Path,
    pages: Sequence[LessonPage],
    course: Course,
    *,
    has_colab: bool,
    has_practice: bool,
) -> None:
    guide_text = (get_course_directory().parent / "docs" / "students.md").read_text("utf-8")
    sections = {
        section.partition("\n")[0]: section for section in re.split(r"(?m)^## ", guide_text)
    }
    notation, glossary = (_adapt_table(sections[name], course) for name in ("Notation", "Glossary"))
    installation = INSTALLATION_SECTION.format(wheel=WHEEL_FILENAME) + CHECKOUT * (
        not course.file_path
    )
    source_by_name = {
        "index": _create_home_page(pages, course.title, has_practice),
        "installation": installation + COLAB_SECTION * has_colab,
        "notation": f"# {notation}",
        "glossary": f"# {link_glossary(glossary, pages)}",
    }
    for name, source in source_by_name.items():
        (source_directory / f"{name}.md").write_text(source, "utf-8")


def _adapt_table(markdown: str, course: Course) -> str:
    """Remove omitted lessons from the last column. Rows stay, since other lessons use the terms."""

    def adapt_row(row: re.Match[str]) -> str:
        numbers = [number for number in row[3].split(", ") if int(number) in course.numbers]
        return f"| {row[1]} |{row[2]}| {', '.join(numbers) or OMITTED} |"

    return GLOSSARY_ROW.sub(adapt_row, adapt_references(markdown, course))


def link_glossary(markdown: str, pages: Sequence[LessonPage]) -> str:
    """Link each term and each lesson number to the section that introduces the term."""
    page_by_number = {
        page.lesson.name.partition("_")[0]: page for page in pages if not page.is_custom
    }

    def create_link(text: str, number: str, terms: str) -> str:
        if not (page := page_by_number.get(number.zfill(2))):
            return text
        return f'<a href="{escape(page.lesson.name)}.html{_find_anchor(page, terms)}">{text}</a>'

    def link_row(row: re.Match[str]) -> str:
        terms, numbers = row[1], row[3].split(", ")
        first_number = next((n for n in numbers if n.zfill(2) in page_by_number), "")
        links = ", ".join(create_link(number, number, terms) for number in numbers)
        term_link = create_link(terms, first_number, terms) if first_number else terms
        return f"| {term_link} |{row[2]}| {links} |"

    return GLOSSARY_ROW.sub(link_row, markdown)


def _find_anchor(page: LessonPage, terms: str) -> str:
    """Prefer the section in which a term is bold, then a heading, then any mention."""
    prose = "\n\n".join(cell.source for cell in page.notebook.cells if cell.cell_type == "markdown")
    sections = re.split(r"(?m)^## ", prose)[1:]
    term = "|".join(r"\s+".join(map(re.escape, term.split())) for term in terms.split(", "))
    for pattern in (rf"\*\*[^*\n]{{0,20}}(?:{term})[^*\n]{{0,20}}\*\*", rf"\A.*(?:{term})", term):
        for section in sections:
            heading = section.partition("\n")[0]
            if re.search(pattern, section, re.IGNORECASE):
                return f"#{make_id(heading)}"
    return ""


def _create_home_page(pages: Sequence[LessonPage], title: str, has_practice: bool) -> str:
    names = [*(page.lesson.name for page in pages), *["practice"] * has_practice, "installation"]
    explorers = (html for page in pages for html in page.explorers_html)
    figures = (html for page in pages for html in page.figures_html)
    blocks = [
        f"# {escape_markdown(title)}",
        INTRODUCTION,
        wrap_html(render_macro("start_link", pages[0].lesson.name, pages[0].title)),
        wrap_html(next(explorers, None) or next(figures, "<p></p>")),
        "## Lessons",
        wrap_html(render_macro("lesson_list", [(page.lesson.name, page.title) for page in pages])),
        AFTER_LESSON_LIST.format(practice=PRACTICE_SENTENCE * has_practice),
        "\n".join(["```{toctree}", ":hidden:", "", *names, "notation", "glossary", "```"]),
    ]
    return "\n\n".join(blocks)
