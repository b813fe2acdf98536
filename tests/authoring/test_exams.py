"""`lecturelib exam`: its pages, keys, private generators and LMS exports."""

import base64
import re
import xml.etree.ElementTree as ElementTree
import zipfile

import pytest
from browser import launch_chromium
from reference import ROOT
from submissions import read_csv, run_command

from lecturelib.authoring.exams import ExamOptions, assemble_exam, write_exam
from lecturelib.problems import list_generators

TITLE = "Q&A <b>1/2</b>"
PRIVATE_GENERATORS = r"""
from lecturelib.problems import *

SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40"/>'

@register_generator("one_number", lesson=1, topic="Test")
def generate_number(rng):
    answer = NumberAnswer(-2.5, [WrongAnswer("sign", 2.5, "Is `a < b`?")])
    terms = " + ".join(["x^2"] * 45)
    return Problem(rf"Find $\overline{{xy}} + {terms}$.", "Hidden.", answer, Plot(SVG, '"p"'))

@register_generator("two_numbers", lesson=1, topic="Test")
def generate_numbers(rng):
    return Problem("Find both.", "Hidden.", NumberAnswer({"=w": 200, "b": 0}))

@register_generator("one_option", lesson=1, topic="Test")
def generate_choice(rng):
    answer = ChoiceAnswer("$a < b$", [WrongAnswer("other", "no", "Why?")], ["no", "$a < b$"])
    return Problem("Choose.", "Hidden.", answer)
"""
# Returns the questions in which an element extends past the right edge of the page.
FIND_OVERFLOW_SCRIPT = """() => [...document.querySelectorAll("section")]
    .filter(section => [...section.querySelectorAll("math > *, table, pre, figure > svg")].some(
        child => child.getBoundingClientRect().right > section.getBoundingClientRect().right + 1))
    .map(section => section.querySelector("h2").textContent)"""


def read_files(directory):
    return {path.name: path.read_bytes() for path in directory.iterdir()}


@pytest.fixture(scope="module")
def private_exam(tmp_path_factory):
    directory = tmp_path_factory.mktemp("exam")
    (path := directory / "private.py").write_text(PRIVATE_GENERATORS)
    names = "one_number,two_numbers,one_option,derive_logit"
    exports = "--export", "moodle", "--export", "canvas"
    options = "--generators", path, "--problems", names, "--title", TITLE, "--seed", 987654321
    output = run_command("exam", directory, *options, *exports).output
    assert "the same in two or more versions: 1, 2, 3, 4." in output
    return directory


def test_versions_have_equal_content_and_different_numbers(tmp_path):
    run_command("exam", tmp_path, "--lessons", "01,3", "--versions", 3, "--seed", 5)
    pages = {f"version_{k}{suffix}.html" for k in (1, 2, 3) for suffix in ("", "_key")}
    assert read_files(tmp_path).keys() == pages | {"key.csv", ".lecturelib-exam.json"}
    exam = assemble_exam(ExamOptions(["01", "03"], version_count=3), 5)
    rows = read_csv(tmp_path / "key.csv")
    assert list(rows[0]) == ["version", "question", "problem", "answer"] and len(rows) == 30
    for row in rows:
        problem = exam.versions[int(row["version"]) - 1][int(row["question"]) - 1]
        assert problem.name == row["problem"]
        assert problem.check_answer(row["answer"]).status == "passed"
    assert [problem.lesson for problem in exam.versions[0]] == ["01"] * 5 + ["03"] * 5
    assert len({tuple(problem.name for problem in version) for version in exam.versions}) == 1
    repeated_names = [
        exam.versions[0][number - 1].name for number in exam.find_repeated_questions()
    ]
    assert [name.startswith("derive_") for name in repeated_names] == [True, True]


def test_exam_html_is_self_contained_and_omits_answers(private_exam):
    exam_html, key = (
        (private_exam / f"version_1{s}.html").read_text("utf-8") for s in ("", "_key")
    )
    for secret in ("Hidden.", "987654321", "one_number", "Known mistake"):
        assert secret in key and secret not in exam_html
    assert not re.search(r"\b(?:src|href)=|url\(|<b>", exam_html)


def test_key_escapes_spreadsheet_formulas(private_exam):
    answers = [row["answer"] for row in read_csv(private_exam / "key.csv")]
    assert answers[:3] == ["-2.5", "'=w = 200; b = 0", "b"]


def test_default_seed_is_random_and_then_kept(tmp_path):
    first_directory, second_directory = tmp_path / "first", tmp_path / "second"
    seeds = {
        write_exam(path, ExamOptions(question_count=2)).seed
        for path in (first_directory, second_directory)
    }
    assert len(seeds) == 2
    original_files = read_files(first_directory)
    (first_directory / "notes.txt").write_text("mine")
    run_command("exam", first_directory, "--questions", 2, "--versions", 1)
    new_files = read_files(first_directory)
    assert new_files["version_1.html"] == original_files["version_1.html"]
    assert "version_2_key.html" not in new_files and new_files["notes.txt"] == b"mine"


@pytest.mark.parametrize("has_earlier_exam", [False, True])
def test_unmanaged_or_edited_file_is_never_overwritten(tmp_path, has_earlier_exam):
    if has_earlier_exam:
        run_command("exam", tmp_path, "--questions", 1)
    (tmp_path / "key.csv").write_text("mine")
    original_files = read_files(tmp_path)
    assert "key.csv was edited" in run_command("exam", tmp_path, "--questions", 2, status=2).output
    assert read_files(tmp_path) == original_files


@pytest.mark.parametrize(
    ("options", "fragment"),
    [
        ("--versions 0", "--versions must be from 1 to 100, but it is 0"),
        ("--versions 1000000", "--versions must be"),
        ("--questions 51", "--questions must be from 1 to 50"),
        ("--questions 50 --lessons 04", "allow 1 to"),
        ("--seed -1", "--seed must be 0 or more"),
        ("--lessons 99", "Lesson 99 has no problems"),
        ("--lessons ,", "--lessons is empty"),
        ("--problems derive_logi", "Did you mean derive_logit?"),
        ("--problems derive_logit --questions 2", "cannot be used with"),
        ("--title=", "--title must be"),
        ("--generators absent.py", "does not exist"),
    ],
)
def test_invalid_option_writes_nothing(tmp_path, options, fragment):
    assert fragment in run_command("exam", tmp_path / "exam", *options.split(), status=2).output
    assert not (tmp_path / "exam").exists()


@pytest.mark.parametrize(
    ("old", "new", "fragment"),
    [
        ("-2.5", "1 / 0", "private.py, line 8: ZeroDivisionError"),
        ("SVG = ", "SVG = = ", "private.py, line 4: SyntaxError"),
        ("Find both.", r"$\\frac{1}$", "two_numbers has invalid LaTeX"),
        ("Find both.", r"$\\alhpa$", "two_numbers has invalid LaTeX"),
    ],
)
def test_defective_generator_is_reported(tmp_path, old, new, fragment):
    (path := tmp_path / "private.py").write_text(PRIVATE_GENERATORS.replace(old, new))
    options = "--generators", path, "--questions", 3
    assert fragment in run_command("exam", tmp_path / "exam", *options, status=2).output


def test_documented_generator_is_included_in_exam(tmp_path):
    documentation = (ROOT / "docs" / "exams.md").read_text("utf-8")
    (path := tmp_path / "private.py").write_text(
        re.search(r"(?s)```python(.*?)```", documentation)[1], "utf-8"
    )
    run_command("exam", tmp_path, "--generators", path, "--questions", 2, "--versions", 1)
    names = [row["problem"] for row in read_csv(tmp_path / "key.csv")]
    assert len(names) == 2 and "slope_through_origin" in names


def test_moodle_export_encodes_questions_and_answers(private_exam):
    questions = list(ElementTree.parse(private_exam / "moodle.xml").getroot())
    types = [question.get("type") for question in questions]
    assert types[::3] == ["category"] * 4
    assert types[1::3] == types[2::3] == ["numerical", "cloze", "multichoice", "essay"]
    assert questions[0].findtext("category/text") == "$course$/top/Q&A <b>1//2<//b>/Question 01"
    numerical, cloze, choice, essay = questions[1::3]
    assert [
        (entry.get("fraction"), entry.findtext("text"), entry.findtext("feedback/text"))
        for entry in numerical.iter("answer")
    ] == [("100", "-2.5", ""), ("0", "2.5", "Is <code>a &lt; b</code>?")]
    assert float(numerical.findtext("answer/tolerance")) == pytest.approx(0.025)
    html = numerical.findtext("questiontext/text")
    assert '<img src="@@PLUGINFILE@@/plot.svg" alt="&quot;p&quot;">' in html
    assert "<math" in html and 'class="rule"' not in html
    assert base64.b64decode(numerical.findtext("questiontext/file")).startswith(b"<svg")
    fields = re.findall(r"\{1:NUMERICAL:=([\d.]+):([\d.]+)\}", cloze.findtext("questiontext/text"))
    assert [(float(a), round(float(b), 6)) for a, b in fields] == [(200, 2), (0, 0.005)]
    assert "<math" in choice.findtext("answer[@fraction='100']/text")
    assert choice.findtext("answer[@fraction='0']/feedback/text") == "Why?"
    assert "log" in essay.findtext("graderinfo/text")


def test_canvas_export_encodes_questions_and_answers(private_exam):
    with zipfile.ZipFile(private_exam / "canvas_qti.zip") as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    manifest = ElementTree.fromstring(files.pop("imsmanifest.xml"))
    assert {entry.get("href") for entry in manifest.findall(".//{*}file")} == files.keys()
    paths = manifest.findall(".//{*}resource[@type='imsqti_xmlv1p2']/{*}file")
    quizzes = [ElementTree.fromstring(files[entry.get("href")]) for entry in paths]
    assert [quiz[0].get("title") for quiz in quizzes] == [f"{TITLE}, version {k}" for k in (1, 2)]
    assert len({item.get("ident") for quiz in quizzes for item in quiz.findall(".//{*}item")}) == 10
    items = quizzes[0].findall(".//{*}item")
    assert [[entry.text for entry in item.findall(".//{*}fieldentry")[:2]] for item in items] == [
        ["numerical_question", "1"],
        ["numerical_question", "0.5"],
        ["numerical_question", "0.5"],
        ["multiple_choice_question", "1"],
        ["essay_question", "1"],
    ]
    tags = "vargte", "varequal", "varlte"
    bounds = [float(items[0].findtext(f".//{{*}}{tag}")) for tag in tags]
    assert bounds == pytest.approx([-2.525, -2.5, -2.475])
    assert re.search(r'FILEBASE\$/(.*?)"', items[0].findtext(".//{*}mattext"))[1] in files
    correct_option = items[3].findtext(".//{*}varequal")
    assert "<math" in items[3].findtext(f".//{{*}}*[@ident='{correct_option}']//{{*}}mattext")


def test_no_problem_overflows_the_printed_page(private_exam, tmp_path):
    names = [generator.name for generator in list_generators()]
    paths = [private_exam / "version_1_key.html"]
    for start in range(0, len(names), 50):
        options = ExamOptions(version_count=1, problem_names=names[start : start + 50])
        write_exam(tmp_path / str(start), options, seed=0)
        paths.append(tmp_path / str(start) / "version_1_key.html")
    with launch_chromium() as browser:
        page = browser.new_page()
        page.emulate_media(media="print")
        for path in paths:
            page.goto(path.as_uri())
            assert page.evaluate(FIND_OVERFLOW_SCRIPT) == []
        page.goto((private_exam / "version_1.html").as_uri())
        heights = [box.bounding_box()["height"] for box in page.locator(".work").all()]
    assert len(heights) == 4 and min(heights) >= 180  # six lines of 8 mm
