#include "config.h"

#include "operators/stats/schema.h"

#include <stdlib.h>

#include "base/chunk.h"
#include "model/pattern.h"

#define MOST_NAMES 256

void schema_release(struct schema *schema)
{
    strset_release(&schema->names);
    free(schema->fields.items);
}

static bool is_full(const struct schema *schema, size_t budget)
{
    return schema->fields.count >= MOST_NAMES || budget == 0;
}

/* Without room for the name, it is counted as "*". */
static struct schema_field *claim(struct schema *schema, struct str name,
                                  bool approximate, size_t *budget)
{
    size_t number = 0;

    if (strset_find(&schema->names, name, &number))
        return &schema->fields.items[number];
    approximate |= is_full(schema, *budget);
    number =
        strset_add(&schema->names, is_full(schema, *budget) ? STR("*") : name);
    if (number == schema->fields.count) {
        *VECTOR_PUSH(schema->fields) =
            (struct schema_field){.name = schema->names.members.items[number]};
        *budget -= *budget > 0;
    }
    schema->fields.items[number].approximate |= approximate;
    return &schema->fields.items[number];
}

static struct schema_field *claim_folded(struct schema *schema, struct str name,
                                         size_t *budget)
{
    struct pattern pattern;
    const bool has_id = pattern_of_ids(&pattern, name);

    return claim(schema, pattern_text(&pattern), has_id, budget);
}

static void start_folding(struct schema *schema, size_t *budget)
{
    struct schema exact = *schema;

    *schema = (struct schema){.folds_ids = true};
    *budget += exact.fields.count;
    for (size_t i = 0; i < exact.fields.count; i++) {
        const struct schema_field *old = &exact.fields.items[i];
        struct schema_field *folded = claim_folded(schema, old->name, budget);

        folded->bytes += old->bytes;
        if (old->hashes > folded->hashes)
            folded->hashes = old->hashes;
        if (old->last_hash > folded->last_hash)
            folded->last_hash = old->last_hash;
    }
    schema_release(&exact);
}

static struct schema_field *find(struct schema *schema, struct str name,
                                 size_t *budget)
{
    size_t number = 0;

    if (!schema->folds_ids && is_full(schema, *budget) &&
        !strset_find(&schema->names, name, &number))
        start_folding(schema, budget);
    return schema->folds_ids || name.len > PATTERN_LIMIT
               ? claim_folded(schema, name, budget)
               : claim(schema, name, false, budget);
}

void schema_add(struct schema *schema, const struct field *fields, size_t count,
                uint64_t hash_number, size_t *budget)
{
    /*
     * Hashes mostly have their fields in one order, so the next is tried first.
     */
    size_t guess = 0;

    for (const struct field *field = fields; field < fields + count; field++) {
        struct schema_field *known =
            guess < schema->fields.count &&
                    chunk_equal(schema->fields.items[guess].name, field->name)
                ? &schema->fields.items[guess]
                : find(schema, field->name, budget);

        known->hashes += known->last_hash != hash_number;
        known->last_hash = hash_number;
        known->bytes += field->name.len + field->value.len;
        guess = (size_t)(known - schema->fields.items) + 1;
    }
}

static int compare_fields(const void *left, const void *right)
{
    const struct schema_field *a = left;
    const struct schema_field *b = right;

    if (a->hashes != b->hashes)
        return a->hashes < b->hashes ? 1 : -1;
    if (a->bytes != b->bytes)
        return a->bytes < b->bytes ? 1 : -1;
    return str_compare(a->name, b->name);
}

void schema_sort(struct schema *schema)
{
    if (schema->fields.count > 0)
        qsort(schema->fields.items, schema->fields.count,
              sizeof *schema->fields.items, compare_fields);
}
