"""The command `lecturelib practice`."""

import json
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from ..problems import Problem
from .controller import describe_status
from .plain_text import convert_formulas
from .session import PracticeSession, describe_lessons

BAR_LENGTH = 20
HELP_TEXT = "Type an answer, or one of: solution, next, mastery, quit."
COMMANDS = ("solution", "next", "mastery", "quit")


def format_json(problem: Problem) -> str:
    fields = {
        "problem": problem.name,
        "prompt": problem.prompt,
        "answer": problem.answer.text,
        "solution": problem.solution,
        "lesson": problem.lesson,
        "topic": problem.topic,
        "plot": problem.plot and asdict(problem.plot),
    }
    return json.dumps(fields, indent=1)


def run_interactively(session: PracticeSession) -> None:
    """Show problems until the student types `quit`, presses Ctrl+C or ends the input."""
    click.echo(f"Problems from {describe_lessons(session.lessons)}. {HELP_TEXT}")
    with TemporaryDirectory() as plot_directory:
        try:
            while _run_problem(session, Path(plot_directory)):
                session.load_next_problem()
        except click.Abort:
            click.echo()
    click.echo(f"\n{session.correct_count} of {session.result_count} correct at first try.")
    click.echo(format_mastery(session))
    if session.history.warning:
        click.echo(session.history.warning, err=True)


def format_mastery(session: PracticeSession) -> str:
    rows = session.compute_mastery()
    topic_width, lines = max(len(row.topic) for row in rows), ["Mastery by topic"]
    for row in rows:
        bar = "#" * round(BAR_LENGTH * (row.mastery or 0))
        value = "not tried" if row.mastery is None else f"{row.mastery:.0%}"
        lines.append(f"  {row.topic:<{topic_width}}  {bar:.<{BAR_LENGTH}}  {value}")
    return "\n".join(lines)


def _run_problem(session: PracticeSession, plot_directory: Path) -> bool:
    """Return whether the student continues with another problem."""
    problem, is_finished = session.problem, False
    click.secho(f"\nLesson {problem.lesson}: {problem.topic}\n", bold=True)
    click.echo(convert_formulas(problem.prompt))
    if problem.plot:
        path = plot_directory / f"{problem.name}-{problem.seed}.svg"
        path.write_text(problem.plot.svg, "utf-8")
        click.echo(f"\nPlot: {problem.plot.alt_text}\nOpen it in a browser: {path.as_uri()}")
    while True:
        text = _read_line("\nEnter continues") if is_finished else _read_answer(problem)
        match text.lower():
            case "quit":
                return False
            case "next":
                return True
            case "" if is_finished:
                return True
            case "mastery":
                click.echo(format_mastery(session))
            case "solution":
                click.echo(convert_formulas(session.reveal_solution()))
                click.echo(f"\nAnswer: {problem.answer.text}")
                is_finished = True
            case _:
                verdict = session.check_answer(text)
                is_finished |= verdict.status == "passed"
                lines = [f"{describe_status(verdict)}. {verdict.message}", verdict.evidence]
                solution_hint = "Type solution to see it worked." if is_finished else HELP_TEXT
                click.echo("\n".join(filter(None, [*lines, solution_hint])))


def _read_answer(problem: Problem) -> str:
    if not getattr(problem.answer, "is_multiline", False):
        return _read_line("\nAnswer")
    lines = [_read_line("\nAnswer (an empty line ends it)")]
    while lines[-1] and lines[-1].lower() not in COMMANDS:
        lines.append(_read_line(""))
    return lines[-1] or "\n".join(lines[:-1])


def _read_line(label: str) -> str:
    line: str = click.prompt(label, default="", show_default=False, prompt_suffix="> ")
    return line.strip()
