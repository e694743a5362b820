# Jobs in hidden partitions show when asked for; -P lists a job once for each partition; -i repeats the table.
#conf NodeName=n1 CPUs=2 RealMemory=8000
#conf PartitionName=main Nodes=ALL Default=YES
#conf PartitionName=side Nodes=ALL
#conf PartitionName=staff Nodes=ALL Hidden=YES
sbatch -H -p staff --wrap true
sbatch -H -p main,side -J Both --wrap true
for options in '' -a '-a --hide' '-p staff' '-j 1' '-n both' '--name=' '-u nobody -u root' '-t CF,pd' '-t BF' '-L none'; do
  # shellcheck disable=SC2086
  echo "squeue $options: $(as games squeue -h -S i -o %i $options | paste -sd' ')"
done
squeue -P -j 2 -o '%i %P'
squeue -P -p side -o '%i %P'
stdbuf -oL squeue -h -i 1 -j 1 -o %T | sed 3q
