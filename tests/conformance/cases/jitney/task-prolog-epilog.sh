# TaskProlog and TaskEpilog run as the user round the script; the prolog's output sets variables and prints lines.
#conf TaskProlog=<DIR>/before
#conf TaskEpilog=<DIR>/after
#conf NodeName=n1 CPUs=4 RealMemory=8000
#conf PartitionName=main Nodes=ALL Default=YES
cat >before <<'END'
#!/bin/sh
echo "print before job $SLURM_JOB_ID as $(id -un) in $SLURM_SCRIPT_CONTEXT"
echo "export SCRATCH=/scratch/$SLURM_JOB_ID"
echo "unset SECRET"
echo "this line means nothing"
exit "${REFUSE:-0}"
END
cat >after <<'END'
#!/bin/sh
echo "after job $SLURM_JOB_ID as $(id -un) in $SLURM_SCRIPT_CONTEXT" >&2
END
chmod +x before after
SECRET=x as games sbatch --wrap 'echo "$SCRATCH ${SECRET-unset}"'
await_state 1 COMPLETED
cat slurm-1.out
REFUSE=3 as games sbatch --wrap 'echo the script ran'
await_state 2 FAILED
job 2 ExitCode
grep -oE 'TaskProlog failed|the script ran' slurm-2.out
sinfo -h -o %T | grep -c drain
