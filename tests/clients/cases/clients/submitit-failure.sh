# submitit tells a function that raised from a process that died without a result; only sacct reveals the second.
#accounting
#seconds 150
python=$CLIENTS_ENV/bin/python
"$python" -c 'import submitit' 2>/dev/null || { echo "submitit is missing: run make test-clients"; exit 1; }
"$python" - <<'PY'
import os, time
import submitit

def divide(a, b):
    return a / b

def die():
    os._exit(7)

executor = submitit.AutoExecutor(folder="logs")
executor.update_parameters(timeout_min=10, slurm_nodelist="n1")
raised, died = executor.submit(divide, 1, 0), executor.submit(die)
while any(job.get_info(mode="force").get("State") != "FAILED" for job in (raised, died)):
    time.sleep(0.2)
for job in raised, died:
    try:
        job.result()
    except Exception as error:
        print(job.job_id, job.state, type(error).__name__, "ZeroDivisionError" in str(error))
    print("  stderr:", [line for line in job.stderr().splitlines() if line.startswith("srun:")])
executor.update_parameters(slurm_partition="nowhere")
try:
    executor.submit(divide, 1, 1)
except Exception as error:
    print(type(error).__name__, [line for line in str(error).splitlines() if line.startswith("sbatch:")])
PY
await_empty
sacct -n -P -X -o JobID,State,ExitCode
