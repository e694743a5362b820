"""make install and uninstall, and what they put in place."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("JITNEY_BIN", ROOT / "build/bin")).parent


class Installing(unittest.TestCase):
    def setUp(self):
        self.prefix = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def make(self, *words):
        command = ["make", "-s", "-C", ROOT, "--old-file=all", f"BUILD={BUILD}", f"PREFIX={self.prefix}", *words]
        return subprocess.run(command, env={"PATH": os.environ["PATH"]}, capture_output=True, text=True)

    def install(self, *words):
        done = self.make("install", *words)
        self.assertEqual(done.returncode, 0, done.stderr)

    def files(self):
        return sorted(path for path in self.prefix.rglob("*") if not path.is_dir())

    def test_every_program_is_installed_and_uninstalled(self):
        self.install()
        self.assertCountEqual(os.listdir(self.prefix / "bin"), os.listdir(BUILD / "bin"))
        self.make("uninstall")
        self.assertEqual(self.files(), [])

    def test_destdir_is_written_to_and_named_in_no_unit(self):
        self.install(f"DESTDIR={self.prefix}", "PREFIX=/opt/x")
        unit = (self.prefix / "opt/x/lib/systemd/system/jitney-broker.service").read_text()
        self.assertIn("ExecStart=/opt/x/bin/jitney ", unit)

    def test_a_real_slurms_commands_are_left_alone(self):
        real = self.prefix / "bin/sbatch"
        real.parent.mkdir()
        real.write_text("Slurm's")
        self.assertIn("is not Jitney's", self.make("install").stderr)
        self.make("uninstall")
        self.assertEqual(self.files(), [real])

    def test_every_command_has_a_manual_page_with_all_of_its_options(self):
        self.install()
        for command in (path for path in (self.prefix / "bin").iterdir() if path.is_symlink()):
            page = (self.prefix / f"share/man/man1/{command.name}.1").read_text().replace("\\-", "-")
            options = re.findall(r"--[a-z-]+", subprocess.check_output([command, "--help"], text=True))
            self.assertEqual([option for option in options if option not in page], [], command.name)
        pages = self.prefix / "share/man/man1"
        self.assertIn("SBATCH_PARTITION", (pages / "sbatch.1").read_text())
        self.assertIn("expires", (pages / "jitney-key.1").read_text())
        if shutil.which("groff"):
            done = subprocess.run(["groff", "-k", "-man", "-ww", "-z", *pages.iterdir()], capture_output=True)
            self.assertEqual(done.stderr, b"")

    def test_systemd_finds_no_fault_in_the_units(self):
        if not shutil.which("systemd-analyze"):
            self.skipTest("systemd-analyze is not installed")
        self.install()
        units = sorted((self.prefix / "lib/systemd/system").iterdir())
        done = subprocess.run(["systemd-analyze", "verify", *units], capture_output=True, text=True)
        self.assertEqual((len(units), done.returncode), (3, 0), done.stderr)
        self.assertNotIn("jitney", done.stderr)

    def test_bash_completes_commands_and_their_options(self):
        self.install()
        script = '. "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _jitney "$1" "${!#}"; echo "${COMPREPLY[*]}"'
        completion = self.prefix / "share/bash-completion/completions/jitney"
        for words, expected in (["stat"], "status"), (["down", "--k"], "--keep-jobs"), (["down", "--y"], "--yes"):
            command = ["bash", "-c", script, completion, self.prefix / "bin/jitney", *words]
            self.assertEqual(subprocess.check_output(command, text=True).strip(), expected)
