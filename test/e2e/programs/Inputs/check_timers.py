"""Checks a JSON export of `count *; time *`, and prints how many functions and paths it holds."""

import json
import sys
from collections import Counter

entries, calls = Counter(), Counter()
timers = []
for record in json.load(sys.stdin)["records"]:
    function = record["name"].partition("/")[2]
    if record["kind"] == "count":
        entries[function] += record["value"]
    elif record["calls"]:
        calls[function] += record["calls"]
        timers.append(record)

wrong = {name: (entries[name], calls[name]) for name in entries | calls
         if entries[name] != calls[name]}
assert not wrong, f"entries and timed calls differ: {wrong}"
assert all(timer["self_ns"] >= 0 for timer in timers)
self_ns = sum(timer["self_ns"] for timer in timers)
root_ns = sum(timer["total_ns"] for timer in timers if len(timer["path"]) == 1)
assert self_ns == root_ns > 0, f"self times sum to {self_ns}, and the roots to {root_ns}"
print("roots:", *sorted(timer["name"] for timer in timers if len(timer["path"]) == 1))
print(f"{len(+calls)} functions on {len(timers)} paths")
