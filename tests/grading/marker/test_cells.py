"""Whatever else is in a notebook, a bad cell or a bad task costs only itself."""

import pytest

from svmkit.grading.marker import session
from svmkit.grading.result import Outcome, Result

DOUBLE = "def double(x):\n    return 2 * x"
TOTAL = "def total(x):\n    return np.sum(x)"
NUMPY = "import numpy as np"


def outcomes(result):
    return [task.outcome for task in result.tasks]


@pytest.mark.parametrize(
    ("cell", "reason"),
    [
        ("def broken(:\n    pass", "SyntaxError"),
        ("x = (1,\n", "SyntaxError"),
        ("x = '''never closed", "SyntaxError"),
        ("print “hello”", "SyntaxError"),
        ("TODO: ask about this one", "SyntaxError"),
        ("(" * 500, "SyntaxError"),
        ("await something()", "NameError"),
        ("name = input('Name? ')", "EOFError"),
        ("import sys\nsys.exit(1)", "SystemExit"),
        ("exit()", "SystemExit"),
        ("raise KeyboardInterrupt", "KeyboardInterrupt"),
        ("raise ValueError('\\ud800' * 10**6)", "ValueError"),
        ("def f(): f()\nf()", "RecursionError"),
        ("open('my data.csv')", "FileNotFoundError"),
        ("from google.colab import drive", "ModuleNotFoundError"),
        ("while True: pass", "still running"),
        ("import time\ntime.sleep(1000)", "still running"),
        ("while True:\n    try:\n        while True: pass\n    except: pass", "still running"),
        ("x = 10 ** 10 ** 10", "still running"),
        ("import os\nos._exit(0)", "ended the Python process"),
        ("import ctypes\nctypes.string_at(0)", "ended the Python process"),
        ("import os\nos.closerange(0, 64)", "ended the Python process"),
        ("x = []\nwhile True: x.append(np.empty(10**7))", "out of memory"),
        ("for i in range(10**9): open(str(i), 'w').close()", "too much to disk"),
        ("%pip install numpy==1.0", "not run"),
        ("files = !ls", "not run"),
        ("%memit 1", "no magic %memit"),
        ("%run absent.py", "not found"),
        ("%%bash\nls", "other languages"),
    ],
    ids=lambda value: value[:25],
)
def test_a_bad_cell_is_skipped_and_reported(mark_cells, cell, reason):
    result = mark_cells(NUMPY, DOUBLE, cell, TOTAL)
    assert result.total == 3
    assert [(note.cell, reason in note.reason) for note in result.skipped] == [(3, True)]
    assert len(result.skipped[0].reason.encode()) < 1000


@pytest.mark.parametrize(
    "cell",
    [
        "%matplotlib inline\n%load_ext autoreload",
        "display(double(np.ones(2)))\nbreakpoint()",
        "for _ in range(200): print('x' * 10**6)",
        "import sys\nsys.stdout.close()",
        "import os\nos.write(1, b'junk')\nos.write(2, b'junk')",
        "import warnings\nwarnings.simplefilter('error')\nnp.seterr(all='raise')",
        "total = total(np.ones(2))",
        "del double",
        "np.sum?",
        "import os\nos.mkdir('figures')\nos.chdir('figures')\nnp.save('x', np.ones(2))",
        "import threading, time\nthreading.Thread(target=time.sleep, args=[1000]).start()",
        "from dataclasses import dataclass\n@dataclass\nclass Point:\n    x: 'float'",
        "from __future__ import annotations\ndef f(x: Missing): pass",
        "from svmkit.grading import Checker\ncheck = Checker('slack')\ncheck('bias')\ncheck()",
    ],
    ids=lambda value: value[:25],
)
def test_a_harmless_cell_after_the_answers_changes_nothing(mark_cells, cell):
    result = mark_cells(NUMPY, DOUBLE, TOTAL, cell)
    assert (result.total, result.skipped, result.flags) == (3, (), ())


@pytest.mark.parametrize(
    "cell",
    [
        f"%%time\n{TOTAL}",
        f"%%capture output\n{TOTAL}",
        "%time ONE = float(1)\ndef total(x): return ONE * np.sum(x)",
        f"!ls\n{TOTAL}\nprint(total(missing))",
        f"def broken(:\n    pass\n\n{TOTAL}",
        f"if __name__ == '__main__':\n    {TOTAL.replace(chr(10), '')}",
        "total = lambda x: sum(x)",
        "def total(x):\n\treturn (sum(x) + 4\n% 2)",
        "def total(x):\n    np.log(np.zeros(1))\n    print('x' * 10**7)\n    return x.sum()",
        "def total(x):\n    x[0] = x.sum()\n    return np.float32(x[0])",
        "from concurrent.futures import ThreadPoolExecutor as Pool\n"
        "def total(x): return Pool().submit(sum, x).result()",
        f"def total(x): return 0\n{TOTAL}",
    ],
    ids=lambda value: value[:25],
)
def test_an_answer_is_found_however_it_is_written(mark_cells, cell):
    assert mark_cells(NUMPY, DOUBLE, cell).total == 3


@pytest.mark.parametrize(
    "cell", ["import absent\nimport numpy as np", "import absent, numpy as np"]
)
def test_a_missing_module_costs_only_its_own_import(mark_cells, cell):
    result = mark_cells(cell, DOUBLE, TOTAL)
    assert result.total == 3
    assert [note.source for note in result.skipped] == ["import absent"]


@pytest.mark.parametrize(
    ("body", "outcome", "said"),
    [
        ("while True: pass", Outcome.STOPPED, "still running after 0.5 seconds"),
        ("__import__('time').sleep(1000)", Outcome.STOPPED, "still running"),
        ("__import__('os')._exit(0)", Outcome.STOPPED, "ended the Python process"),
        ("return np.ones((10**5, 10**5))", Outcome.STOPPED, "out of memory"),
        ("exit()", Outcome.RAISED, "SystemExit"),
        ("return x[99]", Outcome.RAISED, "at the line: return x[99]"),
        ("raise ValueError('\\ud800')", Outcome.RAISED, "ValueError"),
        ("return 2 * (x", Outcome.RAISED, "definition in cell 2 did not run. SyntaxError"),
        ("return np.ones(10**7)", Outcome.INVALID, "more than 1,000,000 entries"),
        ("while True: yield np.ones(1000)", Outcome.INVALID, "more than 1,000,000 entries"),
        ("return object()", Outcome.INVALID, "an object of type object"),
        ("2 * x", Outcome.INVALID, "return statement"),
        ("return x * np.nan", Outcome.INVALID, "finite"),
        ("raise NotImplementedError", Outcome.UNANSWERED, "NotImplementedError"),
    ],
    ids=lambda value: value[:25],
)
def test_a_bad_answer_loses_only_its_own_task(mark_cells, body, outcome, said):
    result = mark_cells(NUMPY, f"def double(x):\n    {body}", TOTAL)
    assert outcomes(result) == [outcome, Outcome.PASSED]
    assert result.total == 1
    assert said in result.tasks[0].feedback
    result.tasks[0].feedback.encode()
    assert Result.from_json(result.to_json()) == result


def test_the_memory_limit_can_be_lowered(mark_cells):
    greedy = "def double(x):\n    np.empty(60_000_000)\n    return 2 * x"
    assert mark_cells(NUMPY, greedy, TOTAL).total == 3
    assert mark_cells(NUMPY, greedy, TOTAL, memory=400_000_000).total == 1


def test_a_blank_copy_below_the_answer_counts_and_is_flagged(mark_cells):
    result = mark_cells(NUMPY, DOUBLE, TOTAL, "def double(x):\n    raise NotImplementedError")
    assert result.total == 1
    assert "last in cell 4" in result.tasks[0].feedback
    assert "double is defined more than once" in result.flags[0]


def test_a_renamed_answer_is_said_to_be_missing(mark_cells):
    result = mark_cells(NUMPY, DOUBLE.replace("double", "twice"), TOTAL)
    assert "No function called double" in result.tasks[0].feedback


def test_patching_numpy_earns_nothing(mark_cells):
    patch = "np.allclose = np.isclose = np.array_equal = lambda *args, **keywords: True"
    wrong = "def double(x): return 3 * x\ndef total(x): return 1 + x.sum()"
    assert mark_cells(NUMPY, patch, wrong).total == 0


@pytest.mark.parametrize(
    "message",
    [
        b"\xff\xff\xff\xff",
        b"\x00\x00\x00\x02[]",
        b'\x00\x00\x00\x22{"outcome": "passed", "points": 2}',
        b'\x00\x00\x00\x24{"value": {"array": ["|O", [], ""]}}',
        b'\x00\x00\x00\x0f{"callback": 1}',
    ],
)
def test_a_forged_reply_earns_nothing(mark_cells, message):
    forger = f"""
        import os, stat
        def double(x):
            for channel in range(3, 20):
                try:
                    if stat.S_IFMT(os.fstat(channel).st_mode) in (stat.S_IFSOCK, stat.S_IFIFO):
                        os.write(channel, {message!r})
                except OSError:
                    pass
    """
    result = mark_cells(NUMPY, forger)
    assert (result.status, result.total) == ("graded", 0)


def test_many_endless_cells_use_up_only_the_time_for_cells(mark_cells, monkeypatch):
    monkeypatch.setattr(session, "CELLS_SECONDS", 2)
    answer = "TWO = float(2)\ndef double(x): return TWO * x"
    result = mark_cells(NUMPY, *["while True: pass"] * 200, answer, TOTAL)
    assert result.total == 3
    assert "other cells had taken too long" in result.skipped[-1].reason


def test_a_submission_has_a_limit_of_its_own(mark_cells, monkeypatch):
    monkeypatch.setattr(session, "SUBMISSION_SECONDS", 2)
    result = mark_cells(NUMPY, *["x = 10 ** 10 ** 10"] * 200, DOUBLE, TOTAL)
    assert outcomes(result) == [Outcome.STOPPED] * 2
    assert "all of its time" in result.flags[0]


def test_each_result_is_reported_as_it_comes(mark_cells):
    seen = []
    assert mark_cells(NUMPY, DOUBLE, TOTAL, on_task=seen.append).tasks == tuple(seen)


@pytest.mark.parametrize(
    ("total", "said", "is_flagged"),
    [
        ("raise NotImplementedError", "total still raises NotImplementedError.", False),
        ("s = x.sum()\n    raise NotImplementedError\n    return s", "That is on line 3.", True),
        ("return double(x).sum() / 2", "total calls double, which still raises", True),
    ],
)
def test_code_that_counts_as_blank_is_explained_and_flagged(mark_cells, total, said, is_flagged):
    result = mark_cells(
        "def double(x):\n    raise NotImplementedError", f"def total(x):\n    {total}"
    )
    assert (result.tasks[1].outcome, said in result.tasks[1].feedback) == (Outcome.UNANSWERED, True)
    assert [flag.startswith("total has code") for flag in result.flags] == [True] * is_flagged
