"""The wheel that the site serves, for Colab and for the checker in the page."""

from pathlib import Path

from wheel.wheelfile import WheelFile

from ..authoring.colab import VERSION, WHEEL_FILENAME
from ..authoring.course import PACKAGE_DIRECTORY

# Unpinned, so that pip keeps Colab's installed versions and the kernel needs no restart.
DEPENDENCIES = """anywidget click contourpy ipython jupytext markdown-it-py markupsafe math-core
    matplotlib nbformat nh3 numpy pandas pillow psutil scikit-learn scipy tqdm""".split()  # noqa: SIM905
EXCLUDED_DIRECTORIES = {"notebooks", "docs", "__pycache__"}


def write_wheel(output_directory: Path) -> None:
    dist_info = f"lecturelib-{VERSION}.dist-info"
    metadata = ["Metadata-Version: 2.1", "Name: lecturelib", f"Version: {VERSION}"]
    metadata += ["Requires-Python: >=3.13", *(f"Requires-Dist: {name}" for name in DEPENDENCIES)]
    wheel_metadata = ["Wheel-Version: 1.0", "Generator: lecturelib", "Root-Is-Purelib: true"]
    with WheelFile(output_directory / WHEEL_FILENAME, "w") as wheel:
        for path in sorted(PACKAGE_DIRECTORY.rglob("*")):
            relative_path = path.relative_to(PACKAGE_DIRECTORY)
            if path.is_file() and EXCLUDED_DIRECTORIES.isdisjoint(relative_path.parts):
                wheel.write(str(path), f"lecturelib/{relative_path.as_posix()}")
        wheel.writestr(f"{dist_info}/METADATA", "\n".join([*metadata, ""]))
        wheel.writestr(f"{dist_info}/WHEEL", "\n".join([*wheel_metadata, "Tag: py3-none-any", ""]))
