# snakemake --slurm runs a diamond: one job for each rule, its command inside a step, its end learnt from sacct.
#accounting
#seconds 300
command -v snakemake >/dev/null || { echo "snakemake is missing: run make test-clients"; exit 1; }
export USER=$(id -un) XDG_CACHE_HOME=$PWD/cache
cat >Snakefile <<'SMK'
NOTE = "; echo {rule} cpus=$SLURM_CPUS_ON_NODE mem=$SLURM_MEM_PER_NODE step=$SLURM_STEP_ID >{rule}.note"

rule total:
    input: "odd.txt", "even.txt"
    output: "total.txt"
    shell: "echo $(cat {input}) $(($(cat {input} | paste -sd+))) >{output}" + NOTE

rule numbers:
    output: "numbers.txt"
    shell: "seq 100 >{output}" + NOTE

rule odd:
    input: "numbers.txt"
    output: "odd.txt"
    threads: 2
    shell: "echo $(($(sed -n 1~2p {input} | paste -sd+))) >{output}" + NOTE

rule even:
    input: "numbers.txt"
    output: "even.txt"
    resources: mem_mb=700, runtime=20
    shell: "echo $(($(sed -n 2~2p {input} | paste -sd+))) >{output}" + NOTE
SMK
snakemake --slurm --jobs 2 --cores 2 --scheduler greedy --max-status-checks-per-second 1 \
  --default-resources mem_mb=300 runtime=10 >snakemake.log 2>&1 || cat snakemake.log
cat total.txt numbers.note odd.note even.note total.note
await_empty
sacct -n -P -X -o JobName,Partition,State,AllocCPUS,Timelimit | sed -E 's/_[0-9]+\|/|/' | sort
find .snakemake/slurm_logs -type f | sed -E 's/[0-9]+\.log/ID.log/' | sort
