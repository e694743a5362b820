# A job learns what only its node knows, and gets a TMPDIR that it can use.
cat >job.sh <<'END'
#!/bin/bash
echo "$SLURMD_NODENAME $HOSTNAME $SLURM_TOPOLOGY_ADDR $SLURM_TOPOLOGY_ADDR_PATTERN $ENVIRONMENT"
echo "own id: $((SLURM_TASK_PID == $$)), own niceness: $((SLURM_PRIO_PROCESS == $(nice)))"
[[ $0 == *slurm_script ]] && echo "runs from the spool"
[ -w "$TMPDIR" ] && echo "$TMPDIR"
END
env -u TMPDIR sbatch -w n2 job.sh
TMPDIR=$PWD/made sbatch job.sh
TMPDIR=/proc/none sbatch job.sh
await_empty
cat slurm-1.out
tail -qn1 slurm-2.out slurm-3.out
