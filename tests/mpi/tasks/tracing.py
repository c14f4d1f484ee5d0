"""The example's result, and the traces of its ranks. Usage: tracing.py HEDDLE EXAMPLE"""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

HEDDLE, EXAMPLE = sys.argv[1:]
LAUNCH = Path(__file__).resolve().parents[1] / "launch"


def report(*paths: Path) -> Any:
    return json.loads(subprocess.check_output([HEDDLE, "trace", "--json", "--no-svg", *paths]))


class Traces(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def test_ranks_share_a_file(self) -> None:
        path = self.folder / "t.json"
        printed = subprocess.check_output(
            [LAUNCH, "3", EXAMPLE], env=os.environ | {"HEDDLE_TRACE": str(path)}
        )
        self.assertEqual(int(printed.split()[-1]), sum(i * i for i in range(16000)))
        merged = report(path)
        self.assertEqual(
            {row["name"] for row in merged["rows"] if "messages" in row["name"]},
            {f"rank {rank}: messages" for rank in range(3)},
        )
        totals = {total["name"]: total for total in merged["totals"]}
        self.assertEqual(totals["fill"]["count"], 16)
        self.assertEqual((totals["to rank 0"]["count"], totals["from rank 2"]["bytes"]), (2, 8))

    def test_a_rank_takes_on_the_clock_of_the_file(self) -> None:
        """The first writer seems to be on a machine that was started an hour earlier."""
        path = self.folder / "t.json"
        script = f"""
import json, re, subprocess, time
text = open({str(path)!r}).read()
shift = lambda found: str(int(found[0]) - 3600_000_000)
open({str(path)!r}, "w").write(re.sub(r'(?<="clock_us":)[0-9]+', shift, text))
subprocess.run({[str(LAUNCH), "1", EXAMPLE]!r}, check=True)
events = json.load(open({str(path)!r}))["traceEvents"]
print(max(event.get("ts", 0) for event in events) / 1e6 - time.monotonic())
"""
        command = [HEDDLE, "exec", "--trace", str(path), sys.executable, "-c", script]
        self.assertAlmostEqual(float(subprocess.check_output(command).split()[-1]), 3570, delta=30)

    def test_files_of_several_machines_are_merged_by_the_time_of_day(self) -> None:
        for name, clock, start in (("a", 1_000_000, 500), ("b", 9_000_000, -7_999_400)):
            event = {"ph": "X", "cat": "task", "name": name, "ts": start, "dur": 300}
            event["pid"] = ord(name)
            trace = {"traceEvents": [event], "otherData": {"clock_us": clock}}
            (self.folder / name).write_text(json.dumps(trace))
        merged = report(self.folder / "a", self.folder / "b")
        self.assertEqual((merged["records"], len(merged["rows"])), (2, 2))
        self.assertAlmostEqual(merged["seconds"], 400e-6)
        self.assertAlmostEqual(merged["overlap_seconds"], 200e-6)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
