/* hyperloglog.c: PFADD, PFMERGE and PFCOUNT. */
#include "config.h"

#include "codec/hyperloglog.h"
#include "commands/handlers.h"

static bool find_hll(struct call *call, size_t at, struct entry **entry)
{
    struct str value;

    return call_string(call, at, entry, &value) &&
           (!*entry || hll_has_valid_header(value) ||
            call_conflict(
                call,
                "WRONGTYPE Key is not a valid HyperLogLog string value."));
}

static bool fail_damaged(struct call *call)
{
    return call_conflict(call, "INVALIDOBJ Corrupted HLL object detected");
}

/* A copy of the entry's value to work on, or a new one. */
static struct buf *copy_hll(const struct call *call, const struct entry *entry)
{
    struct buf *hll = &call->session->scratch;

    hll->len = 0;
    if (entry)
        buf_put(hll, entry_body(entry));
    else
        hll_create(hll);
    return hll;
}

static void store_hll(struct call *call, size_t at, struct entry *entry,
                      const struct buf *hll)
{
    entry = entry ? entry : call_replace(call, call->database, at);
    database_set_string(call->database, entry, buf_str(hll));
    entry->encoding = STRING_RAW;
}

void cmd_pfadd(struct call *call)
{
    struct entry *entry = nullptr;

    if (!find_hll(call, 1, &entry))
        return;

    struct buf *hll = copy_hll(call, entry);
    bool has_changed = !entry;
    for (size_t at = 2, index = 0; at < call->argc; at++) {
        const uint8_t value = hll_hash_element(call->argv[at], &index);
        const int rc = hll_raise_register(hll, index, value);

        if (rc < 0) {
            fail_damaged(call);
            return;
        }
        has_changed |= rc > 0;
    }
    if (has_changed) {
        hll_invalidate_cache(hll->data);
        store_hll(call, 1, entry, hll);
    }
    reply_integer(call->reply, has_changed);
}

static bool merge_keys(struct call *call, uint8_t registers[HLL_REGISTER_COUNT],
                       bool *has_dense)
{
    for (size_t at = 1; at < call->argc; at++) {
        struct entry *entry = nullptr;

        if (!find_hll(call, at, &entry) ||
            (entry && !hll_merge_into(entry_body(entry), registers) &&
             !fail_damaged(call)))
            return false;
        *has_dense |= entry && hll_is_dense(entry_body(entry));
    }
    return true;
}

void cmd_pfmerge(struct call *call)
{
    uint8_t registers[HLL_REGISTER_COUNT] = {};
    bool has_dense = false;

    if (!merge_keys(call, registers, &has_dense))
        return;

    struct entry *entry = database_find(call->database, call->argv[1]);
    struct buf *hll = copy_hll(call, entry);
    bool is_valid = !has_dense || hll_make_dense(hll);
    for (size_t i = 0; is_valid && i < HLL_REGISTER_COUNT; i++)
        is_valid =
            registers[i] == 0 || hll_raise_register(hll, i, registers[i]) >= 0;
    if (!is_valid) {
        fail_damaged(call);
        return;
    }
    hll_invalidate_cache(hll->data);
    store_hll(call, 1, entry, hll);
    call_ok(call);
}

void cmd_pfcount(struct call *call)
{
    uint8_t registers[HLL_REGISTER_COUNT] = {};
    struct entry *single = nullptr;
    uint64_t count = 0;

    if (call->argc == 2 && !find_hll(call, 1, &single))
        return;
    if (!single || !hll_get_cached_count(entry_body(single), &count)) {
        if (!merge_keys(call, registers, &(bool){}))
            return;
        count = hll_estimate(registers);
        if (single) {
            hll_set_cached_count(
                database_extend_string(call->database, single, 0), count);
            call->keyspace
                ->change_count--; /* a cache is no change of the data */
        }
    }
    reply_count(call->reply, count);
}

/* A server logs PFDEBUG only where it has made the registers dense. */
void cmd_pfdebug(struct call *call)
{
    struct entry *entry = nullptr;

    if (!find_hll(call, 2, &entry))
        return;

    struct buf *hll = copy_hll(call, entry);
    if (entry && hll_make_dense(hll))
        store_hll(call, 2, entry, hll);
    call_ok(call);
}
