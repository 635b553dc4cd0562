/* hash_import.c: HIMPORT, as Redis 8.10 documents it. */
#include "config.h"

#include "commands/handlers.h"

struct column {
    struct str name;
    size_t position; /* of its value among those that SET gives */
};

/* One allocation: the columns in the order Redis stores them, then names. */
struct fieldset {
    size_t count;
    struct column columns[];
};

/* By length, then bytewise. */
static int compare_columns(const void *left, const void *right)
{
    const struct str a = ((const struct column *)left)->name;
    const struct str b = ((const struct column *)right)->name;

    return a.len != b.len ? (a.len > b.len) - (a.len < b.len)
                          : str_compare(a, b);
}

static struct fieldset *fieldset_new(const struct str *names, size_t count)
{
    size_t size = sizeof(struct fieldset) + count * sizeof(struct column);

    for (size_t i = 0; i < count; i++)
        size += names[i].len;

    struct fieldset *fieldset = alloc_zeroed(1, size);
    char *bytes = (char *)&fieldset->columns[count];

    fieldset->count = count;
    for (size_t i = 0; i < count; i++) {
        memcpy(bytes, names[i].ptr, names[i].len);
        fieldset->columns[i] = (struct column){{bytes, names[i].len}, i};
        bytes += names[i].len;
    }
    qsort(fieldset->columns, count, sizeof(struct column), compare_columns);
    return fieldset;
}

/* Takes `fieldset`, which may be NULL. Tells whether there was an old one. */
static bool replace_fieldset(struct session *session, size_t number,
                             struct fieldset *fieldset)
{
    struct fieldset *old = session->fieldsets.items[number];
    const bool existed = old != NULL;

    session->fieldsets.items[number] = fieldset;
    free(old);
    return existed;
}

void cmd_himport_prepare(struct call *call)
{
    struct session *session = call->session;
    struct fieldset *fieldset = fieldset_new(call->argv + 3, call->argc - 3);

    for (size_t i = 1; i < fieldset->count; i++) {
        if (str_equal(fieldset->columns[i - 1].name,
                      fieldset->columns[i].name)) {
            free(fieldset);
            call_fail(call, "ERR duplicate field name in fieldset");
            return;
        }
    }

    const size_t number = strset_add(&session->fieldset_names, call->argv[2]);

    if (number == session->fieldsets.count)
        *VECTOR_PUSH(session->fieldsets) = NULL;
    replace_fieldset(session, number, fieldset);
    call_ok(call);
}

void cmd_himport_set(struct call *call)
{
    const struct session *session = call->session;
    const struct str *values = call->argv + 4;
    const struct fieldset *fieldset = NULL;
    struct hash hash = {call->database, NULL};
    size_t number = 0;

    if (!call_entry(call, 2, TYPE_HASH, &hash.entry))
        return;
    if (strset_find(&session->fieldset_names, call->argv[3], &number))
        fieldset = session->fieldsets.items[number];
    if (!fieldset || fieldset->count != call->argc - 4) {
        call_fail(call, fieldset ? "ERR value count does not match fieldset "
                                   "field count"
                                 : "ERR no such fieldset");
        return;
    }
    hash.entry = call_replace(call, call->database, 2);
    for (size_t i = 0; i < fieldset->count; i++) {
        const struct column *column = &fieldset->columns[i];

        hash_append(hash, &(struct field){column->name,
                                          values[column->position], NO_EXPIRY});
    }
    hash.entry->flags |= ENTRY_TEMPLATE;
    call_ok(call);
}

void cmd_himport_discard(struct call *call)
{
    size_t number = 0;

    reply_integer(
        call->reply,
        strset_find(&call->session->fieldset_names, call->argv[2], &number) &&
            replace_fieldset(call->session, number, NULL));
}

void cmd_himport_discardall(struct call *call)
{
    size_t discarded = 0;

    for (size_t i = 0; i < call->session->fieldsets.count; i++)
        discarded += replace_fieldset(call->session, i, NULL);
    reply_count(call->reply, discarded);
}
