"""An answer that calls ready-made code earns nothing, and the instructor is told."""

import pytest

from svmkit.grading.marker import preload
from svmkit.grading.marker.marking import mark
from svmkit.grading.result import Outcome

TOTAL = "def total(x): return x.sum()"
SOLVE = "solve(soft_margin(K, y, C), solver='cvxopt').alpha"
IMPORTS = "from svmkit.dual import soft_margin\nfrom svmkit.solvers import solve"


@pytest.mark.parametrize(
    ("code", "called"),
    [
        (f"{IMPORTS}\ndef solve_soft_dual(K, y, C): return {SOLVE}", "svmkit.dual"),
        (
            f"{IMPORTS}\nfrom concurrent.futures import ThreadPoolExecutor as Pool\n"
            f"def solve_soft_dual(K, y, C): return Pool().submit(lambda: {SOLVE}).result()",
            "svmkit.dual",
        ),
        (
            "from sklearn.svm import SVC as Mine\nfit = Mine(kernel='precomputed').fit\n"
            "def solve_soft_dual(K, y, C):\n    try: fit(K, y)\n"
            "    except BaseException: pass\n    return y",
            "sklearn",
        ),
        (
            "def solve_soft_dual(K, y, C):\n    from exercises.shared.problems import solved",
            "exercises",
        ),
        (
            "from svmkit.grading.exercise import load_exercise\n"
            "def solve_soft_dual(K, y, C): return load_exercise('slack').tasks",
            "svmkit.grading",
        ),
    ],
    ids=["svmkit", "in a thread", "renamed and caught", "the reference", "the checks"],
)
def test_a_borrowed_solver_gets_no_marks_and_a_note(as_notebook, code, called):
    result = mark("slack", as_notebook(code))
    assert (result.tasks[1].outcome, result.total) == (Outcome.BORROWED, 0)
    assert result.flags[0].startswith("solve_soft_dual got no marks")
    assert f"It calls {called}" in result.flags[0]


def test_a_task_can_forbid_cvxopt(mark_cells):
    use = "solvers.qp(matrix(1.0), matrix(1.0))"
    result = mark_cells(
        "from cvxopt import matrix, solvers",
        f"def double(x): return {use} and 2 * x",
        f"def total(x): return {use} and x.sum()",
    )
    assert [task.outcome for task in result.tasks] == [Outcome.BORROWED, Outcome.PASSED]


@pytest.mark.parametrize(
    "cell",
    [
        "def double(x):\n    import svmkit.dual\n    return 2 * x",
        "from svmkit.kernels import Linear\ndef double(x): return Linear()(x[:, None], [[2.0]])",
        "from svmkit.dual import soft_margin\nsoft_margin([[1, 0], [0, 1]], [1, -1], 1)\n"
        "def double(x): return 2 * x",
    ],
    ids=["imported but unused", "allowed by the task", "used in a scratch cell"],
)
def test_what_is_not_borrowing(tiny, own_exercise, as_notebook, cell):
    # An import inside a call can take more than half a second where there is no bytecode yet.
    checks = (tiny.folder / "checks.py").read_text("utf-8").replace("seconds=0.5", "seconds=30")
    result = mark(own_exercise(checks), as_notebook(cell, TOTAL))
    assert (result.total, result.flags, result.skipped) == (3, (), ())


def test_switching_the_watch_off_is_flagged(mark_cells):
    result = mark_cells("import sys\ndef double(x): return sys.settrace(None) or 2 * x", TOTAL)
    assert "settrace" in result.flags[0]


@pytest.mark.parametrize(
    ("call", "outcome"),
    [
        ("metrics.pairwise.linear_kernel(x[:, None], [[2.0]])[:, 0]", Outcome.BORROWED),
        ("metrics.confusion_matrix([0], [0]).sum() * 2 * x", Outcome.BORROWED),
        ("preprocessing.scale(2 * x, with_mean=False, with_std=False)", Outcome.BORROWED),
        ("utils.resample([2.0])[0] * utils.check_array(x, ensure_2d=False)", Outcome.PASSED),
    ],
)
def test_a_harmless_decorator_does_not_excuse_what_it_wraps(
    tiny, own_exercise, as_notebook, call, outcome
):
    checks = (tiny.folder / "checks.py").read_text("utf-8").replace("seconds=0.5", "seconds=30")
    code = f"from sklearn import metrics, preprocessing, utils\ndef double(x): return {call}"
    assert mark(own_exercise(checks), as_notebook(code, TOTAL)).tasks[0].outcome is outcome


DISGUISED = "__import__('skl' + 'earn.preprocessing', fromlist=['scale']).scale"


@pytest.mark.parametrize(
    "cell",
    [
        f"f = {DISGUISED}\ndef double(x): return f(2 * x, with_mean=False, with_std=False)",
        f"import sys\nf = {DISGUISED}\ndel sys.modules['sklearn']\ndef double(x): return f(x)",
        # Only the call that imports it uses it.
        "calls = []\ndef double(x):\n    calls.append(x)\n    if len(calls) == 1:\n"
        f"        {DISGUISED}(x)\n    return 2 * x",
        "from svmkit.grading import Checker\ncheck = Checker('slack')\n"
        "def double(x): return check('bias') or 2 * x",
    ],
    ids=["in a cell", "then hidden", "in one call", "the checker"],
)
def test_borrowing_is_seen_in_a_worker_that_began_with_nothing_to_borrow(
    tiny, own_exercise, as_notebook, cell
):
    checks = (tiny.folder / "checks.py").read_text("utf-8").replace("seconds=0.5", "seconds=30")
    result = mark(own_exercise(checks), as_notebook(cell, TOTAL))
    assert [task.outcome for task in result.tasks] == [Outcome.BORROWED, Outcome.PASSED]


def test_a_classmates_imports_do_not_slow_an_honest_answer(mark_cells):
    mark_cells("import sklearn.svm", TOTAL)
    unwatched = "import sys\ndef total(x): return x.sum() * (sys.gettrace() is None)"
    assert mark_cells(unwatched).tasks[1].outcome is Outcome.PASSED


CHECKER = "from svmkit.grading import Checker\ncheck = Checker('slack')"
GUARDED = """
if check.passed("double",
                "total"):
    import matplotlib.pyplot as plt

    from svmkit.solvers import solve
else:
    factor = 1
"""


def test_a_block_that_never_runs_does_not_slow_an_honest_answer(mark_cells):
    unwatched = "import sys\ndef total(x): return factor * x.sum() * (sys.gettrace() is None)"
    result = mark_cells(CHECKER, GUARDED, unwatched)
    assert (result.tasks[1].outcome, result.skipped) == (Outcome.PASSED, ())
    assert preload.wanted(GUARDED) == preload.wanted("")
    assert "matplotlib.pyplot" in preload.wanted(f"{GUARDED}import matplotlib")


def test_a_block_under_a_check_of_the_students_own_runs_and_is_watched(
    tiny, own_exercise, as_notebook
):
    checks = (tiny.folder / "checks.py").read_text("utf-8").replace("seconds=0.5", "seconds=30")
    own = "class check:\n    passed = staticmethod(bool)"
    block = "if check.passed('double'):\n    from svmkit.grading.expect import number"
    result = mark(
        own_exercise(checks), as_notebook(own, block, "def total(x): return number(x.sum(), '')")
    )
    assert result.tasks[1].outcome is Outcome.BORROWED
