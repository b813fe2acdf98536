import pytest

from lecturelib.checking.verdict import Verdict
from lecturelib.execution.backends.in_process import InProcessSession
from lecturelib.execution.limits import Limits
from lecturelib.execution.repair_suggestions import add_repair_suggestion
from lecturelib.exercises import pick


@pytest.mark.parametrize("mistake, expected", [("no_half", "no_half"), ("imprecise", "one_slip")])
def test_repair_keeps_only_the_name_of_a_known_mistake(mistake, expected):
    session = InProcessSession(Limits())
    session.run_cell("def cost(X, t, w, b):\n    return np.mean((X @ w - b - t) ** 2) / 2")
    verdict = Verdict("cost", "failed", 2, "Diagnosis.", mistake, is_inconclusive=True)
    updated_verdict = add_repair_suggestion(pick("cost"), verdict, session, 1)
    assert updated_verdict.mistake == expected and not updated_verdict.is_inconclusive
    assert updated_verdict.message.startswith("Diagnosis.") == (mistake == expected)
