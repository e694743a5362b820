# NumCPUs is reached through the CPUs of a lone task, or else through the number of tasks.
#differs Slurm keeps a count of CPUs that need not agree with the tasks
sbatch -Q -H --wrap true
sbatch -Q -H -n2 -c2 --wrap true
for change in '1 NumCPUs=3' '1 NumCPUs=4 NumTasks=4' '2 NumCPUs=6' '2 NumCPUs=5' '2 NumCPUs=3 CPUsPerTask=1'; do
  scontrol update JobId=$change
  job "${change%% *}" NumCPUs NumTasks CPUs/Task
done
