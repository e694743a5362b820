# dask-jobqueue scales a SLURMCluster to two workers, computes on both, scales down, and leaves an empty queue.
#seconds 180
python=$CLIENTS_ENV/bin/python
"$python" -c 'import dask_jobqueue' 2>/dev/null || { echo "dask_jobqueue is missing: run make test-clients"; exit 1; }
cat >compute.py <<'PY'
import os, subprocess, time
from dask_jobqueue import SLURMCluster
from distributed import Client

def queue(count):
    deadline = time.monotonic() + 60
    command = ["squeue", "-h", "-o", "%j %P %T cpus=%C mem=%m limit=%l"]
    while len(lines := subprocess.check_output(command, text=True).splitlines()) != count:
        assert time.monotonic() < deadline, lines
        time.sleep(0.1)
    print("queue:", lines)

cluster = SLURMCluster(
    queue="main", cores=2, processes=1, memory="1GB", walltime="00:10:00", log_directory="logs",
    local_directory="scratch", job_extra_directives=["--comment='dask worker'"],
    scheduler_options={"host": "127.0.0.1", "dashboard": False, "dashboard_address": "127.0.0.1:0"},
    worker_extra_args=["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"],
)
with cluster, Client(cluster) as client:
    cluster.scale(jobs=2)
    client.wait_for_workers(2, timeout=120)
    queue(2)
    print("workers run in jobs", sorted(client.run(lambda: os.environ["SLURM_JOB_ID"]).values()))
    squares = client.map(lambda n: n * n, range(1, 101))
    print("sum of squares:", client.submit(sum, squares).result())
    cluster.scale(jobs=1)
    queue(1)
    print("sum of cubes:", sum(client.gather(client.map(lambda n: n**3, range(1, 101)))))
queue(0)
PY
"$python" compute.py 2>dask.err || cat dask.err
ls logs
