#include "config.h"

#include "store/pages.h"

#include "store/database.h"

void pages_free(struct pool *pool, struct pages *pages)
{
    for (size_t i = 0; i < pages->list.count; i++)
        block_free(pool, &pages->list.items[i].block);
    free(pages->list.items);
    index_release(&pages->index);
    free(pages);
}

static void index_page(const struct keyspace *keyspace, struct pages *pages,
                       size_t number)
{
    const struct page *page = &pages->list.items[number];
    const char *pos = page->block.data;

    for (size_t i = 0; i < page->field_count; i++) {
        struct field field;

        page_read(&keyspace->commons, &pos, &field, NULL);
        index_add(&pages->index, keyspace_hash(keyspace, field.name), number);
    }
}

static struct page *add_page(struct pool *pool, struct pages *pages,
                             struct str contents)
{
    struct page *page = VECTOR_PUSH(pages->list);

    *page = (struct page){.serial = pages->next_serial++};
    memcpy(block_splice(pool, &page->block, 0, 0, contents.len), contents.ptr,
           contents.len);
    return page;
}

/* Moves the one page out of the entry, to be the first of several. */
static void start_paging(struct keyspace *keyspace, struct entry *entry)
{
    struct pages *pages = alloc_zeroed(1, sizeof *pages);

    add_page(&keyspace->commons.pool, pages, entry_body(entry))->field_count =
        entry->field_count;
    pages->field_count = entry->field_count;
    pages->empty_pages = entry->field_count == 0;
    index_page(keyspace, pages, 0);
    entry_set_pointer(&keyspace->commons.pool, entry, pages);
}

void pages_reserve(struct keyspace *keyspace, struct entry *entry, size_t count)
{
    if (count <= PAGE_FIELDS)
        return;
    if (!entry_has(entry, ENTRY_INDIRECT))
        start_paging(keyspace, entry);
    index_reserve(&entry_pages(entry)->index, count);
}

size_t pages_append(struct keyspace *keyspace, struct entry *entry,
                    const struct field *field)
{
    if (!entry_has(entry, ENTRY_INDIRECT)) {
        if (page_has_room(entry->field_count, field)) {
            page_append(&keyspace->commons, &entry->block, field, true);
            entry->field_count++;
            return 0;
        }
        start_paging(keyspace, entry);
    }

    struct pages *pages = entry_pages(entry);
    struct page *page = &pages->list.items[pages->list.count - 1];
    /* The names in a hash as large as this are data, unlikely to recur. */
    const bool share = pages->field_count < DEFAULT_THRESHOLDS.entries;

    if (page_has_room(page->field_count, field))
        pages->empty_pages -= page->field_count == 0;
    else
        page = add_page(&keyspace->commons.pool, pages, STR(""));
    page_append(&keyspace->commons, &page->block, field, share);
    page->field_count++;
    pages->field_count++;
    index_add(&pages->index, keyspace_hash(keyspace, field->name),
              pages->list.count - 1);
    return pages->list.count - 1;
}

void pages_remove(struct keyspace *keyspace, struct entry *entry, size_t page,
                  struct str name, size_t offset, size_t size)
{
    if (entry_has(entry, ENTRY_INDIRECT)) {
        struct pages *pages = entry_pages(entry);

        index_remove(&pages->index, keyspace_hash(keyspace, name), page);
        pages->field_count--;
        pages->empty_pages += --pages->list.items[page].field_count == 0;
    } else {
        entry->field_count--;
    }
    block_splice(&keyspace->commons.pool, entry_page_block(entry, page), offset,
                 size, 0);
}

size_t pages_skip_empty(struct pages *pages, size_t page)
{
    constexpr size_t MAX_SKIP_COUNT = 0xFFFFFF;
    struct page *list = pages->list.items;
    size_t end = page;

    /* Only the last page can be refilled, so it is never skipped. */
    while (end + 1 < pages->list.count && list[end].field_count == 0)
        end += list[end].skip_count + 1U;
    for (size_t next = 0; page < end; page = next) {
        next = page + list[page].skip_count + 1U;
        if (end - page <= MAX_SKIP_COUNT)
            list[page].skip_count = (end - page - 1) & MAX_SKIP_COUNT;
    }
    return end;
}

bool pages_close_gaps(struct keyspace *keyspace, struct entry *entry)
{
    if (!entry_has(entry, ENTRY_INDIRECT))
        return false;

    struct pages *pages = entry_pages(entry);
    const size_t count = pages->list.count;

    if (pages->empty_pages <= count / 2 || pages->field_count == 0)
        return false;
    index_release(&pages->index);
    index_reserve(&pages->index, pages->field_count);
    pages->list.count = pages->empty_pages = 0;
    for (size_t i = 0; i < count; i++) {
        struct page page = pages->list.items[i];

        if (page.field_count == 0) {
            block_free(&keyspace->commons.pool, &page.block);
            continue;
        }
        pages->list.items[pages->list.count++] = page;
        index_page(keyspace, pages, pages->list.count - 1);
    }
    return true;
}
