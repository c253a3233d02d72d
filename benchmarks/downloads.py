"""Classes to mark, as the zip that Canvas would give. No two notebooks are the same file."""

import json
import random
import zipfile
from pathlib import Path

from svmkit.grading.authoring.notebooks import solved_notebook
from svmkit.grading.exercise import Exercise

#: The share of the answers that are wrong. "solved" has the book's; the others, those of answers/.
KINDS = {"solved": 0.0, "varied": 0.0, "wrong": 1 / 3}


def write_download(
    exercise: Exercise, kind: str, notebooks: int, path: Path, pattern: str = "blind*"
) -> int:
    """Write a class, and return how many of its notebooks have no wrong answer."""
    sets = sorted(Path(__file__).with_name("answers").glob(f"{pattern}.jsonl"))
    answers = [json.loads(line) for path in sets for line in path.read_text("utf-8").splitlines()]
    # An answer that does not end costs every marker its time limit, which would hide the rest.
    answers = [a for a in answers if a["exercise"] == exercise.name and not a.get("endless")]
    solved, rng, faultless = solved_notebook(exercise), random.Random(0), 0
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for i in range(1, notebooks + 1):
            notebook, is_faultless = json.loads(solved), True
            cells = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
            for task in exercise.tasks:
                (cell,) = (c for c in cells if f"def {task}(" in "".join(c["source"]))
                is_right = rng.random() >= KINDS[kind]
                own = [a["code"] for a in answers if (a["task"], a["right"]) == (task, is_right)]
                if kind != "solved" and own:
                    code = rng.choice(own + ["".join(cell["source"])] * is_right)
                    cell["source"], is_faultless = [code], is_faultless and is_right
                cell["source"] = [*cell["source"], f"\n    # student-{i}"]
            faultless += is_faultless
            name = f"student{i}_{i}_{9000 + i}_{exercise.name}.ipynb"
            archive.writestr(name, json.dumps(notebook))
    return faultless
