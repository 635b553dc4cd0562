/*
 * pages.h: where a hash keeps its fields. A small hash has one page, inside
 * its entry. A larger one has a list of pages in order, and an index from the
 * hash of a name to the page that holds it. For use within the store.
 */
#ifndef HASHTOOL_STORE_PAGES_H
#define HASHTOOL_STORE_PAGES_H

#include "store/keyspace.h"

#define LONGEST_FOLLOWING 2048

struct page {
    struct block block;
    uint32_t serial; /* never reused in one hash, so it can be a cursor */
    uint8_t field_count;
    unsigned skip_count : 24; /* of an empty page: how many more follow */
};

struct pages {
    VECTOR(struct page) list;
    struct index index;
    size_t field_count;
    size_t empty_pages;
    uint32_t next_serial;
};

static inline struct pages *entry_pages(const struct entry *entry)
{
    return entry_get_pointer(entry);
}

static inline size_t entry_field_count(const struct entry *entry)
{
    return entry_has(entry, ENTRY_INDIRECT) ? entry_pages(entry)->field_count
                                            : entry->field_count;
}

static inline size_t entry_page_count(const struct entry *entry)
{
    return entry_has(entry, ENTRY_INDIRECT) ? entry_pages(entry)->list.count
                                            : 1;
}

/* The packed fields of one page. */
static inline struct str entry_page(const struct entry *entry, size_t page)
{
    return entry_has(entry, ENTRY_INDIRECT)
               ? block_bytes(&entry_pages(entry)->list.items[page].block)
               : entry_body(entry);
}

/* The block that a page lies in. */
static inline struct block *entry_page_block(struct entry *entry, size_t page)
{
    return entry_has(entry, ENTRY_INDIRECT)
               ? &entry_pages(entry)->list.items[page].block
               : &entry->block;
}

void pages_free(struct pool *pool, struct pages *pages);

/*
 * Whether a field may follow `count` others in a page. A long one only ever
 * starts a page, so that changes to its neighbours need not move it.
 */
static inline bool page_has_room(size_t count, const struct field *field)
{
    return count == 0 ||
           (count < PAGE_FIELDS && field->name.len <= LONGEST_FOLLOWING &&
            field->value.len <= LONGEST_FOLLOWING);
}

/* Adds a field that the hash lacks, and returns the number of its page. */
size_t pages_append(struct keyspace *keyspace, struct entry *entry,
                    const struct field *field);

/* Prepares a hash for `count` fields in all. */
void pages_reserve(struct keyspace *keyspace, struct entry *entry,
                   size_t count);

/* Cuts out the field `name`: `size` bytes at `offset` in its page's block. */
void pages_remove(struct keyspace *keyspace, struct entry *entry, size_t page,
                  struct str name, size_t offset, size_t size);

/* The first page from `page` on that has fields, or else the last page. */
size_t pages_skip_empty(struct pages *pages, size_t page);

/* Drops empty pages if there are many, and tells if that renumbered pages. */
bool pages_close_gaps(struct keyspace *keyspace, struct entry *entry);

#endif
