"""Run tests under Windows CPython in Wine: python .ci/windows_tests.py [pytest arguments]

It needs micromamba, uv, and Debian's wine, wine64 and binutils-mingw-w64-x86-64. The installation
is kept in STATE_DIRECTORY (default: .venv/windows); delete it after changing the pins.
Each test's result is printed as soon as the test ends.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

PROJECT_DIRECTORY = Path(__file__).resolve().parents[1]
STATE_DIRECTORY = Path(os.environ.get("STATE_DIRECTORY", PROJECT_DIRECTORY / ".venv/windows"))
PYTHON_DIRECTORY = STATE_DIRECTORY.resolve() / "python"
WINE_PREFIX = STATE_DIRECTORY.resolve() / "wine"
SITE_PACKAGES = PYTHON_DIRECTORY / "Lib/site-packages"
PYTHON_VERSION = "3.14"  # the latest that conda-forge builds for Windows
DEFAULT_TESTS = [
    *("tests/grading", "tests/commands/test_assignments.py", "tests/commands/test_start.py"),
    *("tests/kernel", "tests/library"),
]
WINE_ENVIRONMENT = {
    "WINEPREFIX": str(WINE_PREFIX),
    "WINEPATH": f"Z:{PYTHON_DIRECTORY};Z:{PYTHON_DIRECTORY}/Library/bin",
    "WINEDEBUG": "-all",
    # Use Microsoft's C runtime from conda-forge, and do not offer to install Mono or Gecko.
    # Without the mount manager, which Wine queries for each `os.stat`, that call is much faster.
    "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml,mountmgr.sys=",
    "OPENBLAS_NUM_THREADS": "1",
}
# Wine 8 implements neither WMI queries nor CopyFile2. The standard library has fallbacks for both.
SITE_CUSTOMIZATION = """\
import _winapi
import sys

sys.modules["_wmi"] = None
del _winapi.CopyFile2
"""


def run_program(*command: str | Path, input_text: str = "") -> None:
    subprocess.run(command, input=input_text, text=True, check=True, cwd=PROJECT_DIRECTORY)


def install_python() -> None:
    if not (PYTHON_DIRECTORY / "python.exe").exists():
        run_program(
            *("micromamba", "create", "--yes", "--quiet", "--prefix", PYTHON_DIRECTORY),
            *("--platform=win-64", "--channel=conda-forge", f"python={PYTHON_VERSION}"),
        )
    run_program(
        *("uv", "pip", "install", "--quiet", "--requirements=requirements-dev.txt"),
        *("--target", SITE_PACKAGES, f"--python-version={PYTHON_VERSION}"),
        "--python-platform=x86_64-pc-windows-msvc",
        "--link-mode=copy",  # Writing to a hard link below would modify uv's cache.
    )
    for path in SITE_PACKAGES.glob("*lecturelib*.pth"):  # uv wrote a Linux path.
        path.write_text(f"Z:{PROJECT_DIRECTORY}\n")
    (SITE_PACKAGES / "sitecustomize.py").write_text(SITE_CUSTOMIZATION)


def create_wine_prefix() -> None:
    """Rust extensions import ProcessPrng from a DLL that Wine 8 lacks, so link a forwarder."""
    run_program("wine", "winecfg", "-v", "win10")
    with tempfile.TemporaryDirectory() as directory:
        object_path = Path(directory, "forwarder.o")
        definition_path = object_path.with_suffix(".def")
        definition_path.write_text("EXPORTS ProcessPrng=advapi32.SystemFunction036\n")
        run_program("x86_64-w64-mingw32-as", "-o", object_path)
        run_program(
            *("x86_64-w64-mingw32-ld", "--dll", "--entry=0", object_path, definition_path),
            f"--output={WINE_PREFIX}/drive_c/windows/system32/bcryptprimitives.dll",
        )


def run_pytest(arguments: list[str]) -> int:
    """All three standard streams are pipes, because Python in Wine cannot use a regular file."""
    with subprocess.Popen(
        ["wine", PYTHON_DIRECTORY / "python.exe", "-m", "pytest", "--verbose", *arguments],
        cwd=PROJECT_DIRECTORY,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        bufsize=0,
    ) as process:
        assert process.stdin and process.stdout
        process.stdin.close()
        with open(sys.stdout.fileno(), "wb", buffering=0, closefd=False) as output:
            shutil.copyfileobj(process.stdout, output)
    return process.returncode


def main() -> int:
    os.environ.update(WINE_ENVIRONMENT)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    if not (marker_path := STATE_DIRECTORY / "complete").exists():
        install_python()
        create_wine_prefix()
        marker_path.touch()
    return run_pytest(sys.argv[1:] or DEFAULT_TESTS)


if __name__ == "__main__":
    sys.exit(main())
