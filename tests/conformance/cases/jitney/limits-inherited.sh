# A job has the submitter's soft limits, less those that the site withholds; --propagate names them itself.
#conf PropagateResourceLimitsExcept=FSIZE
#conf NodeName=n1 CPUs=4 RealMemory=8000
#conf PartitionName=main Nodes=ALL Default=YES
printf '#!/bin/bash\necho "files $(ulimit -Sn) cpu $(ulimit -St) size $(ulimit -Sf)"\n' >job.sh
(
  ulimit -Sn 345 -St 6789 -Sf 100000
  sbatch job.sh
  sbatch --propagate=NOFILE,FSIZE job.sh
)
await_empty
cat slurm-1.out slurm-2.out
