/* main.c: readies the process for a run. */
#include "config.h"

#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/error.h"
#include "cli/message.h"
#include "cli/run.h"
#include "engine/job.h"

/*
 * Otherwise the next file to be opened would stand in for a closed stream. The
 * stand-in is open the wrong way round, so that using it is still an error.
 */
static bool fill_closed_streams(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0 &&
            open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY) != fd)
            return false;
    return true;
}

/*
 * Threads allocate faster from heaps of their own, but glibc reserves 128 MiB
 * of address space to make one.
 */
static void share_heap_if_confined(void)
{
#ifdef M_ARENA_MAX
    struct rlimit space;

    if (getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur != RLIM_INFINITY)
        mallopt(M_ARENA_MAX, 1);
#endif
}

int main(int argc, char **argv)
{
    static struct job job;

    if (!fill_closed_streams())
        return error_status(ERROR_SYSTEM);
    /* Passing the limit on a file's size is then an error like any other. */
    signal(SIGXFSZ, SIG_IGN);
    share_heap_if_confined();

    const int status = run(&job, argc, argv);

    /* Some file systems report a failed write only now. */
    if (close(STDOUT_FILENO) < 0) {
        message_say("standard output: cannot write: %s", strerror(errno));
        return error_status(ERROR_SYSTEM);
    }
    return status;
}
