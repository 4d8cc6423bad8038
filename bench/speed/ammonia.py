"""Print the least seconds that nh3 takes over the JSON list of documents on standard input."""
import json
import sys
import time

import nh3

docs = json.load(sys.stdin)
times = []
for _ in range(2 * int(sys.argv[1])):
    clean = nh3.Cleaner().clean
    start = time.perf_counter()
    for doc in docs:
        clean(doc)
    times.append(time.perf_counter() - start)
print(min(times))
