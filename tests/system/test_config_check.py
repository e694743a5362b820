"""`jitney config check`, and the files around a slurm.conf."""

from harness import ClusterTest


class ConfigCheck(ClusterTest):
    STARTS_UP = False

    def write(self, name: str, text: str) -> None:
        (self.work / name).write_text(text)

    def report(self, text: str, *options: str) -> str:
        self.write("slurm.conf", text)
        return self.output("jitney", "config", "check", *options, "slurm.conf")

    def mistakes(self, text: str) -> list[str]:
        self.write("slurm.conf", text)
        lines = self.refusal("jitney", "config", "check", "slurm.conf").splitlines()
        return [line.removeprefix("jitney config: error: ") for line in lines]

    def test_partitions_are_counted_and_keys_are_sorted(self):
        report = self.report(self.CONF + "SlurmUser=slurm\nLicenseParameters=x\nKillWait=1\nKillWait=2\n")
        table, honoured, not_needed, not_supported, others, verdict = report.split("\n\n")
        self.assertEqual(table.splitlines()[1].split(), ["main", "2", "8", "default"])
        self.assertRegex(honoured, "(?s)^Honoured:.* RealMemory .* KillWait")
        self.assertRegex(not_needed, "^Not needed here:\n  SlurmUser\n")
        self.assertRegex(not_supported, "^Not supported:\n  slurm.conf:4: LicenseParameters .* is asked$")
        self.assertRegex(others, "^Other warnings:\n  slurm.conf:5: KillWait=1 is overridden")
        self.assertEqual(verdict, "Cluster local would start, with 2 nodes and 2 warnings.")

    def test_quiet_prints_nothing_for_a_usable_file(self):
        self.assertEqual(self.report(self.CONF + "LicenseParameters=x\n", "--quiet"), "")

    def test_passwords_are_not_printed(self):
        self.assertNotIn("hunter2", self.report(self.CONF + "JobCompPass=hunter2\nJobCompPass=hunter22\n"))

    def test_every_mistake_is_listed_without_its_consequences(self):
        self.write("cgroup.conf", "ConstrainCore=yes\n")
        found = self.mistakes("NodeName=n CPUs=many\nPartitionName=p Nodes=n\nKilWait=5\n")
        self.assertEqual([line.split(": ")[0] for line in found], ["slurm.conf:1", "slurm.conf:3", "cgroup.conf:1"])
        self.assertIn("did you mean ConstrainCores?", found[2])

    def test_a_file_that_is_no_configuration_gets_a_short_answer(self):
        found = self.mistakes("Dear diary\n" * 10000)
        self.assertEqual(found[20:], ["further mistakes are left out"])

    def test_a_missing_file_is_named(self):
        self.assertIn("gone.conf: No such file", self.refusal("jitney", "config", "check", "gone.conf"))
        self.assertEqual(
            self.mistakes("\nInclude gone.conf\n"),
            ["slurm.conf:2: cannot include gone.conf: No such file or directory"],
        )

    def test_a_wildcard_that_matches_nothing_is_a_warning(self):
        self.assertIn("slurm.conf:3: no file matches more/*.conf", self.report(self.CONF + "Include more/*.conf\n"))

    def test_a_file_that_includes_itself_is_refused_at_once(self):
        (mistake,) = self.mistakes("Include slurm.conf\n" * 10)
        self.assertIn("does one include itself?", mistake)

    def test_the_cluster_name_is_needed_before_an_include_uses_it(self):
        (mistake,) = self.mistakes("Include %c.conf\nClusterName=late\n")
        self.assertIn("ClusterName before it", mistake)

    def test_utf16_is_named_as_the_cause(self):
        (self.work / "wide.conf").write_text(self.CONF, encoding="utf-16")
        self.assertIn("save it as UTF-8", self.refusal("jitney", "config", "check", "wide.conf"))

    def test_the_plugin_list_is_found_where_the_file_says(self):
        self.write("spank.conf", "required pyxis.so\n")
        report = self.report(self.CONF + "PlugStackConfig=spank.conf\n")
        self.assertIn("spank.conf:1: required pyxis.so is not supported", report)
