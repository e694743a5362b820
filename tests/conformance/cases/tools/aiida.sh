# What AiiDA asks: fourteen fields from squeue, a lone id named twice, and every field that sacct has.
#accounting
#root --get-user-env is for root's daemons
cat >_aiidasubmit.sh <<'SCRIPT'
#!/bin/bash
#SBATCH -H
#SBATCH --no-requeue
#SBATCH --mail-type=BEGIN
#SBATCH --mail-type=FAIL
#SBATCH --job-name="aiida-7"
#SBATCH --get-user-env
#SBATCH --output=_scheduler-stdout.txt
#SBATCH --error=_scheduler-stderr.txt
#SBATCH --nice=5
#SBATCH --nodes=1
#SBATCH --ntasks-per-node=2
#SBATCH --time=1-02:00:00
#SBATCH --mem=1024
: >up
exec sleep 600
SCRIPT
sbatch _aiidasubmit.sh
poll() {
  SLURM_TIME_FORMAT=standard squeue --noheader -o '%i^^^%t^^^%r^^^%B^^^%u^^^%D^^^%C^^^%R^^^%P^^^%l^^^%M^^^%S^^^%j^^^%V' "$@"
}
poll "-u$(id -un)"
try poll --jobs=99
try poll --jobs=99,99
scontrol release 1
await test -e up
poll --jobs=1,1 | sed -E 's/\^0:[0-9]{2}\^/^0:SS^/'
scancel 1
await_empty
await prints 'CANCELLED CANCELLED' sh -c 'sacct -nP -j 1 -o state | cut -d" " -f1 | xargs'
sacct --helpformat
sacct --parsable --jobs=1 --format="$(sacct --helpformat | xargs | tr ' ' ,)," >details
head -1 details
awk -F'|' '{ print NF }' details
awk -F'|' 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i } { print $at["JobID"], $at["State"], $at["ReqMem"], $at["NCPUS"] }' details
