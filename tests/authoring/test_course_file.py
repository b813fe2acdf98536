"""Course files, forks and checkouts: the lessons that students get, and their references."""

import json
import re
import shutil
from pathlib import Path

import nbformat
import pytest
from course_files import LESSONS, NOTEBOOKS_DIRECTORY, read_edition
from submissions import run_command, run_grade

from lecturelib.authoring import checkout, publishing
from lecturelib.authoring.building import Edition
from lecturelib.authoring.course_file import load_course
from lecturelib.authoring.cross_references import adapt_references
from lecturelib.authoring.starting import update_student_directory
from lecturelib.authoring.student_cells import contains_student_work
from lecturelib.checking import handout
from lecturelib.errors import LecturelibError
from lecturelib.exercises import pick
from lecturelib.notebook.summary import create_summary
from lecturelib.practice.local_files import create_local_session
from lecturelib.site.in_page import Check
from lecturelib.site.pages import LessonPage

TITLE = "R&D <b>*2*</b> for $5 or $6"
SLIDE_METADATA = 'slideshow={"slide_type": "slide"}'
ANSWERS = {
    "# Your code here.\n    raise NotImplementedError": "return np.sort(values)[1:-1].mean()",
    "# Your code here.\nraise NotImplementedError": "time_range = np.ptp(times)",
    "doubled_maximum = ...": 'doubled_maximum = "b"',
}


def write_course(directory, lessons, settings=""):
    path = directory / "course.toml"
    path.write_text(f"lessons = {json.dumps(lessons)}\n{settings}", "utf-8")
    return path


def run_start(directory, course_path=None):
    options = ["--course", course_path] if course_path else []
    return run_command("start", directory, "--no-launch", *options).output


def read_prose(path):
    cells = nbformat.read(path, 4).cells
    return "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")


def find_dead_links(directory):
    """Return the local targets, in all notebooks and pages of `directory`, that do not exist."""
    pattern = r'(?:\]\(|\b(?:href|src)=")([\w./-]+\.\w+)[#?)"]'
    return [
        (path.name, target)
        for path in [*directory.glob("*.ipynb"), *directory.rglob("*.html")]
        for target in re.findall(
            pattern, read_prose(path) if path.suffix == ".ipynb" else path.read_text("utf-8")
        )
        if not (path.parent / target).exists()
    ]


def fill_answers(notebook):
    for cell in notebook.cells:
        for blank, answer in ANSWERS.items():
            cell.source = cell.source.replace(blank, answer)
    return notebook


@pytest.fixture(scope="module", autouse=True)
def skip_kernels():
    """Editions are written without a kernel run or a trial grading; other tests cover both."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            Edition, "execute", lambda self, _: json.dumps(self.source.create_edition(self.worked))
        )
        patch.setattr(Edition, "_verify_checks_pass", lambda *_: None)
        patch.setattr(publishing, "verify_assignment", lambda _: [])
        yield


@pytest.fixture
def course_path(tmp_path):
    """A course of lesson 18 and then a custom lesson."""
    directory = shutil.copytree(Path(__file__).with_name("custom_lesson"), tmp_path / "trimming")
    for path in directory.glob("*.txt"):
        path.rename(path.with_suffix(".py"))
    settings = f'title = "{TITLE}"\nlogo = "trimming/extremes.svg"'
    return write_course(tmp_path, ["18", "trimming"], settings)


def test_start_follows_the_course(tmp_path, monkeypatch):
    directory, messages = tmp_path / "student", []
    course_path = write_course(tmp_path, [3, "00", "01_linear_regression", "8"])
    first_filename = update_student_directory(directory, course_path, messages.append)
    assert first_filename == "03_regularization.ipynb"
    assert messages[:2] == [
        "Warning: 03_regularization needs 02, which the course omits.",
        "Warning: 03_regularization needs 01_linear_regression, which the course puts after it.",
    ]
    paths = sorted(directory.glob("*.ipynb"))
    assert [path.name[:2] for path in paths] == ["00", "01", "03", "08"]
    assert not find_dead_links(directory)
    links = re.findall(r"(?m)^(\| |- \w+: )\[.*\]\((\d\d)", read_prose(paths[0]))
    assert links == [
        ("| ", "03"),
        ("| ", "01"),
        ("| ", "08"),
        ("- Previous: ", "03"),
        ("- Next: ", "01"),
    ]
    sheet = (directory / "formula_sheet.html").read_text("utf-8")
    assert re.findall(r"<h2>(\d+)\.", sheet) == ["3", "0", "1", "8"]
    for cell in (cell for path in paths for cell in nbformat.read(path, 4).cells):
        assert cell.id.startswith("answer-") or not contains_student_work(cell.id, cell.source)

    assert update_student_directory(directory, None, messages.append) == first_filename
    assert "was left as it is" in messages[-1] and sorted(directory.glob("*.ipynb")) == paths
    monkeypatch.chdir(directory)
    assert create_local_session([], seed=0).available_lessons == ["01", "03", "08"]


def test_reordering_keeps_a_students_work(tmp_path):
    directory = tmp_path / "student"
    run_start(directory, write_course(tmp_path, ["00", "18"]))
    notebook = nbformat.read(path := directory / "00_start_here.ipynb", 4)
    next(cell for cell in notebook.cells if cell.id == "answer-predict").source = "predict = 1"
    nbformat.write(notebook, path)
    content = path.read_bytes()
    assert "Updated 1 notebook" in run_start(directory, write_course(tmp_path, ["18", "00"]))
    assert path.read_bytes() == content
    migrated_path = directory / "00_start_here_new_edition.ipynb"
    assert "predict = 1" in migrated_path.read_text("utf-8")
    assert re.findall(r"(Previous|Next): \[(\d+)", read_prose(migrated_path)) == [
        ("Previous", "18")
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("In [notebook\n2](02_basis_expansion.ipynb) we", "In notebook\n2 (not in this course) we"),
        ("[Notebook 1](01_linear_regression.ipynb)", "[Notebook 1](01_linear_regression.ipynb)"),
        ("Notebook 7's search", "The omitted notebook 7's search"),
        ("as in notebook 3.", "as in notebook 3 (later in this course)."),
        ("notebooks 0 and 2, and", "notebooks 0 and 2 (not in this course), and"),
        ("notebooks 0 to 2.", "notebooks 0 to 2 (0 and 2 are not in this course)."),
        ("The next notebook says", "Notebook 9 (not in this course) says"),
        ("`notebook 2`, notebook 1, 2 times", "`notebook 2`, notebook 1, 2 times"),
    ],
)
def test_references_are_adapted_once(tmp_path, text, expected):
    course = load_course(write_course(tmp_path, [1, 8, 3]))
    assert adapt_references(text, course, course.lessons[1]) == expected
    assert adapt_references(expected, course, course.lessons[1]) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", "none of the keys"),
        ("lessons = [01]", "'lessons = [01]' is not valid TOML"),
        ("Lesson = [1]", "'Lesson', set to [1], is unknown; expected title, logo, lessons. Did"),
        ("title = 3", "title is 3;"),
        ('title = " "', "title is ' ';"),
        ('logo = "a.pdf"', "logo is 'a.pdf';"),
        ('logo = "a.png"', "logo is 'a.png', but there is no file"),
        ('logo = "text.png"', "logo is 'text.png', which is not a .png image"),
        ('lessons = "01"', "lessons is '01';"),
        ("lessons = []", "lessons is [];"),
        ("lessons = [true]", "lessons has True:"),
        ("lessons = [25]", "lessons has 25:"),
        ('lessons = ["03_regularisation"]', "Did you mean 03_regularization?"),
        ('lessons = [1, "01"]', "lessons has '01', a second 01_linear_regression"),
        ('lessons = ["mine.py"]', "lessons has 'mine.py': an edited source must keep"),
        ('lessons = ["00_start_here.py"]', "there is no such file. Copy"),
        ('lessons = ["."]', "is not an assignment"),
    ],
)
def test_invalid_course_file_is_rejected(tmp_path, text, expected):
    (tmp_path / "text.png").write_text("not an image")
    (path := tmp_path / "course.toml").write_text(text)
    with pytest.raises(LecturelibError, match=re.escape(expected)):
        load_course(path)


def test_edited_copy_is_built_when_it_changes(tmp_path):
    text = (NOTEBOOKS_DIRECTORY / "source" / "00_start_here.py").read_text("utf-8")
    (tmp_path / "00_start_here.py").write_text(text.replace("one idea", "my idea"), "utf-8")
    course_path = write_course(tmp_path, ["00_start_here.py"])
    assert "stale" in run_command("build", "--check", "--course", course_path, status=1).output
    assert "Wrote" in run_start(tmp_path / "student", course_path)
    assert "my idea" in read_prose(tmp_path / "student" / "00_start_here.ipynb")
    assert "Wrote" not in run_start(tmp_path / "student", course_path)


def test_edited_copy_includes_only_the_files_that_it_uses(tmp_path):
    text = (NOTEBOOKS_DIRECTORY / "source" / "00_start_here.py").read_text("utf-8")
    text += '\n# %% [markdown]\n# ![A map](map.svg)\n\n# %%\nnp.loadtxt("data/rain.csv")\n'
    (source_path := tmp_path / "00_start_here.py").write_text(text, "utf-8")
    (tmp_path / "data").mkdir()
    for name in ("map.svg", "data/rain.csv", "data/roster.csv"):
        (tmp_path / name).write_text("1")
    course_path = write_course(tmp_path, [source_path.name])
    run_start(directory := tmp_path / "student", course_path)
    assert not find_dead_links(directory)
    for parent in (directory, tmp_path / "built", tmp_path / "built" / "solutions"):
        assert [path.name for path in (parent / "data").iterdir()] == ["rain.csv"]
    (tmp_path / "data" / "rain.csv").write_text("2")
    assert "Wrote" in run_start(directory, course_path)
    assert (directory / "data" / "rain.csv").read_text() == "2"
    source_path.write_text(
        text.replace("%%\nnp.loadtxt", f"%% {SLIDE_METADATA}\nnp.loadtxt"), "utf-8"
    )
    assert "stale" in run_command("build", "--check", "--course", course_path, status=1).output


def test_mistyped_directory_gets_a_suggestion(tmp_path):
    (tmp_path / "trimming").mkdir()
    with pytest.raises(LecturelibError, match="Did you mean trimming"):
        load_course(write_course(tmp_path, ["triming"]))


def test_hint_on_the_site_labels_an_omitted_lesson(tmp_path):
    lesson = LESSONS[1]
    (tmp_path / lesson.name).mkdir()
    page = LessonPage(
        lesson, read_edition(lesson.name, is_worked=False), tmp_path, course_numbers=[1]
    )
    assert "predictions, as in notebook 0 (not in this course)" in page.to_markdown(set(), "", "")


def test_custom_lesson_is_checked_and_graded(tmp_path, course_path, monkeypatch):
    run_start(directory := tmp_path / "student", course_path)
    assert not find_dead_links(directory)
    assert not any(b"private explanation" in path.read_bytes() for path in directory.iterdir())
    notebook = fill_answers(nbformat.read(directory / "trimming.ipynb", 4))
    assert "<b>" not in notebook.cells[0].source
    assert notebook.cells[1].metadata.slideshow == {"slide_type": "slide"}
    nbformat.write(notebook, directory / "trimming.ipynb")
    assert "3 of 4 automatic points" in run_command("check", directory / "trimming.ipynb").output
    (tmp_path / "submissions").mkdir()
    nbformat.write(notebook, tmp_path / "submissions" / "ada.ipynb")
    options = "--assignment", tmp_path / "trimming"
    assert (
        run_grade(tmp_path / "submissions", tmp_path / "marks", *options).rows["ada"]["score"]
        == "4"
    )
    monkeypatch.chdir(directory)
    ((_, checks),) = handout.LOAD_CALL.findall(notebook.cells[2].source)
    assert "lesson 2 of 2." in create_summary(handout.unpack_checks(checks, pick), {}, None).message


def test_support_file_is_updated_unless_the_student_changed_it(tmp_path, course_path):
    source_path, student_path = tmp_path / "trimming/times.csv", tmp_path / "student/times.csv"
    run_start(student_path.parent, course_path)
    source_path.write_text("1\n2\n90\n")
    assert "Updated times.csv" in run_start(student_path.parent, course_path)
    student_path.write_text("mine")
    source_path.write_text("1\n3\n90\n")
    assert "times.csv has your changes" in run_start(student_path.parent, course_path)
    assert student_path.read_text() == "mine"
    for path in tmp_path.glob("trimming/*.py"):  # Students need only the handout.
        path.unlink()
    run_start(tmp_path / "other", course_path)
    assert (tmp_path / "other" / "times.csv").read_text() == "1\n3\n90\n"


@pytest.mark.filterwarnings("ignore:::myst_parser.sphinx_ext.myst_refs")
def test_site_follows_the_course(tmp_path, course_path, monkeypatch):
    monkeypatch.setattr("lecturelib.site.pages.find_explorers", lambda _: [])
    run_command("site", site := tmp_path / "site", "--course", course_path)
    shutil.unpack_archive(site / "trimming" / "files.zip", site)  # as beside a downloaded notebook
    assert not find_dead_links(site)
    pages = {
        path.relative_to(site).as_posix(): path.read_text("utf-8") for path in site.rglob("*.html")
    }
    assert re.findall(r'data-lesson="(\w+)"', pages["index.html"]) == [
        "18_scikit_learn",
        "trimming",
    ]
    for name in ("index.html", "trimming.html", "formula_sheet.html", "slides/trimming.html"):
        assert "R&amp;D &lt;b&gt;*2*&lt;/b&gt; for $5 or $6" in pages[name]
        assert "course_logo.svg" in pages[name] and "<b>" not in pages[name]
    for name in ("trimming.html", "slides/trimming.html"):
        assert "data:image/svg+xml" in pages[name] and "private explanation" not in pages[name]
    assert "not in this course" in pages["glossary.html"]
    assert json.loads((site / "checker.json").read_bytes())["practiceLessons"] == []
    monkeypatch.chdir(site)
    notebook = fill_answers(nbformat.read(site / "trimming" / "blank.ipynb", 4))
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for name, cell_id in [
        ("trimmed_mean", "answer-trimmed_mean"),
        ("range_tests", "check-range_tests"),
    ]:
        index, sources = [cell.id for cell in cells].index(cell_id), [cell.source for cell in cells]
        assert Check("trimming", name, sources, index).run()["status"] == "passed"


def test_fork_has_no_dead_links(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (source_directory := tmp_path / "notebooks" / "source").mkdir(parents=True)
    numbers = ["00", "01", "03", "06", "11", "15"]
    for number in numbers:
        shutil.copy(next(NOTEBOOKS_DIRECTORY.glob(f"source/{number}*.py")), source_directory)
    run_command("build")
    run_start(directory := tmp_path / "student")
    assert not find_dead_links(source_directory.parent) and not find_dead_links(directory)
    assert sorted(path.name[:2] for path in directory.glob("*.ipynb")) == numbers
    for path in directory.glob("*.ipynb"):
        assert read_prose(path) == read_prose(source_directory.parent / path.name)


def test_checkout_is_used_only_with_matching_code(tmp_path, monkeypatch):
    (source_directory := tmp_path / "checkout" / "notebooks" / "source").mkdir(parents=True)
    (source_directory / "00_start_here.py").touch()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(checkout, "_get_installation_origin", lambda: tmp_path / "checkout")
    assert checkout.find_notebook_directory() == source_directory.parent
    (tmp_path / "checkout" / "lecturelib").mkdir()
    (tmp_path / "checkout" / "lecturelib" / "errors.py").write_text("edited = True")
    assert checkout.find_notebook_directory() == NOTEBOOKS_DIRECTORY
    monkeypatch.chdir(source_directory)
    with pytest.raises(LecturelibError, match=r"errors\.py differs .* Run `pip install \.`"):
        checkout.find_notebook_directory()
