#include "config.h"

#include "engine/log_timeline.h"

int log_timeline_init(struct log_timeline *timeline,
                      const struct clock_start *clock, bool has_now,
                      struct error *err)
{
    *timeline = (struct log_timeline){
        .clock = clock,
        .stop_at_ms = has_now && clock->is_resolved ? clock->ms : NO_TIME,
        .snapshot_ms = NO_TIME,
        .first_timestamp_ms = NO_TIME,
        .timestamp_ms = NO_TIME,
        .modified_ms = NO_TIME,
    };
    return clock_start_preview(clock, NO_TIME, &timeline->default_ms, err);
}

void log_timeline_begin_file(struct log_timeline *timeline,
                             const struct reader_context *file)
{
    const struct source *source = file->source;
    const struct timespec modified = source->status.st_mtim;

    timeline->is_server_log |=
        file->info.is_aof || file->info.rdb_version != 0 ||
        file->info.starts_with_select ||
        str_ends_with(str_from(source->name), STR(".aof"));
    if (file->info.recorded_ms != NO_TIME)
        timeline->snapshot_ms = file->info.recorded_ms;
    timeline->modified_ms =
        source->is_pipe || modified.tv_sec < 0 ||
                modified.tv_sec >= MOMENT_LATEST_MS / 1000
            ? timeline->clock->system_ms
            : modified.tv_sec * 1000 + modified.tv_nsec / 1000000;
}

bool log_timeline_advance(struct log_timeline *timeline,
                          const struct command_reader *reader,
                          size_t command_count)
{
    if (!reader->has_timestamp) {
        timeline->has_untimed_commands |=
            command_count > 0 && timeline->first_timestamp_ms == NO_TIME;
        return true;
    }
    timeline->is_server_log = true;
    if (timeline->first_timestamp_ms == NO_TIME)
        timeline->first_timestamp_ms = reader->timestamp_ms;
    timeline->is_stopped = timeline->stop_at_ms != NO_TIME &&
                           reader->timestamp_ms > timeline->stop_at_ms;
    if (!timeline->is_stopped && reader->timestamp_ms > timeline->timestamp_ms)
        timeline->timestamp_ms = reader->timestamp_ms;
    return !timeline->is_stopped;
}

int64_t log_timeline_get_time(const struct log_timeline *timeline)
{
    const int64_t time_ms =
        timeline->first_timestamp_ms == NO_TIME && timeline->is_server_log
            ? timeline->modified_ms
            : timeline->timestamp_ms;

    return time_ms > timeline->snapshot_ms ? time_ms : timeline->snapshot_ms;
}

int64_t log_timeline_get_replay_clock(const struct log_timeline *timeline)
{
    const int64_t time_ms = log_timeline_get_time(timeline);

    return time_ms == NO_TIME || (timeline->clock->is_resolved &&
                                  timeline->timestamp_ms == NO_TIME)
               ? timeline->default_ms
               : time_ms;
}

int log_timeline_check_stop(const struct log_timeline *timeline,
                            const struct reader_context *log, notice_fn *notice,
                            struct error *err)
{
    const int64_t start_ms =
        timeline->snapshot_ms != NO_TIME && !timeline->has_untimed_commands
            ? timeline->snapshot_ms
            : timeline->first_timestamp_ms;

    if (timeline->stop_at_ms == NO_TIME)
        return 0;
    if (timeline->first_timestamp_ms != NO_TIME &&
        timeline->stop_at_ms < start_ms)
        return error_refused(err,
                             "%s: --now %s is before the start of the log, %s; "
                             "use an older backup",
                             log->source->name,
                             moment_show(timeline->stop_at_ms).text,
                             moment_show(start_ms).text);
    if (timeline->first_timestamp_ms == NO_TIME && log->info.is_aof &&
        timeline->stop_at_ms < log_timeline_get_time(timeline))
        notice("%s has no #TS lines (see aof-timestamp-enabled), so it is "
               "replayed to its end and --now only sets the clock",
               log->source->name);
    return 0;
}
