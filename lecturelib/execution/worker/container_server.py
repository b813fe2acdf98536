"""The fork server inside a container, which restricts files in place of Landlock."""

import os
import tempfile

from ..backends.fork import ALWAYS_PRELOADED_MODULES
from .confined_server import serve_confined_forks
from .confinement import ProcessConfinement, deny_process_inspection
from .container_protocol import SCRATCH_DIRECTORY
from .shell import preload_modules


def main(control_descriptor: str) -> None:
    deny_process_inspection()
    tempfile.tempdir = SCRATCH_DIRECTORY
    with tempfile.TemporaryDirectory() as directory:  # matplotlib requires a writable cache
        os.environ["MPLCONFIGDIR"] = directory
        preload_modules(ALWAYS_PRELOADED_MODULES)
    serve_confined_forks(control_descriptor, ProcessConfinement)
