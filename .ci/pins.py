"""Regenerate the pinned versions from pyproject.toml, and check them. Requires uv (pip install uv).

python .ci/pins.py [uv options]    keep compatible pins; -P NAME upgrades one, -U upgrades all
python .ci/pins.py --check         check the pins without writing them
"""

import json
import re
import runpy
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent.parent
COURSE_SCRIPT = runpy.run_path(str(ROOT / "course.py"))
TARGETS = [
    (f"{processor}-{system}", f"3.{minor_version}")
    for system in ("manylinux_2_28", "apple-darwin", "pc-windows-msvc")
    for processor in ("x86_64", "aarch64")
    for minor_version in range(
        COURSE_SCRIPT["MIN_PYTHON"][1], COURSE_SCRIPT["TARGET_PYTHON"][1] + 1
    )
]
# If the check reports that a version has no wheel for a target, add an upper bound here.
INTEL_MAC_MARKER = "sys_platform == 'darwin' and platform_machine == 'x86_64'"
WINDOWS_ARM_MARKER = "sys_platform == 'win32' and platform_machine == 'ARM64'"
HELD_BACK = [
    f"argon2-cffi-bindings<26; {INTEL_MAC_MARKER}",
    f"nbconvert<7.18; ({INTEL_MAC_MARKER}) or ({WINDOWS_ARM_MARKER})",  # 7.18 needs turbohtml
    "pygments<3",  # rich 15, which import-linter needs, rejects Pygments 3
]
# Resolved separately, so that a version held back on one platform is not held back on the others.
POSIX_MARKER, WINDOWS_MARKER = "os_name != 'nt'", "os_name == 'nt' and sys_platform == 'win32'"
ENVIRONMENTS = [  # uv reuses compatible versions from earlier entries, so constrained ones are last
    f"{POSIX_MARKER} and sys_platform == 'linux'",
    f"{POSIX_MARKER} and sys_platform == 'darwin' and platform_machine != 'x86_64'",
    f"{WINDOWS_MARKER} and platform_machine != 'ARM64'",
    f"{POSIX_MARKER} and {INTEL_MAC_MARKER}",
    f"{WINDOWS_MARKER} and platform_machine == 'ARM64'",
]
HEADER_BY_FILENAME = {
    "requirements.txt": "# The versions that the course was tested with, made by .ci/pins.py.\n"
    "# Install from the root of the checkout.\n-e .\n",
    "requirements-dev.txt": "# The test tools and the optional extras, made by .ci/pins.py.\n"
    "-r requirements.txt\n",
}
UV_COMPILE_COMMAND = [sys.executable, "-m", "uv", "pip", "compile", "--only-binary=:all:"]
UV_COMPILE_COMMAND += ["--python", sys.executable]  # or uv downloads each target Python version


def resolve_pins(existing_pins: list[str], constraints: list[str], *options: str) -> list[str]:
    """Resolve one pin list for all targets, keeping the compatible `existing_pins`."""
    with TemporaryDirectory() as directory:
        Path(directory, "pyproject.toml").write_text(
            f"{(ROOT / 'pyproject.toml').read_text('utf-8')}\n[tool.uv]\n"
            f"environments = {json.dumps(ENVIRONMENTS)}\n"
            f"constraint-dependencies = {json.dumps(constraints)}\n",
            "utf-8",
        )
        pins_path = Path(directory, "pins.txt")
        pins_path.write_text("\n".join(existing_pins))
        command = [*UV_COMPILE_COMMAND, "pyproject.toml", "--universal"]
        command += ["--python-version", TARGETS[0][1]]
        command += ["--no-annotate", "--no-header", "-qo", pins_path.name]
        if subprocess.call([*command, *options], cwd=directory):
            sys.exit(1)
        lines = pins_path.read_text().splitlines()
    # Every platform needs NumPy, so its marker is the union of ENVIRONMENTS and can be removed.
    marker = next(line for line in lines if line.startswith("numpy==")).partition(" ;")[2]
    return [line.removesuffix(f" ;{marker}") for line in lines]


def read_pins(filename: str) -> list[str]:
    return re.findall(r"(?m)^\w.*", (ROOT / filename).read_text())


def regenerate_pins(options: list[str]) -> None:
    def write_pins(filename: str, lines: list[str]) -> None:
        (ROOT / filename).write_text(
            HEADER_BY_FILENAME[filename] + "\n".join(lines) + "\n", newline="\n"
        )

    runtime_file, dev_file = HEADER_BY_FILENAME
    write_pins(runtime_file, resolve_pins(read_pins(runtime_file), HELD_BACK, *options))
    names = [line.partition("==")[0] for line in read_pins(runtime_file)]
    platform_specific_pins = [
        line for line, name in zip(read_pins(runtime_file), names) if names.count(name) > 1
    ]
    all_pins = resolve_pins(
        read_pins(runtime_file) + read_pins(dev_file),
        platform_specific_pins,
        "--all-extras",
        *options,
    )
    write_pins(dev_file, [line for line in all_pins if line.partition("==")[0] not in names])


def check_pins(filename: str, platform: str, python_version: str) -> str:
    """Return the error if `filename` cannot install from wheels or omits a pin, otherwise ""."""
    target_options = ["--python-platform", platform, "--python-version", python_version]
    command = [*UV_COMPILE_COMMAND, filename, *target_options]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    if result.returncode:
        return result.stderr
    pins = {
        line.split()[0] for source in {filename, "requirements.txt"} for line in read_pins(source)
    }
    unpinned_packages = set(re.findall(r"(?m)^\w\S*", result.stdout)) - pins
    return " ".join(f"{requirement} is not pinned." for requirement in unpinned_packages)


def main(options: list[str]) -> int:
    if options != ["--check"]:
        regenerate_pins(options)
    cases = [(filename, *target) for filename in HEADER_BY_FILENAME for target in TARGETS]
    with ThreadPoolExecutor(8) as pool:
        errors = list(pool.map(lambda case: check_pins(*case), cases))
    for case, error in zip(cases, errors):
        print("{}, {}, Python {}:".format(*case), error or "wheels for all")
    return int(any(errors))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
