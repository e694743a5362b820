# A cancelled job keeps the reason for which it waited, and one that a signal ended says so as Slurm does.
held=$(sbatch --parsable -H --wrap true)
later=$(sbatch --parsable -b now+1hour --wrap true)
after=$(sbatch --parsable -d "afterok:$later" --wrap true)
await_reason "$later" BeginTime
await_reason "$after" Dependency
scancel "$after"
scancel "$held" "$later"
killed=$(sbatch --parsable --wrap 'kill -KILL $$')
await_state "$killed" FAILED
squeue -h -t all -S i -o '%i %T %r'
job "$killed" ExitCode
