"""Usage: scripts/bench [alloc] [the flags of run, or of alloc]
Installs what is missing, builds build/particlebench, runs it and plots the results.
With no flags, it measures the eight containers and a game's scene. For a sweep of your own:
  scripts/bench --preset eight --dt 0.1,0.02,0.004 --loops 1000,5000,20000
--with FILE.cpp adds your own model, container or allocator, and --workload your own effect.
--flags builds with your game's compiler flags, such as --flags="-O2 -mavx2".
--on HOST measures on another machine, through ssh, and may be repeated. See docs/running.md.
"""

from collections.abc import Sequence

from particlebench import checkout, commands
from particlebench.children import run_to_its_end
from particlebench.install import needs
from particlebench.install.sources import provide


def main(argv: Sequence[str]) -> int:
    program = checkout.program_in(checkout.BUILD)
    if argv and argv[0] in ("-h", "--help"):
        print(__doc__, end="", flush=True)
        return run_to_its_end([program, "run", "--help"]) if program.exists() else 0
    if any(word.partition("=")[0] == "--on" for word in argv):
        return commands.start("on", argv)
    settings = [*provide(needs.BENCH), "-DPARTICLEBENCH_WITH=", "-DPARTICLEBENCH_CASES="]
    if status := checkout.build(settings, "particlebench"):
        return status
    return checkout.measure(program, argv)
