#include <ctype.h>
#include <string.h>

#include "cli/sacctmgr/entries.h"
#include "cli/sacctmgr/properties.h"
#include "cli/sacctmgr/tree_file.h"
#include "common/accounts/soundness.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define BLANKS " \t\r"

typedef struct {
    book_t *book;
    char *parent;
    char ***remarks;
} reader_t;

// A colon also stands in times, and before the type of a generic resource.
static bool ends_field(const char *field, size_t length, const char *rest) {
    const char *last_item = memrchr(field, ',', length);
    last_item = last_item ? last_item : memchr(field, '=', length);
    bool in_resource = last_item && strncasecmp(last_item + 1, "gres/", strlen("gres/")) == 0 &&
                       !memchr(last_item + 1, '=', field + length - last_item - 1);
    return !in_resource && !(last_item && isdigit((unsigned char)*rest));
}

// Appends the fields, less their quotes and the blanks around them, to a list of texts.
static bool split_fields(const char *text, char ***fields, char **error) {
    AUTO_FREE char *field = memory_allocate(strlen(text) + 1);
    size_t length = 0;
    size_t kept = 0; // up to the last byte that is not a blank outside quotes
    for (;; text++) {
        bool opens_quote = (*text == '\'' || *text == '"') && (!length || field[length - 1] == '=');
        const char *closing = opens_quote ? strchr(text + 1, *text) : NULL;
        if (opens_quote && !closing) {
            return fail(error, "a quote is never closed");
        }
        if (opens_quote) {
            memcpy(field + length, text + 1, closing - text - 1);
            kept = length += closing - text - 1;
            text = closing;
        } else if (!*text || (*text == '#' && (kept < length || !length)) ||
                   (*text == ':' && ends_field(field, length, text + 1))) {
            if (kept || !*fields) {
                arrput(*fields, text_copy_part(field, kept));
            }
            if (*text != ':') {
                return true;
            }
            kept = length = 0;
        } else if (length || !strchr(BLANKS, *text)) {
            field[length++] = *text;
            kept = strchr(BLANKS, *text) ? kept : length;
        }
        field[length] = '\0';
    }
}

static void remark_once(reader_t *reader, char *remark) {
    if (texts_contain(*reader->remarks, remark)) {
        free(remark);
    } else {
        arrput(*reader->remarks, remark);
    }
}

static bool assign_all(reader_t *reader, const assignment_t *values, int owners, subject_t subject, char **error) {
    EACH(value, values) {
        const property_t *property = property_find(value->key, owners);
        if (property && !property->set) {
            remark_once(reader, text_format("Jitney does not support %s, which is left out", value->key));
        } else if (!(subject.user && !strcasecmp(value->key, "Partition")) &&
                   !property_assign(value, owners, subject, error)) {
            return false;
        }
    }
    return true;
}

static bool read_qos(reader_t *reader, const char *name, const assignment_t *values, char **error) {
    qos_t *qos = book_qos(reader->book, name);
    if (!qos) {
        qos_t fresh = qos_named(name);
        qos = book_put_qos(reader->book, &fresh);
    }
    return assign_all(reader, values, OF_QOS, (subject_t){.qos = qos}, error);
}

static bool read_cluster(reader_t *reader, const char *name, const assignment_t *values, char **error) {
    association_t *root = book_account(reader->book, ROOT_ACCOUNT);
    return root ? assign_all(reader, values, OF_ASSOCIATION, (subject_t){.association = root}, error)
                : fail(error, "only an operator may change the cluster's limits");
}

static bool read_parent(reader_t *reader, const char *name, const assignment_t *values, char **error) {
    text_set(&reader->parent, name);
    if (values) {
        return fail(error, "a Parent line holds only a name");
    }
    return book_account(reader->book, name) || fail(error, "no line before this one adds the account %s", name);
}

static bool read_account(reader_t *reader, const char *name, const assignment_t *values, char **error) {
    association_t *account = book_account(reader->book, name);
    if (!account) {
        association_t fresh = new_account(name, reader->parent);
        account = book_put_association(reader->book, &fresh);
    }
    if (account->parent) {
        text_set(&account->parent, reader->parent);
    }
    bool good = assign_all(reader, values, OF_ACCOUNT | OF_ASSOCIATION, (subject_t){.association = account}, error);
    account_complete(account);
    return good;
}

static bool read_user(reader_t *reader, const char *name, const assignment_t *values, char **error) {
    const char *partition = NULL;
    EACH(value, values) {
        partition = strcasecmp(value->key, "Partition") == 0 ? value->value : partition;
    }
    association_t *member = book_association(reader->book, reader->parent, name, partition);
    member = member ? member : book_add_member(reader->book, reader->parent, name, partition);
    return assign_all(reader, values, OF_USER | OF_ASSOCIATION,
                      (subject_t){.association = member, .user = book_user(reader->book, name)}, error);
}

static const struct {
    keyword_t keyword;
    bool (*read)(reader_t *reader, const char *name, const assignment_t *values, char **error);
} kinds[] = {
    {{"QOS", 3}, read_qos},       {{"Cluster", 7}, read_cluster}, {{"Machine", 7}, read_cluster},
    {{"Parent", 6}, read_parent}, {{"Account", 7}, read_account}, {{"Project", 7}, read_account},
    {{"User", 4}, read_user},
};

static bool read_line(reader_t *reader, const char *line, char **error) {
    line += strspn(line, BLANKS);
    if (!*line || *line == '#') {
        return true;
    }
    AUTO_FREE char *word = text_copy_part(line, strcspn(line, BLANKS "-"));
    const char *dash = line + strlen(word) + strspn(line + strlen(word), BLANKS);
    __typeof__(&*kinds) kind = FIND_KEYWORD(kinds, word);
    AUTO_TEXTS char **fields = NULL;
    if (!kind || *dash != '-') {
        return fail(error, "expected QOS, Cluster, Parent, Account or User, and then \" - \" and a name");
    }
    if (!split_fields(dash + 1, &fields, error) || !book_name_check(fields[0], error)) {
        return false;
    }
    AUTO_ASSIGNMENTS *values = NULL;
    for (ptrdiff_t index = 1; index < arrlen(fields); index++) {
        arrput(values, assignment_parse(fields[index]));
    }
    AUTO_FREE char *name = kind->read == read_user ? text_copy(fields[0]) : text_lower(fields[0]);
    return kind->read(reader, name, values, error);
}

static void make_up_qos(reader_t *reader, const char *name) {
    if (!text_is_empty(name) && !book_qos(reader->book, name)) {
        qos_t fresh = qos_named(name);
        book_put_qos(reader->book, &fresh);
        remark_once(reader,
                    text_format("the file names the QOS %s and does not describe it, so it has no limits", name));
    }
}

bool tree_file_read(bytes_t content, book_t *book, char ***remarks, char **error) {
    if (content.size && memchr(content.data, '\0', content.size)) {
        return fail(error, "it holds NUL bytes, so it is not text, or not in UTF-8");
    }
    AUTO_FREE char *text = text_copy_part(text_or(content.data, ""), content.size);
    reader_t reader = {book, text_copy(ROOT_ACCOUNT), remarks};
    char *rest = text + (text_starts_with(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0);
    const char *line_ends = strchr(rest, '\n') ? "\n" : "\r";
    bool good = true;
    for (int number = 1; good && rest; number++) {
        good = read_line(&reader, strsep(&rest, line_ends), error) || fail(error, "line %d: %s", number, *error);
    }
    EACH(association, book->associations) { // before 23.11, Slurm leaves QOS out of a dump
        make_up_qos(&reader, association->default_qos);
        EACH(word, association->qos) {
            make_up_qos(&reader, *word + strspn(*word, "+-"));
        }
    }
    free(reader.parent);
    return good;
}
