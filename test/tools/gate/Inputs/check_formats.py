"""Compares two dumps in each format for programs, and reads the results as their consumers do."""

import html
import json
import re
import subprocess

NAMES = ["a|b", "`tick``s`", "<img src=x>", "[link](http://x.test)", "@someone #1", "**bold** _x_",
         "&amp;", "</details>", " spaced ", "$x$ ~~y~~ :smile:", "www.x.test"]
RULE = "count call:\"'*a*' <b> `c` www.x.test @someone\""


def write_dump(path, lines):
    with open(path, "w") as file:
        file.write("\n".join(["tally-dump\t1", "runs\t1", *lines, "end\n"]))


def diff(*options):
    result = subprocess.run(["tally", "diff", "old.tally", "new.tally", "--fail-above", "7%",
                             "--allow-missing", "--follow-renames", *options],
                            stdout=subprocess.PIPE, text=True)
    assert result.returncode == 1, result
    return result.stdout


def side(count, function):
    return ["file\t1\t/src/<u>|.c", f"count\tentry/{function}\t{count // 10}\tat=1:3\thash=5",
            f"count\tswitch/f/1/case=2\t{count}\tenumerator=BUSY",
            f"count\tback\\\\|slash\t{count}", f"count\tline\\nbreak\t{count}",
            *(f"count\t{name}\t{count}" for name in NAMES)]


write_dump("old.tally", [f"rule\t{RULE}\t1", "count\tcall/gone\t4", *side(100, "read")])
write_dump("new.tally", side(150, "load"))

page = subprocess.run(["cmark-gfm", "--unsafe", "-e", "table", "-e", "autolink", "-e",
                       "strikethrough"], input=diff("--format", "markdown", "--all"),
                      stdout=subprocess.PIPE, text=True, check=True).stdout
assert page.startswith("<h3>Gate failed"), page
tags = set(re.findall(r"<(\w+)", page))
assert tags == set("h3 p strong code table thead tbody tr th td details summary".split()), tags
codes = [html.unescape(code) for code in re.findall(r"<code>(.*?)</code>", page)]
for name in [*NAMES, "switch/f/1/case=2 (BUSY)", r"back\x5c|slash", r"line\nbreak",
             "/src/<u>|.c:3"]:
    assert name in codes, (name, codes)
prose = re.sub(r"<code>.*?</code>", "", page)
assert "@" not in prose and "www" not in prose, prose
assert all(row.count("<td") in (0, 3, 7) for row in page.split("<tr>")), page

report = json.loads(diff("--format", "json"))
assert (report["gate"], report["old_runs"], report["new_runs"]) == ("failed", 1, 1)
assert report["renames"] == [{"old": "read", "new": "load", "uncertain": False}]
assert len(report["lost"]) == 1 and RULE in report["lost"][0]
changes = {change["name"]: change for change in report["changes"]}
assert set(NAMES) | {"back\\|slash", "line\nbreak"} <= set(changes)
assert changes["entry/load"] == {
    "kind": "count", "name": "entry/load", "field": "value", "total": False,
    "old_name": "entry/read", "file": "/src/<u>|.c", "line": 3, "old": 10, "new": 15, "change": 5,
    "percent": 50, "spread_percent": None, "evidence": "no-spread", "uncertain": False,
    "limit_percent": 7, "fails": True}, changes["entry/load"]
assert (changes["call/gone"]["new"], changes["call/gone"]["change"]) == (None, -4)
assert changes["switch/f/1/case=2"]["enumerator"] == "BUSY"

# A comment on GitHub holds 65,536 characters.
for path, count in ("old.tally", 1), ("new.tally", 2):
    write_dump(path, [f"count\tentry/{'long' * 400}{i}\t{count}" for i in range(300)])
assert diff("--format", "markdown", "-o", "comment.md") == ""
assert 1000 < len(open("comment.md").read()) < 65536
