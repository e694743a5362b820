# scontrol's commands, kinds and keys may be cut short and written in any letter case; mistakes get Slurm's lines.
ask() {
  scontrol "$@" >out 2>err
  echo "\$ $* -> exit $?"
  cut -d' ' -f1-5 out | sed 's/^/  stdout: /;q'
  sed 's/^/  stderr: /;q' err
}
sbatch -H -J held --wrap true
sbatch -H -a 1-4 --wrap true
ask SHO J 1
ask show jobid=1
ask show job 2_3
ask show job 2_50
ask show job 98_1
ask show job abc
ask show job 1 2
ask -Q show job 99
ask -Q show node n9
ask show pa=main
ask show p main
ask show res
ask show reservation course
ask show
ask sh job
ask ping now
ask hold
ask hold abc
ask hold 2_77
ask hold jobname=held
ask requeue 1
ask suspend 1
ask notify 99 hello
ask write nonsense
ask u job=1
ask update colour=blue
ask update jobid=1 timelimit
ask update jobid=1 priority=high
ask update jobid=1 comment+=more
ask update jobid=1 userid=nosuch timelimit=5
ask update jobname=nosuch timelimit=5
ask update nodename=n1
ask update nodename=n1 colour=blue
ask update nodename=n1 state=sleepy
ask create colour=blue
ask delete colour=blue
ask delete part=nosuch
ask update part=main maxt=90
scontrol show partition main | pick MaxTime
ask update timel=7 jobname=held
job 1 JobName TimeLimit
