/* members.h: the named values that reports are built from. */
#ifndef HASHTOOL_OPERATORS_MEMBERS_H
#define HASHTOOL_OPERATORS_MEMBERS_H

#include <stdbool.h>
#include <stdint.h>

#include "base/str.h"
#include "model/reply.h"

static inline void member_count(struct reply *reply, const char *name,
                                uint64_t count)
{
    reply_text(reply, name);
    reply_count(reply, count);
}

static inline void member_flag(struct reply *reply, const char *name, bool flag)
{
    reply_text(reply, name);
    reply_boolean(reply, flag);
}

/* The value is nil if its `ptr` is NULL. */
static inline void member_string(struct reply *reply, const char *name,
                                 struct str value)
{
    reply_text(reply, name);
    if (value.ptr)
        reply_string(reply, value);
    else
        reply_nil(reply);
}

/* The value is nil if it is NULL. */
static inline void member_text(struct reply *reply, const char *name,
                               const char *value)
{
    member_string(reply, name, value ? str_from(value) : (struct str){0});
}

/* The value is nil if it is negative. */
static inline void member_optional(struct reply *reply, const char *name,
                                   int64_t value)
{
    reply_text(reply, name);
    if (value >= 0)
        reply_integer(reply, value);
    else
        reply_nil(reply);
}

static inline void member_open(struct reply *reply, const char *name,
                               enum reply_type container)
{
    reply_text(reply, name);
    reply_open(reply, container);
}

#endif
