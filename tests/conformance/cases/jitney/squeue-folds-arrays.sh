# Waiting tasks share a line whatever holds them back, and short stepped ranges are spelt out.
#conf NodeName=n1 CPUs=2 RealMemory=8000
#conf PartitionName=main Nodes=ALL Default=YES
sbatch -a 1-3 -o /dev/null --wrap 'sleep 100'
await_state 1_2 RUNNING
await_state 1_1 RUNNING
squeue -S i -o '%i %K %t'
squeue -h -j 1_3 -o %i
scancel 1
await_empty
late=$(sbatch --parsable -J late -a 1-9 --begin=now+1day --wrap true)
scontrol hold "${late}_5"
scancel "${late}_[1-2]"
await prints BeginTime,JobHeldAdmin squeue -h -o %r
squeue -h -o %K
squeue -h --array-unique -o '%K %r'
for tasks in 0-8:4 0-12:3 0-15:3 5; do sbatch -Q -H -J held -a $tasks --wrap true; done
squeue -h -n held -o %K
SLURM_BITSTR_LEN=8 squeue -h -n held -o %K
