#include "config.h"

#include "commands/field_list.h"

#include "base/number.h"

bool field_list_parse_fixed(struct call *call, struct field_list *list)
{
    int64_t count = 0;

    *list = (struct field_list){call->argv + 2, call->argc - 2};
    if (command_is_short_form(call->command, call->argv, call->argc))
        return true;
    if (!str_is(call->argv[2], "fields"))
        return call_fail(call,
                         "ERR Mandatory argument FIELDS is missing or not "
                         "at the right position");
    if (!number_parse_int(call->argv[3], &count) || count < 1)
        return call_fail(call,
                         "ERR Number of fields must be a positive integer");
    *list = (struct field_list){call->argv + 4, call->argc - 4};
    if ((uint64_t)count != list->count)
        return call_fail(call, "ERR The `numfields` parameter must match the "
                               "number of arguments");
    return true;
}

bool field_list_parse_at(struct call *call, size_t *at, size_t width,
                         const char *bad_count, struct field_list *list)
{
    const size_t first = *at + 2;
    int64_t count = 0;

    if (list->words)
        return call_fail(call, "ERR FIELDS keyword specified multiple times");
    if (first > call->argc)
        return call_fail_arity(call);
    if (!number_parse_int(call->argv[*at + 1], &count) || count < 1 ||
        count > INT32_MAX)
        return call_fail(call, bad_count);
    if ((size_t)count * width > call->argc - first)
        return call_fail(call, "ERR wrong number of arguments");
    *list = (struct field_list){call->argv + first, (size_t)count * width};
    *at = first + list->count - 1;
    return true;
}

void field_list_expect(struct hash hash, struct field_list pairs)
{
    if (pairs.count / 2 > hash.database->keyspace->thresholds.entries)
        hash_raise_encoding(hash, ENCODING_HASHTABLE);
}
