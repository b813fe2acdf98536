"""Private: the points of each exercise. Never hand this file out."""

from lecturelib.checking import Lesson

lesson = Lesson("ASSIGNMENT", version=2)
