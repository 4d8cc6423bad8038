"""Audit JSON Lines on a Spark cluster: spark-submit audit.py INPUT [AUDIT FLAGS...]

Each partition is piped through `htmlsieve audit`, and the summaries are added up.
The result has the form of `htmlsieve audit --format json`.
"""

import argparse
import contextlib
import functools
import itertools
import json
import subprocess
import sys
from collections import Counter

from pyspark import SparkContext

CLASSES = ("unsafe", "lossy", "normalized", "clean")
TOTALS = ("records", *CLASSES, "null", "overLimit", "unreadable", "binary",
          "findings", "known", "trusted", "findingsOmitted", "uncounted", "problemsOmitted")
TABLES = ("rules", "elements", "attributes")
USES = ("script", "frame", "redirect", "hidden", "form", "style", "media", "link")
SEVERITIES = ("error", "warning", "info")
MAX_EXAMPLES, MAX_DIFFERENCES, MAX_PROBLEMS = 3, 100, 1000


def audit(command, lines):
    """Yield the summary of a partition. RDD.pipe would not do: it empties the environment, PATH included."""
    lines = filter(str.strip, lines)
    first = next(lines, None)
    if first is None:
        return
    # The summary comes only after the last line, so writing them all first cannot block.
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")
    with contextlib.suppress(BrokenPipeError), process.stdin:
        process.stdin.writelines(line + "\n" for line in itertools.chain([first], lines))
    summary = process.stdout.read()
    # Findings and unreadable records set the exit code too, so a task fails only for want of a summary.
    code = process.wait()
    if not summary:
        raise RuntimeError(f"htmlsieve exited with {code}: the executor's standard error says why")
    yield json.loads(summary)


def add_rows(left, right, order):
    """Add up rows by name, and sort them by the numbers that order names."""
    rows = {row["name"]: row for row in left}
    for row in right:
        total = rows.setdefault(row["name"], row)
        if total is not row:
            for number in row.keys() - {"name"}:
                total[number] += row[number]
    return sorted(rows.values(), key=lambda row: (*(-row[number] for number in order), row["name"]))


def rank(count):
    return SEVERITIES.index(count["severity"])


def add_counts(left, right):
    counts = {count["name"]: count for count in left}
    for count in right:
        total = counts.setdefault(count["name"], count)
        if total is not count:
            total["records"] += count["records"]
            total["findings"] += count["findings"]
            if rank(count) < rank(total):
                total.update(severity=count["severity"], worstRecords=0, examples=[])
            if rank(count) == rank(total):
                total["worstRecords"] += count["worstRecords"]
                total["examples"] = (total["examples"] + count["examples"])[:MAX_EXAMPLES]
    return sorted(counts.values(), key=lambda c: (rank(c), -c["worstRecords"], c["name"]))


def add_hosts(left, right):
    hosts = {host["name"]: host for host in left}
    for host in right:
        total = hosts.setdefault(host["name"], host)
        if total is not host:
            # A host's examples are those of its first use, not of its worst finding.
            use = min(total["use"], host["use"], key=USES.index)
            examples = [name for part in (total, host) if part["use"] == use for name in part["examples"]]
            add_counts([total], [host])
            total.update(use=use, examples=examples[:MAX_EXAMPLES], urls=total["urls"] + host["urls"],
                         uses=Counter(total["uses"]) + Counter(host["uses"]))
    return sorted(hosts.values(), key=lambda h: (USES.index(h["use"]), -h["uses"][h["use"]], h["name"]))


def add(total, part):
    for name in TOTALS:
        if name in part:
            total[name] = total.get(name, 0) + part[name]
    for name in TABLES:
        total[name] = add_counts(total[name], part[name])
    total["hosts"] = add_hosts(total["hosts"], part["hosts"])
    total["columns"] = add_rows(total["columns"], part["columns"], CLASSES[:3])
    if "against" in part:
        against = total["against"]
        against["different"] += part["against"]["different"]
        against["examples"] = (against["examples"] + part["against"]["examples"])[:MAX_DIFFERENCES]
        for name in ("elements", "attributes"):
            against[name] = add_rows(against[name], part["against"][name], ("lost", "gained", "changed"))
    if "problems" in part:
        problems = total.get("problems", []) + part["problems"]
        total["problems"] = problems[:MAX_PROBLEMS]
        if len(problems) > MAX_PROBLEMS:
            total["problemsOmitted"] = total.get("problemsOmitted", 0) + len(problems) - MAX_PROBLEMS
    total["incomplete"] |= part["incomplete"]
    return total


def main():
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("input", help="a file, folder or glob that Spark can read")
    parser.add_argument("--binary", default="htmlsieve", help="the program on each executor")
    parser.add_argument("--partitions", type=int, help="the least number of partitions")
    args, flags = parser.parse_known_args()

    command = [args.binary, "audit", "-", "--input-format=jsonl", "--format=json", *flags]
    with SparkContext(appName="htmlsieve audit") as spark:
        lines = spark.textFile(args.input, args.partitions)
        parts = lines.mapPartitions(functools.partial(audit, command)).collect()
    if not parts:
        print(f"{args.input}: there is no record to audit", file=sys.stderr)
        return 2
    total = functools.reduce(add, parts)
    print(json.dumps(total))
    return 2 if total["incomplete"] else 0


if __name__ == "__main__":
    sys.exit(main())
