# An option that would change the result and is not built is refused by name, unless it asks for nothing.
#differs Slurm has these features
#conf NodeName=flat Sockets=1 CoresPerSocket=4 ThreadsPerCore=1 RealMemory=8000
#conf NodeName=threaded Sockets=1 CoresPerSocket=2 ThreadsPerCore=2 RealMemory=8000
#conf PartitionName=main Nodes=flat Default=YES
#conf PartitionName=smt Nodes=threaded
printf '#!/bin/sh\n#SBATCH -H\n#SBATCH --gres=gpu:2\n' >job.sh
try sbatch job.sh
SBATCH_RESERVATION=course try sbatch --wrap true
try sbatch -n1 : -n2 job.sh
try sbatch -H -p smt --hint=nomultithread --wrap true
try sbatch -H -p main --hint=nomultithread --gres=gpu:0 --switches=1 --wrap true
try sbatch -H -M local --parsable --wrap true
try sbatch -H -M all --wrap true
try sbatch -H -M far --wrap true
try scancel -M far 1
try scancel --clusters=all 1
squeue -h -S i -o %i
