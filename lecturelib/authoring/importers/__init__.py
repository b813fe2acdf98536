"""Convert assignments and submissions from nbgrader, otter-grader and plain notebooks."""
