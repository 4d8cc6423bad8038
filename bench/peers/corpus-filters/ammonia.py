"""Filter standard input through nh3's defaults, for "htmlsieve corpus run --command"."""
import sys

import nh3

sys.stdout.buffer.write(nh3.clean(sys.stdin.buffer.read().decode(errors="replace")).encode())
