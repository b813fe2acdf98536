"""Divide a lesson's core into slides. The slides show excerpts, and the notes hold the prose."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from nbformat import NotebookNode

from .._utils.formatting import format_value
from ..authoring.lesson_structure import TASK_HEADING, CoreFilter, MarkdownBlock, split_blocks
from ..authoring.slide_types import get_explicit_slide_type
from ..authoring.source import Cell
from ..checking.items import Choice, Item, Number
from ..checking.items.question import Question
from .pages import PageFigure
from .slide_text import (
    create_excerpt,
    estimate_line_count,
    remove_links,
    select_key_sentences,
    split_list_items,
    split_sentences,
    split_table,
)

MIN_SLIDE_COUNT = 25  # a shorter deck also shows the exercises and the printed results
MAX_LINE_COUNT = 14  # of a slide's body, as estimate_line_count measures it
MAX_LINE_COUNT_BESIDE_FIGURE = 3
MAX_SPARSE_LINE_COUNT = 3
MIN_IDEA_LINE_COUNT = 4.5  # two sets of definitions of this height do not share a slide
MAX_CONTEXT_LINE_COUNT = 5.5  # of a paragraph that is shown in full as an introduction
MAX_EXPANDED_LINE_COUNT = 8
MAX_OUTPUT_LINE_COUNT = 12
MAX_ANSWER_LENGTH = 230
MIN_REPEATED_LENGTH = 20  # a shorter sentence may recur by chance
OBJECTIVES_LABEL = "**After this notebook"
NOTEBOOK_INSTRUCTION = re.compile(r"(?:Run t|T)he\s+next\s+cell\b")
DETAILS_TAG = re.compile(r"</?details>|<summary>.*</summary>")


@dataclass
class SlideElement:
    markdown: str = ""
    figure: PageFigure | None = None
    is_fragment: bool = False
    is_answer: bool = False


@dataclass
class Slide:
    heading: str
    elements: list[SlideElement] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # Markdown blocks
    is_closed: bool = False  # if so, it accepts only notes and answers
    is_explicit: bool = False  # if so, it shows a cell whose type the author has set

    @property
    def has_figure(self) -> bool:
        return any(element.figure for element in self.elements)

    @property
    def line_count(self) -> float:
        return sum(estimate_line_count(element.markdown) for element in self.elements)


def outline_slides(
    cells: Sequence[Cell],
    executed_cells: Sequence[NotebookNode],
    figures_by_cell_id: Mapping[str, Sequence[PageFigure]],
) -> list[Slide]:
    """`executed_cells` are the student edition's, and correspond to `cells` by index."""
    for is_detailed in (False, True):
        builder = _OutlineBuilder(is_detailed)
        for cell, node in zip(cells, executed_cells):
            builder.add_cell(cell, node, figures_by_cell_id.get(node.id, []))
        slides = _remove_empty_slides(builder.slides)
        if len(slides) >= MIN_SLIDE_COUNT:
            break
    slides[1:1] = _create_introduction_slides(cells)
    for slide in slides:
        shown_text = "\n".join(element.markdown for element in slide.elements)
        slide.notes = [note for note in slide.notes if note not in shown_text]
    return slides


def _create_introduction_slides(cells: Sequence[Cell]) -> list[Slide]:
    """Return a slide for the paragraphs that precede the objectives, if there are objectives."""
    if not cells or cells[0].kind == "code" or get_explicit_slide_type(cells[0]):
        return []
    introduction, label, _ = remove_links(cells[0].student).partition(OBJECTIVES_LABEL)
    paragraphs = [block.text for block in split_blocks(introduction) if block.kind == "paragraph"]
    if not (label and paragraphs):
        return []
    if sum(map(estimate_line_count, paragraphs)) > MAX_LINE_COUNT:
        paragraphs = [create_excerpt(paragraphs[0])]
    return [Slide("Introduction", list(map(SlideElement, paragraphs)))]


def _remove_empty_slides(draft_slides: list[Slide]) -> list[Slide]:
    """An empty slide's notes move to a neighbor. A section with no other slide gets an excerpt."""
    slides: list[Slide] = []
    pending_notes: list[str] = []
    headings = {slide.heading for slide in draft_slides if slide.elements}
    for slide in draft_slides:
        shown_texts = [
            element.markdown for other_slide in slides[-1:] for element in other_slide.elements
        ]
        is_required = slide.heading not in headings and not TASK_HEADING.match(f"# {slide.heading}")
        _expand_sparse_slide(slide, is_required, list(filter(None, shown_texts)))
        if not slide.is_explicit and slide.heading not in ("Summary", "Key formulas"):
            _remove_repeated_sentences(slide, "\n".join(shown_texts))
        if slide.elements or (slide.heading and not slides):
            headings.add(slide.heading)
            slide.notes[:0], pending_notes = pending_notes, []
            slides.append(slide)
        else:
            pending_notes += slide.notes
    for slide in slides[-1:]:
        slide.notes += pending_notes
    return slides


def _expand_sparse_slide(slide: Slide, is_required: bool, shown_texts: list[str]) -> None:
    """Give an isolated sentence its paragraph, and a required empty slide an excerpt."""
    if slide.is_explicit or slide.has_figure or slide.line_count > MAX_SPARSE_LINE_COUNT:
        return
    notes = list(filter(None, slide.notes))
    if slide.elements:
        element = slide.elements[0]
        paragraph = next((note for note in notes if element.markdown in note), element.markdown)
        is_short = estimate_line_count(paragraph) <= MAX_EXPANDED_LINE_COUNT
        is_repeated = any(text in paragraph for text in shown_texts)
        if len(slide.elements) == 1 and is_short and not is_repeated:
            element.markdown = paragraph
    elif is_required:
        paragraphs = [note for note in notes if not note.startswith("```")]
        outputs = [note for note in notes if note.startswith("```")]
        texts = [*map(_shorten_paragraph, paragraphs[:1]), *outputs[:1]]
        texts += map(create_excerpt, paragraphs[1:2])
        slide.elements = list(map(SlideElement, texts))


def _remove_repeated_sentences(slide: Slide, shown_text: str) -> None:
    """Remove each element's leading sentences that `shown_text` or an earlier element contains."""
    for element in slide.elements:
        blocks = split_blocks(element.markdown)
        if blocks and blocks[0].kind == "paragraph" and not element.is_answer:
            for sentence in split_sentences(blocks[0].text):
                if len(sentence) < MIN_REPEATED_LENGTH or sentence not in shown_text:
                    break
                element.markdown = element.markdown.removeprefix(sentence).lstrip()
        shown_text += element.markdown
    slide.elements = [element for element in slide.elements if element.markdown or element.figure]


class _OutlineBuilder:
    def __init__(self, is_detailed: bool) -> None:
        self.is_detailed = is_detailed  # if so, it shows the exercises and the printed results
        self.slides = [Slide("")]
        self.unshown_paragraph = ""  # the last Markdown block, if it is only in the notes
        self.core = CoreFilter()
        self.title = self.section = ""  # the last headings of levels 1 and 2
        self.topic = ""  # the heading of a slide that is not part of a task
        self.task = ""  # the heading of the exercise or question whose answer is still to come
        self.is_predicting = False  # true from a prediction until the next Markdown block
        self.prediction_setup = ""  # the block before the last prediction
        self.unshown_output = ""  # the previous cell's, if it is only in the notes
        self.needs_caption = False

    @property
    def slide(self) -> Slide:
        return self.slides[-1]

    def add_cell(self, cell: Cell, node: NotebookNode, figures: Sequence[PageFigure]) -> None:
        markdown = remove_links(cell.student) if cell.kind != "code" else ""
        blocks = list(self.core.select_blocks(markdown))
        explicit_type = get_explicit_slide_type(cell)
        output, self.unshown_output = self.unshown_output, ""
        if markdown.startswith("### Question") and not self.slide.is_closed and not explicit_type:
            self._show_element(output)  # The question may refer to it.
        elif output and self.is_detailed and markdown and not (explicit_type or cell.solution):
            self._add_result(output, blocks)
        if cell.solution:
            if explicit_type == "fragment" or (self.core.is_in_core and explicit_type != "skip"):
                self._add_answer(cell)
            self.task = self.unshown_paragraph = ""
        elif explicit_type:
            code = f"```python\n{cell.student}\n```"
            self._add_explicit_cell(markdown or code, node, explicit_type, figures)
        elif cell.kind != "code":
            for index, block in enumerate(blocks):
                self._add_block(block, [later_block.kind for later_block in blocks[index + 1 :]])
        elif self.core.is_in_core and not cell.checks:
            self._add_code_cell(node, figures)

    def _start_slide(self) -> None:
        heading = self.task or self.topic
        if self.slide.elements or self.slide.heading != heading:
            self.slides.append(Slide(heading))

    def _show_element(self, *texts: str, is_fragment: bool = False) -> None:
        """Add `texts` to one slide, which is a new one if they do not fit on the current one."""
        if not (texts := tuple(filter(None, texts))):
            return
        line_count = self.slide.line_count + sum(map(estimate_line_count, texts))
        if self.slide.is_closed or line_count > MAX_LINE_COUNT:
            self._start_slide()
        is_fragment &= bool(self.slide.elements)
        self.slide.elements.append(SlideElement("\n\n".join(texts), is_fragment=is_fragment))

    def _add_result(self, output: str, next_blocks: list[MarkdownBlock]) -> None:
        """Show `output` below the paragraph that introduces it, and above its discussion."""
        setup, next_kinds = self.unshown_paragraph, [block.kind for block in next_blocks]
        shown_texts = [element.markdown for element in self.slide.elements]
        if not self.slide.is_closed and [*shown_texts, output] == self.slide.notes:
            self._show_element(output)  # The slide already has the paragraph that introduces it.
        if not setup or next_kinds[:1] not in ([], ["heading"], ["paragraph"]):
            return
        self.slide.notes = [note for note in self.slide.notes if note not in (setup, output)]
        self._start_slide()
        self.slide.notes.append(setup)
        self._show_element(_shorten_paragraph(setup), output)
        if next_kinds[:1] == ["paragraph"]:
            sentences = split_sentences(next_blocks[0].text)
            is_lead_in = next_kinds[1:2] in (["formula"], ["table"], ["list"])
            next_slide_text = " ".join(select_key_sentences(sentences, is_lead_in))
            if opening := list(takewhile(lambda text: text not in next_slide_text, sentences)):
                self.slide.elements.append(SlideElement(create_excerpt(" ".join(opening))))
        self.slide.is_closed = True

    def _set_heading(self, markdown: str) -> None:
        heading = re.sub(r"^#+ (?:\d+\. )?", "", markdown) if self.title else markdown.lstrip("# ")
        self.title = self.title or heading
        self.task = heading if TASK_HEADING.match(markdown) else ""
        self.section = self.section if markdown.startswith("###") else heading
        self.topic = self.section if self.task else heading
        self._start_slide()

    def _add_block(self, block: MarkdownBlock, next_kinds: list[str]) -> None:
        was_predicting, self.is_predicting = self.is_predicting, block.kind == "prediction"
        needs_caption, self.needs_caption = self.needs_caption, False
        self.unshown_paragraph = ""
        if block.kind == "heading":
            self._set_heading(block.text)
            return
        if block.kind == "details":
            self._add_details(block, was_predicting)
            return
        if len(self.slides) == 2 and self.slide.heading == self.title and not self.slide.is_closed:
            self._add_objectives(block)
        elif block.kind == "prediction":
            self._add_prediction(block.text)
        elif block.kind == "options":
            self._show_with_lead_in(block.text)
        elif self.task.startswith("Question"):
            self._show_element(block.text)
        elif block.kind == "paragraph" and not NOTEBOOK_INSTRUCTION.match(block.text):
            is_lead_in = next_kinds[:1] in (["formula"], ["table"]) or (
                next_kinds[:1] == ["list"] and block.text.endswith(":") and not self.task
            )
            self._add_paragraph(block.text, is_lead_in, needs_caption)
        elif block.kind == "list" and self.task:  # the steps of a derivation
            if "details" in next_kinds[:2]:
                self._show_element("\n".join(map(_shorten_list_item, split_list_items(block.text))))
        elif block.kind == "list":
            self._add_list(block.text)
        elif block.kind == "formula":
            self._show_with_lead_in(block.text)
        elif block.kind == "table" and self.topic != "Summary":
            for table in split_table(block.text):
                self._show_with_lead_in(table)
        elif block.kind == "image":
            self._show_element(block.text)
        if block.kind != "formula":
            self.slide.notes.append(block.text)

    def _add_objectives(self, block: MarkdownBlock) -> None:
        if block.kind == "list":
            items = [item for item in split_list_items(block.text) if "- optionally" not in item]
            self._show_element(
                "**After this lesson you can**", re.sub(r";\Z", ".", "\n".join(items))
            )

    def _add_list(self, markdown: str) -> None:
        if estimate_line_count(markdown) <= MAX_LINE_COUNT:
            self._show_element(markdown)
            return
        items = split_list_items(markdown)
        if len(items) == 1:
            self._show_element(_shorten_list_item(markdown))
            return
        for item_group in (items[: len(items) // 2], items[len(items) // 2 :]):
            self._add_list("\n".join(item_group))

    def _add_paragraph(self, text: str, is_lead_in: bool, needs_caption: bool) -> None:
        """Show the sentences that define a term, complete a formula or introduce the next block."""
        if self.topic == "Key formulas":
            self._show_element(text)
            return
        sentences = split_sentences(text)
        sentence_count = len(sentences)
        is_task_statement = self.task and not (self.slide.notes or self.slide.elements)
        if is_task_statement and self.is_detailed and not is_lead_in:
            self._show_element(statement := _shorten_paragraph(text))
            sentences = sentences[len(split_sentences(statement)) :]
        elif needs_caption and (
            opening_text := " ".join(sentences[:-1] if is_lead_in else sentences)
        ):
            caption = create_excerpt(opening_text, 200 if "**" in opening_text else 120)
            self.slide.elements.append(SlideElement(caption))
            sentences = sentences[len(split_sentences(caption)) :]
        elif text[0].islower() and self.slide.elements and not self.slide.is_closed:
            self.slide.elements.append(SlideElement(sentences.pop(0)))
        excerpts = select_key_sentences(sentences, includes_last=is_lead_in)
        self.unshown_paragraph = "" if excerpts or len(sentences) < sentence_count else text
        line_count = min(self.slide.line_count, sum(map(estimate_line_count, excerpts)))
        is_continuation = self.task or self.slide.has_figure or text[0].islower()
        if line_count >= MIN_IDEA_LINE_COUNT and not is_continuation:
            self._start_slide()
        lead_in = excerpts.pop() if excerpts and is_lead_in else ""
        for excerpt in excerpts:
            line_count = self.slide.line_count + estimate_line_count(excerpt)
            if self.slide.has_figure and line_count <= MAX_LINE_COUNT_BESIDE_FIGURE:
                self.slide.elements.append(SlideElement(excerpt))
            else:
                self._show_element(excerpt)
        self._show_element(lead_in)

    def _show_with_lead_in(self, markdown: str) -> None:
        """If `markdown` starts a new slide, the sentence that introduces it moves there too."""
        elements = self.slide.elements
        if elements and not self.slide.is_closed and not elements[-1].is_fragment:
            combined_markdown = f"{elements[-1].markdown}\n\n{markdown}"
            if estimate_line_count(combined_markdown) <= MAX_LINE_COUNT:
                elements.pop()
                markdown = combined_markdown
        if _contains_table(markdown) and any(_contains_table(other.markdown) for other in elements):
            self._start_slide()
        self._show_element(markdown)

    def _add_prediction(self, text: str) -> None:
        setup, label, question = text.partition("**Predict first")
        self.prediction_setup = setup or "".join(self.slide.notes[-1:])
        self._start_slide()
        prediction = label + question
        # Truncate the prediction prompt after its last question.
        self._show_element(re.sub(r"(?s)(?<=\?)\s[^?]*\Z", "", prediction))

    def _add_details(self, block: MarkdownBlock, is_prediction_answer: bool) -> None:
        """Collapsed code may be part of a solution, so it is omitted even from the notes."""
        blocks = split_blocks(DETAILS_TAG.sub("", block.text))
        if not blocks or any(inner_block.kind == "code" for inner_block in blocks):
            return
        formulas = [inner_block.text for inner_block in blocks if inner_block.kind == "formula"]
        if is_prediction_answer or self.slide.has_figure or "<summary>What happens" in block.text:
            if any(element.is_answer for element in self.slide.elements):
                self._start_slide()
            answer = create_excerpt(blocks[0].text, MAX_ANSWER_LENGTH)
            if len(blocks) > 1 and blocks[1].kind == "formula" and answer == blocks[0].text:
                answer += f"\n\n{blocks[1].text}"
            self.slide.elements.append(SlideElement(answer, is_fragment=True, is_answer=True))
            self.slide.is_closed = True
        elif self.task:
            self._show_element(*formulas or [create_excerpt(blocks[0].text)], is_fragment=True)
        self.slide.notes += [inner_block.text for inner_block in blocks]

    def _add_code_cell(self, node: NotebookNode, figures: Sequence[PageFigure]) -> None:
        output = _format_output(node)
        is_question_subject = self.task.startswith("Question") and not figures
        if is_question_subject:
            self._show_element(f"```python\n{node.source}\n```")
            self._show_element(output)
        for figure in figures:
            self._add_figure(figure)
        if figures:
            self.slide.notes.append(output)
        elif self.is_predicting:  # With no figure, there is room to describe the experiment.
            setup = self.prediction_setup
            is_suitable = 0 < estimate_line_count(setup) < 5 and not NOTEBOOK_INSTRUCTION.match(
                setup
            )
            if len(self.slide.elements) == 1 and is_suitable:
                self.slide.elements.insert(0, SlideElement(setup))
            self._show_element(output, is_fragment=True)
        elif not is_question_subject:
            self.slide.notes.append(output)
            self.unshown_output = output

    def _add_figure(self, figure: PageFigure) -> None:
        is_full = self.slide.line_count > MAX_LINE_COUNT_BESIDE_FIGURE and not self.is_predicting
        if self.slide.is_closed or is_full:
            self._start_slide()
        is_fragment = self.is_predicting and bool(self.slide.elements) and not figure.frames_path
        self.slide.elements.append(SlideElement(figure=figure, is_fragment=is_fragment))
        self.slide.is_closed, self.needs_caption = True, not figure.has_caption

    def _add_answer(self, cell: Cell) -> None:
        if isinstance(cell.answers, Question) and self.slide.elements:
            answer = _format_answer(cell.answers, cell.solution)
            excerpt = create_excerpt(answer, MAX_ANSWER_LENGTH)
            self.slide.elements.append(SlideElement(excerpt, is_fragment=True, is_answer=True))
            self.slide.notes.append(answer)
        self.slide.is_closed = True

    def _add_explicit_cell(
        self, markdown: str, node: NotebookNode, slide_type: str, figures: Sequence[PageFigure]
    ) -> None:
        """The author has chosen the cell's type, so the cell is neither shortened nor split."""
        if slide_type == "skip":
            return
        blocks = split_blocks(markdown)
        if slide_type == "notes":
            self.slide.notes += [markdown, _format_output(node)]
            return
        if slide_type in ("slide", "subslide"):
            if blocks and blocks[0].kind == "heading":
                self._set_heading(blocks.pop(0).text)
            self._start_slide()
        texts = [] if figures else [*(block.text for block in blocks), _format_output(node)]
        is_fragment = slide_type == "fragment"
        if text := "\n\n".join(texts).strip():
            self.slide.elements.append(SlideElement(text, is_fragment=is_fragment))
        self.slide.elements += [SlideElement("", figure, is_fragment) for figure in figures]
        self.slide.is_closed, self.slide.is_explicit = bool(self.slide.elements), True


def _contains_table(markdown: str) -> bool:
    return any(block.kind == "table" for block in split_blocks(markdown))


def _shorten_paragraph(text: str) -> str:
    return text if estimate_line_count(text) <= MAX_CONTEXT_LINE_COUNT else create_excerpt(text)


def _shorten_list_item(item: str) -> str:
    marker, _, text = item.partition(" ")
    return f"{marker} {create_excerpt(text, 110)}"


def _format_answer(item: Item, solution: str) -> str:
    if isinstance(item, Choice):
        return f"**({item.right})** {item.explanations[item.right]}"
    if isinstance(item, Number):
        return f"**{format_value(item.right)}.** {item.explanation}"
    return f"`{' '.join(solution.partition('=')[2].split())}` {getattr(item, 'explanation', '')}"


def _format_output(node: NotebookNode) -> str:
    """Return what the cell printed as a code block, or an empty string."""
    text = "".join(output.get("text", "") for output in node.get("outputs", []))
    lines = text.rstrip().splitlines()
    if len(lines) > MAX_OUTPUT_LINE_COUNT:
        lines[MAX_OUTPUT_LINE_COUNT - 1 :] = ["..."]
    return "\n".join(["```text", *lines, "```"]) if lines else ""
