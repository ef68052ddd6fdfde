"""Makes `python scripts COMMAND` work on any system."""

from particlebench.cli import run
from particlebench.commands import main

run(main)
