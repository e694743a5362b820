# What tools ask of later Slurms, and the version line by which they choose.
#differs 22.05 lacks these, and Debian's calls itself slurm-wlm
for command in sbatch srun salloc squeue scancel scontrol sinfo sacct sacctmgr sprio sshare sstat sdiag; do
  $command --version | head -1
  $command -V | head -1
done | uniq -c
sbatch -H --exclude n2 --wrap true
squeue --all --states=all --noconvert -O 'JobID:|,ExcNodes:|,'
squeue --noheader -o '%i %t' -t all --only-job-state
sbatch --wait -o 'logs/%j/out' --wrap 'echo made'
cat logs/2/out
