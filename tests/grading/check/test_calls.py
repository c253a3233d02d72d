"""One call of an answer: what it may use, what it may send, and what it leaves as it was."""

import gc
import io
import random
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from types import ModuleType

import numpy as np
import pytest

from svmkit.grading.check import wire
from svmkit.grading.check.attempts import attempt
from svmkit.grading.check.borrowing import Watch
from svmkit.grading.check.calls import local
from svmkit.grading.check.messages import NOT_PLAIN, Kind, Reply, Request
from svmkit.grading.host import Halt


def call(function, forbid=(), allow=(), seconds=30, **options):
    request = Request("f", [], seconds, forbid, allow)
    return local(function, **options)(request, None)


def module(name, code, **names):
    made = ModuleType(name)
    vars(made).update(names)
    exec(code, vars(made))
    return made


SOLVER = module("shop.solver", "def solve(): return 1\ndef __getattr__(name): return solve()")
TOOLS = module("shop.tools", "def use(): return solve()", solve=SOLVER.solve)
STUDENT = module(
    "student",
    "import threading\n"
    "def __getattr__(name): return solve()\n"
    "def threaded(): (thread := threading.Thread(target=solve)).start(); thread.join()",
    solve=SOLVER.solve,
)


@pytest.mark.filterwarnings("ignore::pytest.PytestUnhandledThreadExceptionWarning")
@pytest.mark.parametrize(
    ("answer", "borrowed"),
    [
        (SOLVER.solve, "shop.solver.solve"),
        (TOOLS.use, None),  # an allowed module may call what it needs
        (lambda: SOLVER.lazy_name, None),  # looking a name up is not using it
        (lambda: STUDENT.disguise, "shop.solver.solve"),
        (STUDENT.threaded, "shop.solver.solve"),
        (lambda: __import__("shop"), "shop"),  # whether it is installed or not
        (lambda: __import__("shopping"), None),
    ],
)
def test_what_counts_as_borrowing(answer, borrowed):
    reply = call(answer, ["shop"], ["shop.tools"])
    assert (reply.text if reply.kind is Kind.BORROWED else None) == borrowed
    assert call(answer, ["shop"], trusted=True).kind is not Kind.BORROWED


def test_importing_a_forbidden_module_is_not_using_it(tmp_path, monkeypatch):
    (tmp_path / "unused_shop.py").write_text("def solve(): return 1\nONE = solve()")
    monkeypatch.syspath_prepend(tmp_path)
    assert call(lambda: __import__("unused_shop").ONE, ["unused_shop"]) == Reply(
        Kind.VALUE, value=1
    )


def test_a_call_leaves_the_notebooks_own_state_alone(capsys):
    def state():
        timer = hasattr(signal, "setitimer") and signal.getitimer(signal.ITIMER_PROF)
        return random.getstate(), sys.gettrace(), threading.gettrace(), timer

    def answer():
        print("noise")
        return random.random()

    before = threading.gettrace()
    threading.settrace(lambda *event: None)
    try:
        expected = state()
        assert call(answer, ["shop"]) == call(answer)
        assert state() == expected
    finally:
        threading.settrace(before)
    assert capsys.readouterr().out == ""


def test_a_time_limit_that_is_felt_on_the_way_out_leaves_no_watch_behind(monkeypatch):
    def halt(*raised):
        raise Halt

    before = sys.gettrace(), threading.gettrace(), [*gc.callbacks]
    monkeypatch.setattr(Watch, "__exit__", halt)
    assert call(lambda: 1, ["shop"]).kind is Kind.STOPPED
    assert (sys.gettrace(), threading.gettrace(), gc.callbacks) == before


def test_an_error_points_at_the_last_line_of_the_students_own():
    def helper():
        return np.linalg.inv(np.zeros((2, 2)))

    assert call(lambda: helper()) == Reply(
        Kind.RAISED,
        "LinAlgError: Singular matrix",
        where="return np.linalg.inv(np.zeros((2, 2)))",
        line=helper.__code__.co_firstlineno + 1,
    )
    assert call(lambda: next(iter(()))).text == "StopIteration"


@pytest.mark.parametrize(
    ("value", "size"),
    [
        ([1, 2, 3], 4),
        ("abc", 4),
        (np.zeros((2, 3)), 7),
        (np.zeros((0, 3)), 4),
        (np.array(["abc", "d"]), 9),
    ],
)
def test_each_entry_and_each_character_counts_towards_the_limit(value, size):
    wire.encode(value, limit=size)
    with pytest.raises(wire.NotPlainError, match="entries"):
        wire.encode(value, limit=size - 1)


@pytest.mark.parametrize(
    ("value", "arrives"),
    [
        (10**200, 10**200),
        (10**400, np.inf),
        (np.True_, True),
        (np.array([1, "a"], dtype=object), [1, "a"]),
        (np.array(2, dtype=object), 2.0),
    ],
    ids=["large", "too large", "bool", "objects", "one object"],
)
def test_odd_values_arrive_as_plain_ones(value, arrives):
    found = wire.checked(wire.encode(value))
    assert (found, type(found)) == (arrives, type(arrives))


def test_each_function_keeps_its_place():
    functions = []
    assert wire.decode(wire.encode([abs, max], functions), functions.__getitem__) == [abs, max]
    with pytest.raises(wire.NotPlainError):
        wire.encode(abs)


@pytest.mark.parametrize("wrap", [lambda inner: [inner], lambda inner: {"tuple": [inner]}])
def test_nesting_is_limited(wrap):
    nested = [0]
    for _ in range(60):
        nested.append(wrap(nested[-1]))
    assert wire.decode(nested[20])
    with pytest.raises(wire.NotPlainError):
        wire.decode(nested[60])


@pytest.mark.parametrize("message", [[1], {"long": "x" * 100}])
def test_a_message_that_is_too_long_or_no_dictionary_ends_the_talk(message, monkeypatch):
    monkeypatch.setattr(wire, "MAX_MESSAGE_BYTES", 100)
    wire.send(stream := io.BytesIO(), message)
    with pytest.raises(EOFError):
        wire.receive(io.BytesIO(stream.getvalue()))


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer's signal")
def test_a_long_call_is_stopped_and_a_thread_needs_no_timer():
    def long():
        for _ in range(10**8):
            pass

    assert call(long, seconds=0.02).kind is Kind.STOPPED
    with ThreadPoolExecutor() as pool:
        assert pool.submit(call, lambda: 1).result() == Reply(Kind.VALUE, value=1)


@pytest.mark.parametrize("dtype", ["S8", "V8", "M8[s]"])
def test_an_array_holds_only_numbers_or_text(dtype):
    with pytest.raises(wire.NotPlainError):
        wire.decode({"array": [dtype, [1], "AAAAAAAAAAA="]})


@pytest.mark.parametrize(
    "change", [{"kind": "marks"}, {"kind": ["value"]}, {"text": 5}, {"where": None}]
)
def test_a_forged_reply_is_not_plain_data(change):
    honest = Reply(Kind.RAISED, "ValueError", where="f(x)")
    assert Reply.read(vars(honest)) == honest
    assert Reply.read(vars(honest) | change) == NOT_PLAIN


def test_collecting_what_earlier_code_left_behind_is_not_borrowing():
    folds = module("shop.folds", "def split():\n    try: yield\n    finally: closed.append(1)")
    folds.closed = []
    gc.disable()
    try:
        litter = [folds.split()]
        next(litter[0])
        litter.append(litter)
        del litter
        assert call(gc.collect, forbid=["shop"]).kind is Kind.VALUE
    finally:
        gc.enable()
    assert folds.closed == [1]
    assert call(lambda: [*folds.split()], forbid=["shop"]).kind is Kind.BORROWED


@pytest.mark.parametrize(("is_pure", "calls"), [(False, [1, 2, 1]), (True, [1, 2])])
def test_only_a_pure_function_is_spared_a_question_that_it_has_had(tiny, is_pure, calls):
    asked = []

    def square(n):
        asked.append(n)
        return np.array([n * n])

    def spoiling(f):
        first = f(1)
        first += 5
        return [f(2)[0], f(1)[0]]

    square.is_pure = is_pure
    task = replace(tiny.tasks["total"], check=lambda answer, case: answer(square))
    assert (attempt(task, None, local(spoiling)).returned, asked) == ([[4, 1]], calls)
