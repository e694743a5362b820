# submitit's map_array is one throttled job array; it expands sacct's folded row to learn the state of waiting elements.
#accounting
#seconds 180
python=$CLIENTS_ENV/bin/python
"$python" -c 'import submitit' 2>/dev/null || { echo "submitit is missing: run make test-clients"; exit 1; }
"$python" - <<'PY'
import os, time
import submitit

def power(base, exponent):
    me = submitit.JobEnvironment()
    while not os.path.exists("go"):
        time.sleep(0.05)
    return base**exponent, me.job_id, me.array_job_id, me.array_task_id

def settle(wanted):
    deadline = time.monotonic() + 60
    while (states := [job.get_info(mode="force").get("State") for job in jobs]) != wanted:
        assert time.monotonic() < deadline, states
        time.sleep(0.2)
    print(*states)

executor = submitit.AutoExecutor(folder="logs")
executor.update_parameters(timeout_min=10, slurm_array_parallelism=2)
jobs = executor.map_array(power, [2, 3, 4, 5, 6], [10, 5, 4, 3, 2])
print(*(job.job_id for job in jobs))
settle(["RUNNING"] * 2 + ["PENDING"] * 3)
open("go", "w").close()
for job in jobs:
    print(job.result())
settle(["COMPLETED"] * 5)
PY
await_empty
ls logs | grep '_log\.'
