# sbatch --wait outlasts a requeue and a restart of the controller, and a job that never ran is a failure.
#differs Slurm 22.05.8 exits 0 for a job that was cancelled before it started
sbatch -Q -W -H --wrap true &
await_state 1 PENDING
scancel 1
wait $!; echo "cancelled while pending: exit $?"
sbatch -Q -W -a 1-1000 -H --wrap true &
await prints PENDING squeue -h -j 2 -o %T
scancel '2_[1-500]'
scancel 2
wait $!; echo "array cancelled in two parts: exit $?"
sbatch -Q -W -J twice --wrap 'touch "ran$SLURM_RESTART_COUNT"; until [ -e go ]; do sleep 0.1; done; exit 5' &
await test -e ran
scontrol requeue "$(squeue -h -n twice -o %i)"
await test -e ran1
crash controller
touch go
revive
wait $!; echo "requeued, and ended while the controller was away: exit $?"
