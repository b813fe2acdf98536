"""Build the site. Sphinx writes the pages while worker processes render the frames."""

import json
import shutil
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from html import escape
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from sphinx.application import Sphinx
from sphinx.util.docutils import docutils_namespace
from tqdm import tqdm

from ..authoring import colab
from ..authoring.course import FORMULA_SHEET_FILENAME, PACKAGE_DIRECTORY
from ..authoring.course_building import select_lessons
from ..authoring.course_notebooks import CourseNotebooks
from ..authoring.course_outline import Course, CourseLesson
from ..authoring.starting import prepare_course
from ..errors import LecturelibError
from ..execution.limits import Limits
from ..problems import list_generators
from .frames import write_frames
from .front_pages import write_front_pages
from .packages import PACKAGE_BY_MODULE, PYODIDE_CDN, copy_pyodide
from .practice_page import MARKDOWN_ARCHIVE_FILENAME, write_practice_page
from .sphinx_sources import write_lesson_sources
from .wheels import write_wheel

BROWSER_TIMEOUT_FACTOR = 2  # Python is slower under Pyodide
MANIFEST_FILENAME = ".lecturelib-site"  # lists the entries that the next build may replace

SPHINX_CONFIG = {
    "extensions": ["myst_parser", f"{__package__}.math_extension"],
    "myst_enable_extensions": ["dollarmath", "amsmath"],
    "myst_dmath_double_inline": True,
    "myst_update_mathjax": False,
    "suppress_warnings": ["myst.header"],  # An assignment may go from level 1 to level 3.
    "smartquotes": False,
    "html_theme": "furo",
    "html_math_renderer": "mathml",
    "html_static_path": [str(PACKAGE_DIRECTORY / "site" / "static")],
    "html_favicon": str(PACKAGE_DIRECTORY / "site" / "static" / "icon.svg"),
    "html_css_files": ["view.css", "practice_view.css", "math.css", "site.css"],
    "html_js_files": [("site.js", {"type": "module"})],
    "html_copy_source": False,
    "html_show_copyright": False,
    "html_use_index": False,
}


@dataclass
class SiteOptions:
    names: Sequence[str]  # prefixes of lesson names; empty selects every lesson
    address: str  # the site's public URL, or empty
    colab_folder: str  # the GitHub URL of a copy of the site's `colab` directory, or empty
    pyodide: Path | None
    frames: int  # the maximum for one explorer
    course_path: Path | None = None


def write_site(output_directory: Path, options: SiteOptions, report: Callable[[str], None]) -> int:
    """Return the lesson count. A previous site is replaced only after the build succeeds."""
    previous_entries = _list_previous_entries(output_directory)
    if options.colab_folder and not options.address:
        raise LecturelibError("--colab-folder requires --address, from which Colab installs.")
    notebooks = prepare_course(options.course_path, report)
    lessons = select_lessons(notebooks.course, options.names)
    output_directory.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as temporary_directory:
        site_directory = Path(temporary_directory, "site")
        source_directory = Path(temporary_directory, "sources")
        _build_site(site_directory, source_directory, notebooks, lessons, options)
        names = sorted(path.name for path in site_directory.iterdir())
        output_directory.mkdir(exist_ok=True)
        for path in previous_entries + [output_directory / name for name in names]:
            shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
        (output_directory / MANIFEST_FILENAME).write_text("\n".join(names), encoding="utf-8")
        for name in names:
            shutil.move(site_directory / name, output_directory)
    return len(lessons)


def _build_site(
    site_directory: Path,
    source_directory: Path,
    notebooks: CourseNotebooks,
    lessons: list[CourseLesson],
    options: SiteOptions,
) -> None:
    (site_directory / "_static").mkdir(parents=True)
    source_directory.mkdir()
    course = notebooks.course
    if course.logo_path:
        shutil.copyfile(course.logo_path, site_directory / course.logo_filename)
    practice_lessons = sorted(
        {entry.lesson for entry in list_generators() if int(entry.lesson) in course.numbers}
    )
    unavailable_modules = _write_checker(site_directory, options.pyodide, practice_lessons)
    urls = options.address, options.colab_folder
    pages = write_lesson_sources(
        source_directory, site_directory, notebooks, lessons, *urls, unavailable_modules
    )
    write_front_pages(
        source_directory,
        pages,
        course,
        has_colab=bool(options.address),
        has_practice=bool(practice_lessons),
    )
    write_practice_page(source_directory, site_directory, has_problems=bool(practice_lessons))
    pool = ProcessPoolExecutor(mp_context=get_context("spawn"))
    try:
        jobs = [
            pool.submit(
                write_frames,
                factory,
                site_directory / page.lesson.name / factory.__name__,
                options.frames,
            )
            for page in pages
            for factory in page.explorer_factories
        ]
        _run_sphinx(source_directory, site_directory, course)
        for job in tqdm(jobs, "Rendering explorers", disable=None):
            job.result()
    finally:
        pool.shutdown(cancel_futures=True)
    for name in ("paint.js", "stacking.js", "view.js", "view.css"):
        shutil.copy(PACKAGE_DIRECTORY / "drawing" / name, site_directory / "_static")
    shutil.copy(PACKAGE_DIRECTORY / "rendering" / "math.css", site_directory / "_static")
    (site_directory / FORMULA_SHEET_FILENAME).write_text(notebooks.render_formula_sheet(), "utf-8")
    (site_directory / ".nojekyll").touch()  # otherwise GitHub Pages omits _static


def _run_sphinx(source_directory: Path, site_directory: Path, course: Course) -> None:
    title = escape(course.title)  # Sphinx's templates do not escape it.
    config = SPHINX_CONFIG | {"project": title, "html_title": title}
    if course.logo_path:
        config["html_logo"] = str(site_directory / course.logo_filename)
    with docutils_namespace():
        Sphinx(
            srcdir=source_directory,
            confdir=None,
            outdir=site_directory,
            doctreedir=source_directory.with_name("doctrees"),
            buildername="html",
            confoverrides=config,
            status=None,
            warning=sys.stderr,
        ).build()


def _write_checker(
    site_directory: Path, pyodide: Path | None, practice_lessons: list[str]
) -> set[str]:
    """Return the optional modules that the site cannot load."""
    write_wheel(site_directory)
    packages = copy_pyodide(pyodide, site_directory / "pyodide") if pyodide else PACKAGE_BY_MODULE
    settings = {
        "pyodide": "pyodide/" if pyodide else PYODIDE_CDN,
        "packageByModule": packages,
        "wheel": colab.WHEEL_FILENAME,
        "markdownArchive": MARKDOWN_ARCHIVE_FILENAME,
        "practiceLessons": practice_lessons,
        "timeoutSeconds": BROWSER_TIMEOUT_FACTOR * Limits.seconds,
    }
    (site_directory / "checker.json").write_text(json.dumps(settings), encoding="utf-8")
    return PACKAGE_BY_MODULE.keys() - packages.keys()


def _list_previous_entries(output_directory: Path) -> list[Path]:
    entries = list(output_directory.iterdir()) if output_directory.exists() else []
    if (output_directory / MANIFEST_FILENAME).is_file():
        manifest = (output_directory / MANIFEST_FILENAME).read_text(encoding="utf-8").splitlines()
        return [path for path in entries if path.name in manifest]
    if any(not path.name.startswith(".") for path in entries):
        raise LecturelibError(
            f"{output_directory} contains files that are not a site. Use a new or empty directory."
        )
    return []
