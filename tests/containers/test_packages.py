"""Each way of installing, in a clean container."""

from engine import BASE, PACKAGES, EngineTest

RUN_A_JOB = """
cd /tmp
jitney up >&2
$sbatch --quiet --wait --output out --wrap 'echo it ran'
jitney down >&2
cat out
"""


class Packages(EngineTest):
    def test_make_install_works_with_the_checkout_gone(self):
        script = "make -s install >&2; cd /; rm -r /src; sbatch=sbatch" + RUN_A_JOB
        self.assertEqual(self.once("jitney-build", script), "it ran")

    def test_the_tarball_runs_from_any_folder_without_root(self):
        script = """
        mkdir '/tmp/any folder'
        tar -C '/tmp/any folder' -xf /packages/jitney-*.tar.gz
        PATH='/tmp/any folder/jitney/bin':$PATH sbatch=sbatch"""
        self.assertEqual(self.once(BASE, script + RUN_A_JOB, PACKAGES, "--user=nobody"), "it ran")

    def test_the_first_deb_sits_beside_slurm_and_the_second_replaces_it(self):
        script = f"""
        apt() {{ apt-get -qq --no-install-recommends "$@" >&2; }}
        apt update
        apt install /packages/jitney_*.deb slurm-client
        sbatch='jitney sbatch' {RUN_A_JOB}
        apt install /packages/jitney-slurm-commands_*.deb
        sbatch=sbatch {RUN_A_JOB}
        jitney up >&2
        apt purge jitney
        ls /usr/bin/jitney* /usr/bin/sbatch /var/lib/jitney/run/up 2>/dev/null || true
        """
        printed = self.once(BASE, script, PACKAGES, "--network=host", "--env=DEBIAN_FRONTEND=noninteractive")
        self.assertEqual(printed, "it ran\nit ran")
