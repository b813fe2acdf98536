from submissions import run_command

from lecturelib.grading.reports.similarity import find_similar_pairs

LOOP_ANSWER = """0
    worst = 0.0
    for i in range(X.shape[0]):
        guess = b
        for j in range(len(w)):
            guess += X[i][j] * w[j]
        if abs(guess - t[i]) >= worst:
            worst = abs(t[i] - guess)
    return worst"""


def test_renamed_copy_is_listed_and_common_answer_is_not(homework):
    copy = LOOP_ANSWER.replace("worst", "biggest").replace("guess", "y").replace("\n", "  # mine\n")
    files = {f"s{index}.ipynb": homework.solve() for index in range(3)}
    homework.grade(
        files | {"ada.ipynb": homework.solve(LOOP_ANSWER), "<b>ob.ipynb": homework.solve(copy)}
    )
    original_files = homework.read_files()
    assert "Pairs to look at: 1," in run_command("similar", homework.marks).output
    new_files = homework.read_files()
    assert b"&lt;b&gt;ob and ada" in new_files.pop("similar.html") and new_files == original_files


def test_starter_code_and_common_code_are_no_evidence():
    code = f"def f(X, t, w, b):\n    {LOOP_ANSWER}"
    assert len(find_similar_pairs({name: {"f": code} for name in "ab"}, [])) == 1
    assert find_similar_pairs({name: {"f": code} for name in "ab"}, [code]) == []
    assert find_similar_pairs({name: {"f": code} for name in "abcdef"}, []) == []
