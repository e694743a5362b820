// jitney doctor
#include <signal.h>
#include <stdio.h>

#include "cli/commands.h"
#include "cli/doctor/expectations.h"
#include "common/bus/client.h"
#include "common/command/complain.h"
#include "common/command/options.h"
#include "common/notation/hostlist.h"
#include "common/protocol/referral.h"
#include "common/version.h"

#define PROGRAM "jitney doctor"

typedef struct {
    char *dir;
    char **users;
    char *nodes;
} doctor_options_t;

#define MEMBER(name) .offset = offsetof(doctor_options_t, name)
static const option_t options[] = {
    {'u', "user", "NAMES", "look for these users (you; for root, every person)", option_add_texts, MEMBER(users)},
    {'w', "nodes", "LIST", "ask only these nodes", option_set_text, MEMBER(nodes)},
    {0, "dir", "DIR", "the cluster's folder", option_set_text, MEMBER(dir)},
};

static const command_line_t command_line = {
    .program = PROGRAM,
    .operands = "[FOLDER...]",
    .summary = "Checks that every node has this host's users under the same uids, shares each FOLDER (by default the\n"
               "current one) with it, and runs the head's version of Jitney. The exit status is 1 if any does not.",
    .options = options,
    .option_count = COUNT_OF(options),
};

// The nodes that have each fault, in the order found.
typedef struct {
    char *key;
    char **value;
} finding_t;

static void doctor_options_clear(doctor_options_t *asked) {
    free(asked->dir);
    texts_free(&asked->users);
    free(asked->nodes);
}

static void findings_free(finding_t **findings) {
    for (ptrdiff_t index = 0; index < shlen(*findings); index++) {
        texts_free(&(*findings)[index].value);
    }
    shfree(*findings);
}

static void note(finding_t **findings, const char *fault, const char *node) {
    char **nodes = shget(*findings, fault);
    arrput(nodes, text_copy(node));
    shput(*findings, fault, nodes);
}

static void note_version(finding_t **findings, const char *version, const cluster_info_t *head, const char *node) {
    if (!text_equal(version, head->version)) {
        AUTO_FREE char *fault =
            text_format("it runs Jitney %s, and the head runs %s", text_or(version, "?"), text_or(head->version, "?"));
        note(findings, fault, node);
    }
}

static void examine_node(client_t *client, const node_row_t *row, examination_t examination, finding_t **findings) {
    examination.node = row->node.spec.name;
    AUTO_RECORD(diagnosis) diagnosis = {0};
    AUTO_RECORD(problem) problem = {0};
    if (!client_node_examine(client, &examination, &diagnosis, &problem)) {
        bool silent = problem.code == PROBLEM_TIMED_OUT;
        note(findings, silent ? "its agent does not answer" : text_or(problem.detail, problem.message),
             examination.node);
    }
    EACH(fault, diagnosis.faults) {
        note(findings, *fault, examination.node);
    }
}

static void print_plan(const examination_t *examination, size_t node_count) {
    size_t users = arrlenu(examination->users);
    printf("Checking %zu user%s, %zu folder%s and the version on %zu node%s.\n", users, users == 1 ? "" : "s",
           arrlenu(examination->folders), arrlen(examination->folders) == 1 ? "" : "s", node_count,
           node_count == 1 ? "" : "s");
    EACH(folder, examination->folders) {
        if (!folder->witness) {
            printf("You cannot write in %s, so it is only looked for: it may exist on a node and not be shared.\n",
                   folder->path);
        }
    }
    fflush(stdout);
}

static void print_findings(finding_t *findings) {
    for (ptrdiff_t index = 0; index < shlen(findings); index++) {
        hostlist_sort(findings[index].value);
        AUTO_FREE char *nodes = hostlist_fold(findings[index].value);
        AUTO_FREE char *fault = text_printable(findings[index].key);
        printf("%s: %s\n", nodes, fault);
    }
    if (shlen(findings) == 0) {
        puts("All is well.");
    }
}

static bool is_interrupted(void) {
    sigset_t pending;
    sigpending(&pending);
    return sigismember(&pending, SIGINT) || sigismember(&pending, SIGTERM);
}

// A listing skips the names that it does not know.
static bool check_listed(const char *nodes, const node_listing_t *listing, char **error) {
    AUTO_TEXTS char **wanted = NULL;
    AUTO_ARRAY char **listed = NULL;
    if (nodes && !hostlist_expand(nodes, &wanted, error)) {
        return false;
    }
    EACH(row, listing->rows) {
        arrput(listed, row->node.spec.name);
    }
    EACH(name, wanted) {
        if (!texts_contain(listed, *name)) {
            return fail(error, "the cluster has no node %s", *name);
        }
    }
    return listed || fail(error, "the cluster has no node yet");
}

static bool survey(client_t *client, char *nodes, cluster_info_t *head, node_listing_t *listing, char **error) {
    AUTO_TEXTS char **fields = text_split("node.spec.name node.agent.version responding", " ");
    AUTO_RECORD(problem) problem = {0};
    if (!client_cluster_info(client, NULL, head, &problem) ||
        !client_node_list(client, &(node_query_t){.nodes = nodes, .fields = fields}, listing, &problem)) {
        return fail(error, "%s", problem_cause(&problem));
    }
    return check_listed(nodes, listing, error);
}

static bool examine_cluster(const doctor_options_t *asked, const examination_t *examination) {
    AUTO_CLIENT *client = client_new(asked->dir);
    AUTO_RECORD(cluster_info) head = {0};
    AUTO_RECORD(node_listing) listing = {0};
    AUTO_FREE char *error = NULL;
    if (!survey(client, asked->nodes, &head, &listing, &error)) {
        complain(PROGRAM, "%s", error);
        return false;
    }
    print_plan(examination, arrlenu(listing.rows));
    AUTO(findings_free) finding_t *findings = NULL;
    sh_new_strdup(findings);
    note_version(&findings, JITNEY_VERSION, &head, "this command");
    client_set_timeout(client, 2 * REFERRAL_LIMIT_MS);
    EACH(row, listing.rows) {
        if (is_interrupted()) {
            return false;
        }
        if (row->responding) {
            note_version(&findings, row->node.agent.version, &head, row->node.spec.name);
            examine_node(client, row, *examination, &findings);
        } else {
            note(&findings, "its agent does not answer", row->node.spec.name);
        }
    }
    print_findings(findings);
    return shlen(findings) == 0;
}

static bool run(const doctor_options_t *asked, char *const *folders) {
    AUTO(expectations_withdraw) examination_t examination = {0};
    AUTO_FREE char *error = NULL;
    bool ready =
        expect_users(&examination, asked->users, &error) && (*folders || expect_folder(&examination, ".", &error));
    for (; ready && *folders; folders++) {
        ready = expect_folder(&examination, *folders, &error);
    }
    if (!ready) {
        complain(PROGRAM, "%s", error);
    }
    return ready && examine_cluster(asked, &examination);
}

int doctor_main(int argc, char **argv) {
    AUTO(doctor_options_clear) doctor_options_t asked = {0};
    int first_operand = options_parse_or_exit(&command_line, argc, argv, &asked);
    sigset_t held; // until the files that it leaves in the folders are gone
    sigset_t before;
    sigemptyset(&held);
    sigaddset(&held, SIGINT);
    sigaddset(&held, SIGTERM);
    sigaddset(&held, SIGPIPE);
    sigprocmask(SIG_BLOCK, &held, &before);
    bool well = run(&asked, argv + first_operand);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return well ? EXIT_SUCCESS : EXIT_FAILURE;
}
