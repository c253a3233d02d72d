import os
import signal
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from svmkit.grading.classroom.pool import Job, Plan, on_cluster
from svmkit.grading.errors import InputError

SLOW = "import time; time.sleep(0.3)"


def start(course, **options):
    """Start marking eight slow notebooks, and return when the first result is stored."""
    for i in range(1, 9):
        course.hand_in(f"s{i}", before=SLOW)
    svmkit = Path(sys.executable).with_name("svmkit")
    command = [svmkit, "grade", "powers", "in", "--out=marks", "--jobs=2"]
    process = psutil.Popen(command, cwd=course.home, stdout=subprocess.DEVNULL, **options)
    while not any(course.out.glob("results/*.json")):
        assert process.poll() is None
        time.sleep(0.02)
    return process


def alive(processes):
    return [p for p in processes if p.is_running() and p.status() != psutil.STATUS_ZOMBIE]


@pytest.mark.parametrize("how", ["kill", pytest.param("Ctrl-C", marks=pytest.mark.slow)])
def test_a_killed_run_leaves_no_process_and_resumes(course, how):
    with open(course.home / "errors", "w") as errors:
        process = start(course, stderr=errors, start_new_session=True)
    descendants = process.children(recursive=True)
    if how == "kill":
        process.kill()
        process.wait(60)
    else:
        os.killpg(process.pid, signal.SIGINT)
        assert process.wait(60) == 130
        assert (
            course.home / "errors"
        ).read_text() == "Stopped. Run the same command to carry on.\n"
    deadline = time.monotonic() + 30
    while alive(descendants) and time.monotonic() < deadline:
        time.sleep(0.1)
    assert descendants
    assert not alive(descendants)
    done = len(list(course.out.glob("results/*.json")))
    outcome = course.grade()
    assert 0 < done < 8
    assert (outcome.unchanged, outcome.marked) == (done, 8 - done)
    assert list(course.totals().values()) == ["10"] * 8


@pytest.mark.slow
def test_a_killed_worker_costs_nobody_anything(course):
    process = start(course)
    commands = {child: child.cmdline() for child in process.children()}
    # A worker is a fork of the run where that is safe, and otherwise a new Python.
    worker = next(
        p for p, words in commands.items() if words == process.cmdline() or "Loky" in str(words)
    )
    worker.kill()
    assert process.wait(120) == 0
    assert list(course.totals().values()) == ["10"] * 8


@pytest.fixture(scope="module")
def cluster():
    from distributed import LocalCluster

    settings = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
    with LocalCluster(n_workers=2, threads_per_worker=2, **settings) as cluster:
        yield cluster.scheduler_address


@pytest.mark.slow
def test_cores_and_a_cluster_give_the_same_results(course, cluster):
    for i in range(3, 13):
        course.hand_in(
            f"s{i}", ["x * x", "x**3 if x > 8 else x * x", "x", "1 / 0"][i % 4], before=f"# {i}"
        )
    course.hand_in("s13", before="import os; os._exit(1)")
    settings = course.write("c.toml", "[powers]\nseed = 7")
    runs = []
    for options in ({"jobs": 1}, {"jobs": 2}, {"scheduler": cluster}):
        assert course.grade(course=settings, **options).marked == 13
        runs.append({path: data for path, (data, _) in course.files("marks/results").items()})
        for path in runs[-1]:
            os.remove(path)
    assert runs[0] == runs[1] == runs[2]
    assert set(course.totals().values()) == {"10", "7", "4"}


@pytest.mark.slow
def test_a_cluster_with_other_checks_is_refused(cluster):
    plan = Plan("slack", "another hash", 1, (), False)
    with pytest.raises(InputError, match="has other checks"):
        list(on_cluster(plan, iter([Job("s1", "s1.py", b"")]), cluster))
    with pytest.raises(InputError, match="cannot load the exercise"):
        list(on_cluster(replace(plan, exercise="absent"), iter([Job("s1", "", b"")]), cluster))


def test_an_address_that_is_none_is_refused(course):
    with pytest.raises(InputError, match="No Dask scheduler answers at nonsense://"):
        course.grade(scheduler="nonsense://")
