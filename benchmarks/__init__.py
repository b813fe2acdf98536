"""Times what users wait for, beside its peer in the same run. See docs/performance.md."""
