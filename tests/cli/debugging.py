"""Capturing a launch, and stopping in a kernel with gdb."""

import unittest

import numpy as np
from harness import BUILD, FIXTURES, HEDDLE, Base

EVERY_KIND = """
#include "it's here.h"
typedef struct { int a; float b; } pair;
kernel void k(global float4 *out, constant short *in, local int *own, char small, ulong large,
              double real, int2 two, pair p, read_only image2d_t image, sampler_t sampler)
{
    int i = get_global_id(0) - 2;
    own[i % 2] = in[i] * SCALE;
    out[i] += own[i % 2] + small + (float)(large >> 60) + (float)real + two.y + p.a + p.b + EXTRA
              + read_imagef(image, sampler, (float2)(0.3f * i, 0.5f));
}
"""

STEPS = """int twice(int v)
{
    int doubled = 2 * v;
    return doubled;
}
kernel void k(global int *out, int scale)
{
    local int tile[4];
    int id = get_global_id(0);
    float4 colour = (float4)(id, 1, 2, 3);
    tile[id % 4] = id * scale;
    barrier(CLK_LOCAL_MEM_FENCE);
    int sum = tile[3 - id % 4] + id;
    out[id] = twice(sum) + colour.y;
}
"""


class Debugging(Base):
    def setUp(self):
        super().setUp()
        self.environment["HEDDLE"] = str(HEDDLE)

    def debug(self, commands, *words):
        options = [f"-ex={command}" for command in ("set breakpoint pending on", *commands)]
        return self.call("gdb", "-nx", "-batch", *options, "--args", *words).stdout

    def test_a_captured_launch_replays_with_every_kind_of_argument(self):
        self.write("it's here.h", "#define EXTRA 1\n")
        self.write("k.cl", EVERY_KIND)
        shorts = np.array([3, -4, 5, 600], np.int16)
        pixels = np.random.default_rng(1).integers(0, 256, (2, 3, 4), np.uint8)
        np.save(self.folder / "in.npy", shorts)
        np.save(self.folder / "image.npy", pixels)
        np.save(self.folder / "p.npy", np.array([(7, 0.25)], [("a", "i4"), ("b", "f4")]))
        words = [
            "run",
            "k.cl",
            "k",
            "-DSCALE=3",
            "--range",
            "4",
            "--group",
            "2",
            "--offset",
            "2",
            "out=random:4",
            "in=in.npy",
            "own=local:2",
            "small=-7",
            "large=0xf000000000000001",
            "real=0.1",
            "two=1,2",
            "p=p.npy",
            "image=unorm8:image.npy",
            "sampler=filter=linear,address=repeat,coordinates=normalized",
            "--save",
            "out=first.npy",
        ]
        self.call(HEDDLE, "exec", "--capture", "k", HEDDLE, *words)
        saved = (self.folder / "capture-k").rename(self.folder / "moved $here")
        np.testing.assert_array_equal(np.load(saved / "in.npy"), shorts)
        np.testing.assert_array_equal(np.load(saved / "image.npy"), pixels)
        first = np.load(self.folder / "first.npy")
        np.testing.assert_array_equal(np.load(saved / "out.after.npy"), first)
        self.call(saved / "replay", "--save", "out=again.npy")
        np.testing.assert_array_equal(np.load(self.folder / "again.npy"), first)
        np.save(saved / "in.npy", shorts + 1)
        self.call(saved / "replay", status=1)

    def test_a_stored_capture_still_replays(self):
        """The script compares the result with the one that it holds."""
        stored = FIXTURES / "capture-1"
        self.call(stored / "replay", "--save", "out=out.npy")
        expected = np.load(stored / "out.npy") + np.load(stored / "in.npy") * 2.5
        np.testing.assert_allclose(np.load(self.folder / "out.npy"), expected, rtol=1e-6)

    def test_a_later_launch_of_a_binary_is_captured_beside_an_earlier_capture(self):
        binary = BUILD / "tests/check-driver", "binary"
        for launch, folder in ((1, "capture-k"), (3, "capture-k-2")):
            self.call(HEDDLE, "exec", "--check", "--capture", f"k:{launch}", *binary)
            self.assertEqual(np.load(self.folder / folder / "a.npy")[0], launch - 1)
            self.call(self.folder / folder / "replay")
        errors = self.call(HEDDLE, "exec", "--capture", "k:4", *binary).stderr
        self.assertIn("nothing was captured: kernel 'k' had 3 launches", errors)
        for wrong in ("k:0", "k:x", ":1", "k,l"):
            self.call(HEDDLE, "exec", "--capture", wrong, *binary, status=2)

    def test_gdb_stops_on_a_line_and_prints_variables(self):
        self.write("steps.cl", STEPS)
        commands = ["break steps.cl:13 if id == 6", "run"]
        commands += ["print tile", "print colour", "print scale", "delete", "next", "step"]
        commands += ["continue"]
        launch = ["steps.cl", "k", "--range", "8", "--group", "4", "out=zeros:8", "scale=10"]
        output = self.debug(commands, HEDDLE, "run", "--options", "-g -cl-opt-disable", *launch)
        self.assertIn("$1 = {40, 50, 60, 70}\n$2 = {6, 1, 2, 3}\n$3 = 10\n", output)
        self.assertIn("twice (v=56)", output)
        self.assertIn("61, 43, 25, 7, 149, 131, 113, 95", output)

    def test_a_breakpoint_on_a_kernel_is_in_its_body(self):
        self.write("steps.cl", STEPS)
        commands = ["break k", "run", "next", "print id", "kill"]
        launch = ["steps.cl", "k", "--range", "4", "--offset", "4", "out=zeros:8", "scale=10"]
        output = self.debug(
            commands, HEDDLE, "run", "--options", "-g -cl-opt-disable", "--group", "4", *launch
        )
        self.assertRegex(output, r"(?s), k \(out=\w+, scale=10\) at steps.cl:.*\$1 = 4\n")

    def test_gdb_lists_a_source_that_was_only_text(self):
        commands = ["break k", "run", "list", "kill"]
        output = self.debug(commands, HEDDLE, "exec", BUILD / "tests/check-driver", "binary")
        self.assertIn("a[0]++", output)


if __name__ == "__main__":
    unittest.main()
