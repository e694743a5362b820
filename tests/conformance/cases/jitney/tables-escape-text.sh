# A job's name or a node's reason cannot forge a row, and columns and views of newer Slurms work.
#differs Slurm prints control characters as they are; 22.05 lacks ExcNodes and --only-job-state.
sbatch -H -x n4 -J $'a\n99 R\e[2J' --wrap true
squeue -h -o '%i %j'
scontrol update NodeName=n1 State=DRAIN Reason=$'fan\nn2 idle'
sinfo -R -h -o '%N %E'
squeue -O JobID:6,ExcNodes
squeue --only-job-state
squeue -M local -h -o %i
sinfo -M all -h -o %R
try squeue -M elsewhere 2>/dev/null
