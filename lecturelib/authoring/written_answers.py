"""Extract a student's text, code and images for each manually graded question.

A digest of an answer's text and images ties a stored manual grade to it, so a change to either
holds that grade for review.
"""

import re
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from ..execution.editions import compute_cell_id
from ..execution.notebooks import Image, Notebook, NotebookCell
from ..rendering.images import extract_data_urls
from .cell_outputs import get_images, get_output_text
from .identity_lines import is_identity_line
from .markers import ANY_BLANK_ANSWER, BLANK_CODE
from .source import Source

MAX_ANSWER_LENGTH = 20_000  # characters; a spreadsheet cell holds 32,767
MIN_SIMILARITY = 0.85  # the fraction of its words that a supplied cell keeps after a small edit
PLACEHOLDERS_PATTERN = re.compile(
    rf"{ANY_BLANK_ANSWER.pattern}|^YOUR ANSWER HERE$|<!-- (BEGIN|END) SOLUTION -->", re.MULTILINE
)
UNASSIGNED_NOTICE = "*The answer cell is blank. This stands elsewhere in the notebook:*"

Fragment = tuple[NotebookCell, str]  # a cell, and the Markdown that it contributes to an answer


@dataclass
class WrittenAnswer:
    text: str  # Markdown
    pictures: dict[str, Image] = field(default_factory=dict)  # by the text's `attachment:NAME`


def extract_written_answers(notebook: Notebook, source: Source) -> dict[str, WrittenAnswer]:
    """Return each answer cell, with the student's cells that follow it or its question.

    A blank answer is replaced by the student's text that belongs to no question, if there is any.
    """
    prompts = {item.name: source.get_prompt(item).split() for item in source.lesson.written_items}
    supplied_sources = {
        _collapse_whitespace(cell.student) for cell in source.cells if not cell.answers
    }
    fragments: dict[str, list[Fragment]] = {name: [] for name in prompts}
    unassigned_fragments: list[Fragment] = []
    current_question: str | None = None  # the question that the student's next cell belongs to
    is_in_header = True
    for cell in notebook.cells:
        is_unchanged = cell.id.startswith(compute_cell_id(cell.text))
        is_supplied = is_unchanged or _collapse_whitespace(cell.text) in supplied_sources
        if name := next((name for name in prompts if _is_answer_cell(cell, name)), None):
            current_question = name
            fragments[name].append((cell, _get_answer_text(cell, name, source)))
        elif match := _match_prompt(cell, prompts):
            current_question, appended_text = match
            fragments[current_question].append((cell, "" if is_supplied else appended_text))
        elif is_supplied or "Your answer (" in cell.text or _is_edited_copy(cell, supplied_sources):
            current_question = None
        elif cell.is_code and current_question and _expects_code(current_question, source):
            fragments[current_question].append(
                (cell, _get_answer_text(cell, current_question, source))
            )
        elif not cell.is_code or _has_only_comments(cell.text):
            text = re.sub(r"(?m)^\s*#+ ?", "", cell.text) if cell.is_code else cell.text
            if current_question:
                fragments[current_question].append((cell, text))
            else:
                unassigned_fragments.append((cell, _remove_identity(text, is_in_header, source)))
        if current_question or (is_supplied and cell.is_code and cell.text.strip()):
            is_in_header = False

    fallback = _join_fragments(unassigned_fragments)
    fallback.text = fallback.text and f"{UNASSIGNED_NOTICE}\n\n{fallback.text}"
    answers = {name: _join_fragments(fragments[name]) for name in prompts}
    return {name: answer if answer.text else fallback for name, answer in answers.items()}


def _compile_label(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?:# )?\**Your answer \(`?{name}`?\):?\**:?")


def _is_answer_cell(cell: NotebookCell, name: str) -> bool:
    has_label = "Your answer (" in cell.text and _compile_label(name).search(cell.text)
    return cell.id == f"answer-{name}" or bool(has_label)


def _expects_code(name: str, source: Source) -> bool:
    return source.get_answer_cell(source.lesson.items[name]).kind == "code"


def _get_answer_text(cell: NotebookCell, name: str, source: Source) -> str:
    text = _compile_label(name).sub("", cell.text).strip()
    if not cell.is_code or not _expects_code(name, source):
        return text
    images = get_images(cell)
    starter = source.get_answer_cell(source.lesson.items[name]).student
    is_unchanged = text == _compile_label(name).sub("", starter).strip()
    if (not text or is_unchanged or text.endswith(BLANK_CODE)) and not images:
        return ""
    blocks = [_format_code_block(text, "python")]
    if output_text := get_output_text(cell):
        blocks += ["Output:", _format_code_block(output_text, "text")]
    return "\n\n".join([*blocks, *(f"![](attachment:{image_name})" for image_name in images)])


def _format_code_block(text: str, language: str) -> str:
    """The fence is longer than any line of tildes in `text`, which would otherwise close it."""
    fence = max(["~~~~~", *re.findall(r"(?m)^ *(~+) *$", text)], key=len) + "~"
    return f"{fence}{language}\n{text}\n{fence}"


def _match_prompt(cell: NotebookCell, prompts: dict[str, list[str]]) -> tuple[str, str] | None:
    """If `cell` is a question's prompt, return the question's name and the text appended to it."""
    words = [] if cell.is_code else cell.text.split()
    distinct_words = set(words)
    for name, prompt in prompts.items():
        if prompt and words[: len(prompt)] == prompt:
            return name, " ".join(words[len(prompt) :])
        if not prompt or len(distinct_words & set(prompt)) < MIN_SIMILARITY * len(set(prompt)):
            continue
        matcher = SequenceMatcher(None, prompt, words[: 2 * len(prompt)], autojunk=False)
        blocks = matcher.get_matching_blocks()[:-1]
        if sum(block.size for block in blocks) >= MIN_SIMILARITY * len(prompt):
            return name, " ".join(words[blocks[-1].b + len(prompt) - blocks[-1].a :])
    return None


def _is_edited_copy(cell: NotebookCell, supplied_sources: set[str]) -> bool:
    """Recognize a supplied cell in a notebook that has no cell ids and is older than the source."""
    if cell.is_code:
        return False
    words = set(cell.text.split())
    return any(
        len(words - original) <= max(len(original) >= 3, (1 - MIN_SIMILARITY) * len(original))
        and len(original - words) <= max(1, (1 - MIN_SIMILARITY) * len(original))
        and len(cell.text.split()) <= len(text.split()) + 1
        for text in supplied_sources
        if (original := set(text.split())) & words
    )


def _has_only_comments(code: str) -> bool:
    return all(line.lstrip().startswith("#") for line in code.split("\n") if line.strip())


def _remove_identity(text: str, is_in_header: bool, source: Source) -> str:
    """Remove the lines that name the student, and the supplied text that they were typed into."""
    lines = text.split("\n")
    kept_lines = [line for line in lines if not is_identity_line(line, is_in_header)]
    if kept_lines == lines:
        return text
    supplied_lines = {line for cell in source.cells for line in cell.student.split("\n") if line}
    text = "\n".join(line for line in kept_lines if line not in supplied_lines)
    return text if re.search(r"\w", text) else ""


def _join_fragments(fragments: list[Fragment]) -> WrittenAnswer:
    """Attachment names are unique only within a cell, so later cells' names get an index prefix."""
    texts: dict[str, str] = {}
    images: dict[str, Image] = {}
    for index, (cell, text) in enumerate(fragments):
        cell_images = get_images(cell)
        text, inline_images = extract_data_urls(
            PLACEHOLDERS_PATTERN.sub("", text).strip(), len(cell_images)
        )
        if text and text not in texts:
            prefix = f"{index}-" if images else ""
            texts[text] = text.replace("attachment:", f"attachment:{prefix}")
            images |= {prefix + name: data for name, data in (cell_images | inline_images).items()}
    answer = "\n\n".join(texts.values())
    if len(answer) > MAX_ANSWER_LENGTH:
        answer = answer[:MAX_ANSWER_LENGTH] + " [cut short]"
    return WrittenAnswer(answer, images)


def _collapse_whitespace(text: str) -> str:
    return " ".join(text.split())
