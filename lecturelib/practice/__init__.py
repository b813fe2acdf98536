"""Practice on generated problems, in a notebook, a terminal or a web page."""
