"""Bring a database's results up to date. Only new or outdated files are evaluated."""

import os
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, as_completed, wait
from contextlib import closing
from dataclasses import dataclass, replace

from tqdm import tqdm

from ...authoring.importers.submissions import convert_submission
from ...authoring.written_answers import MAX_ANSWER_LENGTH, extract_written_answers
from ...checking import Lesson
from ...errors import LecturelibError
from ...execution.evaluation import NEEDS_REVIEW, Finding, evaluate_notebook
from ...execution.notebooks import Notebook
from ...execution.session import Backend
from ..storage.database import GradeDatabase
from ..storage.digests import hash_texts
from ..storage.results import BLANK_GROUP, AnswerDetails, Result, StoredAnswer
from .targets import GradingTarget, get_environment_version, get_library_version

type Evaluation = tuple[str, Result, dict[str, AnswerDetails]]  # starts with the file's digest
MAX_THREAD_COUNT = 8
UNKNOWN_EDITION = (
    "The notebook lacks this question, and does not show whether its edition had it. Give it "
    "points, or use `lecturelib decide --excuse STUDENT QUESTION`."
)


@dataclass
class Evaluator:
    targets: dict[str, GradingTarget]
    seed: int
    settings: str  # anything else that can change a result

    def get_version(self, notebook: str) -> str:
        """What a result depends on, in three parts: the assignment, the settings, the library."""
        target_version = self.targets[notebook].version if notebook in self.targets else ""
        settings_version = hash_texts(str(self.seed), self.settings)
        return f"{target_version} {settings_version} {get_library_version()}"

    def update_results(
        self, database: GradeDatabase, create_backend: Callable[[], Backend]
    ) -> None:
        items = {name: list(target.lesson.items) for name, target in sorted(self.targets.items())}
        catalog_version = hash_texts(get_library_version(), repr(items))
        if not (digests := list(self._find_outdated(database, catalog_version))):
            return
        files = ((digest, database.get_blob(digest)) for digest in digests)
        with closing(self._evaluate_files(files, create_backend())) as evaluations:
            progress = tqdm(evaluations, total=len(digests), unit="file", disable=None, leave=False)
            for digest, result, details in progress:
                result.details_digest = database.add_details(details)
                result.catalog_version = catalog_version
                if previous_result := database.get_result(digest):
                    _add_answer_aliases(database, previous_result, result)
                database.set_result(digest, result)

    def _get_review_version(self, notebook: str) -> str:
        """A result that needs review also depends on which packages are installed."""
        return f"{self.get_version(notebook)} {get_environment_version()}"

    def _find_outdated(self, database: GradeDatabase, catalog_version: str) -> Iterable[str]:
        read_errors = {s.digest: s.read_error for s in database.list_submissions()}
        for digest, read_error in read_errors.items():
            result = database.get_result(digest)
            if read_error:
                database.set_result(digest, Result("unreadable", note=read_error))
            elif result and not database.has_blob(digest):
                database.set_result(
                    digest, _rescale_points(result, self.targets.get(result.notebook))
                )
            elif not result or result.grader_version not in (
                self.get_version(result.notebook),
                self._get_review_version(result.notebook),
            ):
                yield digest
            elif result.catalog_version != catalog_version:
                notebook = self._identify_notebook(database.get_blob(digest))[0].notebook
                if result.status == "graded" and notebook == result.notebook:
                    database.set_result(digest, replace(result, catalog_version=catalog_version))
                else:
                    yield digest

    def _evaluate_files(
        self, files: Iterable[tuple[str, bytes]], backend: Backend
    ) -> Generator[Evaluation]:
        """A few files at a time, so that a slow one blocks only its own thread."""
        thread_count = min(os.cpu_count() or 1, MAX_THREAD_COUNT) + 1
        pool, pending_futures = ThreadPoolExecutor(thread_count), set[Future[Evaluation]]()
        try:
            for digest, data in files:
                pending_futures.add(pool.submit(self._evaluate_file, digest, data, backend))
                if len(pending_futures) >= 2 * thread_count:
                    done, pending_futures = wait(pending_futures, return_when=FIRST_COMPLETED)
                    yield from (future.result() for future in done)
            yield from (future.result() for future in as_completed(pending_futures))
        finally:
            backend.close()
            pool.shutdown(cancel_futures=True)

    def _identify_notebook(self, data: bytes) -> tuple[Result, Notebook | None]:
        try:
            sources = [target.source for target in self.targets.values() if target.assignment]
            notebook = convert_submission(Notebook.parse(data), sources)
            name = notebook.identify([target.lesson for target in self.targets.values()]).name
        except (ValueError, LookupError) as error:
            status = "unrecognised" if isinstance(error, LookupError) else "unreadable"
            return Result(status, note=str(error), grader_version=self.get_version("")), None
        is_renamed = notebook.declared_lesson not in ("", name)
        note = f"it says that it is the notebook {notebook.declared_lesson[:80]!r}" * is_renamed
        return Result("graded", name, note, grader_version=self.get_version(name)), notebook

    def _evaluate_file(self, digest: str, data: bytes, backend: Backend) -> Evaluation:
        result, notebook = self._identify_notebook(data)
        if notebook is None:
            return digest, result, {}
        target = self.targets[result.notebook]
        lesson = notebook.identify([target.lesson])  # with the items of the student's edition
        files = target.assignment.grading_files if target.assignment else None
        load_solution = target.load_solution if target.gives_follow_through else None
        worked_edition = None
        if lesson.id_item and target.assignment:
            worked_edition, result.id_question = (
                target.assignment.worked_edition,
                lesson.id_item.name,
            )
        try:
            findings = evaluate_notebook(
                notebook,
                lesson,
                backend,
                self.seed,
                files,
                not target.assignment,
                load_solution,
                worked_edition,
            )
            written_answers = extract_written_answers(notebook, target.source)
        except OSError:  # such as a full disk, which is no fault of this submission
            raise
        except Exception as error:  # a bug in the grader or an exercise must not stop the batch
            note = f"the grader failed on it: {type(error).__name__}: {error}"
            return digest, Result("error", note=note), {}
        answers, details = {}, {}
        result.entered_id = "".join(finding.entered_id for finding in findings)
        for finding in findings:
            verdict, code = finding.verdict, finding.code[:MAX_ANSWER_LENGTH]
            answers[verdict.exercise] = _create_answer(finding, hash_texts(code))
            if result.id_question and lesson.items[verdict.exercise].is_derived:
                answers[verdict.exercise] = _separate_group(
                    answers[verdict.exercise], lesson, digest
                )
            details[verdict.exercise] = AnswerDetails(code, verdict.message, verdict.evidence)
            if verdict.mistake == NEEDS_REVIEW:  # a missing package may be installed next time
                result.grader_version = self._get_review_version(result.notebook)
        for item in lesson.written_items:
            text, images = written_answers[item.name].text, written_answers[item.name].pictures
            answer_digest = hash_texts(text, *(image[1] for image in images.values()))
            group = "" if text else BLANK_GROUP
            answers[item.name] = StoredAnswer(
                item.name, "written", None, item.points, answer_digest, group=group
            )
            details[item.name] = AnswerDetails(text, images=images)
        for name in notebook.find_doubtful_items(target.lesson):
            status = "written" if answers[name].is_written else "error"
            answers[name] = answers[name]._replace(
                status=status, points=None, mistake=NEEDS_REVIEW, group=""
            )
            details[name] = details[name]._replace(message=UNKNOWN_EDITION)
        result.answers = list(answers.values())
        return digest, result, details


def _create_answer(finding: Finding, digest: str) -> StoredAnswer:
    verdict, mistake = finding.verdict, finding.verdict.mistake or ""
    # Code that did not run is grouped only with identical code.
    groups = {"passed": "", "not attempted": BLANK_GROUP}
    group = groups.get(verdict.status, finding.output_digest or digest)
    points = None if mistake == NEEDS_REVIEW else verdict.points
    return StoredAnswer(
        verdict.exercise, verdict.status, points, verdict.max_points, digest, mistake, group
    )


def _separate_group(answer: StoredAnswer, lesson: Lesson, file_digest: str) -> StoredAnswer:
    """Equal values or code mean different things on different data, so each is marked alone."""
    if lesson.items[answer.name].is_function or answer.group in ("", BLANK_GROUP):
        return answer
    return answer._replace(group=hash_texts(answer.group, file_digest))


def _add_answer_aliases(database: GradeDatabase, previous_result: Result, result: Result) -> None:
    """A new grader may extract different code from the same file, and its overrides still apply.

    A written answer gets no alias: if its text changed, the marker has not seen all of it.
    """
    digests = {answer.name: answer.digest for answer in previous_result.answers}
    for answer in result.answers:
        if answer.name in digests and not answer.is_written:
            database.add_answer_alias(answer.digest, digests[answer.name])
    if all(
        answer.digest == digests.get(answer.name) for answer in result.answers if answer.is_written
    ):
        database.add_answer_alias(result.answers_digest, previous_result.answers_digest)


def _rescale_points(result: Result, target: GradingTarget | None) -> Result:
    """A result whose file was never stored keeps its verdicts, with the current points.

    If the assignment changes after that, the verdicts cannot be trusted, and need manual grading.
    """
    if result.status != "graded":
        return result
    if target is None:
        raise LecturelibError(
            f"These marks are for {result.notebook}, so give its directory again with --assignment."
        )
    if not target.assignment:
        return result
    version, answers = result.grader_version or target.version, []
    stored_answers = {answer.name: answer for answer in result.answers}
    for name, item in target.lesson.items.items():
        answer = stored_answers.get(name) or StoredAnswer(
            name, "error", None, 0, hash_texts(""), NEEDS_REVIEW
        )
        is_known = answer.points is not None and version == target.version
        points = item.points * (answer.status == "passed") if is_known else None
        answers.append(answer._replace(points=points, max_points=item.points))
    needs_review = any(answer.points is None and not answer.is_written for answer in answers)
    note = "the assignment has changed, and this file was not stored: grade it again"
    return replace(result, answers=answers, grader_version=version, note=note * needs_review)
