# Every -O field of squeue that does not depend on the clock or the host, for a running, a held and a failed job.
printf '#!/bin/sh\nexit 3\n' >fail.sh
await_state "$(occupy -N2 -n4 -c2 --mem=1536 -t 1-02:00 --comment=note -w 'n[1-2]')" RUNNING
sbatch -H -N2-3 --ntasks-per-node=2 --mem-per-cpu=1024 -t 10 --time-min=5 --nice=7 -x n4 -A acc --wckey=key \
  --no-requeue -o 'out-%j' --wrap true
sbatch -w n3 --mem=100 -t 1 -e err -i /dev/zero fail.sh one two
await_state 3 FAILED
for field in Account admin_comment ArrayJobID ArrayTaskID AssocID BatchFlag BatchHost BoardsPerNode BurstBuffer \
  BurstBufferState Cluster ClusterFeature Command Comment Contiguous Container Cores CoreSpec cpus-per-task \
  cpus-per-tres Deadline DelayBoot Dependency DerivedEC exit_code Feature Gres GroupID GroupName HetJobID HetJobIDSet \
  HetJobOffset JobArrayID JobID Licenses MaxCPUs MaxNodes MCSLabel mem-per-tres MinCpus MinMemory MinTime MinTmpDisk \
  Name Network Nice NodeList NTPerBoard NTPerCore NTPerNode NTPerSocket NumCPUs NumNodes NumTasks Origin OriginRaw \
  OverSubscribe Partition PreemptTime Prefer Profile QOS Reason ReasonList Reboot ReqNodes ReqSwitch Requeue \
  Reservation ResizeTime RestartCnt SchedNodes SCT SelectJobInfo SiblingsActive SiblingsActiveRaw SiblingsViable \
  SiblingsViableRaw Sockets SPerBoard State StateCompact StdErr StdIn StdOut system_comment Threads TimeLimit \
  tres-alloc tres-bind tres-freq tres-per-job tres-per-node tres-per-socket tres-per-task UserID UserName Wait4Switch \
  WCKey WorkDir; do
  echo "$field: $(squeue -t all -S i -O "$field:" | paste -sd'|')"
done
squeue -j 1 -o %all | sed 1q
squeue -j 2 -O AccrueTime:12,EligibleTime:14,StartTime:11,EndTime:9,TimeUsed:5,TimeLeft
squeue -h --noconvert -S i -o %m
