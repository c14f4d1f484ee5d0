"""Usage: checks.py HEDDLE DRIVER. Checks find each seeded bug once, and nothing else."""

import os
import re
import subprocess
import sys
import unittest
from pathlib import Path

HEDDLE, DRIVER = sys.argv[1:3]
FAULTS = Path(__file__).with_name("faults.cl")
BENCH = Path(__file__).resolve().parents[3] / "bench"


def run(scene, words=None):
    prefix = [] if words is not None else [HEDDLE, "exec", "--check", "--"]
    done = subprocess.run(
        [*prefix, DRIVER, scene],
        env={**os.environ, "HEDDLE_CHECK": words or ""},
        capture_output=True,
        text=True,
        check=False,
    )
    reports = re.findall(r"^heddle: check: (?!\d+ fault)(.*)", done.stderr, re.MULTILINE)
    return done.returncode, reports, done.stderr


def marks(sign):
    """The patterns by line. Those with "?" are the ends of one race; either may be first."""
    lines = FAULTS.read_text().splitlines()
    found = ((n, re.match(rf"\s*//\{sign} (.*)", line)) for n, line in enumerate(lines))
    return {n: match[1] for n, match in found if match}


class Checks(unittest.TestCase):
    def test_each_seeded_bug_is_reported_once_at_its_line(self):
        status, reports, errors = run(FAULTS)
        self.assertEqual(status, 1, errors)
        wanted, either = marks("!"), marks("?")
        self.assertGreaterEqual(len(wanted), 30)
        for report in reports:
            line = int(re.search(r"', line (\d+): ", report)[1])
            with self.subTest(report):
                self.assertRegex(report, wanted.pop(line, None) or either.pop(line, "no report"))
        self.assertEqual(wanted, {})
        self.assertEqual(len(either), 2)
        self.assertIn("| a[G + 1] = 1;\n", errors)
        self.assertIn(f"{len(reports)} faults found", errors)

    def test_the_yardstick_raises_no_alarm(self):
        workloads = sorted((BENCH / "workloads").glob("*.cl"))
        lines = (BENCH / "checks/launches.txt").read_text().splitlines()[1:]
        launches = {name: words for name, _, *words in map(str.split, lines)}
        self.assertEqual(list(launches), [path.stem for path in workloads])
        env = {**os.environ, "LSAN_OPTIONS": "detect_leaks=0"}  # the command frees nothing at exit
        for path, words in zip(workloads, launches.values(), strict=True):
            command = [HEDDLE, "exec", "--check", "--", HEDDLE, "run", path, *words]
            done = subprocess.run(command, env=env, capture_output=True, text=True, check=False)
            self.assertEqual((done.returncode, done.stderr), (0, ""), path.stem)

    def test_only_the_chosen_kinds_are_reported(self):
        status, reports, errors = run(FAULTS, "barriers")
        self.assertEqual(status, 1, errors)
        self.assertEqual([report[:17] for report in reports], ["divergent barrier"] * 5)

    def test_the_hosts_mistakes(self):
        for scene, patterns in {
            "mapped": ["mapped buffer.*work-item 16 writes 4 bytes at offset 192 of argument 'a'"],
            "released": ["in kernel 'k': argument 'a' was released", "given to clSetKernelArg"],
            "write-only": ["work-item 0 reads .* 0 of argument 'a', which is CL_MEM_WRITE_ONLY"],
            "shared": ["work-item 16 writes .* 192 of .*, whose allocation is from -64 to 192"],
        }.items():
            status, reports, errors = run(scene)
            self.assertEqual((status, len(reports)), (1, len(patterns)), errors)
            for report, pattern in zip(reports, patterns, strict=True):
                self.assertRegex(report, pattern)

    def test_without_a_fault_or_without_checks_the_status_stays(self):
        self.assertEqual(run("nothing")[:2], (0, []))
        self.assertEqual(run("mapped", "0")[:2], (0, []))
        self.assertEqual(run("mapped", "off")[:2], (0, []))

    def test_a_wrong_word_is_named_and_checks_everything(self):
        status, reports, errors = run("mapped", "rcaes")
        self.assertEqual((status, len(reports)), (1, 1))
        self.assertIn("no word 'rcaes'", errors)


unittest.main(argv=sys.argv[:1])
