# Parsl takes a two-node block through SlurmProvider and SrunLauncher, runs a task graph on it, and gives it back.
#accounting
#seconds 180
python=$CLIENTS_ENV/bin/python
"$python" -c 'import parsl' 2>/dev/null || { echo "parsl is missing: run make test-clients"; exit 1; }
PATH=$PATH:${python%/*}
cat >flow.py <<'PY'
import time
import parsl
from parsl.executors import HighThroughputExecutor
from parsl.launchers import SrunLauncher
from parsl.providers import SlurmProvider

@parsl.python_app
def meet():
    """Returns only once a worker on another node is here too."""
    import glob, os, time
    open("here." + os.environ["SLURMD_NODENAME"], "w").close()
    while len(glob.glob("here.*")) < 2:
        time.sleep(0.05)
    return [os.environ[key] for key in ("SLURMD_NODENAME", "SLURM_PROCID", "SLURM_JOB_ID", "SLURM_CPUS_ON_NODE")]

@parsl.python_app
def add(a, b):
    return a + b

@parsl.bash_app
def factorise(number, stdout="factors.txt"):
    return f"factor {number}"

def settle(wanted):
    deadline = time.monotonic() + 60
    while (state := provider.status(["1"])[0].state.name) != wanted:
        assert time.monotonic() < deadline, state
        time.sleep(0.2)
    print("block:", state)

provider = SlurmProvider(partition="main", nodes_per_block=2, init_blocks=1, max_blocks=1, mem_per_node=2,
                         walltime="00:10:00", launcher=SrunLauncher(), cmd_timeout=60)
executor = HighThroughputExecutor(address="127.0.0.1", max_workers_per_node=1, provider=provider)
with parsl.load(parsl.Config(executors=[executor], usage_tracking=0, strategy="none", strategy_period=0.5)):
    print(sorted(future.result() for future in [meet(), meet()]))
    settle("RUNNING")
    a, b = 0, 1
    for _ in range(29):
        a, b = b, add(a, b)
    factorise(b).result()
    print("Fibonacci 30 is", open("factors.txt").read().strip())
PY
"$python" flow.py 2>parsl.err || cat parsl.err
AWAIT_S=60 await_empty
squeue -h -t all -o '%i %T nodes=%D cpus=%C mem=%m limit=%l'
grep -h '^Found' runinfo/000/submit_scripts/*.stdout
