"""The text that marks solutions, checks and written answers in a notebook."""

import re

from ..checking.items.base import BLANK_CODE as BLANK_CODE

SOLUTION_PATTERN = re.compile(
    r"^([ \t]*)### BEGIN SOLUTION[ \t]*\n(.*?)^[ \t]*### END SOLUTION[ \t]*$",
    re.DOTALL | re.MULTILINE,
)
STARTER_PATTERN = re.compile(r"^[ \t]*### STARTER[ \t]*\n", re.MULTILINE)  # inside a solution block
HIDDEN_TESTS = re.compile(
    r"^[ \t]*### BEGIN HIDDEN TESTS[ \t]*\n.*?^[ \t]*### END HIDDEN TESTS[ \t]*(?:\n|\Z)",
    re.DOTALL | re.MULTILINE,
)
CHECK_CALL = re.compile(r"check\(\s*(\w+)(?:\s*=\s*\w+,?)?\s*\)")
DEFINITION_PATTERN = re.compile(r"(?m)^(?:[ \t]*(?:def|class)[ \t]+(\w+)|(\w+)[ \t]*=(?!=))")
ANSWER_LABEL = re.compile(r"\*\*Your answer \(`(\w+)`\):\*\*")
NOTEBOOK_LINK = re.compile(r"\[([^\]]*)\]\(([\w-]+)\.ipynb(?:#[^)]*)?\)")  # text, notebook
PLOT_LABEL = re.compile(r"^# Your answer \(`(\w+)`\):", re.MULTILINE)  # manually graded code
# After a double-click, JupyterLab shows the source but still treats keys as shortcuts.
BLANK_ANSWER = "*Click here, press Enter, and replace this line with your answer.*"
ANY_BLANK_ANSWER = re.compile(  # matches the wording of every edition
    r"\*(?:Click here, press Enter,|Double-click here) and replace this line with your answer\.\*"
)


def escape_markdown(text: str) -> str:
    """Replace punctuation by character references, which are text in both Markdown and HTML."""
    return re.sub(r"[^\w ]|_", lambda match: f"&#{ord(match[0])};", text)
