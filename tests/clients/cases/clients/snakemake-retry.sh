# snakemake --slurm checks its account with sacctmgr, sees a job fail, and submits it again with more memory.
#accounting
#seconds 240
command -v snakemake >/dev/null || { echo "snakemake is missing: run make test-clients"; exit 1; }
export USER=$(id -un) XDG_CACHE_HOME=$PWD/cache
sacctmgr -i add account lab >/dev/null
sacctmgr -i add user "$USER" account=lab >/dev/null
cat >Snakefile <<'SMK'
rule hungry:
    output: "fed.txt"
    resources: mem_mb=lambda wildcards, attempt: 400 * attempt
    shell: "[ $SLURM_MEM_PER_NODE -ge 800 ] && echo $SLURM_JOB_ACCOUNT had $SLURM_MEM_PER_NODE >{output}"
SMK
flow() {
  snakemake --slurm --jobs 1 --scheduler greedy --max-status-checks-per-second 1 --retries 1 \
    --default-resources runtime=10 slurm_account="$1" >snakemake.log 2>&1
}
try flow nosuch
grep -o 'account nosuch appears to be invalid' snakemake.log | uniq
try flow lab
grep -o "SLURM-job '.*" snakemake.log
cat fed.txt
await_empty
sacct -n -P -X -o JobID,Account,State,ExitCode,ReqMem
