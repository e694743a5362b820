# Users' text cannot forge a line of scontrol show, and what Jitney lacks is refused by name with nothing changed.
#differs Slurm prints control characters as they are, and has these features
sbatch -H -J $'a\n   JobState=FORGED\e[2J' --wrap true
scontrol show job 1 | head -n1
scontrol -o show job 1 | wc -l
try scontrol update JobId=1 Comment=changed BurstBuffer=scratch
job 1 Comment
try scontrol update NodeName=n1 State=POWER_DOWN
try scontrol setdebug 3
try scontrol show topology
try scontrol requeuehold State=SpecialExit 1
