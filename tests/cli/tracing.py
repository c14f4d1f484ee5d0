"""Tests the traces that the device writes, and `heddle trace`."""

import itertools
import json
import random
import re
import unittest
from typing import Any
from xml.etree import ElementTree

from harness import FIXTURES, HEDDLE, PROGRAM, Base

STORED = (FIXTURES / "trace-1.json").read_text()
SVG = "{http://www.w3.org/2000/svg}"


def event(name: str, row: int, start: float, length: float) -> dict[str, Any]:
    return {"ph": "X", "cat": "kernel", "name": name, "tid": row, "ts": start, "dur": length}


class Recording(Base):
    def records(self, category: str) -> list[Any]:
        events = json.loads((self.folder / "t.json").read_text())["traceEvents"]
        return [e for e in events if e.get("cat") == category]

    def test_unmodified_programs_add_up_and_a_new_run_starts_afresh(self) -> None:
        self.call(HEDDLE, "exec", "--trace", "t.json", PROGRAM)
        once = len(self.records("kernel"))
        self.assertGreater(once, 0)
        self.assertTrue(all(e["args"]["bytes"] > 0 for e in self.records("transfer")))
        script = 'cd /; "$0"; "$0" & "$0"; wait'
        self.call(HEDDLE, "exec", "--trace", "t.json", "sh", "-c", script, PROGRAM)
        self.assertEqual(len(self.records("kernel")), 3 * once)
        self.assertEqual(len({e["pid"] for e in self.records("kernel")}), 3)

    def test_each_launch_once_and_in_the_stored_form(self) -> None:
        self.environment["HEDDLE_TRACE"] = "t.json"
        values = ["--range=64", "--group=8", "x=zeros:64", "shared=local:8", "--repeat=3"]
        self.call(HEDDLE, "run", FIXTURES / "kernels.cl", "reverse", *values)
        launches = self.records("kernel")
        self.assertEqual(
            [(e["name"], e["args"]["range"], e["args"]["group"]) for e in launches],
            [("reverse", [64], [8])] * 3,
        )
        self.assertEqual({e["args"]["thread"] for e in launches}, {launches[0]["pid"]})
        self.assertIn(
            ("read", 256), [(e["name"], e["args"]["bytes"]) for e in self.records("transfer")]
        )
        stored = next(e for e in json.loads(STORED)["traceEvents"] if e.get("cat") == "kernel")
        self.assertEqual(launches[0].keys(), stored.keys())
        self.assertEqual(launches[0]["args"].keys(), stored["args"].keys())
        fresh = (self.folder / "t.json").read_text()
        head = re.sub(r',"clock_us":[0-9]+', "", fresh.splitlines()[0])
        self.assertEqual(head, STORED.splitlines()[0])

    def test_a_file_that_cannot_be_written(self) -> None:
        self.assertIn("No such", self.refusal("exec", "--trace", "no/t.json", "true", status=1))
        self.environment["HEDDLE_TRACE"] = "/dev/null"
        self.assertIn("not a regular file", self.refusal("exec", PROGRAM, status=0))


class Summary(Base):
    def test_reads_version_1_however_it_is_laid_out(self) -> None:
        for text in (
            STORED,
            "\ufeff" + STORED.replace("\n", "\r\n"),
            json.dumps(json.loads(STORED), indent=1, sort_keys=True),
            json.dumps(json.loads(STORED)["traceEvents"][::-1]),
        ):
            report = self.report("trace", self.write("t.json", text))
            self.assertEqual(
                [report[k] for k in ("records", "seconds", "busy_seconds", "overlap_seconds")],
                [6, 0.01, 0.0065005, 0.001],
            )
            keys = ("name", "kind", "count", "seconds", "queued_seconds", "bytes")
            self.assertEqual(
                [tuple(total[k] for k in keys) for total in report["totals"]],
                [
                    ('frame "<a>" & \x1b', "span", 1, 0.01, 0, 0),
                    ("blur", "kernel", 2, 0.0050005, 0.001, 0),
                    ("write", "transfer", 2, 0.0025, 0.00004, 8192),
                    ("blur", "compile", 1, 0.0008, 0, 0),
                ],
            )
            self.assertEqual(
                [(row["name"], row["busy_seconds"]) for row in report["rows"]],
                [("Heddle queue 1", 0.0025), ("Heddle queue 2", 0.0050005), ("main thread", 0.01)],
            )

    def test_overlaps_name_the_kinds(self) -> None:
        text = self.call(HEDDLE, "trace", self.write("t.json", STORED)).stdout
        self.assertIn("kernel blur and transfer write\n", text)

    def test_overlaps_against_counting_each_microsecond(self) -> None:
        draw = random.Random(3)
        events = [
            event(draw.choice("abcd"), i, draw.randrange(900), draw.randrange(40))
            for i in range(80)
        ]
        report = self.report("trace", self.write("t.json", json.dumps(events)))
        running = [
            sorted(e["name"] for e in events if e["ts"] <= t < e["ts"] + e["dur"])
            for t in range(1000)
        ]
        self.assertEqual(round(1e6 * report["busy_seconds"]), sum(len(r) > 0 for r in running))
        self.assertEqual(round(1e6 * report["overlap_seconds"]), sum(len(r) > 1 for r in running))
        pairs = [pair for r in running for pair in set(itertools.combinations(r, 2))]
        self.assertEqual(
            {
                tuple(sorted((o["first"], o["second"]))): round(1e6 * o["seconds"])
                for o in report["overlaps"]
            },
            {pair: pairs.count(pair) for pair in pairs},
        )

    def test_bad_files_name_the_cause(self) -> None:
        for text, cause in [
            ("", "no trace"),
            ('{"a": 1}', "no trace"),
            ("name,start\n", "not JSON"),
            ("[" * 10000, "nests"),
            (STORED.replace('trace":1', 'trace":2'), "version 2"),
            (json.dumps([event("a", 1, 0, -1)]), '"dur"'),
            (json.dumps([event("a", 1, 1e300, 1)]), "out of range"),
        ]:
            self.assertIn(cause, self.refusal("trace", self.write("t.json", text), status=1))
        self.assertIn("No such", self.refusal("trace", "absent", status=1))
        cut = self.write("t.json", STORED[:-50])
        self.assertIn("cut short; showing its 5 ", self.refusal("trace", cut, status=0))
        self.assertIn("replace", self.refusal("trace", cut, "--svg", "t.json", status=2))
        self.assertIn("writes SVG", self.refusal("trace", cut, "--svg", "t.pdf", status=2))
        self.assertEqual(self.report("trace", self.write("t.json", "[]"))["records"], 0)


class Picture(Base):
    def bars(self, *words: str) -> dict[str, tuple[float, float]]:
        self.assertNotIn("\x1b", self.call(HEDDLE, "trace", "t.json", *words).stdout)
        return {
            title.text or "": (float(bar.attrib["x"]), float(bar.attrib["width"]))
            for bar in ElementTree.parse(self.folder / "t.svg").iter(f"{SVG}rect")
            for title in bar
        }

    def test_bars_are_to_scale_and_names_stay_text(self) -> None:
        self.write("t.json", STORED)
        bars = self.bars()
        left, _ = bars['frame "<a>" & \ufffd, 10.0 ms']
        self.assertEqual(bars["blur, 2.00 ms"], (left + 200, 199.5))
        bars = self.bars("--from", "1", "--to", "5")
        self.assertEqual(bars["blur, 2.00 ms"], (left + 250, 499.5))
        self.assertNotIn("blur, 3.00 ms", bars)

    def test_many_records_give_a_small_picture(self) -> None:
        events = [event(f"k{i % 300}", i % 4, 3 * i, 1 + i % 11) for i in range(100000)]
        self.assertEqual(
            self.report("trace", self.write("t.json", json.dumps(events)))["records"], 100000
        )
        self.assertLess((self.folder / "t.svg").stat().st_size, 200000)
        paths = ElementTree.parse(self.folder / "t.svg").iter(f"{SVG}path")
        self.assertEqual(
            len({p.attrib["d"].split()[1].split("h")[0] for p in paths if "fill" in p.attrib}), 4
        )

    def test_lanes_of_a_queue_are_one_row(self) -> None:
        report = self.report("trace", self.write("t.json", STORED.replace("queue 2", "queue 1")))
        row = {"name": "Heddle queue 1", "count": 4, "busy_seconds": 0.0065005}
        self.assertEqual(report["rows"][0], row)


if __name__ == "__main__":
    unittest.main()
