# A script whose interpreter is missing fails, says so in its output, and is not held against the node.
printf '#!/no/such/shell -e\n' | sbatch
await_state 1 FAILED
job 1 ExitCode
grep -o 'execve.*' slurm-1.out
await prints '4 idle' sinfo -h -o '%D %T' && echo "no node is blamed"
