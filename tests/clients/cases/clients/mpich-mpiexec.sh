# MPICH's own mpiexec, given no -n, finds the shape of a batch job in its environment and starts its proxies with srun.
# mpiexec has no option to bind its control port to one address; everything it connects to is on loopback.
#seconds 150
command -v mpiexec.mpich >/dev/null || { echo "MPICH is missing: run make test-clients"; exit 1; }
export UCX_TLS=self,sm,tcp UCX_NET_DEVICES=lo UCX_LOG_LEVEL=error
cat >sum.c <<'C'
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv) {
  int rank, size, neighbours, sum;
  MPI_Comm node;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  MPI_Comm_size(node, &neighbours);
  int mine = rank + 1;
  MPI_Allreduce(&mine, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  printf("rank %d of %d, one of %d on node %s: sum %d\n", rank, size, neighbours, getenv("SLURM_NODEID"), sum);
  return MPI_Finalize();
}
C
mpicc.mpich -o sum sum.c || { echo "MPICH cannot compile: run make test-clients"; exit 1; }
try sbatch --wait -o even.txt -N2 --ntasks-per-node=2 --wrap 'mpiexec.mpich -localhost 127.0.0.1 ./sum'
sort even.txt
try sbatch --wait -o uneven.txt -w 'n[1,3-4]' -N3 -n4 --wrap 'mpiexec.mpich -localhost 127.0.0.1 ./sum'
sort uneven.txt
