#include "author/rehearsal.h"

#include "author/stand_in.h"
#include "base/clock.h"
#include "base/file.h"
#include "broker/broker.h"
#include "config/reader.h"
#include "front/front.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    LONGEST_LOG = 16 * 1024
};

static const double PATIENCE = 20; /* seconds for one request */

typedef struct {
    dg_stand_in stand_in;
    dg_engine *engine;
    int status; /* 0 until the request is answered */
    dg_buffer answer;
    bool is_late;
} rehearsal;

static int is_example(const struct dirent *entry)
{
    return *entry->d_name != '.' && dg_same(strrchr(entry->d_name, '.'), ".example");
}

dg_strings dg_examples_in(dg_arena *arena, const char *folder)
{
    dg_strings paths = {0};
    struct dirent **entries = NULL;
    int count = scandir(dg_concat(arena, folder, "/examples", ""), &entries, is_example, alphasort);
    for (int i = 0; i < count; i++) {
        DG_PUSH(arena, paths, dg_concat(arena, folder, "/examples/", entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
    return paths;
}

/* The demo's, with the one provider "cloud". */
static const dg_config *config_for(dg_arena *arena, const char *folder, const dg_example *example,
                                   dg_place place)
{
    dg_config *config = dg_config_demo(arena);
    config->providers.count = config->accounts.count = config->shared_providers.count = 0;
    config->reply_within = 2 * PATIENCE;
    dg_provider_config provider = DG_PROVIDER_DEFAULTS;
    provider.name = "cloud";
    provider.place = place;
    provider.mapping = (dg_setting){"mapping", folder, place};
    provider.images = example->images;
    provider.settings = example->settings;
    provider.rate_limits = false;
    dg_add_provider(arena, config, &provider);
    config->users.items[0].user.providers = config->shared_providers;
    return config;
}

static bool set_stage(rehearsal *self, const char *folder, dg_place place, dg_error *error)
{
    dg_arena *arena = self->stand_in.arena;
    self->engine = dg_engine_open(arena, config_for(arena, folder, self->stand_in.example, place),
                                  DG_STORE_SERVE, error);
    if (!self->engine || !dg_broker_open(self->engine, error))
        return false;
    dg_account *account = self->engine->sites.items[0]->account;
    self->stand_in.mapping = account->mapping;
    account->channel = dg_channel_open(dg_transport_open(arena, account->loop, NULL, error),
                                       dg_stand_in_plugin(&self->stand_in), account->config, error);
    return account->channel;
}

static void on_reply(dg_exchange *exchange, int status)
{
    rehearsal *self = exchange->carrier;
    self->status = status;
    DG_EACH (header, exchange->reply_headers)
        dg_appendf(&self->answer, "%s: %s\n", header->name, header->value);
    dg_append_text(&self->answer, (dg_text){exchange->reply_body.data, exchange->reply_body.size});
}

static void on_deadline(void *context)
{
    ((rehearsal *)context)->is_late = true;
}

/* What has no Content-Type is OCCI in headers. */
static bool send_request(rehearsal *self, const dg_cue *request, dg_error *error)
{
    const char *text =
        dg_concat(self->stand_in.arena, request->subject, "\n", request->text ? request->text : "");
    dg_exchange *exchange =
        dg_exchange_parse(dg_stand_in_fill(&self->stand_in, text), request->place, error);
    if (!exchange)
        return false;
    if (!dg_exchange_header(exchange, "Content-Type"))
        DG_PUSH(exchange->arena, exchange->headers, {"Content-Type", "text/occi"});
    exchange->deliver = on_reply;
    exchange->carrier = self;
    dg_front_handle(self->engine, &self->engine->config->users.items[0].user, exchange);
    return true;
}

/* Each of the cue's lines is part of the answer. A ${name} at the end of one takes the rest of the
 * answer's line. */
static bool check_answer(rehearsal *self, const dg_cue *cue, dg_error *error)
{
    dg_stand_in *stand_in = &self->stand_in;
    const char *answer = dg_buffer_string(&self->answer);
    if (cue->kind == DG_CUE_CALL)
        return dg_fail_at(error, cue->place, "this call was not made, and the answer was %d:\n%s",
                          self->status, answer);
    if (self->status != cue->status)
        return dg_fail_at(error, cue->place, "expected the answer %d, but it was %d:\n%s",
                          cue->status, self->status, answer);
    char *rest = dg_stand_in_fill(stand_in, cue->text ? cue->text : "");
    for (const char *line; (line = strsep(&rest, "\n"));) {
        const char *name = strstr(line, "${");
        size_t size = name ? (size_t)(name - line) : strlen(line);
        const char *found = memmem(answer, strlen(answer), line, size);
        if (!found)
            return dg_fail_at(error, cue->place, "expected %s in the answer:\n%s", line, answer);
        if (name)
            DG_PUSH(stand_in->arena, stand_in->captured,
                    {name, dg_copy_text(stand_in->arena,
                                        (dg_text){found + size, strcspn(found + size, "\r\n")})});
    }
    return true;
}

static bool play_request(rehearsal *self, const dg_cue *request, dg_error *error)
{
    dg_stand_in *stand_in = &self->stand_in;
    dg_stand_in_begin(stand_in, request);
    self->status = 0;
    self->answer = (dg_buffer){.arena = stand_in->arena};
    if (!send_request(self, request, error))
        return false;
    while (!stand_in->failure.cause && !self->is_late &&
           !(self->status && dg_core_idle(self->engine->core)))
        event_base_loop(self->engine->loop, EVLOOP_ONCE);
    if (stand_in->failure.cause) {
        *error = stand_in->failure;
        return false;
    }
    if (self->is_late)
        return dg_fail_at(error, stand_in->next->place,
                          "after %g seconds the request still waits; add a read before this that "
                          "shows the effect of the last call",
                          PATIENCE);
    return check_answer(self, stand_in->next, error);
}

static bool play(const char *folder, const char *path, dg_error *error)
{
    dg_arena *arena = dg_arena_new();
    dg_example example = {0};
    const char *common = dg_path_beside(arena, path, "common");
    rehearsal self = {.stand_in = {.arena = arena, .example = &example}};
    if ((!access(common, F_OK) && !dg_example_read(arena, common, &example, error)) ||
        !dg_example_read(arena, path, &example, error) ||
        !set_stage(&self, folder, (dg_place){path, 0}, error))
        return false;
    struct event *deadline = dg_timer_new(arena, self.engine->loop, on_deadline, &self);
    DG_EACH (cue, example.cues) {
        dg_timer_set(deadline, PATIENCE);
        if (cue->kind == DG_CUE_REQUEST && !play_request(&self, cue, error))
            return false;
    }
    return self.status || dg_fail_at(error, (dg_place){path, 0}, "has no request");
}

bool dg_rehearse(const char *folder, const char *example, dg_error *error)
{
    dg_error *verdict =
        mmap(NULL, sizeof *verdict, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (verdict == MAP_FAILED)
        return dg_fail(error, DG_INTERNAL, "cannot run an example: %s", strerror(errno));
    dg_fail_at(verdict, (dg_place){example, 0}, "could not be run to its end");
    int log = memfd_create("log", MFD_CLOEXEC);
    pid_t child = fork();
    if (!child) {
        dup2(log, STDERR_FILENO);
        *verdict = play(folder, example, error) ? (dg_error){DG_OK} : *error;
        _exit(EXIT_SUCCESS);
    }
    if (child > 0)
        waitpid(child, NULL, 0);
    *error = *verdict;
    munmap(verdict, sizeof *verdict);
    if (error->cause)
        sendfile(STDERR_FILENO, log, &(off_t){0}, LONGEST_LOG);
    close(log);
    return !error->cause;
}
