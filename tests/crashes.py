"""Run a command in a process that exits abruptly. Windows imports this module in that process."""

import itertools
import multiprocessing
import os
import sys

from lecturelib.cli import main

FILE_EVENTS = {"os.rename", "os.remove", "os.rmdir", "os.mkdir", "shutil.copyfile"}
START_METHOD = "fork" if hasattr(os, "fork") else "spawn"  # fork saves the imports


def run_until_crash(arguments, directory, operation_count):
    """The process exits, with no cleanup, after `operation_count` changes to `directory`."""
    process = multiprocessing.get_context(START_METHOD).Process(
        target=_run_command, args=(list(map(str, arguments)), str(directory), operation_count)
    )
    process.start()
    process.join()
    assert process.exitcode == 0


def _run_command(arguments, directory, operation_count):
    counter = itertools.count(1)

    def count_operation(event, event_arguments):
        is_change = event in FILE_EVENTS and any(directory in str(a) for a in event_arguments)
        if is_change and next(counter) > operation_count:
            os._exit(0)

    sys.addaudithook(count_operation)
    main(arguments)
