# submitit cancels a running job, which ignores SIGTERM, a waiting job, and one waiting element of an array.
#accounting
#seconds 150
#conf KillWait=5
#conf NodeName=n1 CPUs=4 RealMemory=8000
#conf PartitionName=main Nodes=ALL Default=YES
python=$CLIENTS_ENV/bin/python
"$python" -c 'import submitit' 2>/dev/null || { echo "submitit is missing: run make test-clients"; exit 1; }
"$python" - <<'PY'
import os, time
import submitit

def hog():
    open("started", "w").close()
    time.sleep(600)

def settle(job, wanted):
    deadline = time.monotonic() + 60
    while not (state := job.get_info(mode="force").get("State", "")).startswith(wanted):
        assert time.monotonic() < deadline, state
        time.sleep(0.2)
    print(job.job_id, state.replace(f"by {os.getuid()}", "by UID"), "done:", job.done(force_check=True))

executor = submitit.AutoExecutor(folder="logs")
executor.update_parameters(timeout_min=20, cpus_per_task=4)
running = executor.submit(hog)
while not os.path.exists("started"):
    time.sleep(0.05)
waiting = executor.submit(hog)
elements = executor.map_array(abs, [-1, -2, -3])
settle(running, "RUNNING")
settle(waiting, "PENDING")
waiting.cancel()
settle(waiting, "CANCELLED")
elements[1].cancel()
running.cancel()
settle(running, "CANCELLED")
print("the other elements:", elements[0].result(), elements[2].result())
print("submitit saw SIGTERM:", "Bypassing signal SIGTERM" in running.stderr())
PY
await_empty
echo "elements that ran:" logs/3_*_log.out
