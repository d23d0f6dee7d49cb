"""Damages a log in many small ways, and writes each result into a folder: damage.py LOG FOLDER"""

import random
import sys
from pathlib import Path

log = Path(sys.argv[1]).read_bytes()
start, end = log.index(b"tally-dump"), log.index(b"\n", log.index(b"crc32="))
random.seed(1)
damaged = [log[:cut] for cut in range(start + len(b"tally-dump\t"), end)]
damaged += [log[cut:] for cut in range(start + 1, log.index(b"end\t"))]
for place in range(start, end):
    other = random.choice(b"0123456789 \t\nax".replace(log[place:place + 1], b""))
    damaged += [log[:place] + bytes([other]) + log[place + 1:], log[:place] + log[place + 1:]]
lines = log[start:end].split(b"\n")
damaged += [b"\n".join(lines[:i] + lines[i + 1:]) + b"\n" for i in range(len(lines))]
damaged += [b"\n".join(lines[:i + 1] + lines[i:]) + b"\n" for i in range(2, len(lines) - 1)]
for number, text in enumerate(damaged):
    Path(sys.argv[2], f"{number}.tally").write_bytes(text)
