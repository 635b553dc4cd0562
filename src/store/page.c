#include "config.h"

#include "store/page.h"

/* Few enough for two-byte tags, and for names that never repeat to be cheap. */
#define MOST_SHARED_NAMES 4095
#define LONGEST_SHARED_NAME 64

#define EXPIRY_SIZE sizeof(int64_t)
#define LARGEST_FRAMING ((size_t)2 * VARINT_ROOM + EXPIRY_SIZE)
#define LENT_SIZE 2

void page_commons_release(struct page_commons *commons)
{
    pool_release(&commons->pool);
    strset_release(&commons->names);
    buf_release(&commons->packed);
}

static size_t shared_tag(size_t number)
{
    return (number + 1) << TAG_SHIFT;
}

/* The name is shared if `share` allows and there is room. */
static size_t tag_for(struct page_commons *commons, struct str name, bool share)
{
    size_t number = 0;

    if (share && name.len <= LONGEST_SHARED_NAME) {
        if (commons->names.members.count < MOST_SHARED_NAMES)
            return shared_tag(strset_add(&commons->names, name));
        if (strset_find(&commons->names, name, &number))
            return shared_tag(number);
    }
    return name.len << TAG_SHIFT | TAG_SPELLED;
}

/* Hashes in a row tend to have the same names, which spares hashing them. */
static inline size_t tag_at(struct page_commons *commons, size_t position,
                            struct str name)
{
    const size_t recent = commons->recent_names[position];

    if (recent < commons->names.members.count &&
        chunk_equal(commons->names.members.items[recent], name))
        return shared_tag(recent);

    const size_t tag = tag_for(commons, name, true);

    if (!(tag & TAG_SPELLED))
        commons->recent_names[position] = (uint16_t)((tag >> TAG_SHIFT) - 1);
    return tag;
}

static inline size_t timed_tag(size_t tag, const struct field *field)
{
    return field->expire_at_ms == NO_EXPIRY ? tag : tag | TAG_TIMED;
}

/* Of the tag, with the name if that is spelled out. */
static size_t name_size(size_t tag)
{
    return varint_size(tag) + (tag & TAG_SPELLED ? tag >> TAG_SHIFT : 0);
}

static inline char *write_name(char *out, size_t tag, struct str name)
{
    out = varint_write(out, tag);
    if (!(tag & TAG_SPELLED))
        return out;
    memcpy(out, name.ptr, name.len);
    return out + name.len;
}

static size_t expiry_size(int64_t expire_at_ms)
{
    return expire_at_ms == NO_EXPIRY ? 0 : EXPIRY_SIZE;
}

static inline char *write_expiry(char *out, int64_t expire_at_ms)
{
    if (expire_at_ms == NO_EXPIRY)
        return out;
    memcpy(out, &expire_at_ms, EXPIRY_SIZE);
    return out + EXPIRY_SIZE;
}

/* Writes a head and a padded value to padded `out`. */
ALWAYS_INLINE char *write_value(char *out, struct str value)
{
    const size_t head = value.len << HEAD_SHIFT;

    if (nibbles_suit(value))
        return nibbles_pack(varint_write(out, head | HEAD_NIBBLES), value);
    return chunk_copy(varint_write(out, head), value);
}

struct str page_pack(struct page_commons *commons, const struct field *fields,
                     size_t count)
{
    struct buf *out = &commons->packed;

    out->len = 0;
    for (size_t i = 0; i < count; i++) {
        const struct field field = fields[i];
        const size_t tag = timed_tag(tag_at(commons, i, field.name), &field);
        char *at = buf_reserve(out, field.name.len + field.value.len +
                                        LARGEST_FRAMING);

        at = write_value(write_name(at, tag, field.name), field.value);
        buf_commit(out, write_expiry(at, field.expire_at_ms));
    }
    return buf_str(out);
}

#define LENT_FOUR(n)                                                           \
    TAG_LENT, (n), TAG_LENT, (n) + 1, TAG_LENT, (n) + 2, TAG_LENT, (n) + 3

struct str page_lend(struct page_commons *commons, const struct field *fields,
                     size_t count)
{
    static const char in_order[] = {LENT_FOUR(0),  LENT_FOUR(4),  LENT_FOUR(8),
                                    LENT_FOUR(12), LENT_FOUR(16), LENT_FOUR(20),
                                    LENT_FOUR(24), LENT_FOUR(28)};

    static_assert(sizeof in_order == (size_t)PAGE_FIELDS * LENT_SIZE,
                  "a whole page");
    commons->lent = fields;
    return (struct str){in_order, count * LENT_SIZE};
}

/*
 * Replaces `removed` bytes at `offset` with a value, and leaves room for
 * `before` and `after` bytes round it. Returns the start of all that.
 */
static char *splice_value(struct pool *pool, struct block *page, size_t offset,
                          size_t removed, struct str value, size_t before,
                          size_t after)
{
    char start[VARINT_ROOM + sizeof(struct value_room)];
    const char *start_end = NULL;

    /* Neither the value nor the block has padding to spare for nibbles. */
    if (value.len <= NIBBLES_MOST) {
        struct value_room padded = {{0}};

        value.ptr = memcpy(padded.bytes, value.ptr, value.len);
        start_end = write_value(start, value);
        value = STR("");
    } else {
        start_end = varint_write(start, value.len << HEAD_SHIFT);
    }

    const size_t start_size = (size_t)(start_end - start);
    char *room = block_splice(pool, page, offset, removed,
                              before + start_size + value.len + after);

    memcpy(room + before, start, start_size);
    if (value.len > 0)
        memcpy(room + before + start_size, value.ptr, value.len);
    return room;
}

static void splice_field(struct page_commons *commons, struct block *page,
                         size_t offset, size_t removed,
                         const struct field *field, bool shares_name)
{
    const size_t tag =
        timed_tag(tag_for(commons, field->name, shares_name), field);
    const size_t tail = block_size(page) - offset - removed;
    const size_t after = expiry_size(field->expire_at_ms);

    write_name(splice_value(&commons->pool, page, offset, removed, field->value,
                            name_size(tag), after),
               tag, field->name);
    write_expiry(page->data + block_size(page) - tail - after,
                 field->expire_at_ms);
}

void page_append(struct page_commons *commons, struct block *page,
                 const struct field *field, bool shares_name)
{
    splice_field(commons, page, block_size(page), 0, field, shares_name);
}

/* Where the parts of a field start in its block, and where it ends. */
struct extent {
    size_t tag;
    size_t value;
    size_t expiry;
    size_t end;
};

/* A field that is about to change can no longer be a lent one. */
static struct extent prepare_change(struct page_commons *commons,
                                    struct block *page, size_t offset)
{
    const char *pos = page->data + offset;
    struct field field;

    page_read(commons, &pos, &field, NULL);
    if (page->data[offset] == TAG_LENT) {
        splice_field(commons, page, offset, LENT_SIZE, &field, false);
        return prepare_change(commons, page, offset);
    }

    const size_t end = (size_t)(pos - page->data);
    const size_t tag = varint_read(&(const char *){page->data + offset});

    return (struct extent){tag, offset + name_size(tag),
                           end - expiry_size(field.expire_at_ms), end};
}

void page_set_name(struct page_commons *commons, struct block *page,
                   size_t offset, struct str name)
{
    const struct extent old = prepare_change(commons, page, offset);
    const size_t tag = tag_for(commons, name, true) | (old.tag & TAG_TIMED);

    write_name(block_splice(&commons->pool, page, offset, old.value - offset,
                            name_size(tag)),
               tag, name);
}

void page_set_value(struct page_commons *commons, struct block *page,
                    size_t offset, struct str value)
{
    const struct extent old = prepare_change(commons, page, offset);

    splice_value(&commons->pool, page, old.value, old.expiry - old.value, value,
                 0, 0);
}

void page_set_expiry(struct page_commons *commons, struct block *page,
                     size_t offset, int64_t expire_at_ms)
{
    const struct extent old = prepare_change(commons, page, offset);

    if (old.end - old.expiry != expiry_size(expire_at_ms))
        page->data[offset] ^= TAG_TIMED;
    write_expiry(block_splice(&commons->pool, page, old.expiry,
                              old.end - old.expiry, expiry_size(expire_at_ms)),
                 expire_at_ms);
}
