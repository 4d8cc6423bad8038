"""nh3's defaults, for "htmlsieve corpus run --jsonl --command"."""
import json
import sys

import nh3

for line in sys.stdin.buffer:
    print(json.dumps({"html": nh3.clean(json.loads(line)["html"])}), flush=True)
