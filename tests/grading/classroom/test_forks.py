"""Work that is shared among forks is all done, and its errors are not lost."""

import multiprocessing
import os

import pytest

from svmkit.grading.classroom import forks

pytestmark = [
    pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork"),
    pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning"),
]


@pytest.fixture(autouse=True)
def forking(monkeypatch):
    monkeypatch.setattr(forks, "forking", lambda: multiprocessing.get_context("fork"))


@pytest.mark.parametrize(("items", "processes"), [(0, 0), (99, 1), (101, 2), (400, 3)])
def test_every_item_is_done(tmp_path, items, processes):
    forks.for_each(range(items), lambda i: (tmp_path / str(i)).write_text(str(os.getpid())), 3)
    writers = [(tmp_path / str(i)).read_text() for i in range(items)]
    assert len(set(writers)) == processes


def test_the_share_of_a_fork_that_dies_is_done_again(tmp_path):
    main = os.getpid()

    def act(item):
        if os.getpid() != main:
            os._exit(9)
        (tmp_path / str(item)).touch()

    forks.for_each(range(100), act, 2)
    assert len([*tmp_path.iterdir()]) == 100


def test_an_error_in_a_fork_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        forks.for_each(range(100), lambda item: 1 / (item - 1), 2)
