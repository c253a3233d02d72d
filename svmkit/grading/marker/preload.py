"""Which slow modules a submission wants, so that a server can import them once for all workers."""

import re

from svmkit.grading.sandbox.guards import unguarded

# Safe to import before a fork.
_SLOW_MODULES = (
    *("cvxopt", "cvxopt.solvers", "cvxopt.coneprog", "cvxopt.misc"),
    *("matplotlib.pyplot", "pandas"),
    *("scipy.linalg", "scipy.optimize", "scipy.sparse", "scipy.spatial", "scipy.special"),
    *("scipy.stats", "sklearn.svm", "sklearn.datasets", "sklearn.metrics"),
    *("svmkit.datasets", "svmkit.kernels", "svmkit.models", "svmkit.plots", "svmkit.solvers"),
)
#: What else an import of a name that starts so will load, then or at first use.
_BRINGS = {
    r"svmkit\.[A-Z]": ("svmkit.models",),
    r"cvxopt": ("cvxopt.solvers", "cvxopt.coneprog", "cvxopt.misc"),
    r"matplotlib|pylab|seaborn|svmkit\.plots": ("matplotlib.pyplot",),
}
_ALWAYS = ("svmkit.grading.sandbox.notebook", "numpy.random", "numpy.linalg")
_IMPORT = re.compile(r"\b(?:from ([\w.]{1,100}) )?import \(?([\w., ]+)|%(pylab)")


def wanted(code: str) -> list[str]:
    """Return the modules to import ahead of this code."""
    names = {
        f"{package}.{name}.".lstrip(".")
        for package, listed, magic in _IMPORT.findall(unguarded(code))
        for name in re.findall(r"[\w.]+", listed or magic)
    }
    for start, modules in _BRINGS.items():
        if any(re.match(start, name) for name in names):
            names |= {f"{module}." for module in modules}
    return [*_ALWAYS, *(m for m in _SLOW_MODULES if any(n.startswith(f"{m}.") for n in names))]
