# On SIGUSR2 a submitit job checkpoints and requeues itself from inside its step; the second run resumes and appends.
#accounting
#seconds 330
#conf KillWait=2
#conf NodeName=n1 CPUs=4 RealMemory=8000
#conf PartitionName=main Nodes=ALL Default=YES
python=$CLIENTS_ENV/bin/python
"$python" -c 'import submitit' 2>/dev/null || { echo "submitit is missing: run make test-clients"; exit 1; }
cat >train.py <<'PY'
import os, time
import submitit

class Training(submitit.helpers.Checkpointable):
    def __init__(self):
        self.epochs = []

    def __call__(self):
        restarts = os.environ.get("SLURM_RESTART_COUNT")
        self.epochs.append(restarts)
        print("epoch", len(self.epochs), flush=True)
        if len(self.epochs) == 1:
            open("started", "w").close()
            time.sleep(600)
        return self.epochs

executor = submitit.AutoExecutor(folder="logs")
executor.update_parameters(timeout_min=60)
job = executor.submit(Training())
while not job.paths.result_pickle.exists():
    time.sleep(0.1)
print("SLURM_RESTART_COUNT of each run:", job.result())
PY
"$python" train.py &
AWAIT_S=90 await test -e started
scancel 1 --signal USR2
# Slurm keeps a requeued job waiting for two minutes; starting it sooner is as good.
AWAIT_S=200 await test -e logs/1_0_result.pkl || { kill $!; job 1 JobState Reason Restarts; exit 1; }
wait
await_state 1 COMPLETED
job 1 Restarts ExitCode
grep '^epoch' logs/1_0_log.out
