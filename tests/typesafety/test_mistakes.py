"""Both type checkers reject the wrong programs, and accept the tutorial. PYRIGHT names pyright."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.integration

MISTAKES = Path(__file__).with_name("mistakes.py")
TUTORIAL = Path(__file__).parents[2] / "examples" / "host.py"


@pytest.mark.parametrize("checker", ["mypy", "pyright"])
def test_exactly_the_marked_lines_are_errors(checker):
    command = {
        "mypy": [sys.executable, "-m", "mypy", "--strict"],
        "pyright": [os.environ.get("PYRIGHT", "pyright"), "--pythonpath", sys.executable],
    }[checker]
    output = subprocess.run([*command, MISTAKES, TUTORIAL], capture_output=True, text=True).stdout
    found = set(re.findall(r"(\w+\.py):(\d+)(?::|:\d+ -) error", output))
    lines = enumerate(MISTAKES.read_text().splitlines(), start=1)
    marks = ("# error", f"# error in {checker}")
    assert found == {(MISTAKES.name, str(n)) for n, line in lines if line.endswith(marks)}, output
