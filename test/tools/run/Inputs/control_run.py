"""Steps a program under `tally run`. The actor waits for a line of input wherever order matters."""
import json
import os
import pathlib
import pty
import signal
import subprocess
import tempfile
import time
import unittest


def records(dump):
    text = subprocess.run(["tally", "export", "--format", "json", "-"], input=dump, check=True,
                          capture_output=True).stdout
    return {record["name"]: record for record in json.loads(text)["records"]}


def values(dump):
    return {name: record["value"] for name, record in records(dump).items() if record.get("value")}


def windows(dumps):
    return [dump + b"\nend\n" for dump in dumps.split(b"\nend\n")[:-1]]


def meta(dump, key):
    return int(dump.split(f"meta\t{key}\t".encode())[1].split()[0])


def skip_to(stream, text):
    for line in stream:
        if text in line:
            return
    raise EOFError(text)


class Run(unittest.TestCase):
    def setUp(self):
        os.environ["TMPDIR"] = self.scratch = tempfile.mkdtemp(dir=".")
        self.output = pathlib.Path(self.id() + ".tally")

    def tearDown(self):
        self.assertEqual(os.listdir(self.scratch), [])

    def start(self, options, script, **more):
        command = ["tally", "run", "-q", "-o", self.output, *options.split(), "./actor"]
        self.tally = subprocess.Popen(command + script.split(), bufsize=0, stdin=subprocess.PIPE,
                                      stdout=subprocess.PIPE, stderr=subprocess.PIPE, **more)

    def start_streaming(self, options, script):
        """Returns a pipe on which each window arrives once the one after it has closed."""
        reader, writer = os.pipe()
        self.output = f"/dev/fd/{writer}"
        self.start(options, script, pass_fds=[writer])
        os.close(writer)
        return self.enterContext(open(reader, "rb"))

    def answer(self, *lines):
        for line in lines:
            skip_to(self.tally.stdout, line)
            self.tally.stdin.write(b"\n")

    def finish(self, status=0):
        self.tally.wait()
        _, self.errors = self.tally.communicate()
        self.assertEqual(self.tally.returncode, status, self.errors)

    def test_signal_is_passed_on_and_ends_the_repetitions(self):
        self.start("-n 5", "count:n:3 say:ready flush await")
        skip_to(self.tally.stdout, b"ready")
        self.tally.terminate()
        self.finish(-signal.SIGTERM)
        self.assertEqual(values(self.output.read_bytes()), {"n": 3})

    def test_interrupt_from_a_terminal(self):
        pid, terminal = pty.fork()
        if pid == 0:
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            os.execvp("tally", ["tally", "run", "./actor", "count:so-far:3", "say:ready", "await"])
        with open(terminal, "rb") as screen:
            skip_to(screen, b"ready")
            os.write(terminal, b"\x03")
            skip_to(screen, b"so-far")
            self.assertEqual(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]), -signal.SIGINT)

    def test_daemon_is_waited_for(self):
        self.start("", "count:n:1 daemon await count:n:10")
        skip_to(self.tally.stderr, b"waiting for instrumented processes")
        self.tally.stdin.write(b"\n")
        self.finish()
        self.assertEqual(values(self.output.read_bytes()), {"n": 11})

    def test_between(self):
        self.start("-n 2 --between GO STOP",
                   "count:n:1000 gauge:g:5 hist:h:100 hist:h:70 say:STOP say:GO await "
                   "count:n:1 gauge:g:1 hist:h:80 say:STOP await count:n:1000 gauge:g:10 "
                   "say:GO await count:n:20 gauge:g:1 begin:t end:t event:e:4")
        self.answer(*[b"GO", b"STOP", b"GO"] * 2)
        self.finish()
        dumps = self.output.read_bytes()
        first, second, *_ = parts = windows(dumps)
        self.assertEqual([values(part) for part in parts], [{"n": 1}, {"n": 20}] * 2)
        self.assertLess(meta(first, "stop_ns"), meta(second, "start_ns"))
        self.assertEqual(records(first)["g"]["level"], 6)
        histogram = records(first)["h"]
        self.assertEqual([histogram[field] for field in ("count", "sum", "bounds")], [1, 80, True])
        self.assertTrue(histogram["min"] <= 80 <= histogram["max"])

        # Together the windows are two whole runs of 21, each ending at the level 17.
        merged = subprocess.check_output(["tally", "merge", self.output, "-o", "-"])
        self.assertIn(b"runs\t2\n", merged)
        self.assertRegex(merged, rb"count\tn\t42\t.*value.squares=882\b")
        self.assertNotIn(b"loose", merged)
        self.assertNotIn(b"note", merged)
        whole = records(merged)
        self.assertEqual((whole["g"]["level"], whole["t"]["calls"], whole["e"]["sum"]), (34, 2, 8))

    def test_marker_in_pieces_and_on_standard_error(self):
        self.start("--between aab END",
                   "count:n:1000 mumble:aaa await mumble:b say: await count:n:7 warn:END await "
                   "count:n:1000")
        self.assertEqual(b"".join(self.tally.stdout.read(1) for _ in range(3)), b"aaa")
        self.tally.stdin.write(b"\n")
        self.assertEqual(self.tally.stdout.readline(), b"b\n")
        self.tally.stdin.write(b"\n")
        skip_to(self.tally.stderr, b"END")
        self.finish_after_last_line()
        self.assertEqual(values(self.output.read_bytes()), {"n": 7})

    def finish_after_last_line(self):
        self.tally.stdin.write(b"\n")
        self.finish()

    def test_markers_that_come_together_are_noted(self):
        self.start("--between GO STOP", "count:n:1 say:GO,STOP")
        self.finish()
        self.assertIn(b"note\tlate-marker\t1", self.output.read_bytes())

    def test_no_window(self):
        self.start("--between GO STOP", "count:n:1")
        self.finish()
        self.assertIn(b"run 1 is left out: it opened no window with 'GO'", self.errors)
        self.assertFalse(self.output.exists())

    def test_reset_loses_only_its_window(self):
        self.start("--between GO STOP",
                   "hist:h:1 say:GO await reset say:STOP await say:GO await count:n:2")
        self.answer(b"GO", b"STOP", b"GO")
        self.finish()
        self.assertEqual(values(self.output.read_bytes()), {"n": 2})
        self.assertIn(b"note\tlost-window\t1", self.output.read_bytes())

    def test_every(self):
        stream = self.start_streaming("--every 5ms", "count:n:1 await count:n:20")
        dumps = b""
        while b"count\tn\t1" not in dumps:
            dumps += next(stream)
        self.tally.stdin.write(b"\n")
        parts = windows(dumps + stream.read())
        self.finish()
        self.assertEqual([values(part) for part in parts if values(part)], [{"n": 1}, {"n": 20}])
        self.assertEqual([meta(part, "stop_ns") for part in parts[:-1]],
                         [meta(part, "start_ns") for part in parts[1:]])

    def test_warmup(self):
        # An attempt proves nothing if a busy machine did not start the actor within the warm-up.
        for warmup in (0.2, 2, 20):
            began = time.monotonic()
            stream = self.start_streaming(f"--warmup {warmup} --every 5ms",
                                          "count:n:1000 gauge:g:5 say:ready flush await count:n:3")
            skip_to(self.tally.stdout, b"ready")
            was_in_time = time.monotonic() - began < warmup
            dumps = stream.readline()
            self.tally.stdin.write(b"\n")
            dumps += stream.read()
            self.finish()
            if was_in_time:
                break
        self.assertEqual(values(dumps), {"n": 3})
        self.assertEqual(records(dumps)["g"]["level"], 5)


if __name__ == "__main__":
    unittest.main()
