/* Calls that could never be sent. */
#include "author/review.h"

static bool gives(const dg_assignments *inputs, const char *name)
{
    DG_EACH (input, *inputs) {
        const char *rest = dg_after(input->name, name);
        if (rest && (!*rest || *rest == '.'))
            return true;
    }
    return false;
}

static void review_path(const dg_review *review, const char *call, const dg_assignments *inputs,
                        const dg_action_parts *options, dg_place place)
{
    const dg_signature *operation = dg_service_find(review->mapping->service, call);
    if (!operation)
        return;
    DG_EACH (parameter, operation->rest.parameters) {
        if (parameter->place != DG_IN_PATH || !parameter->input)
            continue;
        bool is_given = gives(inputs, parameter->input);
        DG_EACH (option, *options)
            is_given |= gives(&option->inputs, parameter->input);
        if (is_given)
            continue;
        dg_error error;
        dg_fail_at(&error, place, "%s goes to %s, but lacks the input %s; add it to dg:input", call,
                   operation->rest.path, parameter->input);
        dg_tolerate(&error);
    }
}

void dg_review_calls(const dg_review *review)
{
    DG_EACH (selector, review->mapping->selectors)
        review_path(review, selector->read->call, &selector->inputs, &(dg_action_parts){0},
                    selector->place);
    DG_EACH (action, review->mapping->domain->actions)
        if (action->call)
            review_path(review, action->call, &action->main.inputs, &action->options,
                        action->place);
}
