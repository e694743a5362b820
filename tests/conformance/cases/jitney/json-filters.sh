#differs Slurm 22.05 ignores every filter under --json; later versions honour them.
#conf NodeName=n[1-3] CPUs=1
#conf PartitionName=main Nodes=n[1-2] Default=YES
#conf PartitionName=side Nodes=n3
names() { python3 -c 'import json, sys; print(*(ascii(row["name"]) for row in json.load(sys.stdin)[sys.argv[1]]))' "$1"; }
sbatch -Q -H -J $'one\e[2J\xff' --wrap true
sbatch -Q -H -J two -p side --wrap true
scancel 2
squeue --json | names jobs
squeue --json -t pending | names jobs
squeue --json -l -M local -p side | names jobs
sinfo --json -p side | names nodes
sinfo --json -n n[2-3] | names nodes
