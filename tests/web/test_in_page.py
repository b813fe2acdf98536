"""The page's Python code, run in this process with no browser."""

import json
import re

import pytest
from course_files import LESSONS, read_source

from lecturelib.checking import Exercise
from lecturelib.checking.items import Number
from lecturelib.problems import list_generators
from lecturelib.site.in_page import CellRun, Check
from lecturelib.site.package_probe import find_missing_modules
from lecturelib.site.packages import LOCK_FILENAME, RUNTIME_FILENAMES, copy_pyodide
from lecturelib.site.page_requirements import (
    PLOT_PLACEHOLDER,
    create_probe_input,
    describe_limitations,
    find_runnable_cells,
)
from lecturelib.site.practice_in_page import PagePractice
from lecturelib.site.wording import adapt_message, adapt_prose

START_LESSON, REGRESSION_LESSON = LESSONS[:2]
PREDICT_SOURCE = "def predict(X, w, b):\n    return X @ w + b\n"
JUPYTER_INSTRUCTION = re.compile(
    r"(?i)shift\+enter|kernel >|file >|ctrl\+s|toolbar|hint\(|practice\(|new cell"
    r"|run (both|its|the) cell|^run the next cell|run the check|in a notebook, in a notebook"
)


def test_prose_and_blank_verdicts_have_no_jupyterlab_instructions():
    for lesson in LESSONS:
        texts = [
            adapt_prose(cell.student)
            for cell in read_source(lesson).cells
            if cell.kind == "markdown" and not cell.answers
        ]
        for item in lesson.automatic_items:
            if isinstance(item, Number):
                texts.append(adapt_message(item.judge(None).message))
        for text in texts:
            assert not JUPYTER_INSTRUCTION.search(" ".join(text.split())), (lesson.name, text)


def test_code_below_function_shows_output_and_errors():
    cells = [
        "values = np.ones((1, 2))",
        PREDICT_SOURCE + "print(predict(values, values[0], 5))\n1 / 0",
    ]
    result = Check(START_LESSON.name, "predict", cells).run()
    assert result["status"] == "passed"
    assert "[7.]" in result["html"] and "ZeroDivisionError" in result["html"]


@pytest.mark.parametrize(("body", "status"), [("X @ w", "passed"), ("-X @ w", "failed")])
def test_helper_in_later_cell_is_used(body, status):
    answer = "def predict(X, w, b):\n    return multiply(X, w) + b"
    result = Check(
        START_LESSON.name, "predict", [answer, f"multiply = lambda X, w: {body}"], 0
    ).run()
    assert result["status"] == status and "multiply" in result["globalNames"]


def test_code_below_function_can_use_helper_in_later_cell():
    answer = "def predict(X, w, b):\n    return multiply(X, w) + b\n"
    cells = [answer + "print(predict(np.eye(2), np.ones(2), 40))", "multiply = lambda X, w: X @ w"]
    result = Check(START_LESSON.name, "predict", cells, 0).run()
    assert result["status"] == "passed"
    assert "[41. 41.]" in result["html"] and "NameError" not in result["html"]


def test_plot_cell_returns_image():
    cells = read_source(REGRESSION_LESSON).get_code(is_worked=False)
    index = next(index for index, cell in enumerate(cells) if PLOT_PLACEHOLDER in cell)
    assert "matplotlib" in find_runnable_cells(cells)[cells[index]]
    cells[index] += "\nplt.plot(flipper, flipper); plt.xlabel('<x>'); plt.show()"
    result = CellRun(REGRESSION_LESSON.name, cells, index).run()
    assert result["status"] == "finished" and result["html"].count("data:image/png") == 1
    assert "y against &lt;x&gt;" in result["html"]


def test_experiment_uses_answers_and_references():
    experiment = (
        "@put_to_work\ndef compare(predict, add_ones):\n"
        "    print(predict(0, 0, 0), add_ones(np.zeros((1, 1))))"
    )
    html = CellRun(START_LESSON.name, ["def predict(X, w, b): return 42", experiment], 1).run()[
        "html"
    ]
    assert "42 [[1. 0.]]" in html and "your <code>predict</code>" in html


def test_project_announces_missing_pandas():
    source = read_source(next(lesson for lesson in LESSONS if lesson.name.startswith("16")))
    name, cells, index_by_exercise = create_probe_input(source)
    project = [item.name for item in source.lesson.items.values() if isinstance(item, Exercise)]
    probe_input = name, cells, {name: index_by_exercise[name] for name in project}
    modules = find_missing_modules([probe_input], ["pandas", "matplotlib"])
    assert modules["predict_humidity"] == "pandas" and len(modules) < len(project)
    sentence = describe_limitations(source, modules, ["pandas"])[0]
    assert "`pandas`" in sentence and "`predict_humidity`" in sentence
    assert not describe_limitations(source, {}, [])


def test_package_is_served_only_with_all_dependencies(tmp_path):
    dependencies = {"scipy": ["numpy"], "scikit-learn": ["scipy", "joblib"], "pandas": ["pytz"]}
    names = "numpy scipy scikit-learn joblib pandas pytz matplotlib pillow tqdm".split()  # noqa: SIM905
    entries = {
        name: {
            "file_name": f"{name.replace('-', '_')}-1.whl",
            "depends": dependencies.get(name, []),
        }
        for name in names
    }
    (tmp_path / LOCK_FILENAME).write_text(json.dumps({"packages": entries}))
    wheels = [f"{name}-2.whl" for name in ("numpy", "scipy", "scikit_learn", "joblib", "pandas")]
    for filename in (*RUNTIME_FILENAMES, *wheels):
        (tmp_path / filename).touch()
    assert copy_pyodide(tmp_path, tmp_path / "out") == {"scipy": "scipy", "sklearn": "scikit-learn"}
    lock = json.loads((tmp_path / "out" / LOCK_FILENAME).read_bytes())["packages"]
    assert {entry["file_name"] for entry in lock.values()} == set(wheels[:-1])


def test_practice_reports_lesson_without_problems_and_delimits_all_formulas():
    practice = PagePractice()
    message = {"request": {"action": "reveal"}, "history": "", "startedLessons": ["02"]}
    reply = json.loads(practice.handle_message(json.dumps(message | {"lessons": ["99"]})))
    assert "99" in reply["warning"] and reply["problem"]["title"].startswith("Lesson 02")
    assert '"correct": false' in reply["newHistoryLines"]
    for generator in list_generators():
        problem = generator.generate(0)
        html = practice.controller.render_markdown(f"{problem.prompt}\n\n{problem.solution}")
        prose = re.sub(r'(?s)<(span|div) class="math.*?</\1>', "", html)
        assert not re.search(r"\$|\\[a-z]", prose), generator.name
