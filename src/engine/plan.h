/* plan.h: chooses how a job runs, and the operators of each pass over the data.
 */
#ifndef HASHTOOL_ENGINE_PLAN_H
#define HASHTOOL_ENGINE_PLAN_H

#include "engine/job.h"
#include "engine/loader.h"
#include "operators/duplicates.h"
#include "operators/script_steps.h"

enum plan_kind : unsigned char {
    PLAN_STREAM, /* each record goes through every command, and on */
    PLAN_PICK,   /* only the keys that the commands name are loaded */
    PLAN_LOAD,
};

struct plan {
    enum plan_kind kind;
    bool is_tentative; /* if its first pass fails, the load plan runs */
    bool has_first_pass;
    char reason[160];
};

struct plan plan_choose(const struct job *job);

/* The load plan, for a reason that showed only later. */
struct plan plan_fall_back(const char *reason);

void plan_report(const struct plan *plan, const struct run_config *config);

enum pass_source : unsigned char {
    FROM_INPUTS,
    FROM_REPLAY, /* a keyspace that has yet to be filtered and expired */
    FROM_STORE,
};

enum pass_sink : unsigned char {
    TO_SCHEMA,
    TO_OUTPUTS,
    TO_STORE,
    TO_KEY_LIST,
    TO_DIFF,
};

/* One trip of records through a pipeline. Set what applies, and zero the rest.
 */
struct pass {
    enum pass_source source;
    enum pass_sink sink;
    struct script_steps *steps;   /* run on each record */
    bool skips_unused_keys;       /* those that no command names or covers */
    bool defers_value_filters;    /* they are applied later, to merged keys */
    const struct input *input;    /* the only one that is read; null for all */
    struct loader *loader;        /* for TO_STORE and TO_KEY_LIST */
    struct record_consumer *diff; /* for TO_DIFF */
    struct dump_metadata *diff_metadata;

    struct key_set keys;
    struct key_set *replaced_keys; /* by key step */
    struct pipeline pipeline;
};

/* Whether the records go to the writers, for their schema or their output. */
static inline bool pass_feeds_writers(const struct pass *pass)
{
    return pass->sink == TO_SCHEMA || pass->sink == TO_OUTPUTS;
}

/* Fills `pass->pipeline`. The pass must stay put, and be released. */
void plan_build_pipeline(struct pass *pass, struct job *job);
void pass_release(struct pass *pass);

/* Under -v, prints the operators. */
void pass_report(const struct pass *pass);

#endif
