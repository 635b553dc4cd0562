#include "config.h"

#include "model/dump_metadata.h"

#include "base/quote.h"

#include <stdio.h>

void dump_metadata_release(struct dump_metadata *dump_metadata)
{
    free(dump_metadata->list.items);
    strset_release(&dump_metadata->identities);
    arena_release(&dump_metadata->bytes);
    *dump_metadata = (struct dump_metadata){0};
}

static struct buf build_identity(enum metadata_kind kind, uint32_t db,
                                 struct str name)
{
    struct buf identity = {};

    buf_put_byte(&identity, (int)kind);
    buf_put(&identity, (struct str){(const char *)&db, sizeof db});
    buf_put(&identity, name);
    return identity;
}

struct metadata_item *
dump_metadata_find(const struct dump_metadata *dump_metadata,
                   enum metadata_kind kind, uint32_t db, struct str name)
{
    if (dump_metadata->list.count == 0)
        return nullptr;

    struct buf identity = build_identity(kind, db, name);
    size_t index = 0;
    const bool is_known =
        strset_find(&dump_metadata->identities, buf_str(&identity), &index);
    buf_release(&identity);
    return is_known && dump_metadata->list.items[index].bytes.ptr
               ? &dump_metadata->list.items[index]
               : nullptr;
}

static void store(struct dump_metadata *dump_metadata,
                  struct metadata_item item)
{
    struct buf identity = build_identity(item.kind, item.db, item.name);
    const size_t number =
        strset_add(&dump_metadata->identities, buf_str(&identity));

    buf_release(&identity);

    item.name = arena_copy(&dump_metadata->bytes, item.name);
    item.bytes = arena_copy(&dump_metadata->bytes, item.bytes);
    item.late = dump_metadata->adding_late;
    if (number == dump_metadata->list.count)
        *VECTOR_PUSH(dump_metadata->list) = item;
    else
        dump_metadata->list.items[number] = item;
}

int dump_metadata_add(struct dump_metadata *dump_metadata,
                      struct metadata_item item, struct error *err)
{
    const struct metadata_item *held =
        dump_metadata_find(dump_metadata, item.kind, item.db, item.name);

    if (held && (dump_metadata->merge == MERGE_FIRST ||
                 str_equal(held->bytes, item.bytes)))
        return 0;
    if (held && dump_metadata->merge == MERGE_REFUSE)
        return error_refused(err,
                             "%s occurs in two versions; choose one with "
                             "--merge first or --merge last",
                             metadata_item_describe(held).text);
    store(dump_metadata, item);
    return 0;
}

int dump_metadata_add_all(struct dump_metadata *dump_metadata,
                          const struct dump_metadata *from, struct error *err)
{
    for (size_t i = 0; i < from->list.count; i++)
        if (from->list.items[i].bytes.ptr &&
            dump_metadata_add(dump_metadata, from->list.items[i], err) < 0)
            return -1;
    return 0;
}

struct str dump_metadata_key_metadata(const struct dump_metadata *dump_metadata,
                                      uint32_t db, struct str key)
{
    const struct metadata_item *held =
        dump_metadata_find(dump_metadata, METADATA_KEY_METADATA, db, key);

    return held ? held->bytes : (struct str){0};
}

void dump_metadata_set_key_metadata(struct dump_metadata *dump_metadata,
                                    uint32_t db, struct str key,
                                    struct str metadata)
{
    if (metadata.ptr)
        store(dump_metadata, (struct metadata_item){METADATA_KEY_METADATA, db,
                                                    key, metadata, false});
    else
        dump_metadata_remove(dump_metadata, METADATA_KEY_METADATA, db, key);
}

void dump_metadata_swap_key_metadata(struct dump_metadata *dump_metadata,
                                     uint32_t db, struct str key,
                                     uint32_t other_db, struct str other_key)
{
    const struct str metadata =
        dump_metadata_key_metadata(dump_metadata, db, key);

    dump_metadata_set_key_metadata(
        dump_metadata, db, key,
        dump_metadata_key_metadata(dump_metadata, other_db, other_key));
    dump_metadata_set_key_metadata(dump_metadata, other_db, other_key,
                                   metadata);
}

void dump_metadata_remove(struct dump_metadata *dump_metadata,
                          enum metadata_kind kind, uint32_t db, struct str name)
{
    struct metadata_item *held =
        dump_metadata_find(dump_metadata, kind, db, name);

    if (held)
        held->bytes = (struct str){0};
}

bool dump_metadata_has_kind(const struct dump_metadata *dump_metadata,
                            enum metadata_kind kind)
{
    for (size_t i = 0; i < dump_metadata->list.count; i++)
        if (dump_metadata->list.items[i].kind == kind &&
            dump_metadata->list.items[i].bytes.ptr)
            return true;
    return false;
}

void dump_metadata_remove_all(struct dump_metadata *dump_metadata,
                              enum metadata_kind kind)
{
    for (size_t i = 0; i < dump_metadata->list.count; i++)
        if (dump_metadata->list.items[i].kind == kind)
            dump_metadata->list.items[i].bytes = (struct str){0};
}

int dump_metadata_add_function(struct dump_metadata *dump_metadata,
                               struct str code, struct error *err)
{
    const struct str label = STR("name=");
    struct str rest = code;
    struct str first_line = str_cut(&rest, '\n');

    while (first_line.len > 0) {
        const struct str word = str_trim(str_cut(&first_line, ' '));

        if (str_equal_nocase(str_head(word, label.len), label))
            return dump_metadata_add(
                dump_metadata,
                (struct metadata_item){.kind = METADATA_FUNCTION,
                                       .name = str_after(word, label.len),
                                       .bytes = code},
                err);
    }
    return error_malformed(err, "a function library does not give its name");
}

struct key_text metadata_item_describe(const struct metadata_item *item)
{
    static const char *const nouns[METADATA_KIND_COUNT] = {
        [METADATA_FUNCTION] = "function library",
        [METADATA_MODULE_BEFORE] = "the data of module",
        [METADATA_MODULE_AFTER] = "the data of module",
        [METADATA_KEY_METADATA] = "the module metadata of key",
    };
    struct key_text described;

    snprintf(described.text, sizeof described.text, "%s %s", nouns[item->kind],
             quote(item->name).text);
    return described;
}
