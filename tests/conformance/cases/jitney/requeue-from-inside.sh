# A job that requeues itself, and outlasts SIGTERM as submitit's tasks do, sees scontrol succeed.
#differs in Slurm that depends on whether the answer or the signal comes first
sbatch -Q -W --wrap 'trap : TERM; [ "$SLURM_RESTART_COUNT" = 20 ] || { scontrol requeue $SLURM_JOB_ID; echo $? >>statuses; }'
sort statuses | uniq -c | xargs
