// Records: C structs that know their own fields. Every message and every stored value is one, declared once:
//
//     #define POINT_FIELDS(F) F(INT, x, "Across") F(TEXT, label, "What it is called")
//     RECORD_TYPE(point, POINT_FIELDS);
//
// This gives `point_t`, `point_type()`, `point_clear(&point)` and `point_copy(&point)`, and the table from which the
// functions below work. A zeroed struct is an empty record. A record owns all that it points to.
//
//     Kind          In C                     In msgpack
//     BOOL          bool                     boolean
//     INT           int64_t                  integer
//     ENUM(e)       e_t                      its name, as a string
//     TEXT          char *                   string; binary if it is not UTF-8
//     BYTES         bytes_t                  binary
//     RECORD(r)     r_t                      map
//     INTS, TEXTS, RECORDS(r)   a growing array of those      array
//
// A field that is zero or empty is left out of the map, enumerations excepted. Unknown keys are ignored.
#pragma once

#include "common/base/bytes.h"
#include "common/base/text.h"
#include "common/record/enumeration.h"

typedef enum { FIELD_BOOL, FIELD_INT, FIELD_ENUM, FIELD_TEXT, FIELD_BYTES, FIELD_RECORD } field_kind_t;

typedef struct record_type record_type_t;

typedef struct {
    const char *name;
    size_t name_length;
    const char *meaning;
    size_t offset;
    field_kind_t kind;
    bool is_list;
    const record_type_t *(*record)(void);
    const enumeration_t *(*enumeration)(void);
} field_t;

struct record_type {
    const char *name;
    size_t size;
    const field_t *fields;
    size_t field_count;
};

#define EACH_FIELD(field, type) \
    for (const field_t *field = (type)->fields; field < (type)->fields + (type)->field_count; field++)

// NULL if there is none of that name.
const field_t *record_find_field(const record_type_t *type, const char *name, size_t name_length);

static inline size_t field_value_size(const field_t *field) {
    static const size_t sizes[] = {
        [FIELD_BOOL] = sizeof(bool),   [FIELD_INT] = sizeof(int64_t),   [FIELD_ENUM] = sizeof(int),
        [FIELD_TEXT] = sizeof(char *), [FIELD_BYTES] = sizeof(bytes_t),
    };
    return field->kind == FIELD_RECORD ? field->record()->size : sizes[field->kind];
}

static inline void *field_member(const field_t *field, const void *record) {
    return (char *)record + field->offset;
}

// A field seen as a list of values, one long unless it is a list.
static inline size_t field_count(const field_t *field, const void *record) {
    return field->is_list ? arrlenu(*(char **)field_member(field, record)) : 1;
}

static inline void *field_value(const field_t *field, const void *record, size_t index) {
    return field->is_list ? *(char **)field_member(field, record) + index * field_value_size(field)
                          : field_member(field, record);
}

bool record_is_empty(const record_type_t *type, const void *record);

static inline bool field_is_empty(const field_t *field, const void *record) {
    if (field->is_list) {
        return field_count(field, record) == 0;
    }
    const void *value = field_member(field, record);
    switch (field->kind) {
    case FIELD_BOOL:
        return !*(const bool *)value;
    case FIELD_INT:
        return *(const int64_t *)value == 0;
    case FIELD_ENUM:
        return *(const int *)value == 0;
    case FIELD_TEXT:
        return text_is_empty(*(char *const *)value);
    case FIELD_BYTES:
        return ((const bytes_t *)value)->size == 0;
    case FIELD_RECORD:
        break;
    }
    return record_is_empty(field->record(), value);
}

// The place for one more value: a new zeroed element of a list, else the field itself.
void *field_add_value(const field_t *field, void *record);
static inline bool field_is_pointer(const field_t *field) {
    return field->is_list || field->kind == FIELD_TEXT || field->kind == FIELD_BYTES;
}

// Most fields are numbers or empty, and are passed over with this test.
static inline bool field_may_own(const field_t *field, const void *record) {
    return field_is_pointer(field) ? *(void *const *)field_member(field, record) != NULL : field->kind == FIELD_RECORD;
}

// Stricter, and not for a lone record: a text or list that is empty may still have its allocation.
bool field_is_zero(const field_t *field, const void *record);
// Of its member in the struct.
size_t field_size(const field_t *field);
// Frees what the field owns, and leaves its pointers dangling.
void field_release(const field_t *field, void *record);
// Replaces the field of `target` with a copy of that of `source`.
void field_assign(const field_t *field, void *target, const void *source);

// Frees what the record owns and zeroes it.
void record_clear(const record_type_t *type, void *record);
// Replaces `target` with a copy of `source`.
void record_assign(const record_type_t *type, void *target, const void *source);
bool record_equal(const record_type_t *type, const void *a, const void *b);

// Packs a record as a msgpack map.
bytes_t record_pack(const record_type_t *type, const void *record);

// A choice among a record's fields.
typedef struct selection selection_t;

// From paths such as "job.request.name". A path to a record takes all of it; unknown paths take nothing.
selection_t *selection_new(const record_type_t *type, char *const *paths);
void selection_destroy(selection_t **selection);
// Packs the chosen fields, or all if `selection` is NULL.
bytes_t record_pack_selected(const record_type_t *type, const void *record, const selection_t *selection);
// A record whose one field is a list of records that are packed already, given as a growing array.
bytes_t record_pack_list_of_packed(const char *field, const bytes_t *elements);

// Unpacks untrusted bytes into `record`: lists are appended to, other fields replaced. An error names the field.
// After one, the record may be partly filled and must still be cleared.
bool record_unpack(const record_type_t *type, bytes_t packed, void *record, char **error);
// The same, refusing a message of more than `most_items` values.
bool record_unpack_bounded(const record_type_t *type, bytes_t packed, size_t most_items, void *record, char **error);

// `AUTO_RECORD(point) point = {0};` declares a record that is cleared at the end of the scope.
#define AUTO_RECORD(name) AUTO(name##_clear) name##_t

// NOLINTBEGIN: these macros take types
#define MEMBER_BOOL bool
#define MEMBER_INT int64_t
#define MEMBER_INTS int64_t *
#define MEMBER_ENUM(name) name##_t
#define MEMBER_TEXT char *
#define MEMBER_TEXTS char **
#define MEMBER_BYTES bytes_t
#define MEMBER_RECORD(name) name##_t
#define MEMBER_RECORDS(name) name##_t *
#define RECORD_MEMBER(kind, name, meaning) MEMBER_##kind name;

#define ROW_BOOL .kind = FIELD_BOOL
#define ROW_INT .kind = FIELD_INT
#define ROW_INTS ROW_INT, .is_list = true
#define ROW_ENUM(name) .kind = FIELD_ENUM, .enumeration = name##_enumeration
#define ROW_TEXT .kind = FIELD_TEXT
#define ROW_TEXTS ROW_TEXT, .is_list = true
#define ROW_BYTES .kind = FIELD_BYTES
#define ROW_RECORD(name) .kind = FIELD_RECORD, .record = name##_type
#define ROW_RECORDS(name) ROW_RECORD(name), .is_list = true
#define RECORD_ROW(kind, name, meaning) {#name, sizeof #name - 1, meaning, offsetof(self_t, name), ROW_##kind},

#define RECORD_TYPE(name, FIELDS)                                                            \
    typedef struct name name##_t;                                                            \
    struct name {                                                                            \
        FIELDS(RECORD_MEMBER)                                                                \
    };                                                                                       \
    SHARED_TABLE __attribute__((const)) const record_type_t *name##_type(void);              \
    SHARED_TABLE const record_type_t *name##_type(void) {                                    \
        typedef name##_t self_t;                                                             \
        static const field_t fields[] = {FIELDS(RECORD_ROW)};                                \
        static const record_type_t type = {#name, sizeof(self_t), fields, COUNT_OF(fields)}; \
        return &type;                                                                        \
    }                                                                                        \
    __attribute__((unused)) static inline void name##_clear(name##_t *record) {              \
        record_clear(name##_type(), record);                                                 \
    }                                                                                        \
    __attribute__((unused)) static inline name##_t name##_copy(const name##_t *record) {     \
        name##_t copy = {0};                                                                 \
        record_assign(name##_type(), &copy, record);                                         \
        return copy;                                                                         \
    }                                                                                        \
    struct name
// NOLINTEND
