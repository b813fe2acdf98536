"""The `lecturelib` command. Each subcommand imports what it needs, so that all start quickly."""

import io
import json
import sys
from pathlib import Path
from typing import Any

import click

from .errors import LecturelibError
from .execution.limits import Limits


class ErrorReportingGroup(click.Group):
    """Reports a user's error as one line with exit status 2. A bug shows its traceback."""

    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except BrokenPipeError:  # as under `| head`; click exits without a message
            raise
        except (LecturelibError, OSError) as error:
            click.echo(f"lecturelib: {error}", err=True)
            context.exit(2)


@click.group(cls=ErrorReportingGroup)
@click.version_option(package_name="lecturelib")
def main() -> None:
    """A course on linear models: start it, check your work, grade a class."""
    # nbformat imports jsonschema, which spends 2 s on this optional module's 39 grammars. They
    # serve only the "iri" formats, which no notebook schema uses. None makes the import fail.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # λ and ½ on a terminal that lacks them


add_course_option = click.option(
    "--course",
    "course_path",
    type=Path,
    metavar="TOML",
    help="A file that sets the title, the logo and the lessons.",
)


@main.command(context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED, metavar="[DIR] [JUPYTERLAB OPTIONS]")
@click.option("--no-launch", is_flag=True, help="Copy the notebooks, but do not open JupyterLab.")
@add_course_option
def start(arguments: tuple[str, ...], no_launch: bool, course_path: Path | None) -> None:
    """Copy the course to DIR (default: my-course) and open it. Your work is never overwritten."""
    from .authoring.lab import launch_jupyterlab
    from .authoring.starting import update_student_directory

    has_directory = bool(arguments) and not arguments[0].startswith("-")
    directory = Path(arguments[0] if has_directory else "my-course")
    notebook_filename = update_student_directory(directory, course_path, click.echo)
    if not no_launch:
        launch_jupyterlab(directory, notebook_filename, list(arguments[has_directory:]))


@main.command()
@click.argument("names", nargs=-1)
@click.option(
    "--check", "check_only", is_flag=True, help="Write nothing; fail if an edition is stale."
)
@add_course_option
def build(names: tuple[str, ...], check_only: bool, course_path: Path | None) -> None:
    """Write both editions of each notebook from its source. NAMES, such as 01, select some."""
    from .authoring.course_building import CourseBuild
    from .authoring.course_file import load_course

    course_build = CourseBuild.select(load_course(course_path), names)
    if check_only:
        stale_paths = course_build.find_stale_paths()
        for path in stale_paths:
            click.echo(f"{path} is stale: run lecturelib build.")
        sys.exit(1 if stale_paths else 0)
    for path in course_build.write_files():
        click.echo(f"Wrote {path}")


@main.command()
@click.argument("lessons", nargs=-1, metavar="[NN]...")
@click.option("--seed", type=click.IntRange(0), help="Give the same problems on every run.")
@click.option("--json", "as_json", is_flag=True, help="Print one problem with its solution.")
def practice(lessons: tuple[str, ...], seed: int | None, as_json: bool) -> None:
    """Solve generated problems from lesson NN. Default: the lessons that you have started."""
    from .practice.local_files import create_local_session
    from .practice.terminal import format_json, run_interactively

    session = create_local_session(lessons, seed)
    if as_json:
        click.echo(format_json(session.problem))
    else:
        run_interactively(session)


def add_limit_options(command: Any) -> Any:
    """Add an option for each field of Limits. An omitted option is None."""
    for option, field, description in [
        ("--max-file-mb", "file_mb", "Size of one submitted file"),
        ("--max-output-mb", "output_mb", "Printed text, or scratch files, of one exercise"),
        ("--max-memory-mb", "memory_mb", "Memory for one exercise"),
        ("--max-seconds", "seconds", "Processor time for one exercise"),
    ]:
        value_type = click.FloatRange(0, min_open=True) if field == "seconds" else click.IntRange(1)
        help_text = f"{description}. Default: {getattr(Limits, field)}."
        command = click.option(option, field, type=value_type, help=help_text)(command)
    return command


def _drop_unset_limits(limits: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in limits.items() if value is not None}


@main.command()
@click.argument("notebooks", nargs=-1, required=True, type=Path)
@click.option("--json", "as_json", is_flag=True, help="Print a list with one object per exercise.")
@add_limit_options
def check(notebooks: tuple[Path, ...], as_json: bool, **limits: Any) -> None:
    """Show the automatic marks that saved notebooks will get. Exit status 0 only if all pass."""
    from . import exercises
    from .authoring.solution_cells import load_public_solution
    from .checking import Lesson, handout
    from .execution.local_check import check_notebooks
    from .execution.notebooks import Notebook

    def find_lessons(path: Path, notebook: Notebook) -> list[Lesson]:
        if notebook.checks:
            return [handout.unpack_checks(notebook.checks, exercises.pick)]
        check_files = sorted(path.parent.glob(f"*{handout.SUFFIX}"))
        return [
            *(handout.load_checks_file(file, exercises.pick) for file in check_files),
            *exercises.list_lessons(),
        ]

    results = check_notebooks(
        notebooks, find_lessons, Limits(**_drop_unset_limits(limits)), load_public_solution
    )
    rows = [
        verdict.to_json() | {"notebook": lesson.name}
        for _, lesson, verdicts in results
        for verdict in verdicts
    ]
    if as_json:
        click.echo(json.dumps(rows, indent=1))
    for path, _, verdicts in [] if as_json else results:
        for verdict in verdicts:
            note = verdict.to_note()
            is_summary_only = verdict.status == "passed" and not verdict.mistake
            click.echo(note.title if is_summary_only else repr(note).replace("\n", "\n    "))
        points = sum(verdict.points for verdict in verdicts)
        max_points = sum(verdict.max_points for verdict in verdicts)
        pending_points = sum(
            verdict.max_points - verdict.points for verdict in verdicts if verdict.is_pending
        )
        click.echo(
            f"{path}: {points:g} of {max_points:g} automatic points"
            + (f"; {pending_points:g} to be marked later" if pending_points else "")
        )
    sys.exit(any(row["status"] not in ("passed", "recorded") for row in rows))


@main.command()
@click.argument("submissions", type=Path, required=False)
@click.option(
    "--out", "output_path", required=True, type=Path, metavar="DIR", help="The marks directory."
)
@click.option(
    "--assignment", type=Path, metavar="DIR", help="Your own assignment, in place of the course."
)
@click.option(
    "--gradebook",
    type=Path,
    metavar="CSV",
    help="A Canvas gradebook or Moodle worksheet to fill in.",
)
@click.option("--column", help="Which assignment of a Canvas gradebook.")
@click.option(
    "--notebook",
    "notebooks",
    multiple=True,
    metavar="NAME",
    help="Which notebook goes into the gradebook. Repeat to sum several.",
)
@click.option("--groups", type=Path, metavar="CSV", help="Canvas's export of the group set.")
@click.option("--student", metavar="NAME", help="The author, if file names identify none.")
@click.option("--automatic-only", is_flag=True, help="Leave written answers out of the gradebook.")
@click.option("--no-sandbox", is_flag=True, help="Run the students' code unconfined.")
@click.option(
    "--follow-through/--no-follow-through",
    default=None,
    help="Try a failed function again with correct helpers. Default: recorded in DIR.",
)
@click.option(
    "--seed", type=click.IntRange(0), help="For the fresh cases. Default: recorded in DIR."
)
@add_limit_options
def grade(
    submissions: Path | None,
    output_path: Path,
    assignment: Path | None,
    gradebook: Path | None,
    column: str | None,
    notebooks: tuple[str, ...],
    groups: Path | None,
    student: str | None,
    automatic_only: bool,
    no_sandbox: bool,
    follow_through: bool | None,
    seed: int | None,
    **limits: Any,
) -> None:
    """Add a directory or zip of notebooks to the marks in DIR, and bring them up to date.

    Edits to DIR/marking.csv are imported. Omit SUBMISSIONS to regrade those already in DIR.
    """
    from .authoring.assignments import Assignment
    from .grading.batch import GradingOptions, grade_submissions
    from .grading.reports.gradebook import GradebookOptions, read_gradebook

    if not gradebook and (column or groups):
        raise LecturelibError("--column and --groups need --gradebook.")
    options = GradingOptions(
        Assignment.load(assignment) if assignment else None,
        GradebookOptions(read_gradebook(gradebook, column, groups), notebooks, automatic_only)
        if gradebook
        else None,
        _drop_unset_limits(limits),
        not no_sandbox,
        seed,
        student,
        follow_through,
    )
    click.echo("\n".join(grade_submissions(submissions, output_path, options)))


@main.command()
@click.argument("marks_directory", type=Path, metavar="DIR|SHARE")
@click.option("--name", help="Who is marking. Default: your login, or the name on the share.")
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="Default: any free one.")
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
def mark(marks_directory: Path, name: str | None, port: int, no_browser: bool) -> None:
    """Open the marking page on a marks directory, or on an assistant's share."""
    from .grading.manual.server import serve_marking_page

    serve_marking_page(marks_directory, name, port, not no_browser, click.echo)


@main.command()
@click.argument("marks_directory", type=Path, metavar="DIR")
@click.argument("assistants", nargs=-1, required=True)
@click.option(
    "--question",
    "questions",
    multiple=True,
    metavar="NAME",
    help="Share this one. Repeat for more. Default: all that need manual marking.",
)
def share(marks_directory: Path, assistants: tuple[str, ...], questions: tuple[str, ...]) -> None:
    """Split the unmarked answers in DIR into one file for each assistant."""
    from .grading.manual.shares import create_shares

    click.echo("\n".join(create_shares(marks_directory, assistants, questions)))


@main.command()
@click.argument("marks_directory", type=Path, metavar="DIR")
@click.argument("shares", nargs=-1, required=True, type=Path)
def merge(marks_directory: Path, shares: tuple[Path, ...]) -> None:
    """Add the marks in assistants' shares to DIR. It is safe to repeat."""
    from .grading.manual.shares import merge_shares

    click.echo("\n".join(merge_shares(marks_directory, shares)))


@main.command()
@click.argument("marks_directory", type=Path, metavar="DIR")
@click.option("--deadline", metavar="TIME", help='Such as "2027-03-01 17:00"; "none" removes it.')
@click.option(
    "--penalty",
    type=click.FloatRange(0, 100),
    metavar="PERCENT",
    help="Of the maximum, for each day begun after the deadline.",
)
@click.option("--extend", nargs=2, multiple=True, metavar="STUDENT TIME", help="Their deadline.")
@click.option(
    "--handed-in", nargs=2, multiple=True, metavar="STUDENT TIME", help="When their file came in."
)
@click.option("--time-zone", metavar="ZONE", help="Of all times in DIR, such as Europe/Paris.")
@click.option(
    "--same-student", nargs=2, multiple=True, metavar="A B", help="Two names, one student."
)
@click.option(
    "--different-student", multiple=True, metavar="NAME", help="Not the student they resemble."
)
@click.option("--total", nargs=2, multiple=True, metavar="STUDENT POINTS", help="Their final mark.")
@click.option(
    "--points", nargs=3, multiple=True, metavar="STUDENT QUESTION POINTS", help="One answer's mark."
)
@click.option("--comment", metavar="TEXT", help="Shown to the student with --total or --points.")
@click.option("--drop", multiple=True, metavar="QUESTION", help="Exclude it from every grade.")
@click.option(
    "--excuse", nargs=2, multiple=True, metavar="STUDENT QUESTION", help="Drop it for one student."
)
@click.option("--withdraw", multiple=True, metavar="FILE", help="Treat it as never handed in.")
@click.option("--restore", multiple=True, metavar="QUESTION|FILE", help="Count it again.")
@click.option("--notebook", metavar="NAME", help="Which one, if DIR has several.")
def decide(marks_directory: Path, **options: Any) -> None:
    """Set a deadline, an extension, a mark or a student's identity, and list the decisions."""
    from .grading.policies import PolicyOptions, apply_policies

    click.echo("\n".join(apply_policies(marks_directory, PolicyOptions(**options))))


@main.command()
@click.argument("directories", nargs=-1, required=True, type=Path, metavar="DIR...")
@click.option(
    "--out",
    "output_path",
    type=Path,
    metavar="CSV",
    help="Default: print the table.",
)
@click.option(
    "--weight",
    "weights",
    type=(str, float),
    multiple=True,
    metavar="DIR WEIGHT",
    help="Repeat for every assignment. Default: its maximum of points.",
)
@click.option(
    "--drop-lowest",
    "drop_count",
    type=click.IntRange(0),
    default=0,
    metavar="N",
    help="Leave out each student's N worst assignments.",
)
@click.option("--keep", "kept_names", multiple=True, metavar="DIR", help="Never drop this one.")
@click.option(
    "--page", "page_path", type=Path, metavar="HTML", help="Results by topic, and who is behind."
)
def term(
    directories: tuple[Path, ...], output_path: Path | None, page_path: Path | None, **options: Any
) -> None:
    """Combine several marks directories, with one row for each student."""
    from .grading.reports.term import TermOptions, read_term
    from .grading.reports.term_files import write_term_files

    messages: list[str] = []
    results = read_term(directories, TermOptions(**options), messages)
    for message in messages:
        click.echo(message, err=True)
    write_term_files(results, output_path, page_path)


@main.command()
@click.argument("marks_directory", type=Path, metavar="DIR")
def similar(marks_directory: Path) -> None:
    """List pairs of students whose code is similar, side by side. No mark changes."""
    from .grading.reports.similarity import write_similarity_report

    click.echo("\n".join(write_similarity_report(marks_directory)))


@main.command()
@click.argument("directory", type=Path, metavar="DIR")
@click.option(
    "--pick", multiple=True, metavar="NAME", help="Take this item from the course. Repeat for more."
)
@click.option(
    "--example", is_flag=True, help="Start from the homework on weighted and robust regression."
)
@click.option("--kinds", is_flag=True, help="Start from one question of each ordinary kind.")
@click.option("--lesson", metavar="NN", help="Start from a whole notebook of the course.")
@click.option("--notebook", is_flag=True, help="Start from one notebook, to write in JupyterLab.")
def new(
    directory: Path,
    pick: tuple[str, ...],
    example: bool,
    kinds: bool,
    lesson: str | None,
    notebook: bool,
) -> None:
    """Start an assignment of your own in DIR."""
    from .authoring.scaffolding import create_assignment, create_assignment_from_lesson

    if sum(map(bool, (pick, example, kinds, lesson, notebook))) > 1:
        raise LecturelibError("Choose one of --pick, --example, --kinds, --lesson and --notebook.")
    templates = {"picked": pick, "robust_regression": example, "kinds": kinds}
    templates |= {"notebook": notebook, "starter": True}
    if lesson:
        create_assignment_from_lesson(directory, lesson)
    else:
        create_assignment(directory, next(name for name in templates if templates[name]), pick)
    files = "the notebook" if notebook else "the two files"
    click.echo(f"Edit {files} in {directory}, then run: lecturelib handout {directory}")


@main.command("import")
@click.argument("notebook", type=Path)
@click.argument("directory", type=Path, metavar="DIR")
def import_assignment(notebook: Path, directory: Path) -> None:
    """Convert an nbgrader, otter or plain NOTEBOOK to an assignment in DIR, and verify it."""
    from .authoring.importers.importing import import_notebook

    report = import_notebook(notebook, directory)
    click.echo("\n".join(report.lines))
    sys.exit(not report.is_ready)


@main.command()
@click.argument("directory", type=Path, metavar="DIR")
@click.option(
    "--colab", metavar="ADDRESS", help="Also write a notebook that installs from this web edition."
)
def handout(directory: Path, colab: str | None) -> None:
    """Verify the assignment in DIR and write what the students get."""
    from .authoring.assignments import Assignment
    from .authoring.publishing import write_handout

    click.echo((result := write_handout(Assignment.load(directory))).describe())
    if colab:
        from .authoring.colab import write_handout as write_colab_handout

        colab_path = write_colab_handout(result.path, result.files, colab)
        click.echo(f"For Colab, give them only {colab_path}.")


@main.command()
@click.argument("directory", type=Path, metavar="DIR")
@click.argument("names", nargs=-1)
@click.option("--address", default="", metavar="URL", help="The site's public address, for Colab.")
@click.option(
    "--colab-folder", default="", metavar="URL", help="Where on GitHub DIR/colab will be copied."
)
@click.option("--pyodide", type=Path, metavar="DIR", help="Serve Pyodide from here, not its CDN.")
@click.option(
    "--frames",
    type=click.IntRange(10),
    default=3600,
    show_default=True,
    help="The maximum number of frames for one explorer.",
)
@add_course_option
def site(directory: Path, **options: Any) -> None:
    """Write the web edition to DIR. NAMES, such as 01, select some of the notebooks."""
    try:
        from .site.building import SiteOptions, write_site
    except ModuleNotFoundError as error:
        raise LecturelibError(f'The site needs {error.name}: run pip install ".[site]".') from None

    count = write_site(directory, SiteOptions(**options), click.echo)
    click.echo(f"Wrote {count} lessons. To see them, run: python -m http.server -d {directory}")


def _split_list(_context: click.Context, _option: click.Option, text: str | None) -> Any:
    return None if text is None else text.replace(",", " ").split()


@main.command()
@click.argument("directory", type=Path, metavar="DIR", required=False)
@click.option("--lessons", metavar="NN,NN", callback=_split_list, help="The default is all.")
@click.option("--versions", "version_count", default=2, show_default=True, metavar="N")
@click.option("--seed", type=int, metavar="S", help="The default is random, and is then kept.")
@click.option("--questions", "question_count", type=int, metavar="N", help="The default is 10.")
@click.option(
    "--problems", "problem_names", metavar="NAME,NAME", callback=_split_list, help="Ask just these."
)
@click.option("--generators", "generator_path", type=Path, help="A file of private generators.")
@click.option("--title", default="Exam", show_default=True)
@click.option("--export", "exports", type=click.Choice(["moodle", "canvas"]), multiple=True)
@click.option("--list", "list_only", is_flag=True, help="Print the bank's problems and stop.")
def exam(
    directory: Path | None,
    seed: int | None,
    exports: tuple[str, ...],
    list_only: bool,
    **options: Any,
) -> None:
    """Write printable versions of an exam to DIR, each with a worked key."""
    from .authoring.exams import ExamOptions, write_exam
    from .problems import list_generators

    if list_only:
        for generator in list_generators(options["lessons"]):
            click.echo(f"{generator.lesson}  {generator.name}  ({generator.topic})")
    elif directory is None:
        raise click.UsageError("Missing argument 'DIR'.")
    else:
        written_exam = write_exam(directory, ExamOptions(**options), seed, exports)
        click.echo(f"Wrote {written_exam.describe_contents()} to {directory}.")
        if numbers := ", ".join(map(str, written_exam.find_repeated_questions())):
            click.echo(f"These questions are the same in two or more versions: {numbers}.")


@main.command()
@click.argument("directory", type=Path, metavar="DIR")
@click.option("--no-sandbox", is_flag=True, help="For containers that allow no sandbox.")
def gradescope(directory: Path, no_sandbox: bool) -> None:
    """Write a Gradescope autograder for the assignment in DIR."""
    from .authoring.assignments import Assignment
    from .grading.lms.gradescope import write_bundle

    bundle_path = write_bundle(Assignment.load(directory), not no_sandbox)
    click.echo(f"Upload {bundle_path} as the autograder.")
