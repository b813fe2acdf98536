"""Collect submissions, run their answers in a sandbox, judge the outputs, and report."""
