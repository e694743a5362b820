// Preloaded into a controller: while the file $FAILING_SYNC exists, what it writes is not confirmed by the disk.
#include <errno.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static int sync_unless_failing(long call, int descriptor) {
    const char *flag = getenv("FAILING_SYNC");
    if (flag && access(flag, F_OK) == 0) {
        errno = EIO;
        return -1;
    }
    return (int)syscall(call, descriptor);
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's names are reserved
int fsync(int descriptor) {
    return sync_unless_failing(SYS_fsync, descriptor);
}

int fdatasync(int descriptor) {
    return sync_unless_failing(SYS_fdatasync, descriptor);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
