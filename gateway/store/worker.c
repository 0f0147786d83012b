#include "store/worker.h"

#include "base/clock.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum {
    QUIET_SECONDS = 1 /* after which the database rests */
};

struct dg_worker {
    dg_session *session;
    void (*on_finished)(void *context);
    void *context;
    pthread_t thread;
    int bell;              /* an eventfd, rung when a round is run */
    struct event *on_bell; /* pending only while one is awaited */

    pthread_mutex_t lock; /* for the rest */
    pthread_cond_t work;
    dg_round *round;
    bool stopping;
};

/* NULL if it is time to stop, or to rest. */
static dg_round *next_round(dg_worker *worker, bool tired)
{
    struct timespec quiet;
    clock_gettime(CLOCK_MONOTONIC, &quiet);
    quiet.tv_sec += QUIET_SECONDS;
    int timed_out = 0;
    pthread_mutex_lock(&worker->lock);
    while (!worker->round && !worker->stopping && !timed_out)
        timed_out =
            tired ? pthread_cond_clockwait(&worker->work, &worker->lock, CLOCK_MONOTONIC, &quiet)
                  : pthread_cond_wait(&worker->work, &worker->lock);
    dg_round *round = worker->round;
    pthread_mutex_unlock(&worker->lock);
    return round;
}

static void set_round(dg_worker *worker, dg_round *round)
{
    pthread_mutex_lock(&worker->lock);
    worker->round = round;
    pthread_mutex_unlock(&worker->lock);
}

static void *run(void *context)
{
    dg_worker *worker = context;
    dg_database *database = worker->session->database;
    for (bool tired = false;;) {
        dg_round *round = next_round(worker, tired);
        if (round) {
            dg_round_run(round, worker->session);
            set_round(worker, NULL);
            eventfd_write(worker->bell, 1);
        } else if (tired) {
            database->driver->rest(database);
        } else {
            return NULL;
        }
        tired = round && database->driver->rest;
    }
}

static void hear_bell(dg_worker *worker)
{
    eventfd_read(worker->bell, &(eventfd_t){0});
    set_round(worker, NULL); /* the lock hands over the round's memory */
}

static void on_bell(evutil_socket_t bell, short what, void *context)
{
    (void)bell, (void)what;
    dg_worker *worker = context;
    hear_bell(worker);
    worker->on_finished(worker->context);
}

void dg_worker_give(dg_worker *worker, dg_round *round)
{
    event_add(worker->on_bell, NULL);
    set_round(worker, round);
    pthread_cond_signal(&worker->work);
}

void dg_worker_await(dg_worker *worker)
{
    event_del(worker->on_bell);
    while (poll(&(struct pollfd){worker->bell, POLLIN, 0}, 1, -1) < 1)
        continue;
    hear_bell(worker);
}

static void stop(void *object)
{
    dg_worker *worker = object;
    pthread_mutex_lock(&worker->lock);
    worker->stopping = true;
    pthread_cond_signal(&worker->work);
    pthread_mutex_unlock(&worker->lock);
    pthread_join(worker->thread, NULL);
    close(worker->bell);
}

/* Signals are the loop's business, so the thread starts with all of them blocked. */
static int start_thread(dg_worker *worker)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int failure = pthread_create(&worker->thread, NULL, run, worker);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (failure)
        close(worker->bell);
    return failure;
}

dg_worker *dg_worker_start(dg_arena *arena, struct event_base *loop, dg_session *session,
                           void (*on_finished)(void *context), void *context, dg_error *error)
{
    dg_worker *worker = DG_NEW(arena, dg_worker);
    *worker = (dg_worker){.session = session,
                          .on_finished = on_finished,
                          .context = context,
                          .bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK),
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .work = PTHREAD_COND_INITIALIZER};
    int failure = worker->bell < 0 ? errno : start_thread(worker);
    if (failure) {
        dg_fail(error, DG_UNAVAILABLE, "cannot start the journal: %s", strerror(failure));
        return NULL;
    }
    dg_arena_defer(arena, stop, worker);
    worker->on_bell = dg_event_keep(arena, event_new(loop, worker->bell, EV_READ, on_bell, worker));
    return worker;
}
