# The options and quoting with which submitit, Nextflow, AiiDA, JupyterHub, Snakemake and Open OnDemand submit.
submit() { local id; id=$(printf '%s\n' '#!/bin/bash' "$@" | sbatch --parsable -H) && squeue -h -j "$id" -o '%j|%k|%l|%m|%c|%K'; }
submit "#SBATCH --job-name='it'\"'\"'s'" '#SBATCH --open-mode=append' '#SBATCH --signal=USR2@90' \
  '#SBATCH --wckey=submitit' '#SBATCH --array=0-3%2' '#SBATCH --mem=1536MB' '#SBATCH --gpus-per-node=0'
submit '#SBATCH -J nf-step_(1)' '#SBATCH --no-requeue' '#SBATCH --signal B:USR2@30' '#SBATCH -c 2' \
  '#SBATCH -t 01:00:00' '#SBATCH --mem 1024M' '#SBATCH --array 0-4'
submit '#SBATCH --job-name="aiida-7"' '#SBATCH --get-user-env' '#SBATCH --nice=10' '#SBATCH --time=1-02:03:00' \
  '#SBATCH --mem=2097152K' '#SBATCH --comment="a b"'
printf '#!/bin/sh\necho "$TOKEN ${OTHER-unset} ${HOME:+home}"\n' | TOKEN=secret OTHER=1 \
  sbatch -W --output=hub.log --job-name=spawner --chdir="$PWD" --export=TOKEN,UNSET --get-user-env=L --parsable
printf '#!/bin/sh\necho "$SLURM_JOB_NAME"\n' |
  sbatch -W --parsable --job-name 1b4e-28ba --comment rule_a --export=ALL -o rule.log --ntasks=1 --requeue /dev/stdin
sbatch -W -D "$PWD" --mail-user a@example.org --mail-type BEGIN,END -J portal -o portal.log --begin now -t 00:10:00 \
  --export ALL,A=1 --parsable <<<$'#!/bin/sh\necho "$A"'
cat hub.log rule.log portal.log
