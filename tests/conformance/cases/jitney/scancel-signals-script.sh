# Signals reach the script with --batch and its children with --full; a plain signal leaves both alone; KILL cancels.
cat >listen.sh <<'END'
#!/bin/bash
for signal in USR1 USR2 HUP; do trap "echo $1 got $signal >>heard" $signal; done
mkfifo "$1.pipe"; exec 3<>"$1.pipe"; touch "$1.ready"
while :; do read -rt 0.1 -u 3; done
END
sbatch --wrap 'bash listen.sh child & exec bash listen.sh shell'
await ls child.ready shell.ready
try scancel -s HUP 1
try scancel -b -s USR1 1
await grep 'shell got USR1' heard
try scancel -f -s USR2 -n wrap
await grep 'shell got USR2' heard
await grep 'child got USR2' heard
sort heard
sbatch -H --wrap true
try scancel -b 2
try scancel -s KILL 1
await_empty
squeue -h -t all -S i -o '%i %T'
