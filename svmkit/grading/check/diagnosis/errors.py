"""The common errors of Python, NumPy and CVXOPT, put into words."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from svmkit.grading.check.attempts import Attempt
from svmkit.grading.result import Claim, Finding, Outcome

_SHAPE = r"(\([\d, ]*\))"
_MATRIX = (
    "Wrap each argument in cvxopt.matrix(), and build it from floats: matrix(0.0), not matrix(0), "
    "and y.astype(float) for integers."
)
_PRINT = "Print the .shape of each array just before this line."

# Each row is a pattern, a title and an explanation, which may use the pattern's groups.
#: The message alone says what the slip is.
_CAUSES = [
    (
        r"NameError: name '(\w+)' is not defined",
        "The name {0} is not defined.",
        "Check its spelling, and its capital letters. If it is a module or a helper of yours, "
        "import or define it in a cell that runs without an error.",
    ),
    (
        r"UnboundLocalError: .*variable '(\w+)'",
        "{0} is used before it has a value.",
        "It may be set only in a branch or a loop that did not run. Give it a value first.",
    ),
    (
        r"truth value of an array",
        "A whole array is used where Python needs one True or False.",
        "if, and, or, not, max(), min() and a < x < b all work on single numbers. For arrays use "
        "&, | and ~ with brackets round each comparison, np.where, np.maximum, .any() or .all().",
    ),
    (
        r"ufunc '(?:bitwise_\w+|invert)' not supported|operand type\(s\) for [&|^]:",
        "&, |, ^ or ~ is applied to numbers with fractions.",
        "& and | are worked out before < and >, so write (a > 0) & (a < C), with the brackets. "
        "A power is written **, not ^.",
    ),
    (
        r"Cannot cast ufunc '\w+' output from dtype\('float\d+'\) to dtype\('(?:int|bool)",
        "Fractions are written into an array of integers.",
        "An array keeps the type with which it was made. Make it with dtype=float.",
    ),
    (
        r"only integers, slices|indices must be (?:of )?integer|used as indices must be of integer",
        "An index is not an integer.",
        "Even 2.0 is refused. / always gives a float, and so does np.zeros. Use //, int() or "
        ".astype(int).",
    ),
    (
        r"Integers to negative integer powers",
        "NumPy cannot raise an integer to a negative power.",
        "Make the base a float.",
    ),
    (
        r"Cannot interpret '\d+' as a data type",
        "A shape is given as two numbers, and the second is taken for a type.",
        "A shape needs brackets of its own: np.zeros((n, m)).",
    ),
    (
        r"module '([\w.]+)' has no attribute '(\w+)'",
        "{0} has nothing called {1}.",
        "Check the spelling. Old code may use a name that has been removed, such as np.float.",
    ),
    (
        r"unhashable type: '([\w.]+)'",
        "A {0} is used as a key of a dictionary, or is put in a set.",
        "A key must be something that cannot change. Turn it into a tuple first.",
    ),
    (
        r"'([\w.]+)' object is not callable",
        "A {0} is called as if it were a function.",
        "An index needs square brackets, a product needs *, and .shape and .T need no brackets. "
        "Also check that no variable of yours has the name of a function, such as sum or max.",
    ),
    (
        r"'(?:builtin_function_or_method|function|method)' object is not subscriptable",
        "A function is followed by square brackets.",
        "A call needs round brackets.",
    ),
    (
        r"'A' must be a 'd' matrix with (\d+) columns",
        "CVXOPT needs A to be a matrix of floats with one row for each equality and {0} columns.",
        "A one-dimensional array becomes a column, so reshape it to (1, -1). " + _MATRIX,
    ),
    (
        r"'G' must be a .*'d' matrix of size (\(\d+, ?\d+\))",
        "G and h do not fit each other, or G does not hold floats.",
        "From the lengths of h and q, CVXOPT expects G to have the size {0}: one row for each "
        "inequality. Print both sizes. matrix() takes each list in a list for a column. " + _MATRIX,
    ),
    (
        r"'(\w)' must be a .*'d' matrix (of size \(\d+, ?\d+\)|with \w+ columns?)",
        "CVXOPT needs {0} to be a matrix of floats {1}.",
        "Yours has another size or type, so look at the line that makes it. " + _MATRIX,
    ),
    (
        r"must be a .*'d'|buffer format not supported",
        "CVXOPT was given something that is not a matrix of floats.",
        _MATRIX,
    ),
    (
        r"use of function valued P, G, A requires a user-provided kktsolver",
        "CVXOPT was given a NumPy array or a list in place of its own matrix.",
        _MATRIX,
    ),
    (
        r"(\w+)\(\) (?:takes .* positional arguments? but|missing \d+ required)",
        "{0} is called with a different number of arguments than it takes.",
        "Keep the def line of the task as it was given, and check each call of a helper.",
    ),
]
#: The message says what happened, but the slip may be anywhere before it.
_SYMPTOMS = [
    (
        rf"could not be broadcast together with shapes {_SHAPE} {_SHAPE}",
        "Arrays of shapes {0} and {1} cannot be combined entry by entry.",
        "NumPy lines shapes up from the right, and each pair of sizes must be equal or 1. To "
        "combine a vector v with the rows of a matrix, write v[:, None]. A matrix product is @.",
    ),
    (
        rf"could not broadcast input array from shape {_SHAPE} into shape {_SHAPE}",
        "An array of shape {0} is written into a place of shape {1}.",
        _PRINT,
    ),
    (
        r"size (\d+) is different from (\d+)|not aligned: (\d+) \(dim \d\) != (\d+)",
        "The sizes in a matrix product do not fit: {0} and {1}.",
        "In A @ B, A needs as many columns as B has rows. Check the order, and each .T. " + _PRINT,
    ),
    (
        r"matmul: Input operand \d does not have enough dimensions",
        "One side of @ is a single number.",
        "To multiply by a number, use *.",
    ),
    (
        r"index (-?\d+) is out of bounds for axis \d+ with size 0|zero-size array|(?:is an|of an"
        r"|argument is) empty",
        "Something is taken from an array or a list that is empty.",
        "No entry passed your condition on this problem. Check the condition, and whether this "
        "case needs code of its own.",
    ),
    (
        r"index (-?\d+) is out of bounds for axis (\d+) with size (\d+)",
        "The index {0} is used on axis {1}, which has only {2} entries.",
        "Indices run from 0 to one less than the size. Check the end of the range, and that the "
        "index belongs to this axis and this array.",
    ),
    (
        r"(?:list|string|tuple)(?: assignment)? index out of range",
        "An index is past the end.",
        "Indices run from 0 to one less than the length.",
    ),
    (
        r"boolean index did not match",
        "A mask of True and False has a different length from the array that it selects from.",
        "Was one of the two already cut down to some of the points? " + _PRINT,
    ),
    (
        r"too many indices for array|invalid index to scalar|axis -?\d+ is out of bounds for array",
        "The array has fewer dimensions than this line expects.",
        "A vector has only axis 0, and a sum with no axis= is a single number. " + _PRINT,
    ),
    (
        r"cannot reshape array of size (\d+) into shape (\(.*\))",
        "An array of {0} entries cannot take the shape {1}.",
        _PRINT,
    ),
    (
        r"input arrays? (?:dimensions|must have same number)|must have the same shape",
        "The arrays that are joined do not fit together.",
        "np.vstack needs equally many columns, and np.hstack equally many rows. " + _PRINT,
    ),
    (
        r"setting an array element with a sequence|arrays can be converted to (?:Python|a) scalar",
        "An array is used where one number is needed.",
        "float(), int() and the functions of math take one number; those of NumPy take arrays. "
        "An entry of an array also holds just one. " + _PRINT,
    ),
    (
        r"'(?:numpy\.)?float\d*' object cannot be interpreted as an integer",
        "A float is used where an integer is needed.",
        "range, shapes and axes need integers, and / always gives a float. Use // or int().",
    ),
    (
        r"(?:too many|not enough) values to unpack \(expected (\d+)|cannot unpack non-iterable",
        "The number of names on the left of = is not the number of values on the right.",
        "Print the right-hand side.",
    ),
    (
        r"NoneType",
        "A value is None.",
        "A function with no return gives None, and so do list.sort(), list.append() and shuffle. "
        "A solver gives None as its solution when it finds that there is none.",
    ),
    (
        r"'(?:cvxopt\.\S*)?matrix' object has no attribute '(\w+)'",
        "CVXOPT's matrix is not a NumPy array, and has no {0}.",
        "Convert it first, with np.array(...).ravel().",
    ),
    (
        r"'([\w.]+)' object has no attribute '(\w+)'",
        "This value is a {0}, which has no {1}.",
        "Check the spelling, and the types in the def line. np.array() makes an array of a list.",
    ),
    (r"KeyError: (.{1,60})", "The dictionary has no key {0}.", "Print its keys."),
    (
        r"ZeroDivisionError",
        "Something is divided by zero.",
        "On this problem a count, a length or a difference is 0. That case needs its own code.",
    ),
    (
        r"Rank\(A\) < p",
        "CVXOPT cannot solve the problem that it was given.",
        "It says this if P is not positive semidefinite, if the rows of A repeat or are zero, or "
        "if nothing limits some variable. Check the sign of P, and print P, G and A.",
    ),
    (
        r"math domain error|expected a (?:positive|nonnegative) input",
        "A square root or a logarithm is taken of a number that has none.",
        "Print the number. If it is just below 0 through rounding, use max(0, ...).",
    ),
    (
        r"ValueError: domain error",
        "CVXOPT broke down, as it does when a problem has no solution.",
        "Either no point meets all the constraints, or the objective can fall without end. Check "
        "the signs of q and G, and that each entry of h belongs to the same row of G.",
    ),
    (
        r"Singular matrix|not positive definite",
        "The matrix has no inverse, or is not positive definite.",
        "Check that it is the matrix that you meant, with any term that belongs on its diagonal.",
    ),
    (
        r"must be square|expected square matrix",
        "The matrix is not square.",
        "Check the order of the product, and each .T. " + _PRINT,
    ),
    (
        r"OverflowError",
        "A number grew too large for a float.",
        "Work with its logarithm, or simplify the formula on paper first.",
    ),
    (
        r"RecursionError",
        "A function keeps calling itself.",
        "Check the case that ends the recursion, and that each call has a smaller input.",
    ),
    (
        r"could not convert string to float: (.{1,60})|invalid literal for int.*: (.{1,60})",
        "The text {0} cannot be read as that kind of number.",
        "Print the pieces into which you split the text. int() does not accept a decimal point.",
    ),
]
# NumPy takes the second argument of these for an axis, and its error does not say so.
_TWO_VALUES = re.compile(r"\b(?:np|numpy)\.(max|min)\((?:[-\d.]+\s*,|[^=]*,\s*0\.\d*\))")


def in_words(attempts: Sequence[Attempt]) -> Iterator[Finding]:
    """Yield what the commonest error means, and a word on an answer that did not end."""
    if any(r.outcome is Outcome.STOPPED and "running" in r.message for r in attempts):
        yield Finding(
            Claim.SYMPTOM,
            "error",
            "It did not end in time.",
            "Either a loop never meets its condition for stopping, or the method is too slow. "
            "Print what the condition tests, in the first few rounds.",
        )
    raised = [record for record in attempts if record.error]
    if not raised:
        return
    lines = Counter(record.where for record in raised)
    record = max(raised, key=lambda record: lines[record.where])
    if words := _words(record.error, record.where):
        finding = Finding(words[0], "error", *words[1:])
        # CVXOPT objects to a matrix where it is used, but the slip is where it was made.
        matrix = re.match(r"TypeError: '(\w)' must be a ", record.error)
        if matrix and re.search(rf"[(, ]{matrix[1]}[,)]", record.where):
            yield finding
        else:
            yield replace(finding, line=record.line or None, code=record.where)


def _words(error: str, line: str) -> tuple[Claim, str, str] | None:
    if (call := _TWO_VALUES.search(line)) and re.search("integer|axis", error):
        return (
            Claim.LIKELY,
            f"np.{call[1]} is used where np.{call[1]}imum is needed.",
            f"np.{call[1]}(a, b) takes b for an axis. np.{call[1]}imum(a, b) compares a and b.",
        )
    for claim, table in [(Claim.LIKELY, _CAUSES), (Claim.SYMPTOM, _SYMPTOMS)]:
        for pattern, title, explanation in table:
            if found := re.search(pattern, error):
                groups = [*filter(None, found.groups())]
                return claim, title.format(*groups), explanation.format(*groups)
    return None
