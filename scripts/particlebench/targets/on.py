"""`bench --on`: packs for each machine, runs on all at once, and plots here."""

import argparse
import json
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import TypeVar

from particlebench import checkout
from particlebench.children import run_to_its_end
from particlebench.cli import EXIT_INTERRUPTED, InputError
from particlebench.install import apt, needs
from particlebench.targets.archive import pack
from particlebench.targets.machine import Machine

T = TypeVar("T")


def _on_each(machines: Sequence[Machine], step: Callable[[Machine], T]) -> dict[Machine, T]:
    """A machine that fails gets one line, and is left out."""
    with ThreadPoolExecutor(len(machines) or 1) as threads:
        futures = {machine: threads.submit(step, machine) for machine in machines}
        try:
            wait(futures.values())
        except KeyboardInterrupt:
            print("stopping, and bringing the finished cells back", file=sys.stderr)
            for machine in machines:
                machine.stop.set()
    results = {}
    for machine, future in futures.items():
        try:
            results[machine] = future.result()
        except (InputError, OSError) as error:
            machine.say(str(error))
    return results


def main(argv: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(prog="bench", add_help=False, allow_abbrev=False)
    parser.add_argument("--on", action="append")
    parser.add_argument("--out", type=Path)
    for switch in ("--force", "--resume", "--detail"):
        parser.add_argument(switch, dest="switches", action="append_const", const=switch,
                            default=[])
    given, flags = parser.parse_known_args(argv)
    machines = [Machine(host) for host in given.on]
    if len({machine.name for machine in machines}) != len(machines):
        raise InputError("--on names the same machine twice")
    if "--resume" in given.switches and not flags:
        if given.out is None or not (given.out / "flags.json").exists():
            raise InputError("--resume needs the --out folder of a run with --on")
        flags = json.loads((given.out / "flags.json").read_bytes())
    apt.install(["openssh-client", *needs.apt_packages("plots")])

    targets = _on_each(machines, Machine.target)
    if any(machine.stop.is_set() for machine in machines):
        return EXIT_INTERRUPTED
    archives = {target: pack(target, flags) for target in dict.fromkeys(targets.values())}
    if not archives:
        return 1
    out = given.out or Path(next(iter(archives.values())).out
                            or time.strftime(checkout.NEW_RESULTS, time.gmtime()))
    folders = {machine: out / machine.name if len(machines) > 1 else out for machine in targets}
    if not {"--force", "--resume"} & {*given.switches} and any(
            (folder / name).exists() for folder in folders.values()
            for name in ("results.json", "results.csv", "unfinished")):
        raise InputError(f"'{out}' already holds results; use --force to replace them, or --resume")
    out.mkdir(parents=True, exist_ok=True)
    if "--resume" not in given.switches:
        (out / "flags.json").write_text(json.dumps(flags), encoding="utf-8")

    runs = _on_each(list(targets), lambda machine: machine.measure(
        archives[targets[machine]], folders[machine], given.switches))
    for machine, (_, printed) in runs.items():
        print(f"== {machine.host}: {folders[machine]}\n{printed}", flush=True)
    statuses = [status for status, _ in runs.values()] + [1] * (len(machines) - len(runs))
    measured = [folders[machine] for machine, (_, printed) in runs.items() if printed]
    if measured and EXIT_INTERRUPTED not in statuses:
        statuses.append(run_to_its_end([sys.executable, checkout.SCRIPTS, "plot", "--quiet",
                                        f"--out={out / 'plots'}", "--", *measured]))
    return max(statuses)
