# Counts of nodes and tasks, node lists and node files are squared with each other before the job is queued.
printf 'n3\n# spare\nn1,n3 # again\nn2*2\n' >hosts
ask() { echo "-- $*"; local id; id=$(sbatch --parsable -H "$@" --wrap true) && squeue -h -j "$id" -o '%D nodes [%n] [%x]'; }
ask -N4 -n2
ask -F hosts
ask -w ./hosts
ask -x ./hosts
try ask -w 'n[1-3]' -N2
try ask -N2-1
try ask -Nx
SLURM_EXIT_ERROR=7 try ask -p nowhere
