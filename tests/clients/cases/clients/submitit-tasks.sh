# One submitit job of 2 nodes x 2 tasks: each task learns its rank, sums its share and has its own log and result.
#accounting
#seconds 150
python=$CLIENTS_ENV/bin/python
"$python" -c 'import submitit' 2>/dev/null || { echo "submitit is missing: run make test-clients"; exit 1; }
"$python" - <<'PY'
import submitit

def share(limit):
    me = submitit.JobEnvironment()
    print("I am rank", me.global_rank)
    where = dict(rank=me.global_rank, local=me.local_rank, node=me.node, tasks=me.num_tasks, nodes=me.num_nodes)
    return sum(range(me.global_rank, limit, me.num_tasks)), where, me.hostnames

executor = submitit.AutoExecutor(folder="logs")
executor.update_parameters(timeout_min=10, nodes=2, tasks_per_node=2, cpus_per_task=2, slurm_exclude="n1,n3")
job = executor.submit(share, 1001)
results = job.results()
for result in results:
    print(*result)
print("total:", sum(result[0] for result in results))
PY
await_empty
grep 'I am rank' logs/*_log.out
