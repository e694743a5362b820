# What JupyterHub's batchspawner asks: a login environment with listed variables, and the host of a running job.
#root --get-user-env is for root's daemons
#conf NodeName=n1 CPUs=2 RealMemory=8000
#conf PartitionName=main Nodes=ALL Default=YES
spawn() {
  JUPYTERHUB_API_TOKEN=token JUPYTERHUB_USER=ann UNLISTED=1 sbatch --parsable <<SCRIPT
#!/bin/bash
#SBATCH --output=$PWD/jupyterhub_slurmspawner_%j.log
#SBATCH --job-name=spawner-jupyterhub
#SBATCH --chdir=$PWD
#SBATCH --export=JUPYTERHUB_API_TOKEN,JUPYTERHUB_USER
#SBATCH --get-user-env=L
#SBATCH --partition=main
#SBATCH --time=8:00:00
#SBATCH --mem=2G
#SBATCH --cpus-per-task=2

export SET_IN_SCRIPT=1
echo "script: \$JUPYTERHUB_API_TOKEN \$JUPYTERHUB_USER [\$UNLISTED] \$HOME"
$(command -v srun) /bin/sh -c 'echo "step: \$JUPYTERHUB_API_TOKEN [\$SET_IN_SCRIPT] [\$HOME] \$SLURM_JOB_ID"; exec /bin/sleep 600'
SCRIPT
}
spawn
await grep -q ^step: jupyterhub_slurmspawner_1.log
cat jupyterhub_slurmspawner_1.log
spawn
squeue -h -j 1 -o '%T %B'
squeue -h -j 2 -o '%T %B'
try scancel 2
try scancel 1
await_empty
try squeue -h -j 1 -o '%T %B'
try squeue -h -j 99 -o '%T %B'
