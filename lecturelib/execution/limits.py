"""Resource limits for one cell, one exercise or one submitted file."""

from dataclasses import dataclass

MB = 2**20
LOOP_HINT = " Is there an endless loop?"


@dataclass(frozen=True)
class Limits:
    seconds: float = 5  # CPU time or sleep, so that the load on the machine has no effect
    memory_mb: int = 1024
    output_mb: int = 10  # printed text; also the total size of the scratch files
    file_mb: int = 50  # one submitted file, uncompressed

    def describe_violation(
        self, *, seconds: float = 0, memory_bytes: int = 0, output_length: int = 0
    ) -> str:
        """Return the clause that follows "Your code was stopped:", or "" within the limits."""
        if seconds > self.seconds:
            return f"it ran for more than {self.seconds:g} s.{LOOP_HINT}"
        if memory_bytes > self.memory_mb * MB:
            return f"it used more than {self.memory_mb} MB of memory."
        if output_length > self.output_mb * MB:
            return f"it printed more than the limit of {self.output_mb} MB."
        return ""
