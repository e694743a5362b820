# What Open MPI 5's mpirun asks: the allocation from the environment, and one daemon on each of the other nodes.
cat >job.sh <<'SCRIPT'
#!/bin/bash
#SBATCH -N3 -n5 -c2 -o out
echo "$SLURM_JOBID $SLURM_NODELIST $SLURM_TASKS_PER_NODE $SLURM_JOB_CPUS_PER_NODE $SLURM_CPUS_PER_TASK"
srun --ntasks-per-node=1 --kill-on-bad-exit --mpi=none --cpu-bind=none --jobid="$SLURM_JOBID" --nodes=2 \
  --nodelist=n2,n3 --ntasks=2 sh -c 'echo "daemon $SLURM_NODEID on $SLURMD_NODENAME"' | sort
SCRIPT
sbatch --wait job.sh
grep -v 'lacks support for cpu binding' out # as the recorded Slurm did
