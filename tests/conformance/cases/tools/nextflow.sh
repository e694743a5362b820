# What Nextflow asks: options whose values follow a blank, a script on standard input, and two words a job from squeue.
mkdir -p work/ab
cat >work/ab/.command.run <<SCRIPT
#!/bin/bash
#SBATCH -J nf-align_(1)
#SBATCH -o $PWD/work/ab/.command.log
#SBATCH --no-requeue
#SBATCH --signal B:USR2@30
#SBATCH -c 2
#SBATCH -t 01:00:00
#SBATCH --mem 1024M
#SBATCH -p main
#SBATCH -A lab
echo "\$SLURM_JOB_NAME in \$PWD with \$SLURM_CPUS_PER_TASK CPUs and \$SLURM_MEM_PER_NODE MB"
SCRIPT
(cd work/ab && sbatch .command.run)
await_state 1 COMPLETED
cat work/ab/.command.log
job 1 Requeue TimeLimit Account
printf '#!/bin/bash\n#SBATCH --mem-per-cpu 200M\n#SBATCH -o /dev/null\nexit 1\n' | sbatch
printf '#!/bin/bash\n#SBATCH --array 0-1\n#SBATCH -o /dev/null\ntouch up.$SLURM_ARRAY_TASK_ID; exec sleep 600\n' | sbatch
await test -e up.0 -a -e up.1
await_state 2 FAILED
poll() { squeue --noheader -o '%i %t' -t all -p main -u "$(id -un)" | sort; }
poll
try scancel 3_0 3_1
await_empty
poll
