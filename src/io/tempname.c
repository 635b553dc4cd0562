#include "config.h"

#include "io/tempname.h"

#include "base/str.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const int fatal_signals[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGPIPE,
                                    SIGTERM, SIGXCPU, SIGXFSZ};

static _Atomic(const char *) tracked_path;

static void remove_tracked(void)
{
    const char *path = tracked_path;

    if (path)
        unlink(path);
}

/* SA_RESETHAND has restored the default action, so the process dies of it. */
static void remove_and_die(int signal_number)
{
    remove_tracked();
    raise(signal_number);
}

static void install_cleanup(void)
{
    const struct sigaction cleanup = {.sa_handler = remove_and_die,
                                      .sa_flags = (int)SA_RESETHAND};

    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++) {
        struct sigaction inherited;

        sigaction(fatal_signals[i], NULL, &inherited);
        if (inherited.sa_handler != SIG_IGN)
            sigaction(fatal_signals[i], &cleanup, NULL);
    }
    atexit(remove_tracked);
}

void tempname_hold_signals(sigset_t *saved)
{
    sigset_t all;

    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, saved);
}

void tempname_resume_signals(const sigset_t *saved)
{
    pthread_sigmask(SIG_SETMASK, saved, NULL);
}

void tempname_track(const char *path)
{
    static bool installed;

    if (!installed)
        install_cleanup();
    installed = true;
    tracked_path = path;
}

/* A nameless file leaves nothing behind; some file systems lack them. */
int tempname_create_file(struct buf *path, struct error *err)
{
    const char *chosen = getenv("TMPDIR");
    const char *directory = chosen && *chosen ? chosen : "/tmp";
    int fd = open(directory, O_TMPFILE | O_EXCL | O_RDWR | O_CLOEXEC,
                  S_IRUSR | S_IWUSR);
    sigset_t signals;

    buf_printf(path, "%s/hashtool.XXXXXX", directory);
    if (fd >= 0)
        return fd;
    tempname_hold_signals(&signals);
    fd = mkostemp(path->data, O_CLOEXEC);
    if (fd < 0 || unlink(path->data) < 0)
        fd = error_system(err, path->data, "create");
    tempname_resume_signals(&signals);
    return fd;
}
