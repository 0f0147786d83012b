#include "occi/firewall.h"

#include "rules/ipv4.h"

#include <jansson.h>
#include <stdlib.h>

enum {
    LAST_PORT = 65535
};

#define ANYWHERE "0.0.0.0/0"
#define REFUSE(error, ...) dg_fail(error, DG_INVALID, "occi.securitygroup.rules: " __VA_ARGS__)

static bool has_ports(const char *protocol)
{
    return dg_same(protocol, "tcp") || dg_same(protocol, "udp");
}

static bool read_ports(dg_arena *arena, const json_t *port, dg_firewall_rule *rule, dg_error *error)
{
    if (!has_ports(rule->protocol))
        return !port || REFUSE(error, "%s has no ports", rule->protocol);
    rule->first_port = 1;
    rule->last_port = LAST_PORT;
    if (!port)
        return true;
    const char *text = json_is_integer(port)  ? dg_format(arena, "%lld", json_integer_value(port))
                       : json_is_string(port) ? json_string_value(port)
                                              : "";
    char *end = NULL;
    rule->first_port = rule->last_port = strtol(text, &end, 10);
    if (*end == '-' || *end == ':')
        rule->last_port = strtol(end + 1, &end, 10);
    return (!*end && rule->first_port >= 1 && rule->first_port <= rule->last_port &&
            rule->last_port <= LAST_PORT) ||
           REFUSE(error, "a port is N or N-M from 1 to %d, not \"%s\"", LAST_PORT, text);
}

static bool read_rule(dg_arena *arena, json_t *item, dg_firewall_rules *rules, dg_error *error)
{
    const char *type = NULL;
    const char *protocol = NULL;
    const char *range = ANYWHERE;
    json_t *port = NULL;
    json_error_t problem;
    if (json_unpack_ex(item, &problem, JSON_STRICT, "{ss ss s?s s?o}", "type", &type, "protocol",
                       &protocol, "range", &range, "port", &port))
        return REFUSE(error,
                      "a rule has a type and a protocol, and may have a port and a range: %s",
                      problem.text);
    bool allows_all = dg_same(protocol, "all") && dg_same(range, ANYWHERE) && !port;
    if (!dg_same(type, "inbound"))
        return (dg_same(type, "outbound") && allows_all) ||
               REFUSE(error, "a rule's type must be inbound; all outbound traffic is allowed");
    if (!has_ports(protocol) && !dg_same(protocol, "icmp") && !dg_same(protocol, "all"))
        return REFUSE(error, "the protocol must be tcp, udp, icmp or all, not \"%s\"", protocol);
    if (!dg_is_ipv4_block(range))
        return REFUSE(error, "the range must be an IPv4 block such as 192.0.2.0/24, not \"%s\"",
                      range);
    dg_firewall_rule rule = {.protocol = dg_copy(arena, protocol), .range = dg_copy(arena, range)};
    if (!read_ports(arena, port, &rule, error))
        return false;
    if (!dg_firewall_has(rules, rule))
        DG_PUSH(arena, *rules, rule);
    return true;
}

bool dg_firewall_parse(dg_arena *arena, const char *json, dg_firewall_rules *rules, dg_error *error)
{
    json_error_t problem;
    json_t *array = json_loads(*json ? json : "[]", JSON_REJECT_DUPLICATES, &problem);
    bool parsed = json_is_array(array) || REFUSE(error, "a JSON array is expected%s%s",
                                                 array ? "" : ": ", array ? "" : problem.text);
    if (json_array_size(array) > DG_MAX_FIREWALL_RULES)
        parsed = dg_fail(error, DG_TOO_LARGE, "a security group may have %d rules",
                         DG_MAX_FIREWALL_RULES);
    for (size_t i = 0; parsed && i < json_array_size(array); i++)
        parsed = read_rule(arena, json_array_get(array, i), rules, error);
    json_decref(array);
    return parsed;
}

static const char *text_at(const dg_graph *graph, dg_term node, dg_term property)
{
    return dg_spelling(dg_graph_terms(graph), dg_graph_object(graph, node, property));
}

dg_firewall_rule dg_firewall_rule_at(const dg_graph *graph, dg_term node)
{
    return (dg_firewall_rule){text_at(graph, node, OCCI_PROTOCOL), text_at(graph, node, OCCI_RANGE),
                              strtol(text_at(graph, node, OCCI_FROM_PORT), NULL, 10),
                              strtol(text_at(graph, node, OCCI_TO_PORT), NULL, 10)};
}

bool dg_firewall_has(const dg_firewall_rules *rules, dg_firewall_rule rule)
{
    DG_EACH (each, *rules)
        if (dg_same(each->protocol, rule.protocol) && dg_same(each->range, rule.range) &&
            each->first_port == rule.first_port && each->last_port == rule.last_port)
            return true;
    return false;
}

dg_triples dg_firewall_facts(dg_arena *arena, dg_terms *terms, dg_firewall_rule rule, dg_term node)
{
    dg_triples facts = {0};
    DG_PUSH(arena, facts, {node, OCCI_PROTOCOL, dg_string(terms, dg_text_of(rule.protocol))});
    DG_PUSH(arena, facts, {node, OCCI_RANGE, dg_string(terms, dg_text_of(rule.range))});
    if (rule.first_port) {
        DG_PUSH(arena, facts, {node, OCCI_FROM_PORT, dg_integer(terms, rule.first_port)});
        DG_PUSH(arena, facts, {node, OCCI_TO_PORT, dg_integer(terms, rule.last_port)});
    }
    return facts;
}

static json_t *rule_json(dg_arena *arena, dg_firewall_rule rule)
{
    const char *port = rule.first_port == rule.last_port
                           ? dg_format(arena, "%ld", rule.first_port)
                           : dg_format(arena, "%ld-%ld", rule.first_port, rule.last_port);
    return json_pack("{ss ss ss* ss}", "type", "inbound", "protocol", rule.protocol, "port",
                     rule.first_port ? port : NULL, "range", rule.range);
}

const char *dg_firewall_render(dg_arena *arena, const dg_graph *graph, dg_term group)
{
    json_t *array = json_array();
    DG_EACH_MATCH (part, graph, DG_NONE, OCCI_PART_OF, group)
        if (dg_graph_has(graph, part.triple.subject, RDF_TYPE, OCCI_RULE))
            json_array_append_new(
                array, rule_json(arena, dg_firewall_rule_at(graph, part.triple.subject)));
    char *text = dg_allocated(json_dumps(array, JSON_COMPACT));
    json_decref(array);
    dg_arena_defer(arena, free, text);
    return text;
}
