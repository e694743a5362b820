# A script is sought in the --chdir folder and along PATH, and may be /dev/stdin.
mkdir sub bin
for place in sub bin; do printf '#!/bin/sh\necho "from %s, submitted in $SLURM_SUBMIT_DIR"\n' $place >$place/$place.sh; done
sbatch -D sub sub.sh
PATH=$PWD/bin:$PATH sbatch bin.sh
printf '#!/bin/sh\necho from a pipe\n' | sbatch /dev/stdin
sbatch ./bin/bin.sh
try sbatch -D sub ./sub.sh
await_empty
cat sub/slurm-1.out slurm-[2-4].out
squeue -h -t all -S i -o '%j %o %Z'
