"""Code that exceeds a limit gets a verdict, and the kernel keeps running."""

import sys

import pytest

from lecturelib.exercises import pick

NONTERMINATING_CASES = {
    "loop": ("while True: pass", "ran for more than 0.3 s"),
    "sleep": ("import time; time.sleep(600)", "ran for more than 0.3 s"),
    "bare except": (
        "while True:\n        try: np.sort(np.random.rand(200_000))\n        except: pass",
        "ran for more than 0.3 s",
    ),
    "caught": ("try:\n        while True: pass\n    except: return Z", "ran for more than 0.3 s"),
}


@pytest.mark.parametrize("body, reason", NONTERMINATING_CASES.values(), ids=NONTERMINATING_CASES)
def test_nonterminating_code_is_stopped_and_variables_persist(kernel, body, reason):
    kernel.reset_session(seconds=0.3)
    kernel.run(f"kept = 7\ndef softmax(Z):\n    {body}")
    output = kernel.run("check(softmax)")
    assert reason in output and "endless loop" in output and "Traceback" not in output
    assert kernel.run("kept") == "7"


def test_memory_limit_stops_the_code_and_frees_its_memory(kernel):
    kernel.reset_session(memory_mb=100)
    kernel.run("import psutil; before = psutil.Process().memory_info().rss")
    kernel.run("def softmax(Z):\n    rows = []\n    while True: rows.append(np.ones(100_000))")
    assert "more than 100 MB" in kernel.run("check(softmax)")
    assert kernel.run("psutil.Process().memory_info().rss - before < 50 * 2**20") == "True"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse or swap by themselves")
def test_address_space_limit_applies_only_during_the_check(kernel):
    kernel.reset_session(memory_mb=100)
    kernel.run("def softmax(Z): return np.ones((10_000, 1)) - np.ones(10_000)")
    assert "MemoryError" in kernel.run("check(softmax)")
    assert kernel.run("np.empty((10_000, 10_000)).shape") == "(10000, 10000)"


def test_output_of_infinite_loop_is_truncated(kernel):
    kernel.reset_session(output_mb=1)
    kernel.run("def softmax(Z):\n    while True: print('still here' * 9)")
    output = kernel.run("check(softmax)")
    assert output.startswith("still here") and "more than the limit of 1 MB" in output
    assert len(output.splitlines()) < 16


def test_debugging_output_of_a_finished_check_is_complete(kernel):
    kernel.run("def cost(X, t, w, b):\n    print(*range(20), sep='\\n')")
    lines = kernel.run("check(cost)").splitlines()
    case_count = len(pick("cost").key().cases)
    assert lines[: 20 * case_count] == list(map(str, range(20))) * case_count


@pytest.mark.skipif(sys.platform != "linux", reason="the tests above cover this system")
@pytest.mark.parametrize("platform", ["darwin", "win32"])
def test_timeout_works_without_linux_only_calls(kernel, platform):
    """Simulated: the calls that the platform lacks are patched out."""
    kernel.reset_session(seconds=0.3)
    unavailable_attributes = ["psutil.Process.rlimit"] + ["signal.pthread_kill"] * (
        platform == "win32"
    )
    kernel.run("def softmax(Z):\n    while True: pass")
    output = kernel.run(
        "from contextlib import ExitStack; from unittest.mock import patch\n"
        "with ExitStack() as stack:\n"
        f"    for name in {unavailable_attributes}: stack.enter_context(patch(name, None, "
        f"create=True))\n"
        f"    stack.enter_context(patch('sys.platform', {platform!r}))\n"
        "    check(softmax)"
    )
    assert "ran for more than 0.3 s" in output
