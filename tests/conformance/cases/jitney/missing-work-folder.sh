# A job whose work folder is missing fails unrun, naming the node and the folder, which is not made.
#differs Slurm runs the script in /tmp
sbatch -w n2 -D "$PWD/gone" -o logs/out --wrap "touch $PWD/ran"
await_state 1 FAILED
scontrol show job 1 | tr _ ' ' | grep -qE 'n2.*work folder .*/gone: No such file' && echo "the cause is named"
ls
