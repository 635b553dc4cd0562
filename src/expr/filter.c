#include "config.h"

#include "expr/filter.h"

#include <stdlib.h>

#include "base/glob.h"
#include "base/number.h"
#include "base/quote.h"
#include "model/pattern.h"

void filter_release(struct filter *filter)
{
    free(filter->matches.items);
    free(filter->excludes.items);
    free(filter->field_globs.items);
    strset_release(&filter->key_list);
    condition_release(&filter->condition);
}

static bool parse_slot(struct str text, int64_t *slot)
{
    return number_parse_int(str_trim(text), slot) && *slot >= 0 &&
           *slot < SLOT_COUNT;
}

int filter_add_slots(struct filter *filter, struct str ranges,
                     struct error *err)
{
    uint8_t listed[sizeof filter->slots] = {0};

    do {
        const struct str range = str_cut(&ranges, ',');
        struct str end = range;
        const struct str start = str_cut(&end, '-');
        int64_t first = 0;
        int64_t last = 0;

        if (!parse_slot(start, &first) ||
            !parse_slot(start.len < range.len ? end : start, &last) ||
            last < first)
            return error_usage(err, "%s is not a slot or a range within 0-%d",
                               quote(range).text, SLOT_COUNT - 1);
        for (int64_t slot = first; slot <= last; slot++)
            listed[slot / CHAR_BIT] |= (uint8_t)(1U << slot % CHAR_BIT);
    } while (ranges.len > 0);
    for (size_t i = 0; i < sizeof listed; i++)
        filter->slots[i] =
            listed[i] & (filter->has_slots ? filter->slots[i] : UINT8_MAX);
    filter->has_slots = true;
    return 0;
}

bool filter_tests_names(const struct filter *filter)
{
    return filter->matches.count > 0 || filter->excludes.count > 0 ||
           filter->has_key_list || filter->has_sample || filter->only_hashes ||
           filter->has_db || filter->has_slots;
}

static bool matches_any(const struct str *globs, size_t count, struct str key)
{
    for (size_t i = 0; i < count; i++)
        if (glob_match(globs[i], key))
            return true;
    return false;
}

size_t filter_rank_field(const struct filter *filter, struct str name)
{
    size_t rank = 0;

    while (rank < filter->field_globs.count &&
           !glob_match(filter->field_globs.items[rank], name))
        rank++;
    return rank;
}

/* Keys with one identifier get one verdict, so related keys stay together. */
static bool is_in_sample(const struct filter *filter, struct str key)
{
    const struct str tag = slot_find_hash_tag(key);
    const struct str id = tag.len > 0 ? tag : pattern_find_id(key);

    return id.len == 0 ||
           (double)(str_hash(id, filter->sample_seed) >> 11) * 0x1p-53 <
               filter->sample_share;
}

bool filter_has_slot_of(const struct filter *filter, struct str key)
{
    const unsigned slot = slot_of_key(key);

    return filter->slots[slot / CHAR_BIT] >> slot % CHAR_BIT & 1;
}

bool filter_admits(const struct filter *filter, uint32_t db,
                   enum value_type type, struct str key)
{
    size_t unused = 0;

    return (!filter->only_hashes || type == TYPE_HASH) &&
           (!filter->has_key_list ||
            strset_find(&filter->key_list, key, &unused)) &&
           (!filter->has_sample || is_in_sample(filter, key)) &&
           (!filter->has_db || db == filter->db) &&
           (filter->matches.count == 0 ||
            matches_any(filter->matches.items, filter->matches.count, key)) &&
           !matches_any(filter->excludes.items, filter->excludes.count, key) &&
           (!filter->has_slots || filter_has_slot_of(filter, key));
}
