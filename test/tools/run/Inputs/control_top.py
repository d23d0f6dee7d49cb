"""Uses `tally top` in a tmux of its own, on a program that counts when it is told to."""
import os
import re
import subprocess
import tempfile
import time

PATIENCE = 60
HOSTILE = "\x1b[2J\x1b]0;title\x07"


def tmux(*arguments):
    return subprocess.check_output(["tmux", "-u", "-f", os.devnull, "-S", socket, *arguments],
                                   text=True)


def expect(pattern):
    """Waits for the screen, with its spaces squeezed, to match."""
    deadline = time.monotonic() + PATIENCE
    while True:
        lines = tmux("capture-pane", "-p").splitlines()
        screen = "\n".join(" ".join(line.split()) for line in lines)
        if match := re.search(pattern, screen):
            return match
        assert time.monotonic() < deadline, f"no {pattern!r} in:\n{screen}"
        time.sleep(0.02)


def press(*keys):
    tmux("send-keys", *keys)


def use_top(actor):
    tmux("new-session", "-d", "-x", "80", "-y", "12",
         "tally top --every 20ms live.tally; echo status $?; read line")
    expect(r"live.tally: running, 5 of 5 rows\nv PER SECOND TOTAL KIND NAME\n"
           r"0 900 count zebra\n0 30 count apple\n0 30 count apple/core\n0 4 gauge queue\n"
           r"0 1 count \\x1b\[2J\\x1b\]0;title\\x07\n")

    press("n")
    expect(r"\^ NAME\n.*title.*\n.* apple\n.* apple/core\n.* queue\n.* zebra\n")
    press("n")
    expect(r"v NAME\n.* zebra\n.* queue\n")
    press("/", "CORq", "BSpace", "Enter")
    expect(r"1 of 5 rows\n.*\n0 30 count apple/core\n\n")
    press("Escape")
    expect("5 of 5 rows")

    actor.stdin.write(b"\n")
    press("r")
    expect(r"v PER SECOND.*\n[1-9]\d* \d+ count apple\n[1-9]\d* \d+ count apple/seed\n0 900 ")
    press("p")
    frozen = expect(r"\(paused\).*\n.*\n.*\n")[0]
    actor.kill()
    actor.wait()
    expect(re.escape(frozen))
    press("p")
    expect(r"live.tally: killed, .*\n.*\n0 \d+ count ")
    press("q")
    expect("status 0")


def switch_in_top():
    tmux("new-session", "-d", "-x", "100", "-y", "12", "tally top --every 20ms standby.tally")
    expect(r"0 of 0 rows, 0 of 2 on standby are on(.|\n)*o on O off")
    press("o", "*/step", "Enter")
    expect(r"1 of 2 on standby are on\n.*\n.*\n[1-9][\d.]* \d+ count entry/step\n"
           r"(.|\n)*switched on 1")
    press("O", "Enter")
    expect(r"0 of 2 on standby are on\n.*\n.*\noff \d+ count entry/step\n")


def watch(command, live_file, use):
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0,
                          env={"TALLY_LIVE": "1", "TALLY_FILE": live_file}) as actor:
        actor.stdout.readline()
        try:
            use(actor)
        finally:
            actor.kill()
            tmux("kill-server")


with tempfile.TemporaryDirectory() as folder:
    socket = f"{folder}/tmux"
    script = ["count:zebra:900", "count:apple/core:30", "gauge:queue:4", f"count:{HOSTILE}:1",
              "say:ready", "flush", "await", "spin:apple/seed"]
    watch(["./actor", *script], "live.tally", use_top)
    socket = f"{folder}/other"
    watch(["./stepper"], "standby.tally", lambda _: switch_in_top())
