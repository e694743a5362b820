# A FUTURE node takes no jobs and is left out of listings until it is resumed.
#differs Slurm 22.05 lacks sinfo --future, and the test cluster's slurmd would bring the node in
#conf NodeName=n1 CPUs=1
#conf NodeName=n2 CPUs=1 State=FUTURE
#conf PartitionName=main Nodes=ALL Default=YES
sinfo -hN -o '%N %T'
sinfo -hN --future -o '%N %T %t'
sinfo -hR
scontrol -o show node | cut -d' ' -f1
scontrol -oF show node | cut -d' ' -f1
node n2 State
id=$(sbatch --parsable -w n2 --wrap true)
squeue -h -o %T
scontrol update NodeName=n2 State=RESUME
await_state "$id" COMPLETED
scontrol update NodeName=n1 State=FUTURE
sinfo -hN -o '%N %T'
