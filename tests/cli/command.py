"""Tests the command's usage, exec, devices, cache and completion as users run them."""

import json
import re
import signal
import unittest

from harness import BUILD, FIXTURES, HEDDLE, LIBRARY, OTHER_VENDOR, PROGRAM, Base

COMMANDS = ("exec", "devices", "build", "run", "tune", "trace", "cache")


class Usage(Base):
    def test_help_goes_to_standard_output(self) -> None:
        for command in COMMANDS:
            self.assertIn(f"\n  {command} ", self.call(HEDDLE, "--help").stdout)
            self.assertIn(f"Usage: heddle {command}", self.call(HEDDLE, command, "--help").stdout)

    def test_every_option_in_the_help_exists(self) -> None:
        for command in COMMANDS:
            text = self.call(HEDDLE, command, "--help").stdout
            for option in re.findall(r"^  (--[a-z-]+)( [A-Z])?", text, re.MULTILINE):
                value = "x=x.npy" if option[0] in ("--save", "--expect") else "1"
                self.call(HEDDLE, command, option[0], *([value] if option[1] else []), "--help")

    def test_colour_only_on_a_terminal(self) -> None:
        self.assertNotIn("\x1b", self.call(HEDDLE, "devices").stdout)
        self.assertIn("\x1b[1mHeddle", self.on_terminal("devices"))
        self.assertNotIn("\x1b", self.on_terminal("devices", "--json"))
        self.environment["NO_COLOR"] = "1"
        self.assertNotIn("\x1b", self.on_terminal("devices"))

    def test_messages_cannot_steer_the_terminal(self) -> None:
        done = self.call(HEDDLE, "build", "a\x1b[2J\rb.cl", status=1)
        self.assertIn("a\ufffd[2J\ufffdb.cl", done.stderr)

    def test_version(self) -> None:
        self.assertRegex(self.call(HEDDLE, "--version").stdout, r"^heddle \d+\.\d+\.\d+\n$")

    def test_wrong_calls_name_the_word(self) -> None:
        for *words, named in [
            ["Usage"],
            ["device", "'device'"],
            ["--json", "'--json'"],
            ["--version", "more", "'more'"],
            ["devices", "--xml", "'--xml'"],
            ["devices", "--json", "-x", "'-x'"],
            ["devices", "--json=yes", "'--json=yes'"],
            ["devices", "gpu", "'gpu'"],
            ["exec", "program"],
            ["exec", "--", "program"],
            ["exec", "--fast", "true", "'--fast'"],
            ["exec", "--trace", "needs a value"],
            ["build", "name the file"],
            ["build", "a.cl", "b.cl", "'b.cl'"],
            ["run", "a.cl", "name the kernel"],
            ["run", "a.cl", "k", "--range"],
            ["tune", "a.cl", "k", "--range", "1", "--limit", "soon", "'soon'"],
            ["trace", "name the trace"],
            ["trace", "a", "--from", "2", "--to", "1", "--from"],
            ["cache", "purge", "'purge'"],
        ]:
            done = self.call(HEDDLE, *words, status=2)
            self.assertIn(named, done.stderr)
            self.assertEqual(done.stdout, "")

    def test_lost_output_is_a_failure(self) -> None:
        done = self.call("sh", "-c", '"$0" devices >/dev/full', HEDDLE, status=1)
        self.assertIn("No space left", done.stderr)


class Exec(Base):
    def test_hides_other_platforms(self) -> None:
        self.register(OTHER_VENDOR)
        self.assertIn("not Heddle", self.call(PROGRAM, status=1).stderr)
        self.call(HEDDLE, "exec", "--", PROGRAM)
        self.assertNotIn("Other", self.call(HEDDLE, "exec", HEDDLE, "devices").stdout)

    def test_arguments_arrive_unchanged(self) -> None:
        words = ["--help", "two words", "", "$HOME", "--"]
        done = self.call(HEDDLE, "exec", "sh", "-c", 'printf "%s\\n" "$@"', "sh", *words)
        self.assertEqual(done.stdout.splitlines(), words)

    def test_ends_as_its_program_does(self) -> None:
        self.call(HEDDLE, "exec", "--", "sh", "-c", "exit 37", status=37)
        self.call(HEDDLE, "exec", "--", "sh", "-c", "kill $$", status=-signal.SIGTERM)

    def test_missing_program(self) -> None:
        done = self.call(HEDDLE, "exec", "--", "./absent", status=1)
        self.assertIn("'./absent': No such file", done.stderr)
        self.write("mine", "#!/bin/sh\n").chmod(0o755)
        self.assertIn("write ./mine", self.refusal("exec", "mine", status=1))


class Devices(Base):
    def test_heddle_is_first_and_listed_once(self) -> None:
        self.assertEqual(self.platforms(), ["Heddle"])
        self.register(OTHER_VENDOR)
        self.assertEqual(self.platforms(), ["Heddle", 'Other "vendor"'])
        self.register(LIBRARY)
        self.assertEqual(self.platforms(), ["Heddle", 'Other "vendor"'])

    def test_details(self) -> None:
        self.register(OTHER_VENDOR)
        own, other = json.loads(self.call(HEDDLE, "devices", "--json").stdout)["platforms"]
        self.assertEqual([(d["id"], d["type"]) for d in own["devices"]], [("0:0", "cpu")])
        name = "C:\\ %s\tG\u00fc"
        expected = {"id": "1:0", "name": name, "type": "gpu", "driver": name}
        self.assertEqual(
            other["devices"], [{**expected, "compute_units": 132, "memory_bytes": 80 << 30}]
        )
        line = f"  1:0  gpu  {name}, 132 compute units, 80.0 GiB\n"
        self.assertIn(line, self.call(HEDDLE, "devices").stdout)

    def test_all_properties(self) -> None:
        device = self.report("devices", "--all")["platforms"][0]["devices"][0]
        self.assertIn(device["name"], device["properties"].values())

    def test_platform_without_devices(self) -> None:
        self.register(OTHER_VENDOR)
        self.environment["OTHER_VENDOR_ERROR"] = "-1"
        self.assertIn("  no devices\n", self.call(HEDDLE, "devices").stdout)

    def test_failing_platform_hides_no_other(self) -> None:
        self.register(OTHER_VENDOR)
        self.environment["OTHER_VENDOR_ERROR"] = "-6"
        done = self.call(HEDDLE, "devices", "--json", status=1)
        self.assertIn("CL_OUT_OF_HOST_MEMORY", done.stderr)
        self.assertEqual(len(json.loads(done.stdout)["platforms"][0]["devices"]), 1)


class Cache(Base):
    def test_show_verify_and_clear(self) -> None:
        cache = self.folder / "cache"
        self.environment["HEDDLE_CACHE"] = str(cache)
        self.assertEqual(self.report("cache")["bytes"], 0)
        self.assertFalse(cache.exists())

        self.call(HEDDLE, "exec", PROGRAM)
        programs, kernels = list(cache.glob("*.program")), list(cache.glob("*.so"))
        own = self.write("cache/notes.so", "the user's")
        found = self.report("cache", "verify")
        self.assertEqual(
            [found[key] for key in ("path", "programs", "kernels", "bytes", "damaged")],
            [str(cache), 1, len(kernels), sum(f.stat().st_size for f in programs + kernels), 0],
        )
        content = bytearray(kernels[0].read_bytes())
        content[len(content) // 2] ^= 1
        kernels[0].write_bytes(content)
        self.assertEqual(self.report("cache", "verify", status=1)["damaged"], 1)
        self.assertEqual([f.exists() for f in (kernels[0], programs[0])], [False, True])

        self.assertIn("removed 1 program ", self.call(HEDDLE, "cache", "clear").stdout)
        self.assertEqual(list(cache.iterdir()), [own])

    def test_says_why_there_is_none(self) -> None:
        self.environment["HEDDLE_CACHE"] = "off"
        self.assertIsNone(self.report("cache")["path"])
        self.environment["HEDDLE_CACHE"] = str(self.write("file", ""))
        self.assertIn("Not a directory", self.refusal("cache", status=1))
        self.environment["HEDDLE_CACHE"] = str(self.vendors)
        self.vendors.chmod(0o777)
        self.assertIn("can write", self.refusal("cache", status=0))


class Completion(Base):
    def complete(self, *words: str) -> list[str]:
        script = """source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
            _heddle "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}" """
        path = FIXTURES.parents[2] / "src/cli/heddle.bash"
        return self.call("bash", "-c", script, path, HEDDLE, *words).stdout.split()

    def test_commands_options_and_kernels(self) -> None:
        self.assertEqual(self.complete("t"), ["tune", "trace"])
        self.assertEqual(self.complete("build", "--e"), ["--explain"])
        self.assertEqual(self.complete("cache", "v"), ["verify"])
        self.assertEqual(self.complete("trace", ""), [])
        self.write("k.cl", "void help() {}\r\n__kernel\r\nvoid one() {} kernel void two(int n) {}")
        self.assertEqual(self.complete("run", "k.cl", ""), ["one", "two"])


class Installed(Base):
    def test_works_where_it_is_put_and_after_a_move(self) -> None:
        prefix = self.folder / "my prefix"
        self.call("cmake", "--install", BUILD, "--prefix", prefix.name)
        self.environment["HEDDLE_CACHE"] = "off"
        self.environment["OCL_ICD_VENDORS"] = str(prefix / "etc/OpenCL/vendors")
        icd = (prefix / "etc/OpenCL/vendors/heddle.icd").read_text()
        self.assertEqual(icd, f"{prefix}/lib/{LIBRARY.name}\n")
        self.call(PROGRAM)
        self.assertTrue((prefix / "share/bash-completion/completions/heddle").is_file())

        moved = prefix.rename(self.folder / "moved")
        link = self.folder / "heddle"
        link.symlink_to(moved / "bin/heddle")
        self.call(link, "exec", "--", PROGRAM)
        self.assertEqual(self.platforms(link), ["Heddle"])
        self.call(link, "solve", "poisson2d:4", "method=lu")

        (moved / "lib" / LIBRARY.name).unlink()
        self.assertIn(LIBRARY.name, self.call(link, "exec", "--", PROGRAM, status=1).stderr)

    def test_staging_folder_stays_out_of_the_icd(self) -> None:
        self.environment["DESTDIR"] = str(self.folder)
        self.call("cmake", "--install", BUILD, "--prefix", "/usr")
        icd = (self.folder / "etc/OpenCL/vendors/heddle.icd").read_text()
        self.assertEqual(icd, f"/usr/lib/{LIBRARY.name}\n")
        self.assertTrue((self.folder / "usr/lib" / LIBRARY.name).is_file())

    def test_uninstalling_leaves_only_what_is_not_ours(self) -> None:
        self.environment["DESTDIR"] = str(root := self.folder / "my root")
        uninstall = "make", "-C", FIXTURES.parents[2], "uninstall", f"BUILD={BUILD}"
        for prefix in "/usr", "/opt/a b":
            self.call("cmake", "--install", BUILD, "--prefix", prefix)
        theirs = self.write("my root/usr/include/heddle/own.h", "")
        self.call(*uninstall, "PREFIX=/usr")
        self.assertTrue((root / "opt/a b/bin/heddle").exists())
        self.call(*uninstall, "PREFIX=/opt/a b")
        self.assertEqual([path for path in root.rglob("*") if not path.is_dir()], [theirs])
        self.assertEqual(list(root.rglob("[hH]eddle")), [theirs.parent])
        self.assertIn("not installed", self.call(*uninstall, status=2).stderr)


if __name__ == "__main__":
    unittest.main()
