/*
 * page.h: a few fields packed one after another, the one form that they have.
 *
 *     tag    name            head     value    TTL
 *     varint [bytes]         varint   bytes    [8 bytes]
 *
 * The tag is (n << 2 | SPELLED | TIMED). n numbers a shared name from 1 or,
 * with SPELLED, is the length of the name that follows. The head is
 * (length << 1 | NIBBLES).
 *
 * A field that has only been lent takes two bytes: a tag of 0, and its number
 * in the lent record.
 */
#ifndef HASHTOOL_STORE_PAGE_H
#define HASHTOOL_STORE_PAGE_H

#include "base/buf.h"
#include "base/strset.h"
#include "base/varint.h"
#include "model/record.h"
#include "model/record_view.h"
#include "store/block.h"
#include "store/nibbles.h"

#include <assert.h>

#define PAGE_FIELDS 32

enum {
    TAG_LENT = 0,
    TAG_TIMED = 1,
    TAG_SPELLED = 2,
    TAG_SHIFT = 2,
    HEAD_NIBBLES = 1,
    HEAD_SHIFT = 1,
};

static_assert(sizeof(struct value_room) >= NIBBLES_MOST + STR_PADDING,
              "any value that is packed can be spelled out");

/* What all the pages of a keyspace draw on. Zeroed storage is ready for use. */
struct page_commons {
    struct pool pool;
    struct strset names;
    const struct field *lent;
    struct buf packed;
    /* The number of the name that was last packed at each position. */
    uint16_t recent_names[PAGE_FIELDS];
};

void page_commons_release(struct page_commons *commons);

/*
 * Reads the field at `*pos`, which it advances. A value in nibbles is spelled
 * out at `room`; if that is NULL, only the value's length is of use.
 */
ALWAYS_INLINE void page_read(const struct page_commons *commons,
                             const char **pos, struct field *field, char *room)
{
    const size_t tag = varint_read(pos);

    if (tag == TAG_LENT) {
        const struct field *lent = &commons->lent[(unsigned char)*(*pos)++];

        /* Copied whole, it would be read in wide loads, which stall. */
        *field = (struct field){{lent->name.ptr, lent->name.len},
                                {lent->value.ptr, lent->value.len},
                                lent->expire_at_ms};
        return;
    }
    if (tag & TAG_SPELLED) {
        field->name = (struct str){*pos, tag >> TAG_SHIFT};
        *pos += field->name.len;
    } else {
        field->name = commons->names.members.items[(tag >> TAG_SHIFT) - 1];
    }

    const size_t head = varint_read(pos);
    const size_t in_nibbles = head & HEAD_NIBBLES;
    const size_t len = head >> HEAD_SHIFT;

    field->value = (struct str){*pos, len};
    if (room && in_nibbles) {
        nibbles_unpack(room, *pos, len);
        field->value.ptr = room;
    }
    *pos += (len + in_nibbles) >> in_nibbles;
    field->expire_at_ms = NO_EXPIRY;
    if (tag & TAG_TIMED) {
        memcpy(&field->expire_at_ms, *pos, sizeof field->expire_at_ms);
        *pos += sizeof field->expire_at_ms;
    }
}

/* A page of up to PAGE_FIELDS padded fields, valid until the next call. */
struct str page_pack(struct page_commons *commons, const struct field *fields,
                     size_t count);

/* A page that stands for such fields, until they go or others are lent. */
struct str page_lend(struct page_commons *commons, const struct field *fields,
                     size_t count);

/* No argument of the rest may point into the block. */

/* `shares_name` says that other hashes may well have the name too. */
void page_append(struct page_commons *commons, struct block *page,
                 const struct field *field, bool shares_name);

/* These change the field at `offset`. */
void page_set_name(struct page_commons *commons, struct block *page,
                   size_t offset, struct str name);
void page_set_value(struct page_commons *commons, struct block *page,
                    size_t offset, struct str value);
void page_set_expiry(struct page_commons *commons, struct block *page,
                     size_t offset, int64_t expire_at_ms);

#endif
