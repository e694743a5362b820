# What snakemake-executor-plugin-slurm asks: the site's accounts and limits, a run's jobs by their name, and their use.
#accounting
#conf NodeName=n[1-2] CPUs=4 RealMemory=8000
#conf PartitionName=main Nodes=ALL Default=YES MaxTime=2:00:00 DefMemPerCPU=500
#conf PartitionName=long Nodes=n2
#conf PriorityType=priority/multifactor
#conf MinJobAge=300
#conf MaxArraySize=1001
me=$(id -un)
sinfo -o %P
sacctmgr -n -s list user "$me" format=account%256 | xargs
sshare -U --format Account%256 --noheader | xargs
scontrol show config | grep -E '^(MinJobAge|MaxArraySize) '
scontrol show partition | grep '^PartitionName='
scontrol show partition main | pick MaxTime MaxNodes TotalCPUs TotalNodes DefMemPerCPU TRES

run=0b6f5c1e-7d4a-4c53-9a55-3f0e2d1c9b77
submit() { sbatch --parsable --job-name "$run" --comment rule_align --export=ALL -p main -t 10 --requeue -D "$PWD" "$@"; }
submit --output logs-%j.log --ntasks=1 --cpus-per-task=2 --mem-per-cpu 200 --exclude n2 \
  --wrap='echo "echo \$SLURM_JOB_ID \$SLURM_CPUS_ON_NODE" | srun -n1 --cpu-bind=q --cpus-per-task=2 sh -s'
await_state 1 COMPLETED
grep -v 'lacks support for cpu binding' logs-1.log # as the recorded Slurm did
printf '#!/bin/sh\necho $SLURM_ARRAY_TASK_ID $SLURM_ARRAY_TASK_MIN $SLURM_MEM_PER_NODE; exit $((SLURM_ARRAY_TASK_ID - 3))\n' |
  submit --output 'task-%a.log' --mem 300 --array=3-4 /dev/stdin
await_empty
cat task-3.log task-4.log
submit --output /dev/null --mem 100 --clusters=all --wrap 'touch up; exec sleep 600' | cut -d';' -f1
await test -e up

poll() {
  sacct -X --parsable2 --clusters all --noheader --format=JobIdRaw,State --starttime "$(date -d yesterday +%FT%H:00)" \
    --endtime now --name "$run" | sort
}
await prints '1|COMPLETED 2|FAILED 3|COMPLETED 4|RUNNING' eval 'poll | xargs'
poll
squeue --format='%i|%T' --states=all --noheader --name "$run" | sort
sacct -nu "$me" -o Account%20 | sort -u | xargs
sacct -j 1 -n -X -o nodelist%-256 | xargs
sacct -j 1.0 --format=Reason --noheader | cat -A
sacct --name="$run" -j 1 --parsable2 --noheader --format=JobID,JobName,Comment,Elapsed,TotalCPU,NNodes,NCPUS,MaxRSS,ReqMem |
  awk -F'|' '{ print $1, $2, $4 ~ /^00:00:[0-9][0-9]$/, $5 ~ /^00:00[:.][0-9]+$/, $6, $7, $8 ~ /^([0-9.]+[KM]?)?$/, $9 }'
try scancel 4 --clusters=all
await_empty
