# A partition takes DisableRootJobs from the cluster, unless its own line says otherwise.
#root it is root's jobs that are refused
#conf DisableRootJobs=YES
#conf NodeName=n1 CPUs=4 RealMemory=8000
#conf PartitionName=main Nodes=ALL Default=YES
#conf PartitionName=service Nodes=ALL DisableRootJobs=NO
scontrol create partitionname=later nodes=n1
for partition in main service later; do
  sbatch -H -p "$partition" --wrap true >/dev/null 2>&1 && echo "$partition takes the job" || echo "$partition refuses it"
done
