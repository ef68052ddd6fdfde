import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("name", ["README.md", "docs/findings.md", "docs/results.md"])
def test_the_tables_are_those_of_the_published_runs(tmp_path, name):
    published = (ROOT / name).read_text(encoding="utf-8")
    page = tmp_path / "page.md"
    page.write_text(re.sub(r"(?<=-->\n)(\|.*\n)+", "", published), encoding="utf-8")
    assert page.read_text(encoding="utf-8") != published
    subprocess.run([sys.executable, ROOT / "results/tables.py", page], check=True)
    assert page.read_text(encoding="utf-8") == published
