# What a job asked for and holds of GPUs and licenses is shown by squeue, scontrol and its variables, and can be changed.
#conf GresTypes=gpu,nvme
#conf Licenses=idl:2
#conf NodeName=g1 Sockets=2 CoresPerSocket=4 RealMemory=16000 Gres=gpu:t4:4,nvme:100
#conf PartitionName=main Nodes=ALL Default=YES
#conf PartitionName=tuned Nodes=ALL DefCpuPerGPU=2 DefMemPerGPU=1000 LLN=YES
occupy -H --gpus=2 --cpus-per-gpu=3 --mem-per-gpu=1G
occupy -H -n2 --gpus-per-task=t4:1 --ntasks-per-socket=1 --contiguous -L idl
occupy -H --gres=gpu:3 --sockets-per-node=2
squeue -S i -O jobid:6,tres-per-job,tres-per-node,tres-per-task,cpus-per-tres,mem-per-tres,sct:8,ntpersocket:5,contiguous:3,licenses
squeue -h -L idl -o %i
job 1 CpusPerTres MemPerTres TresPerJob
job 2 TresPerTask NtasksPerN:B:S:C Contiguous Licenses
scontrol update job 3 gres=gpu:t4:1,nvme:10 licenses=idl:2 MinMemoryNode=100
scontrol release 3
await_state 3 RUNNING
scontrol -d show job 3 | pick JOB_GRES GRES Licenses
sinfo -h -p main -O gresused:60
scontrol -o show licenses
scontrol show partition tuned | pick JobDefaults LLN
sbatch -Q -W -p tuned -o log --gpus-per-node=t4:2 --wrap 'env | grep -E "^SLURM.*(GPU|CPUS_ON)|_VISIBLE" | sort'
cat log
