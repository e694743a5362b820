#conf NodeName=n[1-2] Sockets=2 CoresPerSocket=2 RealMemory=8000 Features=a,b
#conf PartitionName=main Nodes=ALL Default=YES
# squeue --json and sinfo --json: every key with its type, and the values that do not depend on the moment.
show() {
  python3 -c '
import json, sys
document = json.load(sys.stdin)
rows = document[sys.argv[1]]
print(sorted(document), document["errors"], document["meta"]["plugin"], sorted(document["meta"]["Slurm"]))
rows.sort(key=lambda row: row["name"])
print(" ".join(key + ":" + type(value).__name__.replace("float", "int") for key, value in sorted(rows[0].items())))
for row in rows:
    print(json.dumps({key: row.get(key) for key in sys.argv[2].split()}, sort_keys=True))
' "$@"
}
running=$(occupy -J a-running -N2 --ntasks-per-node=3 --mem=100 -t 5 --comment 'say "é"')
await_state "$running" RUNNING
await_state "$(sbatch --parsable -J b-failed -o /dev/null --mem=100 -t 1 --wrap 'exit 3')" FAILED
sbatch -Q -J c-held -H -a 1-9%2 --mem-per-cpu=10 -N1 -n2 -c2 --exclusive --nice=5 --wrap true
scontrol update NodeName=n2 State=drain Reason=fan
squeue --json | show jobs 'name job_id job_state state_reason comment partition nodes batch_host cpus node_count tasks
  tasks_per_node memory_per_node memory_per_cpu time_limit exit_code array_job_id array_task_id array_task_string
  array_max_tasks nice shared requeue tres_req_str tres_alloc_str'
squeue --json | python3 -c '
import json, sys
resources = json.load(sys.stdin)["jobs"][0]["job_resources"]
for node in resources.pop("allocated_nodes"):
    print(sorted(node), node["nodename"], sorted(len(socket["cores"]) for socket in node["sockets"].values()))
print(sorted(resources.items()))'
sinfo --json | show nodes 'name state state_flags reason partitions cpus sockets cores threads real_memory features
  alloc_cpus idle_cpus alloc_memory tres tres_used'
finish "$running"
