// sacctmgr dump and load
#include <errno.h>
#include <string.h>

#include "cli/sacctmgr/commands.h"
#include "cli/sacctmgr/draft.h"
#include "cli/sacctmgr/tree_file.h"
#include "common/host/file.h"
#include "common/limits.h"

typedef struct {
    const char *file;
    const char *cluster;
    bool clean;
    bytes_t content;
} transfer_t;

// A word with no key goes to `bare`.
static bool parse(char *const *words, transfer_t *transfer, const char **bare) {
    EACH(word, words) {
        assignment_t assignment = assignment_parse(*word);
        AUTO_FREE char *key = assignment.key;
        if (!assignment.value && strcasecmp(key, "clean") == 0 && bare == &transfer->file) {
            transfer->clean = true;
        } else if (!assignment.value && !*bare) {
            *bare = *word;
        } else if (assignment.value && spellings_match("File", key, false)) {
            transfer->file = assignment.value;
        } else if (assignment.value && spellings_match("Cluster", key, false)) {
            transfer->cluster = assignment.value;
        } else {
            return manager_reject(" Unknown option: %s", *word);
        }
    }
    return true;
}

static bool is_this_cluster(const transfer_t *transfer, const account_listing_t *listing) {
    return !transfer->cluster || strcasecmp(transfer->cluster, listing->cluster) == 0;
}

bool manager_dump(manager_t *manager, char *const *words) {
    transfer_t transfer = {0};
    AUTO_RECORD(account_listing) listing = {0};
    if (!parse(words, &transfer, &transfer.cluster) || !manager_fetch(manager, &listing)) {
        return false;
    }
    if (!is_this_cluster(&transfer, &listing)) {
        return manager_reject(" Cluster %s doesn't exist: this one is named %s.", transfer.cluster, listing.cluster);
    }
    AUTO_FREE char *path = transfer.file ? text_copy(transfer.file) : text_format("./%s.cfg", listing.cluster);
    AUTO_FREE char *text = tree_file_write(&listing);
    if (!transfer.file) {
        manager_reject(" No filename given, using %s.", path);
    }
    FILE *stream = fopen(path, "we");
    bool written = stream && fputs(text, stream) != EOF;
    return (stream && fclose(stream) == 0 && written) || manager_reject(" Can't write %s: %s", path, strerror(errno));
}

static void report_part(draft_t *draft, const book_t *part, bool leaves) {
    const book_t *before = &draft->listing.book;
    EACH(qos, part->qos) {
        draft_say(draft, " %s QOS %s", book_qos(before, qos->name) ? "Changing" : "Adding", qos->name);
    }
    EACH(user, part->users) {
        draft_say(draft, " %s user %s",
                  leaves                          ? "Deleting"
                  : book_user(before, user->name) ? "Changing"
                                                  : "Adding",
                  user->name);
    }
    EACH(association, part->associations) {
        AUTO_FREE char *title = association_title(association);
        draft_say(draft, " %s %s", leaves ? "Deleting" : book_twin(before, association) ? "Changing" : "Adding", title);
    }
}

static bool load(draft_t *draft, const void *context) {
    const transfer_t *transfer = context;
    if (!is_this_cluster(transfer, &draft->listing)) {
        return draft_reject(draft, " Cluster %s doesn't exist: this one is named %s.", transfer->cluster,
                            draft->listing.cluster);
    }
    if (transfer->clean) {
        AUTO_RECORD(book) before = TAKE(draft->book);
        draft->book = book_of_new_cluster();
        book_put(&draft->book, &(book_t){.qos = before.qos});
    }
    AUTO_TEXTS char **remarks = NULL;
    AUTO_FREE char *error = NULL;
    if (!tree_file_read(transfer->content, &draft->book, &remarks, &error)) {
        return draft_reject(draft, " Problem with %s: %s", transfer->file, error);
    }
    EACH(association, draft->book.associations) {
        const association_t *old = book_twin(&draft->listing.book, association);
        association->id = old ? old->id : 0;
    }
    AUTO_RECORD(book) put = {0};
    AUTO_RECORD(book) remove = {0};
    book_compare(&draft->listing.book, &draft->book, &put, &remove);
    draft_say(draft, "For cluster %s", draft->listing.cluster);
    report_part(draft, &put, false);
    report_part(draft, &remove, true);
    if (book_is_empty(&put) && book_is_empty(&remove)) {
        draft_say(draft, " Nothing new added.");
    }
    EACH(remark, remarks) {
        draft_say(draft, " Note: %s.", *remark);
    }
    return true;
}

bool manager_load(manager_t *manager, char *const *words) {
    transfer_t transfer = {0};
    AUTO_FREE char *error = NULL;
    if (!parse(words, &transfer, &transfer.file)) {
        return false;
    }
    if (!transfer.file) {
        return manager_reject(" No filename given, specify one with file=''");
    }
    bool good = file_read(transfer.file, MAX_CONF_BYTES, &transfer.content, &error)
                    ? draft_commit(manager, load, &transfer, "loading the file")
                    : manager_reject(" Unable to read %s", error);
    bytes_free(&transfer.content);
    return good;
}
