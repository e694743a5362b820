# A job that requeues itself, and outlasts SIGTERM as submitit's tasks do, sees scontrol succeed.
#differs in Slurm that depends on whether the answer or the signal comes first
# On a sanitizer build, the leak check at scontrol's exit hangs if the job's signals arrive during it.
export ASAN_OPTIONS=${ASAN_OPTIONS:-}:detect_leaks=0
sbatch -Q -W --wrap 'trap : TERM; [ "$SLURM_RESTART_COUNT" = 20 ] || { scontrol requeue $SLURM_JOB_ID; echo $? >>statuses; }'
sort statuses | uniq -c | xargs
