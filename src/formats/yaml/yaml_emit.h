/* yaml_emit.h: block-style YAML into a sink, through libyaml's emitter. */
#ifndef HASHTOOL_FORMATS_YAML_YAML_EMIT_H
#define HASHTOOL_FORMATS_YAML_YAML_EMIT_H

#include "base/buf.h"

#include <yaml.h>

/* It must stay where it is. With valid UTF-8, only memory can run out. */
struct yaml_out {
    yaml_emitter_t emitter;
    struct buf *buf;
};

void yaml_out_init(struct yaml_out *out, struct buf *buf);
void yaml_out_release(struct yaml_out *out);

/* `marked` puts --- before the document. Its text is all there at its end. */
void yaml_out_open_document(struct yaml_out *out, bool marked);
void yaml_out_close_document(struct yaml_out *out);

void yaml_out_open(struct yaml_out *out, bool is_map);
void yaml_out_close(struct yaml_out *out, bool is_map);

/* In quotes, unless every YAML 1.1 and 1.2 reader takes it for a string. */
void yaml_out_string(struct yaml_out *out, struct str text);

void yaml_out_plain(struct yaml_out *out, struct str text);
void yaml_out_number(struct yaml_out *out, int64_t value);

#endif
