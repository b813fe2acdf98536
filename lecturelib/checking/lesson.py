"""The items of one notebook."""

import keyword
import math
import re
from collections.abc import Mapping, Sequence, Set
from typing import Any

from .._utils.validation import check_number
from ..errors import LecturelibError
from .comparing import Tolerance
from .forbidding import FITTING
from .items import Choice, Derivation, Exercise, FormulaQuestion, Number, Selection, Value, Written
from .items import Item as Item
from .items.selection import parse_letters
from .items.student_id import StudentId
from .lesson_options import LATEST_VERSION, LessonOptions


class Lesson:
    def __init__(
        self,
        name: str,
        *,
        version: int | None = None,
        allow_mutation: bool | None = None,
        reveal: bool = False,
        files: Sequence[str] = (),
        grading_files: Sequence[str] = (),
        seed_code: str = "",
        follow_through: bool | None = None,
    ) -> None:
        """The options apply to an assignment.

        version         2 allows in-place updates and compares pandas labels; 1 does neither
        allow_mutation  whether answers may modify their arguments, if not as `version` says
        reveal          final feedback shows hidden tests and expected answers
        files           more files or directories to hand out, besides those that cells refer to
        grading_files   files or directories that only the grader has, even if cells refer to them
        seed_code       runs at the start of every code cell during grading
        follow_through  whether a failed function is tried with correct helpers; by default in 2
        """
        if version not in (None, 1, LATEST_VERSION):
            raise LecturelibError(f"version is {version!r}; expected 1 or {LATEST_VERSION}.")
        file_lists = [
            [names] if isinstance(names, str) else names for names in (files, grading_files)
        ]
        self.options = LessonOptions(
            version, allow_mutation, reveal, file_lists[0], file_lists[1], seed_code, follow_through
        )
        self.allows_redefinition = False  # True while the source's cells are rerun in a kernel
        self.name = name  # the notebook's file name, without the extension
        self.items: dict[str, Item] = {}
        self.additions: list[set[str]] = []  # the items that editions 2, 3, ... added
        self.offered: set[str] = set()  # the names of optional items; see `offer`

    def exercise(
        self,
        name: str,
        *,
        points: float = 2,
        hints: Sequence[str] = (),
        forbids: Sequence[Any] = FITTING,
        returns: Sequence[str] = (),
        rtol: float = Tolerance.rtol,
        atol: float = Tolerance.atol,
        no_overflow: bool = False,
        credit: Mapping[str, float] | None = None,
        allow_mutation: bool | None = None,
    ) -> Exercise:
        """A function or a class to write.

        forbids      the functions, classes or modules, of any package, that an answer must not use
        returns      the names of the parts, when it returns a tuple
        no_overflow  also reject correct values whose computation overflows
        credit       points for a partly correct answer, by part, group of cases or mistake
        allow_mutation  overrides the lesson's setting for this exercise
        """
        tolerance = Tolerance(rtol, atol)
        settings = forbids, returns, tolerance, no_overflow, credit or {}
        return self.add(Exercise(name, points, hints, *settings, allow_mutation=allow_mutation))

    def choice(self, name: str, right: str, *, points: float = 1, **explanations: str) -> Choice:
        """A question with options a, b, c, ..., each with the explanation shown on choosing it."""
        if right not in explanations:
            raise LecturelibError(f"The right option of {name!r}, {right!r}, has no explanation.")
        return self.add(Choice(name, points, [], right, explanations))

    def number(
        self,
        name: str,
        right: float = math.nan,
        explanation: str = "",
        *,
        wrong: dict[float, str] | None = None,
        hints: Sequence[str] = (),
        points: float = 1,
        rtol: float | None = None,
    ) -> Number:
        """A question whose answer is a number: exact if `right` is an integer, else within 1%.

        In an assignment `right` may be omitted: it is then what the solution computes.
        """
        return self.add(Number(name, points, list(hints), right, explanation, wrong or {}, rtol))

    def formula(self, name: str, expected: str | None = None, **options: Any) -> FormulaQuestion:
        """A question whose answer is a formula. `options` are the fields of `FormulaQuestion`.

        In an assignment `expected` may be omitted: it is then the solution in the notebook.
        """
        return self.add(FormulaQuestion(name, expected=expected, **options))

    def derivation(self, name: str, start: str, *, points: float = 2, **options: Any) -> Derivation:
        """A question answered with a list of formulas. `options` are the fields of `Derivation`."""
        return self.add(Derivation(name, points, start=start, **options))

    def selection(
        self,
        name: str,
        right: str,
        *,
        points: float = 1,
        partial: bool = False,
        **explanations: str,
    ) -> Selection:
        """A select-all-that-apply question. `right` has the letters that apply, such as "ac".

        With `partial`, each correct letter earns its share, and each wrong letter cancels one.
        """
        letters = parse_letters(right)
        if letters is None or not letters <= explanations.keys():
            raise LecturelibError(f"A right option of {name!r}, in {right!r}, has no explanation.")
        if invalid_keys := [key for key in explanations if parse_letters(key) != frozenset([key])]:
            raise LecturelibError(
                f"The option {invalid_keys[0]!r} of {name!r} is not a lowercase letter."
            )
        return self.add(Selection(name, points, (), explanations, letters, partial))

    def value(
        self,
        name: str,
        *,
        points: float = 1,
        hints: Sequence[str] = (),
        rtol: float = Tolerance.rtol,
        atol: float = Tolerance.atol,
        ignore_case: bool = False,
    ) -> Value:
        """A variable that must equal the solution's, such as an array, a DataFrame or a string."""
        return self.add(Value(name, points, hints, Tolerance(rtol, atol), ignore_case))

    def student_id(self, name: str = "student_id", *, pattern: str = "") -> StudentId:
        """The variable that seeds each student's data. `pattern` is a regular expression."""
        if self.id_item and self.id_item.name != name:
            raise LecturelibError(f"{self.name} already has the student id {self.id_item.name!r}.")
        try:
            re.compile(pattern)
        except re.error as error:
            raise LecturelibError(f"pattern {pattern!r} is invalid: {error}.") from None
        return self.add(StudentId(name, 0, pattern=pattern))

    def written(self, name: str, *, points: float = 2) -> Written:
        return self.add(Written(name, points))

    def offer(self, item: Item) -> None:
        """Add an item that is dropped if the source has no answer cell for it."""
        self.offered.add(self.add(item).name)

    def added_later(self, *names: str) -> None:
        """Start a new edition with these items. Earlier copies are graded without them."""
        if unknown_names := set(names) - self.items.keys():
            raise LecturelibError(f"{self.name} has no item named {min(unknown_names)!r}.")
        self.additions.append(set(names))

    @property
    def latest_edition(self) -> int:
        return len(self.additions) + 1

    def find_earliest_edition(self, item_names: Set[str]) -> int:
        """The number of the first edition that contains all of `item_names` that are items."""
        editions = (
            number
            for number, added_names in enumerate(self.additions, 2)
            if added_names & item_names
        )
        return max(editions, default=1)

    def select_edition(self, edition: int) -> "Lesson":
        """This lesson without the items that were added after `edition`."""
        excluded_names = set().union(*self.additions[edition - 1 :])
        if not excluded_names:
            return self
        earlier_lesson = Lesson(self.name)
        earlier_lesson.items = {
            name: item for name, item in self.items.items() if name not in excluded_names
        }
        earlier_lesson.options = self.options
        earlier_lesson.additions = self.additions[: edition - 1]
        return earlier_lesson

    def add[ItemT: Item](self, item: ItemT) -> ItemT:
        if not (item.name.isascii() and item.name.isidentifier()) or keyword.iskeyword(item.name):
            raise LecturelibError(
                f"{item.name!r} is not a valid item name: use ASCII letters, digits and _."
            )
        if item.name in self.items and not self.allows_redefinition:
            raise LecturelibError(f"{self.name} has two items named {item.name!r}.")
        check_number(f"The points of {item.name!r}", item.points, minimum=0)
        self.items[item.name] = item
        item.lesson_items, item.lesson_options = self.items, self.options
        return item

    @property
    def id_item(self) -> StudentId | None:
        return next((item for item in self.items.values() if isinstance(item, StudentId)), None)

    @property
    def automatic_items(self) -> list[Item]:
        return [item for item in self.items.values() if not item.is_manual]

    @property
    def written_items(self) -> list[Item]:
        return [item for item in self.items.values() if item.is_manual]
