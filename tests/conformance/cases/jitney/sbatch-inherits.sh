# What a job takes from its submitter: a file of variables, resource limits, and options for later steps.
export OWN=mine
printf 'ONE=1\0TWO=two\nlines\0' >variables
report='echo "$ONE $TWO ${OWN-unset}"'
sbatch -Q -o a --export-file=variables --wrap "$report"
sbatch -Q -o b --export-file=5 --wrap "$report" 5<variables
(
  ulimit -Sn 321 -Ss 4321
  limits='echo "files $(ulimit -n | grep -cx 321) stack $(ulimit -s | grep -cx 4321)"'
  sbatch -Q -o c --wrap "$limits"
  sbatch -Q -o d --propagate=STACK --wrap "$limits"
  sbatch -Q -o e --propagate=NONE --wrap "$limits"
)
sbatch -Q -o f -m plane=2 --open-mode=append --threads-per-core=1 --wrap \
  'echo $SLURM_DISTRIBUTION $SLURM_DIST_PLANESIZE $SLURM_OPEN_MODE $SLURM_THREADS_PER_CORE'
sbatch -Q -o g --export=NONE --wrap 'echo "${OWN-unset} ${HOME:+has a home}"'
sbatch -Q -o h -O -N1 -n9 --wrap 'echo $SLURM_OVERCOMMIT $SLURM_NTASKS $SLURM_CPUS_ON_NODE'
await_empty
grep '' [a-h]
