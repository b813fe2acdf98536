"""Convert a student edition to a MyST Markdown page, with an input for each answer."""

import base64
import io
import mimetypes
import posixpath
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from html import escape
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote

import jinja2
from nbformat import NotebookNode
from PIL import Image

from ..authoring.course import READING_ORDER
from ..authoring.cross_references import annotate_references
from ..authoring.markers import ANSWER_LABEL, NOTEBOOK_LINK
from ..checking import Lesson
from ..checking.handout import LOAD_CALL
from ..checking.items import Choice, Number, Written
from ..checking.verdict import format_inline_code
from ..drawing.explorer import Explorer
from ..figures import find_explorers
from .page_requirements import PLOT_PLACEHOLDER, find_runnable_cells
from .wording import adapt_prose

FENCE = "`" * 8
HTML_PAGE = re.compile(r"\w+\.html")
SUPPORT_DIRECTORY_NAME, SUPPORT_ARCHIVE_FILENAME = "files", "files.zip"
# The groups are the text before the target of a Markdown or HTML image, and the target.
IMAGE_TARGET = re.compile(r"""(!\[[^\]]*\]\(|\bsrc=["'])([^\s)"']+)""")
FILE_LINK = re.compile(r"(?<!!)\[([^\]]*)\]\(([^\s)]+)\)")
EMBEDDED_IMAGE = re.compile(r"!\[([^\]]*)\]\((data:[^\s)]+)[^)]*\)")
FIGURES_IMPORT = re.compile(r"from lecturelib\.figures import nb(\w+) as figures\b")
HINT_CALL = re.compile(r"hint\(\w+\)")
PRACTICE_CALL = re.compile(r"(?:from lecturelib\.notebook import practice\s+)?practice\((.*?)\).*")

template_environment = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
)


class PageFigure(NamedTuple):
    path: str  # relative to the site's root, as is `frames_path`
    description: str
    width: int
    height: int
    has_caption: bool
    frames_path: str  # empty unless the figure is an explorer


@dataclass
class LessonPage:
    lesson: Lesson
    notebook: NotebookNode
    site_directory: Path  # images are written to its subdirectory named after the lesson
    unavailable_modules: Collection[str] = ()  # those that the site cannot load
    limitations: Sequence[str] = ()  # sentences for the top of the page
    is_custom: bool = False  # if so, it is an assignment's handout, and its answers are private
    support_paths: Sequence[str] = ()  # relative to SUPPORT_DIRECTORY_NAME in its subdirectory
    editable_cell_ids: Collection[str] = ()  # of the blanks that are not one item's answer
    course_numbers: Sequence[int] = READING_ORDER  # of the lessons that the course includes
    # `to_markdown` fills these lists.
    code_names: list[str] = field(default_factory=list)  # the storage names of the code editors
    figures_html: list[str] = field(default_factory=list)
    explorers_html: list[str] = field(default_factory=list)
    figures_by_cell_id: dict[str, list[PageFigure]] = field(default_factory=dict)

    @property
    def title(self) -> str:
        return str(self.notebook.cells[0].source.partition("\n")[0].lstrip("# "))

    @property
    def code_cells(self) -> list[str]:
        return [cell.source for cell in self.notebook.cells if cell.cell_type == "code"]

    @property
    def support_archive_path(self) -> str:
        return f"{self.lesson.name}/{SUPPORT_ARCHIVE_FILENAME}" if self.support_paths else ""

    @cached_property
    def explorer_factories(self) -> list[Callable[[], Explorer]]:
        """A custom lesson may show the explorers of the `figures` module that it imports."""
        if not self.is_custom:
            return find_explorers(self.lesson.name)
        code = "\n".join(self.code_cells)
        return [
            factory
            for name in FIGURES_IMPORT.findall(code)[:1]
            for factory in find_explorers(name)
            if f"figures.{factory.__name__}()" in code
        ]

    @cached_property
    def runnable_cells(self) -> set[str]:
        cells = find_runnable_cells(self.code_cells).items()
        return {source for source, modules in cells if modules.isdisjoint(self.unavailable_modules)}

    def to_markdown(self, lesson_names: set[str], colab_path: str, colab_url: str) -> str:
        """`lesson_names` are the lessons in the site. Either Colab argument may be empty."""

        def rewrite_link(link: re.Match[str]) -> str:
            return f"[{link[1]}]({link[2]}.md)" if link[2] in lesson_names else link[1]

        def render_prose(cell: NotebookNode) -> str:
            markdown = NOTEBOOK_LINK.sub(rewrite_link, adapt_prose(self.embed_images(cell)))
            markdown = EMBEDDED_IMAGE.sub(  # MyST rejects an SVG's data URL in a Markdown image.
                lambda image: f'<img src="{image[2]}" alt="{escape(image[1])}">', markdown
            )
            # MyST would look for a source document at the target of a Markdown link.
            return FILE_LINK.sub(self._rewrite_file_link, markdown)

        blocks = [
            render_prose(cell)
            if cell.cell_type != "code" and not cell.id.startswith("answer-")
            else self._render_cell(cell)
            for cell in self.notebook.cells
        ]
        heading, _, introduction = blocks[0].partition("\n")
        limitations = list(map(format_inline_code, self.limitations))
        header = render_macro(
            "header",
            self.lesson.name,
            colab_path,
            colab_url,
            limitations,
            self.support_archive_path,
        )
        return "\n\n".join([heading, wrap_html(header), introduction, *blocks[1:]])

    def embed_images(self, cell: NotebookNode) -> str:
        """Return a Markdown cell's source, with a data URL for each attached or local image."""

        def embed_image(link: re.Match[str]) -> str:
            target = posixpath.normpath(unquote(link[2]))
            bundle = cell.get("attachments", {}).get(target.removeprefix("attachment:"), {})
            if target in self.support_paths:
                path = self.site_directory / self.lesson.name / SUPPORT_DIRECTORY_NAME / target
                bundle = {
                    mimetypes.guess_type(target)[0]: base64.b64encode(path.read_bytes()).decode()
                }
            for media_type, data in bundle.items():
                return f"{link[1]}data:{media_type};base64,{''.join(data.split())}"
            return link[0]

        return IMAGE_TARGET.sub(embed_image, cell.source)

    def _rewrite_file_link(self, link: re.Match[str]) -> str:
        if (path := posixpath.normpath(unquote(link[2]))) in self.support_paths:
            return (
                f'<a href="{self.lesson.name}/{SUPPORT_DIRECTORY_NAME}/{quote(path)}">{link[1]}</a>'
            )
        return f'<a href="{link[2]}">{link[1]}</a>' if HTML_PAGE.fullmatch(link[2]) else link[0]

    def _render_cell(self, cell: NotebookNode) -> str:
        kind, _, name = cell.id.partition("-")
        if kind == "answer":
            return wrap_html(self._render_answer_input(name, cell))
        if cell.id in self.editable_cell_ids:
            self.code_names.append(name := f"cell:{self.lesson.name}:{cell.id}")
            return wrap_html(render_macro("code_input", name, cell.source, cell.id, "this task"))
        if kind == "check":
            item = next(item for item in self.lesson.automatic_items if item.name == name)
            hints = [
                format_inline_code(annotate_references(hint, self.course_numbers))
                for hint in item.hints
            ]
            return wrap_html(
                render_macro("check_panel", name, hints, cell.id * item.runs_in_namespace)
            )
        if cell.source.startswith("progress("):
            return wrap_html(render_macro("progress_panel"))
        if HINT_CALL.fullmatch(cell.source):  # Each check panel has a Hint button.
            return ""
        if call := PRACTICE_CALL.fullmatch(cell.source):
            numbers = ",".join(number.zfill(2) for number in re.findall(r"\b\d\d?", call[1]))
            return wrap_html(render_macro("practice_link", numbers))
        is_runnable = cell.source in self.runnable_cells
        run_panel = render_macro("run_panel", cell.id) if is_runnable else ""
        if PLOT_PLACEHOLDER in cell.source:
            # A cell's id changes with its text, so the stored name uses its position instead.
            plot_index = sum(key.startswith("plot:") for key in self.code_names)
            name = f"plot:{self.lesson.name}:{plot_index}"
            self.code_names.append(name)
            editor = render_macro("code_input", name, cell.source, cell.id, "your plot")
            return wrap_html(editor + run_panel)
        source = LOAD_CALL.sub(r'load_checks("\1")', cell.source)
        source = source.replace("# NBVAL_IGNORE_OUTPUT\n", "")
        code = f"{FENCE}python\n{source}\n{FENCE}"
        outputs = "".join(self._render_output(cell, i) for i in range(len(cell.outputs)))
        html = run_panel + (render_macro("saved_output", outputs) if outputs else "")
        return f"{code}\n\n{wrap_html(html)}" if html else code

    def _render_answer_input(self, name: str, cell: NotebookNode) -> str:
        item, starter_text = self.lesson.items[name], cell.source
        if isinstance(item, Written) and cell.cell_type != "code":
            label = ANSWER_LABEL.search(starter_text)
            return render_macro("written_input", name, label and label[0])
        if isinstance(item, Choice):
            return render_macro("choice_input", name, sorted(item.explanations))
        if isinstance(item, Number):
            return render_macro("number_input", name)
        self.code_names.append(name)  # Any other item is answered as in its notebook cell.
        return render_macro("code_input", name, starter_text, f"answer-{name}", name)

    def _render_output(self, cell: NotebookNode, index: int) -> str:
        output = cell.outputs[index]
        data = output.get("data", {})
        if "image/png" in data:
            return self._render_figure(cell, index)
        if index == 0 and "@put_to_work" in cell.source:  # the note that asks for a rerun
            return render_macro("reference_note")
        if "lecturelib-still" in data.get("text/html", ""):  # the figure repeats this caption
            return ""
        if "text/html" in data:
            return render_macro("html_output", data["text/html"])
        return render_macro("text_output", output.get("text") or data.get("text/plain", ""))

    def _render_figure(self, cell: NotebookNode, index: int) -> str:
        output, path = cell.outputs[index], f"{self.lesson.name}/{cell.id}-{index}.png"
        png = base64.b64decode(output.data["image/png"])
        (self.site_directory / path).write_bytes(png)
        metadata = output.metadata.get("image/png", {})
        width, height = Image.open(io.BytesIO(png)).size
        display_width = metadata.get("width", width)
        names = [factory.__name__ for factory in self.explorer_factories]
        explorer_name = next((name for name in names if f"figures.{name}()" in cell.source), "")
        has_caption = output.data.get("text/plain") == "Figure"  # a plain plot has only alt text
        figure = PageFigure(
            path,
            metadata.get("alt", ""),
            display_width,
            round(height * display_width / width),
            has_caption,
            explorer_name and f"{self.lesson.name}/{explorer_name}/",
        )
        self.figures_by_cell_id.setdefault(cell.id, []).append(figure)
        html = render_macro("figure", *figure)
        (self.explorers_html if explorer_name else self.figures_html).append(html)
        return html


def render_macro(name: str, *arguments: object) -> str:
    return str(getattr(template_environment.get_template("macros.html").module, name)(*arguments))


def wrap_html(html: str) -> str:
    return f"{FENCE}{{raw}} html\n{html}\n{FENCE}"
