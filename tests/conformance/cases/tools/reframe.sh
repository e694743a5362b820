# What ReFrame asks: the version, nodes one to a line, the default partition, and ends as seconds since 1970.
#accounting
#root reservations are for administrators
#conf NodeName=n[1-3] Sockets=2 CoresPerSocket=2 ThreadsPerCore=1 RealMemory=8000 Features=fast
#conf PartitionName=main Nodes=ALL Default=YES
#conf PartitionName=hidden Nodes=n3 Hidden=YES
srun --version | grep -cE '^slurm(-wlm)? 22\.05\.8'
scontrol create reservation ReservationName=bench StartTime=now+1day Duration=60 Nodes=n3 Users=root Flags=MAINT
scontrol update NodeName=n2 State=DRAIN Reason=fan
scontrol -a show -o nodes | while read -r line; do pick NodeName Partitions ActiveFeatures State <<<"$line"; done
scontrol -a show -o partitions | grep Default=YES | pick PartitionName
scontrol -a show -o reservations bench | pick Nodes Flags
scontrol show hostname 'n[1-2]'

cat >rfm_job.sh <<'SCRIPT'
#!/bin/bash
#SBATCH --job-name="rfm_StreamTest"
#SBATCH --ntasks=2
#SBATCH --ntasks-per-node=2
#SBATCH --ntasks-per-core=1
#SBATCH --ntasks-per-socket=2
#SBATCH --cpus-per-task=1
#SBATCH --output=rfm_job.out
#SBATCH --error=rfm_job.err
#SBATCH --time=0:10:0
#SBATCH --exclusive
#SBATCH --constraint=fast
srun --cpus-per-task=1 printenv SLURM_PROCID | sort
exit 3
SCRIPT
sbatch rfm_job.sh
await_empty
cat rfm_job.out rfm_job.err
sbatch --hint=nomultithread -t 5 -w n2 --wrap true
await eval 'squeue -h -j 2 -o %r | grep -q ReqNodeNotAvail'
squeue -h -j 2 -o '%A|%r'
squeue -h -j 2 -o '%i|%T|%N|%r'
poll() { SLURM_TIME_FORMAT=%s sacct -S "$(date -d yesterday +%F)" -P -j 1,2 -o jobid,state,exitcode,end,nodelist; }
await eval 'poll | grep -q ^2 && ! poll | grep -q RUNNING'
poll | sed -E 's/\|[0-9]{10}\|/|SECONDS|/'
srun --test-only true 2>&1 | grep -o 'partition .*'
