#include "provider/command.h"

#include "base/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

/* Looking at intervals needs no SIGCHLD handler, which only one loop in a process could have, and
 * is not fooled by a daemon that the program leaves holding the pipe. */
static const double LOOK_INTERVAL = 0.01;

typedef struct {
    dg_command command;
    dg_buffer output;
    struct event *timer;
    double deadline;
    pid_t child;     /* 0 unless it is still to be reaped */
    int pipe;        /* -1 when closed */
    int spawn_error; /* an errno */
} run;

/* The child gets a process group of its own, default signals and none of the gateway's files. */
static int spawn(pid_t *child, const char *const *words, int output)
{
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);

    sigset_t all, none;
    sigfillset(&all);
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF |
                                              POSIX_SPAWN_SETSIGMASK);

    int error = posix_spawnp(child, words[0], &files, &attributes, (char *const *)words, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return error;
}

/* Returns an errno, or 0. */
static int start(run *self)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC))
        return errno;
    self->pipe = ends[0];
    evutil_make_socket_nonblocking(self->pipe);
    pid_t child = 0;
    int error = spawn(&child, self->command.words, ends[1]);
    close(ends[1]);
    self->child = error ? 0 : child;
    return error;
}

static void stop(void *context)
{
    run *self = context;
    if (self->child) {
        kill(-self->child, SIGKILL);
        waitpid(self->child, NULL, 0);
    }
    if (self->pipe >= 0)
        close(self->pipe);
    evtimer_del(self->timer);
    self->child = 0;
    self->pipe = -1;
}

static void collect(run *self)
{
    char chunk[BUFSIZ];
    ssize_t size = 0;
    while (self->output.size <= DG_MAX_COMMAND_OUTPUT &&
           (size = read(self->pipe, chunk, sizeof chunk)) > 0)
        dg_append_text(&self->output, (dg_text){chunk, (size_t)size});
}

/* What is wrong so far, as the end of a sentence, or NULL. */
static const char *look(run *self)
{
    dg_arena *arena = self->output.arena;
    if (self->spawn_error)
        return dg_format(arena, "cannot be run: %s", strerror(self->spawn_error));
    int status = 0;
    if (waitpid(self->child, &status, WNOHANG))
        self->child = 0;
    collect(self);
    if (self->output.size > DG_MAX_COMMAND_OUTPUT)
        return dg_format(arena, "printed more than %d MiB", DG_MAX_COMMAND_OUTPUT >> 20);
    if (self->child && dg_now() >= self->deadline)
        return dg_format(arena, "did not finish within %g seconds", self->command.timeout);
    if (WIFSIGNALED(status))
        return dg_format(arena, "was ended by signal %d", WTERMSIG(status));
    return status ? dg_format(arena, "exited with status %d", WEXITSTATUS(status)) : NULL;
}

static void on_timer(evutil_socket_t unused, short events, void *context)
{
    (void)unused, (void)events;
    run *self = context;
    const char *failure = look(self);
    if (self->child && !failure) {
        dg_timer_set(self->timer, LOOK_INTERVAL);
        return;
    }
    stop(self);
    if (failure)
        failure = dg_format(self->output.arena, "%s %s", self->command.words[0], failure);
    dg_text output = {dg_buffer_string(&self->output), self->output.size};
    self->command.done(self->command.context, failure, output);
}

void dg_command_run(dg_arena *arena, struct event_base *loop, dg_command command)
{
    run *self = DG_NEW(arena, run);
    *self = (run){
        .command = command,
        .output = {.arena = arena},
        .timer = dg_alloc(arena, event_get_struct_event_size()),
        .deadline = dg_now() + command.timeout,
        .pipe = -1,
    };
    evtimer_assign(self->timer, loop, on_timer, self);
    dg_arena_defer(arena, stop, self);
    self->spawn_error = start(self);
    dg_timer_set(self->timer, LOOK_INTERVAL);
}
