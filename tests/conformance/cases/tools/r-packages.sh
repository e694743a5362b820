# What batchtools and clustermq ask: waiting and running tasks one to a line, and scancel by name.
#accounting
#conf NodeName=n1 CPUs=2 RealMemory=8000
#conf PartitionName=main Nodes=ALL Default=YES
cat >template <<'SCRIPT'
#!/bin/sh
#SBATCH --job-name=cmq7001
#SBATCH --output=/dev/null
#SBATCH --error=/dev/null
#SBATCH --mem-per-cpu=256
#SBATCH --array=1-5
#SBATCH --cpus-per-task=1
touch up.$SLURM_ARRAY_TASK_ID
exec sleep 600
SCRIPT
try sbatch <template
await test -e up.1 -a -e up.2
list() { squeue --user="$(id -un)" --states="$1" --noheader --format=%i -r "${@:2}" | sort | xargs; }
list PD
list R,S,CG
list PD --clusters=local
try scancel 1_4
list PD
try scancel --name cmq7001
await_empty
sbatch --clusters=local -H template | sed -E "s/[0-9]+/ID/"
