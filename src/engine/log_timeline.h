/* log_timeline.h: the times that a log gives, and where --now stops it. */
#ifndef HASHTOOL_ENGINE_LOG_TIMELINE_H
#define HASHTOOL_ENGINE_LOG_TIMELINE_H

#include "formats/reader_context.h"
#include "formats/resp/command_read.h"

/* Each time is NO_TIME if unknown. */
struct log_timeline {
    const struct clock_start *clock;
    bool is_server_log;
    int64_t stop_at_ms; /* commands logged later are not replayed */
    int64_t snapshot_ms;
    int64_t first_timestamp_ms;
    int64_t timestamp_ms; /* of the last #TS line that was replayed */
    int64_t modified_ms;  /* of the current file */
    int64_t default_ms;   /* the clock of a replay while the log gives none */
    bool has_untimed_commands;
    bool is_stopped;
};

[[nodiscard]] int log_timeline_init(struct log_timeline *timeline,
                                    const struct clock_start *clock,
                                    bool has_now, struct error *err);

/* Call before the commands of each file. */
void log_timeline_begin_file(struct log_timeline *timeline,
                             const struct reader_context *file);

/* Call after each batch is read. Returns whether its commands are replayed. */
bool log_timeline_advance(struct log_timeline *timeline,
                          const struct command_reader *reader,
                          size_t command_count);

/* The time that the log has reached, or NO_TIME. */
int64_t log_timeline_get_time(const struct log_timeline *timeline);

/* The time from which a command such as EXPIRE counts. */
int64_t log_timeline_get_replay_clock(const struct log_timeline *timeline);

/* Refuses a --now at which the log cannot tell the state. */
[[nodiscard]] int log_timeline_check_stop(const struct log_timeline *timeline,
                                          const struct reader_context *log,
                                          notice_fn *notice, struct error *err);

#endif
