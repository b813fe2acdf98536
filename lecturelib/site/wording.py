"""Replace instructions for JupyterLab, in a lesson's prose and in the checker's messages."""

import re

REST_OF_PARAGRAPH = r"(?:.|\n(?!\n|- ))*"
PAGE_INTRODUCTION = """## 1. How these pages work

Each page is a Jupyter notebook: a column of *cells*, which hold text or Python code. A code cell
shows its saved result. To change any cell, [install the notebooks](installation.md). This first
cell loads the tools."""
TASK_TABLE = """| task | what you do | who grades it |
|---|---|---|
| **Exercise** | Finish the function in the box, and press **Check**. | this page, at once |
| **Question** | Choose a letter or type a number, and press **Check**. | this page, at once |
| **In your own words** | Type in the box. | your instructor |"""
EXPERIMENT_ITEM = """- **Your code at work.** A cell that begins with `@put_to_work` runs an
  experiment. Its saved result uses the course's code. If it has a **Run** button, press that to use
  the functions that you wrote."""
HAND_IN_PARAGRAPH = """This browser stores your answers. To hand them in, press **Download with my
answers** and send the `.ipynb` file to your instructor."""

# In these patterns a space matches any whitespace, because the prose is wrapped. They are applied
# in order, so a replacement must not match a later pattern.
PROSE_REPLACEMENTS = {
    r"## 1\. How the notebooks work\n\n" + REST_OF_PARAGRAPH: PAGE_INTRODUCTION,
    r"\| task \| what you do \|" + REST_OF_PARAGRAPH: TASK_TABLE,
    r"- \*\*Your code at work\.\*\*" + REST_OF_PARAGRAPH: EXPERIMENT_ITEM,
    r"Save the notebook \(Ctrl\+S" + REST_OF_PARAGRAPH: HAND_IN_PARAGRAPH,
    r" If [^.]*choose \*\*Kernel >" + REST_OF_PARAGRAPH: "",
    r" If you see no rings or sliders, run the cell\.": "",
    r"make your guess and run the cell": "make your guess before you scroll on",
    r"Each run of the cell below shows" + REST_OF_PARAGRAPH: "Press **Hint** to show the next one.",
    r"run `hint\(\w+\)`(?: in a new cell)?": "press **Hint**",
    r"`hint\(\w+\)`": "**Hint**",
    r"run (`[\w.]+\?\?`) to": r"in a notebook, run \1 to",
    r"Run (`[\w.]+\?\?`) in a new cell": r"In a notebook, run \1",
    r"Run the next cell after each change": (
        "After each change, run the next cell, with its **Run** button or in the notebook"
    ),
    r"choosing, run the check": "choosing, press **Check**",
    r"The next cell gives you exam-style": "The **Practice** link below gives you exam-style",
    r"run `practice\(\)` with no argument": "open [the practice page](practice.md)",
    r", so run its cells first": "",
    r"Change the line's slope, and run the cell again\.": "",
}
MESSAGE_REPLACEMENTS = {
    r"Replace \.\.\. with ([^.]*?),? (?:then|and) run both cells": r"Enter \1, then press Check",
    r"Run `hint\(\w+\)`": "Press Hint",
    r"run the cell that defines(?: or imports)? it": "define or import it in this box",
    r"paste this into a new cell": "print this call below your function",
    r"Its cell cannot run": "Your code cannot run",
    r"This notebook has no function": "This page has no function",
    r"Notebooks do not share": "Lessons do not share",
}


def adapt_prose(markdown: str) -> str:
    return _apply_replacements(markdown, PROSE_REPLACEMENTS)


def adapt_message(message: str) -> str:
    return _apply_replacements(message, MESSAGE_REPLACEMENTS)


def _apply_replacements(text: str, replacements: dict[str, str]) -> str:
    for pattern, replacement in replacements.items():
        text = re.sub(pattern.replace(" ", r"\s+"), replacement, text)
    return text
