# Which mistakes scancel reports, and with which exit status.
sbatch -W --wrap true
sbatch -H -J held --wrap true
sbatch -H -J tasks -a 1-9 --wrap true
say() { echo "-- $*"; try scancel "$@"; }
say 1 99 3_77
say -v 1
say -v 99
say -s USR1 1
say -Q -s USR1 99
say -n held 99
say -n other 2
say -n held,tasks
say -n ''
say -w '' -t PD
say -R course
say 99.0
say 3_x
say 2,
say -u nobody-at-all
say -t R,PD
say -v '3_[1-2]' 3_4
echo n | say -i 2
squeue -h -S j -o '%i %j'
echo y | say -i 2
say '3_*'
await_empty
