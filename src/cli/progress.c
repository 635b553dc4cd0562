#include "config.h"

#include "cli/progress.h"

#include <inttypes.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/amount.h"
#include "base/buf.h"
#include "base/error.h"
#include "cli/message.h"

#define FIRST_DRAW_MS 1000
#define REDRAW_MS 100
#define BAR_WIDTH 20

static struct {
    bool enabled;
    int64_t next_draw_ms;
    /* Of the current phase. */

    const char *label;
    bool counts_bytes;
    uint64_t total; /* 0 if unknown */
    int64_t started_ms;
} progress;

static int64_t monotonic_ms(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static bool is_pipe(int fd)
{
    struct stat status;

    return fstat(fd, &status) == 0 &&
           (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode));
}

void progress_start(enum when when)
{
    progress.enabled = when == WHEN_ALWAYS ||
                       (when == WHEN_AUTO && isatty(STDERR_FILENO) &&
                        !is_pipe(STDIN_FILENO) && !is_pipe(STDOUT_FILENO));
    progress.next_draw_ms =
        monotonic_ms() + (when == WHEN_ALWAYS ? 0 : FIRST_DRAW_MS);
}

void progress_stop(void)
{
    progress.enabled = false;
    message_status("");
}

static void draw(uint64_t done, int64_t elapsed_ms)
{
    const double rate = (double)done * 1000 / (double)(elapsed_ms + 1);
    const bool has_end = done > 0 && done <= progress.total;
    struct buf line = {0};

    buf_printf(&line, "%s ", progress.label);
    if (has_end) {
        const size_t filled = (size_t)(done * BAR_WIDTH / progress.total);

        buf_put_byte(&line, '[');
        buf_put_repeated(&line, '#', filled);
        buf_put_repeated(&line, '.', BAR_WIDTH - filled);
        buf_printf(&line, "] %3" PRIu64 "%% ", done * 100 / progress.total);
    }
    if (progress.counts_bytes)
        buf_printf(&line, " %s  %s/s", amount_bytes(done).text,
                   amount_bytes((uint64_t)rate).text);
    else
        buf_printf(&line, " %s keys/s", amount_count((uint64_t)rate).text);
    if (has_end) {
        const uint64_t left =
            (uint64_t)((double)(progress.total - done) / rate);

        buf_printf(&line, "  %" PRIu64 ":%02" PRIu64 " left", left / 60,
                   left % 60);
    }
    message_status(buf_text(&line));
    buf_release(&line);
}

void progress_update(uint64_t done)
{
    if (!progress.enabled)
        return;

    const int64_t now_ms = monotonic_ms();

    if (now_ms < progress.next_draw_ms)
        return;
    progress.next_draw_ms = now_ms + REDRAW_MS;
    draw(done, now_ms - progress.started_ms);
}

void progress_begin_phase(const char *label, uint64_t total, bool counts_bytes)
{
    progress.label = label;
    progress.counts_bytes = counts_bytes;
    progress.total = total;
    progress.started_ms = monotonic_ms();
}
