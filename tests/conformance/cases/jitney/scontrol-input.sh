# With no command, scontrol takes one from each line of its input, carries on after a mistake and then exits with 1.
#conf NodeName=n1 CPUs=4 RealMemory=8000
#conf PartitionName=main Nodes=ALL Default=YES
scontrol >out 2>err <<'END'
show hostnames a[1-2]
nonsense

update NodeName=n1 State=DRAIN Reason="two words"
oneliner
show partition
quit
ping
END
echo "exit $?"
cut -d' ' -f1-5 out err
sinfo -R -h -o %E
echo ping | try scontrol
