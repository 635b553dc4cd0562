/* yaml_stream.h: libyaml's events, from a source or from one chunk of it. */
#ifndef HASHTOOL_FORMATS_YAML_YAML_STREAM_H
#define HASHTOOL_FORMATS_YAML_YAML_STREAM_H

#include "base/error.h"
#include "formats/yaml/yaml_check.h"
#include "io/source.h"

/* It must stay where it is. */
struct yaml_stream {
    yaml_event_t event;         /* the current one */
    uint64_t line;              /* where it starts */
    const struct source *input; /* for its name and size */
    struct error *err;
    uint64_t bytes_read;
    /* Every # of the input that is in no scalar belongs to a comment. */
    int64_t stray_hash_marks;

    uint64_t first_line; /* of the text; these two are 0 for a chunk */
    uint64_t first_offset;

    /* The rest is private to yaml_stream.c. */
    struct source *source; /* null for a chunk */
    yaml_parser_t parser;
    struct yaml_check check;
    int64_t unparsed_bytes; /* since the last event, escapes discounted */
    bool read_failed;
};

/* Reads the rest of `source`, which starts at `line`. */
void yaml_stream_init(struct yaml_stream *stream, struct source *source,
                      uint64_t line);
/* Reads only `text`, whose lines count from 0. */
void yaml_stream_init_chunk(struct yaml_stream *stream,
                            const struct source *input, struct str text);
void yaml_stream_release(struct yaml_stream *stream);

/* Set `err` first. A failure has its position. */
[[nodiscard]] int yaml_stream_advance(struct yaml_stream *stream);

/* The anchor of the current event; empty if it has none. */
struct str yaml_stream_get_anchor(const struct yaml_stream *stream);

#endif
