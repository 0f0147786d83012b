#include "ec2/process.h"

#include <jansson.h>
#include <math.h>
#include <string.h>
#include <time.h>

#define BLANKS " \t"

/* Copies one word without its quoting; returns what follows it, or NULL if a quote is left open. */
static const char *unquote(const char *line, char *word)
{
    char quote = '\0';
    for (; *line && (quote || !strchr(BLANKS, *line)); line++) {
        bool escapes = *line == '\\' && line[1] &&
                       (!quote || (quote == '"' && (line[1] == '"' || line[1] == '\\')));
        if (escapes)
            *word++ = *++line;
        else if (*line == quote)
            quote = '\0';
        else if (!quote && (*line == '"' || *line == '\''))
            quote = *line;
        else
            *word++ = *line;
    }
    return quote ? NULL : line;
}

const char *const *dg_ec2_split_command(dg_ec2_context *context, const char *line)
{
    const char **words = DG_EC2_ALLOC(context, (strlen(line) + 1) * sizeof *words);
    char *vacant = DG_EC2_ALLOC(context, strlen(line) + 1);
    for (size_t count = 0; line && line[strspn(line, BLANKS)]; count++) {
        words[count] = vacant;
        line = unquote(line + strspn(line, BLANKS), vacant);
        vacant += strlen(vacant) + 1;
    }
    if (line && words[0])
        return words;
    dg_ec2_refuse(context, "credential_process is empty or has an unclosed quote");
    return NULL;
}

/* ISO 8601, in UTC unless it says otherwise; NAN for anything else. */
static double read_time(const char *text)
{
    struct tm parts = {0}, zone = {0};
    const char *rest = text ? strptime(text, "%Y-%m-%dT%H:%M:%S", &parts) : NULL;
    if (rest && *rest == '.')
        rest += strspn(rest, ".0123456789");
    if (rest && *rest)
        rest = strptime(rest, "%z", &zone);
    return rest && !*rest ? (double)(timegm(&parts) - zone.tm_gmtoff) : NAN;
}

static const char *member(const void *object, const char *name)
{
    return json_string_value(json_object_get(object, name));
}

static bool read_document(dg_ec2_context *context, const json_t *document, double now,
                          dg_ec2_keys *keys, double *expires)
{
    /* jansson's own message would quote the text, and so perhaps a secret. */
    if (!json_is_object(document))
        return dg_ec2_refuse(context, "its output is not a JSON object");
    if (json_number_value(json_object_get(document, "Version")) != 1)
        return dg_ec2_refuse(context, "its output lacks \"Version\": 1");
    const json_t *expiration = json_object_get(document, "Expiration");
    double end = expiration && !json_is_null(expiration) ? read_time(json_string_value(expiration))
                                                         : INFINITY;
    if (isnan(end))
        return dg_ec2_refuse(context, "Expiration is not a time such as 2030-01-31T12:00:00Z");
    if (end <= now)
        return DG_EC2_FAIL(context, "its keys expired at %s", json_string_value(expiration));
    dg_ec2_key_source source = {member, document, "AccessKeyId", "SecretAccessKey", "SessionToken"};
    if (!dg_ec2_take_keys(context, &source, keys))
        return false;
    *expires = end;
    return true;
}

bool dg_ec2_read_process_output(dg_ec2_context *context, dg_plugin_bytes output, double now,
                                dg_ec2_keys *keys, double *expires)
{
    json_t *document = json_loadb(output.data, output.size, JSON_REJECT_DUPLICATES, NULL);
    bool read = read_document(context, document, now, keys, expires);
    json_decref(document);
    return read;
}
