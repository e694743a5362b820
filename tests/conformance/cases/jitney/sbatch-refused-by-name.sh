# An option that would change the result and is not built is refused by name, unless it asks for nothing.
#differs Slurm has these features
printf '#!/bin/sh\n#SBATCH -H\n#SBATCH --bb=capacity=1G\n' >job.sh
try sbatch job.sh
SBATCH_CORE_SPEC=2 try sbatch --wrap true
try sbatch -n1 : -n2 job.sh
try sbatch -H --exclusive=mcs --wrap true
try sbatch -H --core-spec=0 --gres=gpu:0 --switches=1 --wrap true
try sbatch -H -M local --parsable --wrap true
try sbatch -H -M all --wrap true
try sbatch -H -M far --wrap true
try scancel -M far 1
try scancel --clusters=all 1
squeue -h -S i -o %i
