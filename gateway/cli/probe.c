#include "cli/probe.h"

#include "base/log.h"
#include "enact/lookup.h"
#include "provider/templates.h"

#include <stdio.h>

typedef struct {
    const dg_site *site;
    const dg_category *machines;
    dg_findings *findings;
    bool over;
} probe;

static void on_listed(void *context, const dg_view *view, const dg_error *error)
{
    probe *self = context;
    const dg_account *account = self->site->account;
    dg_findings *findings = self->findings;
    self->over = true;
    if (error) {
        dg_error complaint;
        dg_fail_at(&complaint, account->config->place, "the account %s does not work: %s",
                   account->key, error->message);
        DG_PUSH(findings->arena, findings->messages, dg_copy(findings->arena, complaint.message));
        return;
    }
    size_t count = dg_view_list(view, self->machines).count;
    (void)printf("%s: the credentials work, and show %zu machine%s\n", account->key, count,
                 count == 1 ? "" : "s");
    dg_strings missing = dg_missing_images(findings->arena, account,
                                           dg_catalogs_peek(self->site->catalogs, account));
    DG_EACH (complaint, missing)
        DG_PUSH(findings->arena, findings->messages, *complaint);
}

void dg_probe_accounts(const dg_engine *engine, dg_findings *findings)
{
    const dg_category *machines = dg_hub_kind(engine->hub, dg_text_of("compute"));
    probe *probes = DG_NEW_ARRAY(findings->arena, probe, engine->sites.count);
    dg_log_mute(); /* loading a catalog would log each of these findings too */
    for (size_t i = 0; i < engine->sites.count; i++) {
        probes[i] = (probe){engine->sites.items[i], machines, findings, false};
        dg_look_up(&(dg_lookup){.arena = findings->arena,
                                .site = probes[i].site,
                                .kind = machines,
                                .done = on_listed,
                                .context = &probes[i]});
    }
    for (size_t i = 0; i < engine->sites.count; i++)
        while (!probes[i].over)
            event_base_loop(engine->loop, EVLOOP_ONCE);
}
