#!/usr/bin/env bash
# A four-node cluster in a scratch folder compresses and checksums this source tree, a job for each folder.
set -euo pipefail
tree=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d /tmp/jitney-demo.XXXXXX) # short, as it holds sockets
chmod 755 "$scratch"
export JITNEY_DIR=$scratch/cluster
trap 'show jitney down --yes; rm -rf "$scratch"' EXIT
cd "$scratch"

show() {
  printf '\n$ %s\n' "$*"
  "$@"
}

cat >pack.sh <<'JOB'
#!/bin/bash
#SBATCH --cpus-per-task=2 --mem=100M --time=5 --output=%x.sum
set -euo pipefail
tar -C "$1" -c "$2" | gzip -9 >"$2.tar.gz"
printf '%-18s %7d bytes  %.16s  packed on %s\n' \
  "$2.tar.gz" "$(wc -c <"$2.tar.gz")" "$(sha256sum <"$2.tar.gz")" "$SLURMD_NODENAME"
JOB

cat >verify.sh <<'JOB'
#!/bin/sh -e
#SBATCH --job-name=verify --output=report
gzip --test ./*.tar.gz
cat ./*.sum
JOB

show jitney up --nodes 4
show sinfo

printf '\nA job for each folder, held so that the queue can be seen first:\n'
jobs=()
for folder in broker cli common controller deploy docs nodeagent tests; do
  jobs+=("$(sbatch --parsable --hold --job-name "$folder" pack.sh "$tree" "$folder")")
done
show squeue --sort=i

list=$(IFS=, && echo "${jobs[*]}")
show scontrol release "$list"
show sbatch --wait --dependency "afterok:${list//,/:}" --kill-on-invalid-dep=yes verify.sh
show squeue --states=all --sort=i --format '%.5i %.11j %.10T %.5C %N'
show cat report

cat <<TEXT

To see a cluster on the live dashboard, run this and open http://localhost:7462/

    PATH=$(dirname "$(command -v jitney)"):\$PATH
    jitney up --nodes 8 && sbatch --array=1-100 --time=1 --output=/dev/null --wrap 'sleep 20' && jitney web
TEXT
