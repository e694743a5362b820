# What Open OnDemand asks: fifty fields from squeue with a separator of its own, the site, and the history.
# It also asks for ExcNodes, which 22.05 lacks: see jitney/newer-options.
#accounting
#root --priority is for administrators
#conf GresTypes=nvme
#conf AccountingStorageTRES=gres/nvme
#conf AccountingStorageEnforce=associations
#conf NodeName=n[1-2] CPUs=4 RealMemory=8000 Features=fast Gres=nvme:2
#conf PartitionName=main Nodes=ALL Default=YES
us=$'\x1f'
cluster=$(scontrol show config | awk '$1 == "ClusterName" { print $3 }')
plain() { sed -E "s/[0-9]{4}-[0-9-]{5}T[0-9:]{8}/TIME/g; s|$PWD|DIR|g; s/\b$cluster\b/CLUSTER/g" | tr "$us" '|'; }
submit() { printf '#!/bin/bash\necho "A=$A B=$B C=$C" >seen.$SLURM_JOB_ID\nexec sleep 600\n' | sbatch "$@" --parsable -M "$cluster" | plain; }
export A=1 B=2 C=3
submit -H --no-requeue -D "$PWD" --mail-user ann@example.org --mail-type BEGIN,END -J sys/dashboard/jupyter \
  -i /dev/null -o out.log -e err.log -p main --priority 100 -A root -t 01:00:00 --qos normal -n 2 --mem 1000 --export A,B
submit --requeue --begin 2099-01-01T10:00:00 -a 1-3 -d afterany:1 -t 10 --mem 100 --priority 50 --export NONE

fields=$(for field in Account JobID BatchHost MinCpus NumCPUs MinTmpDisk NumNodes EndTime Dependency Feature ArrayJobID \
  GroupName GroupID OverSubscribe Sockets JobArrayID Cores Name Threads Comment ArrayTaskID TimeLimit MinMemory \
  ReqNodes NodeList Command Contiguous QOS Partition Reason StartTime StateCompact State UserName UserID Reservation \
  SubmitTime WCKey Licenses CoreSpec Nice SchedNodes SCT WorkDir tres-alloc tres-per-node; do printf '%s:%s,' $field "$us"; done)
poll() { squeue --all --states=all --noconvert -O "$fields" "$@" -M "$cluster" | plain; }
poll -j 1
try scontrol release 1 -M "$cluster"
await test -s seen.1
cat seen.1
await_reason 2 Dependency
poll -u root | sort
squeue -j 1 -O "TimeLeft:$us,TimeUsed:$us,PriorityLong:$us," -M "$cluster" | plain | sed -E 's/[0-9][0-9:]*/N/g'
try scontrol hold 2 -M "$cluster"
squeue --all --states=all -j 99 -O "JobID:$us," -M "$cluster" 2>&1 >/dev/null | grep -c 'Invalid job id specified'

sinfo '-aho %F/%C' -M "$cluster" | plain
sinfo -ahNO nodehost:100,gres:512,gresused:512,statelong -M "$cluster" | awk '{ print NF, $2, $4 }'
sinfo -ho "%c$us%f" -M "$cluster" | plain
scontrol show part -o -M "$cluster" | tee partitions | pick PartitionName AllowAccounts AllowQos TRES
tr ' ' '\n' <partitions | grep -cvE '^[A-Za-z]+=.+$'
sacctmgr -nP show users withassoc format=account,qos where user=root "cluster=$cluster"

try scancel 1 -M "$cluster"
try scancel 2 -M "$cluster"
await_empty
history() {
  sacct -P --delimiter "$us" -n --units G --allocations --state CANCELLED -j 1 -S 2020-01-01 -E now+1hour -M "$cluster" \
    -o User,Group,JobId,JobName,Elapsed,ReqMem,AllocCPUS,ReqCPUS,Timelimit,State,TotalCPU,MaxRSS,Partition,Submit,Start,End,ReqTRES
}
await eval 'history | grep -q CANCELLED'
history | plain | sed -E 's/\|00:00[:.][0-9]+\|/|SHORT|/g'
