#include "nodeagent/contain/device_filter.h"

#include <fcntl.h>
#include <linux/bpf.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "common/base/containers.h"

typedef struct bpf_insn operation_t;

enum { VERDICT = BPF_REG_0, REQUEST = BPF_REG_1, TYPE = BPF_REG_2, MAJOR = BPF_REG_3, MINOR = BPF_REG_4 };
enum { TYPE_BITS = 0xffff }; // of access_type; the others say whether it is to read, write or make

#define LOAD(target, member) \
    { BPF_LDX | BPF_MEM | BPF_W, target, REQUEST, offsetof(struct bpf_cgroup_dev_ctx, member), 0 }
#define MASK(target, bits) \
    { BPF_ALU | BPF_AND | BPF_K, target, 0, 0, bits }
#define SKIP_UNLESS(source, value, count) \
    { BPF_JMP | BPF_JNE | BPF_K, source, 0, count, (int32_t)(value) }
#define RETURN(allowed)                                      \
    {BPF_ALU64 | BPF_MOV | BPF_K, VERDICT, 0, 0, allowed}, { \
        .code = BPF_JMP | BPF_EXIT                           \
    }
#define APPEND(program, ...)                                               \
    do {                                                                   \
        const operation_t added[] = {__VA_ARGS__};                         \
        memcpy(arraddnptr(program, COUNT_OF(added)), added, sizeof added); \
    } while (0)

static operation_t *compile(char *const *paths) {
    operation_t *program = NULL;
    APPEND(program, LOAD(TYPE, access_type), MASK(TYPE, TYPE_BITS), LOAD(MAJOR, major), LOAD(MINOR, minor));
    EACH(path, paths) {
        struct stat file;
        if (stat(*path, &file) == 0 && (S_ISCHR(file.st_mode) || S_ISBLK(file.st_mode))) {
            APPEND(program, SKIP_UNLESS(TYPE, S_ISCHR(file.st_mode) ? BPF_DEVCG_DEV_CHAR : BPF_DEVCG_DEV_BLOCK, 4),
                   SKIP_UNLESS(MAJOR, major(file.st_rdev), 3), SKIP_UNLESS(MINOR, minor(file.st_rdev), 2),
                   RETURN(false));
        }
    }
    APPEND(program, RETURN(true));
    return program;
}

// The kernel wants every byte of a bpf_attr that the command does not use to be zero, which an initializer of one
// member of a union does not promise.
static int load(char *const *paths) {
    AUTO_ARRAY operation_t *program = compile(paths);
    union bpf_attr request;
    memset(&request, 0, sizeof request);
    request.prog_type = BPF_PROG_TYPE_CGROUP_DEVICE;
    request.insns = (uintptr_t)program;
    request.insn_cnt = arrlen(program);
    request.license = (uintptr_t) "";
    return syscall(SYS_bpf, BPF_PROG_LOAD, &request, sizeof request);
}

bool device_filter_is_available(void) {
    int filter = load(NULL);
    return filter >= 0 && close(filter) == 0;
}

static bool attach(int filter, const char *cgroup) {
    int folder = open(cgroup, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) {
        return false;
    }
    union bpf_attr request;
    memset(&request, 0, sizeof request);
    request.attach_type = BPF_CGROUP_DEVICE;
    request.target_fd = folder;
    request.attach_bpf_fd = filter;
    request.attach_flags = BPF_F_ALLOW_MULTI; // every filter above and below must agree too
    bool attached = syscall(SYS_bpf, BPF_PROG_ATTACH, &request, sizeof request) == 0;
    close(folder);
    return attached;
}

bool device_filter_bar(const char *cgroup, char *const *paths) {
    int filter = load(paths);
    if (filter < 0) {
        return false;
    }
    bool attached = attach(filter, cgroup);
    close(filter);
    return attached;
}
