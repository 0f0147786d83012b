#include "broker/bounds.h"

#include <math.h>

static const struct {
    dg_term property;
    bool is_upper;
    const char *unit;
} LIMITS[DG_COLUMNS] = {
    [DG_BY_CORES] = {AL_LEAST_CORES, false, "cores"},
    [DG_BY_MEMORY] = {AL_LEAST_MEMORY, false, "GiB of memory"},
    [DG_BY_GPUS] = {AL_LEAST_GPUS, false, "GPUs"},
    [DG_BY_DISK] = {AL_LEAST_DISK, false, "GiB of disk"},
    [DG_BY_PRICE] = {AL_MOST_PRICE, true, NULL},
    [DG_BY_RARITY] = {AL_MOST_RARITY, true, NULL},
};

/* A price that is a sum or a product may exceed, by its rounding, the ceiling that it equals. */
static const double ROUNDING = 1e-12;

dg_bounds dg_no_bounds(void)
{
    dg_bounds bounds = {0};
    for (dg_column each = 0; each < DG_COLUMNS; each++)
        bounds.most[each] = INFINITY;
    return bounds;
}

static bool add_names(dg_arena *arena, dg_strings *names, const dg_graph *graph, dg_term provider,
                      dg_term property)
{
    size_t before = names->count;
    DG_EACH_MATCH (fact, graph, provider, property, DG_NONE) {
        const char *name = dg_spelling(dg_graph_terms(graph), fact.triple.object);
        if (!dg_strings_have(names, name))
            DG_PUSH(arena, *names, name);
    }
    return names->count > before;
}

bool dg_tighten(dg_arena *arena, dg_bounds *bounds, const dg_graph *graph, dg_term provider)
{
    bool tighter = add_names(arena, &bounds->architectures, graph, provider, AL_ONLY_ARCHITECTURE);
    tighter = add_names(arena, &bounds->sizes, graph, provider, AL_ONLY_SIZE) || tighter;
    for (dg_column each = 0; each < DG_COLUMNS; each++)
        DG_EACH_MATCH (fact, graph, provider, LIMITS[each].property, DG_NONE) {
            bool is_upper = LIMITS[each].is_upper;
            double *bound = is_upper ? &bounds->most[each] : &bounds->least[each];
            double limit = *bound;
            dg_number_of(dg_graph_terms(graph), fact.triple.object, &limit);
            limit *= is_upper ? 1 + ROUNDING : 1;
            if (is_upper ? limit < *bound : limit > *bound) {
                *bound = limit;
                tighter = true;
            }
        }
    return tighter;
}

/* DG_COLUMNS if none. */
static dg_column first_amiss(const dg_bounds *bounds, const dg_stock_row *row)
{
    dg_column each = 0;
    while (each < DG_COLUMNS && row->measures[each] >= bounds->least[each] &&
           row->measures[each] <= bounds->most[each])
        each++;
    return each;
}

/* An offer that says nothing of the property lacks no name. */
static const char *lacking(const dg_strings *names, const dg_stock *stock, size_t row,
                           dg_term property)
{
    DG_EACH (name, *names) {
        bool says = false, has = false;
        DG_EACH_MATCH (fact, stock->graph, stock->rows[row].node, property, DG_NONE) {
            says = true;
            has = has ||
                  dg_same(dg_spelling(dg_graph_terms(stock->graph), fact.triple.object), *name);
        }
        if (says && !has)
            return *name;
    }
    return NULL;
}

bool dg_is_within(const dg_bounds *bounds, const dg_stock *stock, size_t row)
{
    return first_amiss(bounds, &stock->rows[row]) == DG_COLUMNS &&
           !lacking(&bounds->sizes, stock, row, AL_SIZE) &&
           !lacking(&bounds->architectures, stock, row, AL_ARCHITECTURE);
}

static const char *too_dear(dg_arena *arena, const dg_offer *offer, double ceiling)
{
    if (dg_is_priced(offer))
        return dg_format(arena, "its price is above %g %s", ceiling, offer->price.currency);
    return offer->price.currency
               ? dg_format(arena, "its price is in %s, for which there is no exchange rate",
                           offer->price.currency)
               : "its price is not known, and there is a ceiling";
}

const char *dg_shortfall(dg_arena *arena, const dg_bounds *bounds, const dg_stock *stock,
                         size_t row)
{
    const char *size = lacking(&bounds->sizes, stock, row, AL_SIZE);
    dg_column amiss = first_amiss(bounds, &stock->rows[row]);
    if (size)
        return dg_format(arena, "it is not %s", size);
    if (amiss == DG_COLUMNS)
        return dg_format(arena, "it does not run %s",
                         lacking(&bounds->architectures, stock, row, AL_ARCHITECTURE));
    if (amiss == DG_BY_PRICE)
        return too_dear(arena, &stock->offers[row], bounds->most[amiss]);
    if (amiss == DG_BY_RARITY)
        return "it is used only by name";
    return dg_format(arena, "it has %g %s, and the request needs %g",
                     stock->rows[row].measures[amiss], LIMITS[amiss].unit, bounds->least[amiss]);
}

const char *dg_bounds_in_words(dg_arena *arena, const dg_bounds *bounds)
{
    dg_buffer words = {.arena = arena};
    for (dg_column each = 0; each < DG_COLUMNS; each++)
        if (bounds->least[each] > 0)
            dg_appendf(&words, ", %g %s", bounds->least[each], LIMITS[each].unit);
    DG_EACH (architecture, bounds->architectures)
        dg_appendf(&words, ", the architecture %s", *architecture);
    DG_EACH (size, bounds->sizes)
        dg_appendf(&words, ", the name %s", *size);
    if (isfinite(bounds->most[DG_BY_PRICE]))
        dg_appendf(&words, ", a known price of at most %g", bounds->most[DG_BY_PRICE]);
    return words.size ? dg_buffer_string(&words) + strlen(", ") : "what the request needs";
}
