"""Export an exam as Moodle XML, and as a QTI 1.2 package for Canvas."""

import base64
import hashlib
import io
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape

import numpy as np

from ...problems import NumberAnswer, Problem
from .assembly import Exam
from .markup import get_answer_type, render_lms_text, render_template

WRITTEN_INSTRUCTIONS = "Show your steps."


@dataclass(frozen=True)
class QtiItem:
    """Canvas has no question with several numeric fields, so each number is one item."""

    title: str
    problem: Problem
    html: str
    points: float = 1
    bounds: tuple[str, str, str] | None = None  # the lowest, the exact and the highest number


def export_moodle(exam: Exam) -> bytes:
    """Each question is a category of its versions, from which a quiz can draw one at random."""
    return render_template(
        "moodle.xml",
        category=exam.title.replace("/", "//"),  # A single slash starts a subcategory.
        questions=list(zip(*exam.versions)),
        format_question=_format_moodle_question,
        format_decimal=_format_decimal,
        list_numerical_answers=_list_numerical_answers,
        encode_base64=lambda text: base64.b64encode(text.encode()).decode(),
    )


def export_canvas(exam: Exam) -> bytes:
    """Each version is one quiz."""
    quizzes, images = {}, {}
    for version, problems in enumerate(exam.versions, 1):
        title = f"{exam.title}, version {version}"
        # Canvas replaces a quiz that has the same identifier, so it depends on the content.
        content = repr((title, [(problem.prompt, problem.plot) for problem in problems]))
        identifier = f"q{hashlib.sha256(content.encode()).hexdigest()[:24]}"
        items: list[QtiItem] = []
        for number, problem in enumerate(problems, 1):
            image_path = f"images/{identifier}_{number}.svg"
            if problem.plot:
                images[image_path] = problem.plot.svg.encode()
            html = _format_statement(problem, f"$IMS-CC-FILEBASE$/{image_path}")
            items += _create_qti_items(f"Question {number}", problem, html)
        quizzes[identifier] = render_template(
            "qti_assessment.xml", identifier=identifier, title=title, items=items
        )
    files = {
        "imsmanifest.xml": render_template("qti_manifest.xml", quizzes=quizzes, images=images),
        **{f"{identifier}/{identifier}.xml": quiz for identifier, quiz in quizzes.items()},
        **images,
    }
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)  # has a fixed date, so the package is reproducible
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _format_decimal(number: float) -> str:
    return np.format_float_positional(number + 0.0, precision=12, fractional=False, trim="-")


def _format_statement(problem: Problem, image_url: str) -> str:
    html = render_lms_text(problem.statement, problem)
    if problem.plot:
        html += f'<p><img src="{image_url}" alt="{escape(problem.plot.alt_text)}"></p>'
    if get_answer_type(problem) == "written":
        html += f"<p>{WRITTEN_INSTRUCTIONS}</p>"
    return html


def _format_moodle_question(problem: Problem) -> str:
    """Several numbers become the embedded fields of a cloze question."""
    html, answer = _format_statement(problem, "@@PLUGINFILE@@/plot.svg"), problem.answer
    if not isinstance(answer, NumberAnswer):
        return html
    html += f"<p>Enter decimal numbers. {escape(answer.tolerance.description)}</p>"
    if len(answer.values) > 1:
        for label, value in zip(answer.labels, answer.values):
            exact_value, margin = map(_format_decimal, (value, answer.tolerance.get_margin(value)))
            html += f"<p>{escape(label)} = {{1:NUMERICAL:={exact_value}:{margin}}}</p>"
    return html


def _list_numerical_answers(answer: NumberAnswer) -> list[tuple[float, str]]:
    """The correct number, and then each known mistake with its feedback."""
    mistakes = [(NumberAnswer(entry.value).values[0], entry.sentence) for entry in answer.mistakes]
    return [(answer.values[0], ""), *mistakes]


def _create_qti_items(title: str, problem: Problem, html: str) -> Iterator[QtiItem]:
    answer = problem.answer
    if not isinstance(answer, NumberAnswer):
        yield QtiItem(title, problem, html)
        return
    for label, value in zip(answer.labels, answer.values):
        margin = answer.tolerance.get_margin(value)
        lower_bound, exact_value, upper_bound = map(
            _format_decimal, (value - margin, value, value + margin)
        )
        subject = f"only <code>{escape(label)}</code> here" if label else "the answer"
        request = f"<p>Enter {subject}, as a decimal. {escape(answer.tolerance.description)}</p>"
        yield QtiItem(
            f"{title}: {label}" if label else title,
            problem,
            html + request,
            1 / len(answer.values),
            (lower_bound, exact_value, upper_bound),
        )
