#include "common/accounts/book.h"

#include <string.h>

#include "common/accounts/caps.h"

static int compare_names(const char *a, const char *b) {
    return strcmp(text_or(a, ""), text_or(b, ""));
}

static int compare_associations(const void *a, const void *b) {
    const association_t *first = a;
    const association_t *second = b;
    int order = compare_names(first->account, second->account);
    order = order ? order : compare_names(first->user, second->user);
    return order ? order : compare_names(first->partition, second->partition);
}

static int compare_users(const void *a, const void *b) {
    return compare_names(((const account_user_t *)a)->name, ((const account_user_t *)b)->name);
}

static int compare_qos(const void *a, const void *b) {
    return compare_names(((const qos_t *)a)->name, ((const qos_t *)b)->name);
}

// One of a book's lists.
typedef struct {
    size_t field; // its place in BOOK_FIELDS
    int (*compare)(const void *a, const void *b);
} chapter_t;

static const chapter_t ASSOCIATIONS = {0, compare_associations};
static const chapter_t USERS = {1, compare_users};
static const chapter_t QOS = {2, compare_qos};
static const chapter_t *const chapters[] = {&ASSOCIATIONS, &USERS, &QOS, NULL};

static const field_t *list_of(const chapter_t *chapter) {
    return &book_type()->fields[chapter->field];
}

// The index of the first entry that does not come before `like`.
static size_t place_of(const chapter_t *chapter, const book_t *book, const void *like) {
    const field_t *list = list_of(chapter);
    size_t low = 0;
    for (size_t high = field_count(list, book); low < high;) {
        size_t middle = low + (high - low) / 2;
        if (chapter->compare(field_value(list, book, middle), like) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static void *find(const chapter_t *chapter, const book_t *book, const void *like) {
    const field_t *list = list_of(chapter);
    size_t place = place_of(chapter, book, like);
    void *found = place < field_count(list, book) ? field_value(list, book, place) : NULL;
    return found && chapter->compare(found, like) == 0 ? found : NULL;
}

static void *put(const chapter_t *chapter, book_t *book, const void *entry) {
    const field_t *list = list_of(chapter);
    size_t size = list->record()->size;
    char *slot = find(chapter, book, entry);
    if (!slot) {
        size_t place = place_of(chapter, book, entry);
        const char *last = field_add_value(list, book);
        slot = field_value(list, book, place);
        memmove(slot + size, slot, last - slot);
        memset(slot, 0, size);
    }
    record_assign(list->record(), slot, entry);
    return slot;
}

void book_sort(book_t *book) {
    array_sort(book->associations, compare_associations);
    array_sort(book->users, compare_users);
    array_sort(book->qos, compare_qos);
}

association_t *book_association(const book_t *book, const char *account, const char *user, const char *partition) {
    return book_twin(
        book, &(association_t){.account = (char *)account, .user = (char *)user, .partition = (char *)partition});
}

association_t *book_twin(const book_t *book, const association_t *like) {
    return find(&ASSOCIATIONS, book, like);
}

association_t *book_account(const book_t *book, const char *account) {
    return book_association(book, account, NULL, NULL);
}

account_user_t *book_user(const book_t *book, const char *name) {
    return find(&USERS, book, &(account_user_t){.name = (char *)name});
}

qos_t *book_qos(const book_t *book, const char *name) {
    return find(&QOS, book, &(qos_t){.name = (char *)name});
}

association_t *book_parent(const book_t *book, const association_t *association) {
    return book_account(book, association_is_account(association) ? association->parent : association->account);
}

const qos_t **book_qos_beneath(const book_t *book, const qos_t *start) {
    const qos_t **reached = NULL;
    AUTO_FREE bool *seen = memory_allocate(arrlenu(book->qos) * sizeof *seen);
    for (ptrdiff_t next = -1; next < arrlen(reached); next++) {
        const qos_t *from = next < 0 ? start : reached[next];
        EACH(name, from->preempts) {
            const qos_t *to = book_qos(book, *name);
            if (to && to != start && !seen[to - book->qos]) {
                seen[to - book->qos] = true;
                arrput(reached, to);
            }
        }
    }
    return reached;
}

bool book_has_member(const book_t *book, const char *account, const char *user) {
    size_t place = place_of(&ASSOCIATIONS, book, &(association_t){.account = (char *)account, .user = (char *)user});
    return place < arrlenu(book->associations) && text_equal(book->associations[place].account, account) &&
           text_equal(book->associations[place].user, user);
}

bool book_is_within(const book_t *book, const association_t *association, const char *account) {
    while (association && !text_equal(association->account, account)) {
        association = book_parent(book, association);
    }
    return association;
}

int64_t book_depth(const book_t *book, const association_t *association) {
    int64_t depth = 0;
    while ((association = book_parent(book, association))) {
        depth++;
    }
    return depth;
}

static void add_branch(const book_t *book, ptrdiff_t index, ptrdiff_t *const *children, const association_t ***order) {
    arrput(*order, &book->associations[index]);
    for (int accounts = 0; accounts <= 1; accounts++) {
        EACH(child, children[index]) {
            if (association_is_account(&book->associations[*child]) == accounts) {
                add_branch(book, *child, children, order);
            }
        }
    }
}

const association_t **book_in_tree_order(const book_t *book) {
    ptrdiff_t count = arrlen(book->associations);
    AUTO_FREE ptrdiff_t **children = memory_allocate((count + 1) * sizeof *children);
    for (ptrdiff_t index = 0; index < count; index++) {
        const association_t *parent = book_parent(book, &book->associations[index]);
        ptrdiff_t **siblings = &children[parent ? parent - book->associations : count];
        arrput(*siblings, index);
    }
    const association_t **order = NULL;
    EACH(top, children[count]) {
        add_branch(book, *top, children, &order);
    }
    for (ptrdiff_t index = 0; index <= count; index++) {
        arrfree(children[index]);
    }
    return order;
}

static int compare_qos_ids(const void *a, const void *b) {
    return COMPARE((*(const qos_t *const *)a)->id, (*(const qos_t *const *)b)->id);
}

const qos_t **book_qos_by_id(const book_t *book) {
    const qos_t **order = NULL;
    EACH(qos, book->qos) {
        arrput(order, qos);
    }
    array_sort(order, compare_qos_ids);
    return order;
}

association_t *book_put_association(book_t *book, association_t *association) {
    AUTO_RECORD(association) taken = TAKE(*association);
    return put(&ASSOCIATIONS, book, &taken);
}

account_user_t *book_put_user(book_t *book, account_user_t *user) {
    AUTO_RECORD(account_user) taken = TAKE(*user);
    return put(&USERS, book, &taken);
}

qos_t *book_put_qos(book_t *book, qos_t *qos) {
    AUTO_RECORD(qos) taken = TAKE(*qos);
    return put(&QOS, book, &taken);
}

void book_put(book_t *book, const book_t *part) {
    for (const chapter_t *const *chapter = chapters; *chapter; chapter++) {
        const field_t *list = list_of(*chapter);
        for (size_t index = 0; index < field_count(list, part); index++) {
            put(*chapter, book, field_value(list, part, index));
        }
    }
}

// Puts into `found` the entries of `book` that `other` lacks and, if `by_value`, those that differ there.
static void gather_missing(const book_t *book, const book_t *other, bool by_value, book_t *found) {
    for (const chapter_t *const *chapter = chapters; *chapter; chapter++) {
        const field_t *list = list_of(*chapter);
        for (size_t index = 0; index < field_count(list, book); index++) {
            const void *entry = field_value(list, book, index);
            const void *twin = find(*chapter, other, entry);
            if (!twin || (by_value && !record_equal(list->record(), entry, twin))) {
                put(*chapter, found, entry);
            }
        }
    }
}

void book_remove(book_t *book, const book_t *part) {
    if (book_is_empty(part)) {
        return;
    }
    AUTO_RECORD(book) sorted = book_copy(part);
    AUTO_RECORD(book) before = TAKE(*book);
    book_sort(&sorted);
    gather_missing(&before, &sorted, false, book);
}

void book_compare(const book_t *before, const book_t *after, book_t *put, book_t *remove) {
    gather_missing(after, before, true, put);
    gather_missing(before, after, false, remove);
}

bool book_is_empty(const book_t *book) {
    return arrlen(book->associations) + arrlen(book->users) + arrlen(book->qos) == 0;
}

qos_t qos_named(const char *name) {
    return (qos_t){.name = text_copy(name), .description = text_copy(name), .usage_factor = MILLIONTHS};
}

book_t book_of_new_cluster(void) {
    book_t book = {0};
    arrput(book.associations, ((association_t){
                                  .id = 1,
                                  .account = text_copy(ROOT_ACCOUNT),
                                  .description = text_copy("default root account"),
                                  .organization = text_copy(ROOT_ACCOUNT),
                                  .shares = 1,
                                  .qos = text_split(USUAL_QOS, ","),
                              }));
    arrput(book.associations,
           ((association_t){.id = 2, .account = text_copy(ROOT_ACCOUNT), .user = text_copy("root"), .shares = 1}));
    arrput(book.users, ((account_user_t){text_copy("root"), text_copy(ROOT_ACCOUNT), LEVEL_ADMINISTRATOR, NULL}));
    arrput(book.qos, qos_named(USUAL_QOS));
    book.qos[0].id = 1;
    text_set(&book.qos[0].description, "Normal QOS default");
    return book;
}

// `own` is a plain list, or changes to `*names`.
static void inherit_qos(char ***names, char *const *own) {
    if (arrlen(own) && !strchr("+-", own[0][0])) {
        texts_free(names);
    }
    EACH(word, own) {
        const char *name = *word + strspn(*word, "+-");
        texts_remove(names, name);
        if (**word != '-') {
            arrput(*names, text_copy(name));
        }
    }
}

association_t association_in_force(const book_t *book, const association_t *association) {
    association_t own = association_copy(association);
    const association_t *parent = book_parent(book, association);
    AUTO_RECORD(association) above = parent ? association_in_force(book, parent) : (association_t){0};
    EACH(cap, above.caps) {
        if (cap_scope(cap->kind) != SCOPE_GROUP && !caps_find(own.caps, cap->kind, cap->tres)) {
            arrput(own.caps, cap_copy(cap));
        }
    }
    if (!own.has_priority) {
        own.has_priority = above.has_priority;
        own.priority = above.priority;
    }
    if (text_is_empty(own.default_qos)) {
        text_set(&own.default_qos, above.default_qos);
    }
    inherit_qos(&above.qos, own.qos);
    texts_free(&own.qos);
    own.qos = TAKE(above.qos);
    texts_sort(own.qos);
    return own;
}

char *association_title(const association_t *association) {
    const char *account = text_or(association->account, "");
    if (association_is_account(association)) {
        return text_format("account %s", account);
    }
    char *title = text_format("user %s in account %s", association->user, account);
    if (!text_is_empty(association->partition)) {
        text_append(&title, " on partition %s", association->partition);
    }
    return title;
}
