# A hidden partition, its nodes and its jobs are left out for users, unless they give -a or name the job.
#conf NodeName=n[1-2] CPUs=4 RealMemory=8000
#conf PartitionName=main Nodes=n1 Default=YES
#conf PartitionName=secret Nodes=n2 Hidden=YES
sbatch -H --wrap true
sbatch -H -p secret --wrap true
for kind in partition node job; do
  echo "$kind: $(as games scontrol -o show $kind | cut -d' ' -f1 | paste -sd' ')"
  echo "$kind -a: $(as games scontrol -ao show $kind | cut -d' ' -f1 | paste -sd' ')"
  echo "$kind, to root: $(scontrol -o show $kind | cut -d' ' -f1 | paste -sd' ')"
done
try as games scontrol show partition secret
as games scontrol show job 2 | pick JobId
