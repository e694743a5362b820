# What PSI/J asks: values in double quotes, sizes in K, unpadded times, and three words a job from squeue.
cat >job.sh <<'SCRIPT'
#!/bin/bash

#SBATCH --job-name="my job"
#SBATCH --chdir="."
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=1
#SBATCH --mem=524288K
#SBATCH --time=0:10:0
#SBATCH --partition="main"
#SBATCH -e /dev/null
#SBATCH -o /dev/null
#SBATCH --export=ALL
scontrol show hostnames >hosts
until [ -e go ]; do sleep 0.1; done
SCRIPT
sbatch job.sh
await test -s hosts
sbatch --export=NONE -H job.sh
squeue -h -j 1 -o '%j|%m|%l'
squeue -O JobArrayID,StateCompact,Reason -t all --me -S i
try scancel -Q 2
touch go
await_empty
cat hosts
squeue --me -o %i -h -r -t all | sort
try scancel -Q 1
try scancel -Q 99
