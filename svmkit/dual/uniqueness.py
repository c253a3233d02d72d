"""Whether an optimal α is the only one. w always is; α need not be."""

import numpy as np
import scipy  # which loads scipy.optimize, slowly, only when it is used
from scipy.linalg import null_space

from svmkit._checks import Floats
from svmkit.dual import kkt
from svmkit.dual.problem import DualProblem, QMatrix

#: Curvature this small beside the greatest is put down to rounding.
FLAT = 1e-11


def is_unique(problem: DualProblem, alpha: Floats, G: Floats) -> bool:
    """Say whether no direction d leads from an optimal α to another.

    Such a d leaves w alone (Qd = 0), keeps the equalities (Ad = 0), moves only points that lie on
    the margin, and at a bound points into the box.
    """
    # The last term stands in when w = 0 and p = 0, where the gradient is rounding and no more.
    sizes = [np.abs(problem.p), np.abs(G - problem.p), 1e-4 * problem.Q.diagonal * alpha]
    scale = max(size.max() for size in sizes)
    violation = kkt.kkt_violation(problem, alpha, G)
    if violation > 1e-5 * scale:
        raise ValueError(
            f"Uniqueness is a property of an optimum, and this α has a KKT violation of "
            f"{violation:.2g}. Solve with solver='cvxopt' or a smaller tol first."
        )
    on_margin = np.flatnonzero(np.abs(kkt.residuals(problem, alpha, G)) <= violation + 1e-9 * scale)
    if on_margin.size == 0:
        return True
    K = problem.Q.K.subset(problem.Q.point[on_margin])
    Q = QMatrix(K, problem.y[on_margin], np.arange(len(K))).dense()
    level = null_space(problem.A[:, on_margin])
    curvatures, axes = np.linalg.eigh(level.T @ Q @ level)
    flat = level @ axes[:, curvatures <= FLAT * Q.diagonal().max()]
    if flat.shape[1] == 0:
        return True

    inward = (alpha <= 0).astype(float) - (alpha >= problem.C)
    moves = (inward[:, None][on_margin] * flat)[inward[on_margin] != 0]
    moves[np.abs(moves) < 1e-8] = 0
    if len(moves) == 0 or np.linalg.matrix_rank(moves, tol=1e-8) < flat.shape[1]:
        return False  # some flat direction moves free multipliers only
    # Can the multipliers at a bound all move inwards or stay, and not all stay?
    furthest = scipy.optimize.linprog(
        -moves.sum(axis=0),
        A_ub=np.vstack([-moves, moves]),
        b_ub=np.repeat([0.0, 1.0], len(moves)),
        bounds=(None, None),
    )
    return bool(-furthest.fun < 0.5)  # a direction that exists can be stretched to reach 1
