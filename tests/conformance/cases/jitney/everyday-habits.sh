# Small things that scripts and administrators count on.
cat >job.sh <<'JOB'
#!/bin/sh
echo "$(basename "$0") $SLURM_JOB_DEPENDENCY"
JOB
sbatch -Q -W -d singleton -o out job.sh
cat out
array=$(sbatch --parsable -H -a '1, 2, 5-7' -J whole --wrap true)
scontrol update JobId="${array}_5" JobName=renamed
squeue -h -j "$array" -o '%j %K' | sort
scancel "$array"
running=$(occupy -w n1)
await_state "$running" RUNNING
scontrol hold "$running"
job "$running" JobState Reason
scontrol update NodeName=n[1-2] State=FAIL Reason=disk
sinfo -hN -n n[1-2] -o '%N %t %T %E'
sinfo -h -t fail -o %N
sinfo -h -t drain -o %N
node n2 State
scontrol update NodeName=n2 State=DRAIN Reason=disk
node n2 State
try scontrol show federation
scontrol create PartitionName=new
scontrol show partition new | pick MinNodes
