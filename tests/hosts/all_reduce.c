// Each rank prints the size of its world, the sum of the ranks counted from 1, and its host.
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
    int rank = 0;
    int size = 0;
    int sum = 0;
    int length = 0;
    char host[MPI_MAX_PROCESSOR_NAME];
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Get_processor_name(host, &length);
    MPI_Allreduce(&(int){rank + 1}, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    printf("%d %d %s\n", size, sum, host);
    fflush(stdout);
    // Over TCP, MPICH 4.0 hangs in MPI_Finalize if one rank gets there while another is still in the call before. So
    // the ranks wait for the end of their input, which the test holds open until all have printed.
    getchar();
    return MPI_Finalize();
}
