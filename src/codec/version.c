#include "config.h"

#include "codec/version.h"

#include "base/quote.h"

static const struct {
    const char *name;
    unsigned version;
} servers[] = {
    {"redis-6.2", 9},   {"redis-7.0", 10},  {"redis-7.2", 11},
    {"redis-7.4", 12},  {"redis-8.0", 12},  {"redis-8.2", 12},
    {"redis-8.4", 12},  {"redis-8.6", 13},  {"redis-8.8", 14},
    {"redis-8.10", 15}, {"valkey-7.2", 11}, {"valkey-8.0", 11},
    {"valkey-8.1", 11}, {"valkey-9.0", 80}, {"valkey-9.1", 80},
};

/* "valkey-9" stands for valkey-9.0, and "redis-7.4.2" for redis-7.4. */
static bool names_server(struct str typed, struct str name)
{
    if (typed.len > name.len)
        return typed.ptr[name.len] == '.' &&
               str_equal_nocase(str_head(typed, name.len), name);
    if (typed.len + 2 == name.len && str_ends_with(name, STR(".0")))
        name.len -= 2;
    return str_equal_nocase(typed, name);
}

int rdb_version_of_server(struct str server, unsigned *version,
                          struct error *err)
{
    for (size_t i = 0; i < COUNT_OF(servers); i++) {
        if (names_server(server, str_from(servers[i].name))) {
            *version = servers[i].version;
            return 0;
        }
    }
    return error_usage(err,
                       "unknown server %s; choose from redis-6.2 to redis-8.10 "
                       "and valkey-7.2 to valkey-9.1",
                       quote(server).text);
}

const char *rdb_version_first_server(unsigned version)
{
    size_t i = 0;

    while (servers[i].version < version && i + 1 < COUNT_OF(servers))
        i++;
    return servers[i].name;
}

const char *rdb_server_name(size_t n)
{
    return n < COUNT_OF(servers) ? servers[n].name : NULL;
}
