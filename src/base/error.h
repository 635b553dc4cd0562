/* error.h: what went wrong, filled in once where the cause is known. */
#ifndef HASHTOOL_BASE_ERROR_H
#define HASHTOOL_BASE_ERROR_H

#include "base/str.h"

enum error_kind {
    ERROR_USAGE,
    ERROR_COMMAND,
    ERROR_MALFORMED, /* the input is damaged or past a limit */
    ERROR_REFUSED,   /* the input is sound, but going on would lose data */
    ERROR_SYSTEM,
};

struct error {
    enum error_kind kind;
    bool placed; /* `text` already says where, or needs no place */
    char text[2048];
};

/* Receives a remark that does not stop the run. */
typedef void notice_fn(const char *format, ...)
    __attribute__((format(printf, 1, 2)));

notice_fn ignore_notice;

/* The exit status that goes with `kind`. */
int error_status(enum error_kind kind);

void error_describe(struct error *err, enum error_kind kind, const char *format,
                    ...) __attribute__((format(printf, 3, 4), cold));

/* Fills `err` and yields -1. A macro, so that analysers see the result. */
#define error_set(err, kind, ...) (error_describe(err, kind, __VA_ARGS__), -1)
#define error_malformed(err, ...) error_set(err, ERROR_MALFORMED, __VA_ARGS__)
#define error_refused(err, ...) error_set(err, ERROR_REFUSED, __VA_ARGS__)
#define error_usage(err, ...) error_set(err, ERROR_USAGE, __VA_ARGS__)

/* The rest also return -1. This one reads errno: "NAME: cannot VERB: why". */
int error_system(struct error *err, const char *name, const char *verb);

/* Puts "CONTEXT: " before the text, unless the error is already placed. */
int error_context(struct error *err, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* These put the place before the text, unless the error has one. */
int error_at(struct error *err, const char *name);
int error_at_line(struct error *err, const char *name, uint64_t line);
int error_at_offset(struct error *err, const char *name, uint64_t offset);

#endif
