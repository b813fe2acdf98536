"""Launch JupyterLab in a student's directory."""

import os
import sys
import sysconfig
from pathlib import Path
from typing import Any
from urllib.parse import quote

ANNOUNCEMENTS_PLUGIN = "@jupyterlab/apputils-extension:announcements"


def launch_jupyterlab(directory: Path, notebook_filename: str, options: list[str]) -> None:
    """Run JupyterLab until it exits. `options` and Jupyter's configuration take precedence."""
    from jupyterlab.labapp import LabApp

    os.chdir(directory)
    # JupyterLab's terminal must find `lecturelib` even if the environment is not activated.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    settings: dict[str, Any] = {"tornado_settings": {"page_config_hook": _disable_announcements}}
    if sys.platform != "win32":  # without a TTY, Jupyter starts login shells, which reset PATH
        settings["terminado_settings"] = {"shell_command": [os.environ.get("SHELL") or "sh"]}
    options = [f"--LabApp.default_url=/lab/tree/{quote(notebook_filename)}", *options]
    LabApp.initialize_server(options, allow_root=True, **settings).start()  # type: ignore[no-untyped-call]


def _disable_announcements(_: Any, page_config: dict[str, Any]) -> dict[str, Any]:
    return page_config | {
        "disabledExtensions": [*page_config.get("disabledExtensions", []), ANNOUNCEMENTS_PLUGIN]
    }
