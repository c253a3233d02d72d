"""The blocks under ``if check.passed(...)``, which put answers to use and never run in marking.

They import plots and solvers. If that counted, every worker would be forked from a larger server,
and every call of an answer would be watched for borrowing, which slows it by half.
"""

import re
from typing import Any

_GUARDED = re.compile(r"""(?m)^if (check\.passed\([\w\s,"']{0,500}\)):\n(?:[ \t].*\n|\n)++""")


def unguarded(code: str) -> str:
    """Return the code without those blocks."""
    return _GUARDED.sub("", f"{code}\n")


def live_part(statement: str, names: dict[str, Any]) -> str:
    """Return a statement that does the same, without such a block if its test is false."""
    if block := _GUARDED.match(f"{statement}\n"):
        rest = statement[block.end() :]
        if (not rest or rest.startswith("else:")) and not eval(block[1], names):
            return "if False: pass" + "\n" * block[0].count("\n") + rest
    return statement
