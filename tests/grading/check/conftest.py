import linecache
import textwrap

import numpy as np
import pytest

from svmkit.grading.check.calls import local
from svmkit.grading.check.judging import judge


@pytest.fixture(scope="session")
def defined():
    def cell(source):
        """Run a cell as a notebook would, with NumPy from an earlier one."""
        source, names = textwrap.dedent(source).strip() + "\n", {"np": np}
        filename = f"<cell {hash(source)}>"
        linecache.cache[filename] = (len(source), None, source.splitlines(True), filename)
        exec(compile(source, filename, "exec"), names)
        return names

    return cell


@pytest.fixture(scope="session")
def found(defined):
    def about_the_code(exercise, name, source):
        result = judge(exercise, exercise.tasks[name], local(defined(source)[name]), 0)
        return [f for f in result.findings if f.source in ("edit", "watch", "shrink")]

    return about_the_code
