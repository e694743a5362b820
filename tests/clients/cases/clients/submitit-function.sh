# submitit runs two functions as jobs: results, logs, what each job knows of itself, and states from one sacct call.
#accounting
#seconds 150
python=$CLIENTS_ENV/bin/python
"$python" -c 'import submitit' 2>/dev/null || { echo "submitit is missing: run make test-clients"; exit 1; }
"$python" - <<'PY'
import os, time
import submitit

def primes_below(limit):
    me = submitit.JobEnvironment()
    print("sieving below", limit)
    count = sum(all(n % d for d in range(2, int(n**0.5) + 1)) for n in range(2, limit))
    asked = [os.environ.get("SLURM_" + key) for key in ("JOB_NAME", "CPUS_PER_TASK", "MEM_PER_NODE")]
    return count, me.cluster, me.job_id, me.hostnames, me.global_rank, me.num_tasks, asked

executor = submitit.AutoExecutor(folder="logs")
print("executor:", executor.cluster)
executor.update_parameters(name="count primes", timeout_min=10, cpus_per_task=2, mem_gb=1.5, slurm_partition="main",
                           slurm_nodelist="n2", slurm_comment="it's a test")
jobs = [executor.submit(primes_below, 1000)]
executor.update_parameters(mem_gb=2, slurm_nodelist="n3", slurm_dependency="afterok:" + jobs[0].job_id)
jobs.append(executor.submit(primes_below, 10000))
for job in jobs:
    print(job.job_id, job.result())
    print("  log:", [line for line in job.stdout().splitlines() if line.startswith("sieving")])
while any(job.get_info(mode="force").get("State") != "COMPLETED" for job in jobs):
    time.sleep(0.2)
for job in jobs:
    print(job.get_info())
PY
await_empty
echo "a fresh process asks after both jobs at once:"
"$python" - <<'PY'
import submitit
jobs = [submitit.SlurmJob(folder="logs", job_id=id) for id in ("1", "2")]
print([job.state for job in jobs], "sacct calls:", jobs[0].watcher.num_calls)
PY
ls logs | grep ^1_
