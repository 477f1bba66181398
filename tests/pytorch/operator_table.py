"""Compares CUDA with the CPU over PyTorch's own table of operators.

    hostwarp run python operator_table.py results.jsonl [--samples 20] [--retry] ...

It runs on a real GPU too. A case is an operator, a type and a check; operator_checks.py says what
each check compares. An operator agrees if all its cases do. Each case is a line of the results, so
a run that was stopped goes on where it was. A crash or a sticky error ends only a worker.
"""

import argparse
import collections
import json
import random
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

Records = dict[tuple[str, str, str], dict[str, Any]]

RESTART = 3
COMPARED = {"agree", "wide", "coarse", "ties", "shapes", "refused"}


def parse(arguments: list[str]) -> argparse.Namespace:
    def words(text: str) -> list[str]:
        return text.split(",")

    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("results", type=Path)
    add("--tables", type=words, default=["op_db"], help="op_db, foreach")
    add("--types", type=words, default=["float32", "bfloat16"])
    add("--checks", type=words, default=["forward", "backward"], help="see operator_checks.py")
    add("--match", default="", help="only the operators whose names this pattern finds")
    add("--operators", type=int, help="only so many, chosen by the seed")
    add("--samples", type=int, help="at most so many for a case, chosen by the seed")
    add("--seed", type=int, default=0)
    add("--shard", default="0/1", help="as 2/8")
    add("--retry", action="store_true", help="run the failed cases again")
    add("--worker", action="store_true", help=argparse.SUPPRESS)
    return parser.parse_args(arguments)


def read(path: Path) -> Records:
    """The latest record of each case."""
    lines = path.read_text().splitlines() if path.exists() else []
    return {tuple(record["case"]): record for record in map(json.loads, lines)}


def work(options: argparse.Namespace) -> None:
    import operator_checks
    import torch

    operators = [
        (name, operator)
        for table in options.tables
        for name, operator in operator_checks.table(table).items()
        if re.search(options.match, name)
    ]
    if options.operators:
        operators = random.Random(options.seed).sample(operators, options.operators)
    shard, shards = map(int, options.shard.split("/"))
    done = read(options.results)
    cases = (
        (operator, (name, dtype, check))
        for name, operator in operators[shard::shards]
        for dtype in options.types
        for check in options.checks
        if (name, dtype, check) not in done
    )
    with options.results.open("a", buffering=1) as results:
        for operator, case in cases:
            _, dtype, check = case
            if not operator_checks.applies(operator, getattr(torch, dtype), check):
                continue
            print(json.dumps({"case": case, "failures": ["crashed"], "counts": {}}), file=results)
            counts, failures = operator_checks.run(
                operator, getattr(torch, dtype), check, options.samples, options.seed
            )
            print(json.dumps({"case": case, "failures": failures, "counts": counts}), file=results)
            if not operator_checks.is_device_usable():
                sys.exit(RESTART)


def summarise(records: Records) -> set[str]:
    counts = collections.Counter[str]()
    for record in records.values():
        counts.update(record["counts"])
        if record["failures"]:
            print(*record["case"], f"({len(record['failures'])}):", record["failures"][0])
    failed = {name for (name, _, _), record in records.items() if record["failures"]}
    compared = {name for (name, _, _), record in records.items() if COMPARED & {*record["counts"]}}
    operators = compared | failed
    print("nothing to compare:", *sorted({name for name, _, _ in records} - operators))
    print(f"{len(operators - failed)} of {len(operators)} operators agree, in {len(records)} cases")
    for verdict in ("wide", "coarse", "ties", "shapes"):
        names = {name for (name, _, _), record in records.items() if verdict in record["counts"]}
        print(f"{len(names - failed)} of them have a sample that is {verdict!r}")
    print("samples:", ", ".join(f"{count} {verdict}" for verdict, count in counts.most_common()))
    return failed


def main(arguments: list[str]) -> set[str]:
    """Returns the operators that failed."""
    options = parse(arguments)
    if options.worker:
        work(options)
        return set()
    if options.retry:
        passed = [record for record in read(options.results).values() if not record["failures"]]
        options.results.write_text("".join(json.dumps(record) + "\n" for record in passed))
    known = len(read(options.results))
    while subprocess.run([sys.executable, __file__, "--worker", *arguments]).returncode != 0:
        before, known = known, len(read(options.results))
        if known == before:
            raise RuntimeError("the worker failed before its first case")
    return summarise(read(options.results))


if __name__ == "__main__":
    sys.exit(1 if main(sys.argv[1:]) else 0)
