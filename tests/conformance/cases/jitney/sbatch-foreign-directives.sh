# #PBS and #BSUB lines count unless --ignore-pbs is given.
printf '#!/bin/sh\n#PBS -N ported -l walltime=1:00:00,nodes=2:ppn=2,mem=1gb\n#PBS -j oe -V\n' >pbs.sh
printf '#!/bin/sh\n#BSUB -J other -n 3 -W 5\n' >bsub.sh
sbatch -H pbs.sh
sbatch -H -t 10 pbs.sh
sbatch -H --mem=5 bsub.sh
sbatch -H --mem=5 --ignore-pbs pbs.sh
squeue -h -S i -o '%j %l %m %C'
