/* handlers.h: the functions that the command table names, by file. */
#ifndef HASHTOOL_COMMANDS_HANDLERS_H
#define HASHTOOL_COMMANDS_HANDLERS_H

#include "commands/call.h"

typedef void command_handler(struct call *call);

/* hash_read.c */
command_handler cmd_hget, cmd_hmget, cmd_hgetall, cmd_hkeys, cmd_hvals,
    cmd_hlen, cmd_hstrlen, cmd_hexists, cmd_hrandfield;

/* hash_write.c */
command_handler cmd_hset, cmd_hmset, cmd_hsetnx, cmd_hdel, cmd_hgetdel,
    cmd_hrename, cmd_hincrby, cmd_hincrbyfloat;

/* hash_import.c */
command_handler cmd_himport_prepare, cmd_himport_set, cmd_himport_discard,
    cmd_himport_discardall;

/* field_expiry.c */
command_handler cmd_hexpire, cmd_httl, cmd_hpersist, cmd_hgetex, cmd_hsetex;

/* key_expiry.c */
command_handler cmd_expire, cmd_ttl, cmd_persist;

/* keys.c */
command_handler cmd_del, cmd_exists, cmd_type, cmd_rename, cmd_renamenx,
    cmd_copy, cmd_move, cmd_randomkey;

/* scan.c */
command_handler cmd_keys, cmd_scan, cmd_hscan, cmd_scan_members;

/* serialize.c */
command_handler cmd_dump, cmd_restore;

/* databases.c */
command_handler cmd_dbsize, cmd_select, cmd_swapdb, cmd_flushdb, cmd_flushall;

/* strings.c */
command_handler cmd_set, cmd_setex, cmd_getset, cmd_mset, cmd_msetex, cmd_get,
    cmd_mget, cmd_getex, cmd_digest, cmd_delex;

/* counters.c */
command_handler cmd_incrby, cmd_decrby, cmd_incrbyfloat, cmd_increx;

/* substrings.c */
command_handler cmd_strlen, cmd_append, cmd_setrange, cmd_getrange, cmd_lcs;

/* bitmaps.c */
command_handler cmd_getbit, cmd_bitcount, cmd_bitpos, cmd_bitop, cmd_bitfield;

/* hyperloglog.c */
command_handler cmd_pfadd, cmd_pfmerge, cmd_pfcount, cmd_pfdebug;

/* collection.c */
command_handler cmd_count_members, cmd_remove_members, cmd_find_members;

/* pop.c */
command_handler cmd_pop, cmd_pop_first, cmd_spop, cmd_pick_members;

/* lists.c */
command_handler cmd_push, cmd_lindex, cmd_lset, cmd_lrange, cmd_ltrim,
    cmd_linsert, cmd_lrem, cmd_lpos, cmd_lmove;

/* sets.c */
command_handler cmd_sadd, cmd_smembers, cmd_smove;

/* zset_add.c */
command_handler cmd_zadd;

/* zset_range.c */
command_handler cmd_zrange, cmd_zcount, cmd_zrank;

/* set_algebra.c */
command_handler cmd_combine;

/* sort.c */
command_handler cmd_sort;

/* stream_add.c */
command_handler cmd_xtrim, cmd_xadd, cmd_xidmprecord, cmd_xcfgset;

/* stream_entries.c */
command_handler cmd_xrange, cmd_xdel, cmd_xdelex, cmd_xsetid;

/* stream_groups.c */
command_handler cmd_xgroup_create, cmd_xgroup_setid, cmd_xgroup_destroy,
    cmd_xgroup_createconsumer, cmd_xgroup_delconsumer, cmd_xack, cmd_xclaim,
    cmd_xnack;

/* transaction.c */
command_handler cmd_multi, cmd_exec, cmd_discard;

/* server.c */
command_handler cmd_ping, cmd_echo, cmd_object_encoding, cmd_memory_usage;

/* config.c */
command_handler cmd_config_get, cmd_config_set;

/* clock.c */
command_handler cmd_time, cmd_clock_advance, cmd_clock_set, cmd_clock_shift;

/* each.c */
command_handler cmd_bulk;

#endif
