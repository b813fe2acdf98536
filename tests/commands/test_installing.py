"""Tests of course.py and the requirements files. `.ci/pins.py --check` tests for wheels."""

import os
import re
import runpy
import subprocess
import sys
import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from reference import ROOT

COURSE_SCRIPT = runpy.run_path(str(ROOT / "course.py"))
PROJECT_METADATA = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]


def read_pins(*filenames):
    text = "\n".join((ROOT / name).read_text(encoding="utf-8") for name in filenames)
    assert "://" not in text
    return [Requirement(line) for line in re.findall(r"(?m)^\w.*", text)]


@pytest.mark.parametrize("extra", ["", *PROJECT_METADATA["optional-dependencies"]])
def test_every_dependency_is_pinned_within_its_range(extra):
    all_pins = read_pins("requirements.txt", *["requirements-dev.txt"] * bool(extra))
    dependencies = (
        PROJECT_METADATA["optional-dependencies"][extra]
        if extra
        else PROJECT_METADATA["dependencies"]
    )
    for requirement in map(Requirement, dependencies):
        name = canonicalize_name(requirement.name)
        versions = [str(pin.specifier).lstrip("=") for pin in all_pins if pin.name == name]
        assert name == "lecturelib" or versions, f"{name} is not pinned: run .ci/pins.py"
        assert all(version in requirement.specifier for version in versions), requirement


def test_conda_environment_lists_all_dependencies():
    text = (ROOT / "environment.yml").read_text(encoding="utf-8").replace("-base", "")
    assert set(PROJECT_METADATA["dependencies"]) <= set(re.findall(r"- (\S+)", text))


def test_uv_inherits_pip_index_and_certificates(tmp_path, monkeypatch):
    (tmp_path / "pip.conf").write_text(
        "[global]\nindex-url = https://old.invalid/simple\ncert = /my certificates/all.pem\n"
        "find-links =\n  /one\n  /two\n[install]\nindex-url = https://a:b=c@new.invalid/simple\n"
    )
    for name in [name for name in os.environ if name.startswith("PIP_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", str(tmp_path / "pip.conf"))
    monkeypatch.setenv("PIP_TRUSTED_HOST", "new.invalid")
    config_output = subprocess.check_output(
        [sys.executable, "-m", "pip", "config", "list"], text=True
    )
    assert {
        "UV_DEFAULT_INDEX": "https://a:b=c@new.invalid/simple",
        "SSL_CERT_FILE": "/my certificates/all.pem",
        "UV_FIND_LINKS": "/one,/two",
        "UV_INSECURE_HOST": "new.invalid",
    }.items() <= COURSE_SCRIPT["build_uv_environment"](
        COURSE_SCRIPT["parse_pip_config"](config_output)
    ).items()


def test_unsupported_python_exits_with_message(monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="3.1. or newer"):
        patch.setattr(sys, "version_info", (3, 9, 6))
        COURSE_SCRIPT["main"]("start")
