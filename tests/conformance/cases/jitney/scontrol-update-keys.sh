# Each key of scontrol update changes what scontrol show job shows of a waiting job, and an empty value clears it.
#conf NodeName=n[1-4] CPUs=4 RealMemory=8000 Features=fast
#conf PartitionName=main Nodes=ALL Default=YES
change() { scontrol update JobId=1 "$1"; echo "$1 -> $(job 1 "${@:2}")"; }
sbatch -H -t 60 --mem=100 --wrap true
change Name=renamed JobName
change Comment=why Comment
change AdminComment=noted AdminComment
change TimeLimit=2-0 TimeLimit
change TimeMin=30 TimeMin
change TimeLimit=UNLIMITED TimeLimit
change Requeue=0 Requeue
change Requeue=1 Requeue
change Features=fast Features
change Features= Features
change ExcNodeList='n[3-4]' ExcNodeList
change ExcNodeList= ExcNodeList
change ReqNodeList=n2 ReqNodeList
change ReqNodeList= ReqNodeList
change MinMemoryCPU=500 MinMemoryCPU MinMemoryNode
change MinMemoryNode=2048 MinMemoryCPU MinMemoryNode
change MinCPUsNode=2 MinCPUsNode
change CPUsPerTask=2 CPUs/Task
scontrol update JobId=1 NumNodes=2; squeue -h -o %D
change NumTasks=3 NumTasks
change OverSubscribe=NO OverSubscribe
change OverSubscribe=YES OverSubscribe
change MailType=end,begin MailType
change MailUser=ada MailUser
change StdOut=/tmp/elsewhere.out StdOut
change WorkDir=/tmp WorkDir
