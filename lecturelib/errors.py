"""The exception for errors that a user can correct."""


class LecturelibError(ValueError):
    """Invalid input or state. The command line prints it without a traceback."""
