"""Audit JSON Lines on a Spark cluster: spark-submit audit.py INPUT [AUDIT FLAGS...]

Each partition is piped through `htmlsieve audit`, and the summaries are added up.
The result has the form of `htmlsieve audit --format json`.
"""

import argparse
import json
import shlex
import sys

from pyspark import SparkContext

TOTALS = ("records", "unsafe", "lossy", "normalized", "clean", "null", "overLimit", "unreadable",
          "findings", "known", "findingsOmitted", "uncounted", "problemsOmitted")
TABLES = ("rules", "elements", "attributes", "hosts")
SEVERITIES = ("error", "warning", "info")
MAX_EXAMPLES, MAX_DIFFERENCES, MAX_PROBLEMS = 3, 100, 1000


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


def add(total, part):
    for name in TOTALS:
        if name in part:
            total[name] = total.get(name, 0) + part[name]
    for name in TABLES:
        total[name] = add_counts(total[name], part[name])
    if "against" in part:
        against = total["against"]
        against["different"] += part["against"]["different"]
        against["examples"] = (against["examples"] + part["against"]["examples"])[:MAX_DIFFERENCES]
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

    audit = shlex.join([args.binary, "audit", "-", "--input-format=jsonl", "--format=json", *flags])
    # Findings and unreadable records set the exit code too, so a task fails only for want of a summary.
    command = shlex.join(["sh", "-c", audit + " | grep ."])
    with SparkContext(appName="htmlsieve audit") as spark:
        lines = spark.textFile(args.input, args.partitions)
        total = lines.pipe(command, checkCode=True).map(json.loads).reduce(add)
    print(json.dumps(total))
    return 2 if total["incomplete"] else 0


if __name__ == "__main__":
    sys.exit(main())
