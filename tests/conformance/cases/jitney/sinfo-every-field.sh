# Every -O field of sinfo that does not depend on the clock or the host, and how it groups the nodes.
#conf NodeName=n[1-4] CPUs=4 RealMemory=8000 Features=fast,ib
#conf NodeName=big[01-02] Sockets=2 CoresPerSocket=4 ThreadsPerCore=2 RealMemory=64000 TmpDisk=100 Weight=5
#conf PartitionName=main Nodes=n[1-4] Default=YES MaxTime=100-0 MaxCPUsPerNode=4 AllowGroups=root,games
#conf PartitionName=everything Nodes=ALL DefaultTime=30 MinNodes=2 MaxNodes=3 PriorityTier=2 OverSubscribe=EXCLUSIVE
#conf PartitionName=closed Nodes=n1 State=INACTIVE RootOnly=YES PriorityJobFactor=3 DefaultTime=UNLIMITED
await_state "$(occupy -w n2 -c4 --mem=500)" RUNNING
scontrol update NodeName=n2 State=DRAIN Reason=later
scontrol update NodeName=n4 State=DRAIN Reason='bad disk' Comment=hello Extra=more
scontrol update NodeName=big02 State=DOWN Reason=power
for field in AllocMem AllocNodes Available Cluster Comment Cores CPUs CPUsState DefaultTime Disk Extra Features \
  features_act Gres GresUsed Groups MaxCPUsPerNode Memory NodeAI NodeAIOT Nodes OverSubscribe Partition PartitionName \
  PreemptMode PriorityJobFactor PriorityTier Reason Root Size SocketCoreThread Sockets StateCompact StateLong \
  StateComplete Threads Time User UserLong Weight; do
  echo "$field: $(sinfo -O "$field:=,NodeList:" | { read -r heading && echo "$heading" && LC_ALL=C sort; } | paste -sd' ')"
done
sinfo -o %all | sed 1q
sinfo -l | sed 1d
for states in drain drained draining 'idle&drain' alloc maint; do echo "-t $states: $(sinfo -h -t "$states" -o %N)"; done
sinfo -T
