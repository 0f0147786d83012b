#include "broker/admission.h"

void dg_admit(const dg_application *application, dg_decided *decided, void *context)
{
    (void)application;
    decided(context, NULL);
}

bool dg_would_admit(const dg_application *application, dg_error *refusal)
{
    (void)application;
    (void)refusal;
    return true;
}

void dg_settle(const dg_settlement *settlement)
{
    (void)settlement;
}

size_t dg_machines_at(const dg_site *site)
{
    (void)site;
    return 0;
}
