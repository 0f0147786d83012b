#include "front/front.h"

#include "front/routes.h"

static bool is_reading(const dg_exchange *exchange)
{
    return dg_same(exchange->method, "GET") || dg_same(exchange->method, "HEAD");
}

static void refuse_method(dg_exchange *exchange, const char *allowed)
{
    dg_reply_header(exchange, "Allow", allowed);
    dg_reply_text(exchange, 405, "%s takes %s, not %s", exchange->path, allowed, exchange->method);
}

/* A mistyped ?dry-run must not be taken for the real thing. */
static bool read_query(dg_visit *visit, dg_error *error)
{
    DG_EACH (parameter, visit->exchange->query) {
        if (dg_same(parameter->name, "action") && !visit->action &&
            dg_same(visit->exchange->method, "POST"))
            visit->action = parameter->value;
        else if (dg_same(parameter->name, "dry-run") &&
                 (!*parameter->value || dg_same(parameter->value, "true")))
            visit->dry_run = true;
        else if (dg_same(parameter->name, "boot-log") && visit->id && is_reading(visit->exchange))
            visit->boot_log = true;
        else
            return dg_fail(error, DG_INVALID,
                           "the query parameter %s=%s is not understood; a change takes dry-run, "
                           "a POST one action, and a GET of a machine boot-log",
                           parameter->name, parameter->value);
    }
    return true;
}

/* False after replying. */
static bool understand(dg_visit *visit, bool lists)
{
    dg_exchange *exchange = visit->exchange;
    dg_error error;
    bool gives_locations = lists || (visit->kind && !visit->id);
    if (!dg_occi_choose(&exchange->headers, lists ? DG_OCCI_COLLECTION : DG_OCCI_ENTITY,
                        &visit->rendering))
        dg_reply_text(exchange, 406, "Accept must allow one of " DG_OCCI_WRITTEN_TYPES);
    else if (visit->rendering == DG_TEXT_URI_LIST && !gives_locations)
        dg_reply_text(exchange, 400, "text/uri-list renders only collections");
    else if (!dg_occi_can_read(&exchange->headers, exchange->body))
        dg_reply_text(exchange, 415, "Content-Type must be one of " DG_OCCI_READ_TYPES ", not %s",
                      dg_exchange_header(exchange, "Content-Type"));
    else if (!read_query(visit, &error) || !dg_occi_read(exchange->arena, &exchange->headers,
                                                         exchange->body, &visit->message, &error))
        dg_reply_error(exchange, &error);
    else
        return true;
    return false;
}

static void route_collection(dg_visit *visit)
{
    dg_exchange *exchange = visit->exchange;
    if (is_reading(exchange))
        dg_serve_list(visit);
    else if (!dg_same(exchange->method, "POST"))
        refuse_method(exchange, "GET, HEAD, POST");
    else if (visit->action)
        dg_reply_text(exchange, 400, "an action takes one entity, not a collection");
    else
        dg_serve_change(visit, DG_CREATE);
}

static void route_entity(dg_visit *visit)
{
    dg_exchange *exchange = visit->exchange;
    if (visit->boot_log)
        dg_serve_boot_log(visit);
    else if (is_reading(exchange))
        dg_serve_entity(visit);
    else if (dg_same(exchange->method, "POST"))
        dg_serve_change(visit, visit->action ? DG_INVOKE : DG_UPDATE);
    else if (dg_same(exchange->method, "PUT"))
        dg_serve_change(visit, DG_REPLACE);
    else if (dg_same(exchange->method, "DELETE"))
        dg_serve_change(visit, DG_DELETE);
    else
        refuse_method(exchange, "GET, HEAD, POST, PUT, DELETE");
}

/* "/KIND/" or "/KIND/ID" */
static bool read_path(dg_visit *visit)
{
    const char *path = visit->exchange->path + 1;
    dg_text term = {path, strcspn(path, "/")};
    visit->kind = dg_hub_kind(visit->engine->hub, term);
    visit->id = path[term.size] && path[term.size + 1] ? path + term.size + 1 : NULL;
    return visit->kind && visit->kind->initial_state;
}

static void route(dg_engine *engine, const dg_user *user, dg_exchange *exchange, bool dry_run)
{
    dg_visit *visit = DG_NEW(exchange->arena, dg_visit);
    *visit = (dg_visit){.engine = engine, .user = user, .exchange = exchange, .dry_run = dry_run};
    if (dg_same(exchange->path, "/-/") || dg_same(exchange->path, "/.well-known/org/ogf/occi/-/")) {
        if (!is_reading(exchange))
            refuse_method(exchange, "GET, HEAD");
        else if (understand(visit, false))
            dg_serve_model(visit);
    } else if (!read_path(visit)) {
        dg_reply_text(exchange, 404, "there is nothing at %s; /-/ lists the kinds", exchange->path);
    } else if (understand(visit, !visit->id && is_reading(exchange))) {
        (visit->id ? route_entity : route_collection)(visit);
    }
}

void dg_front_handle(dg_engine *engine, const dg_user *user, dg_exchange *exchange)
{
    route(engine, user, exchange, false);
}

void dg_front_rehearse(dg_engine *engine, const dg_user *user, dg_exchange *exchange)
{
    route(engine, user, exchange, true);
}
