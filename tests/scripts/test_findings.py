import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_tables_are_those_of_the_published_runs(tmp_path):
    published = (ROOT / "docs/findings.md").read_text(encoding="utf-8")
    page = tmp_path / "findings.md"
    page.write_text(re.sub(r"(?m)^\|.*\n", "", published), encoding="utf-8")
    results = ROOT / "results"
    subprocess.run([sys.executable, results / "tables.py", results / "epyc-zen5-gcc12", page],
                   check=True)
    assert page.read_text(encoding="utf-8") == published
