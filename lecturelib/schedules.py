"""Learning-rate schedules. Any function of the update number k = 0, 1, 2, ... is one."""

from dataclasses import dataclass

from ._utils.validation import check_number


@dataclass(frozen=True)
class InverseTimeDecay:
    """α_k = initial / (1 + k / halved_at)."""

    initial: float
    halved_at: float

    def __post_init__(self) -> None:
        check_number("halved_at", self.halved_at, greater_than=0)

    def __call__(self, k: int) -> float:
        return self.initial / (1 + k / self.halved_at)


@dataclass(frozen=True)
class StepDecay:
    """α_k = initial · factor^⌊k / every⌋."""

    initial: float
    every: int
    factor: float = 0.1

    def __post_init__(self) -> None:
        check_number("every", self.every, greater_than=0)
        check_number("factor", self.factor, minimum=0)

    def __call__(self, k: int) -> float:
        return self.initial * self.factor ** (k // self.every)
