#include "directory.h"

#include <curl/curl.h>

static const char PLAIN[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._~-";

/* Decoded, and without dot segments. Empty if the location is no URL. */
static char *path_in(dg_arena *arena, const char *location)
{
    CURLU *url = dg_allocated(curl_url());
    char *path = NULL;
    if (!curl_url_set(url, CURLUPART_URL, "http://peer.invalid/", 0) &&
        !curl_url_set(url, CURLUPART_URL, location, 0))
        curl_url_get(url, CURLUPART_PATH, &path, CURLU_URLDECODE);
    char *copy = dg_copy(arena, path ? path : "");
    curl_free(path);
    curl_url_cleanup(url);
    return copy;
}

static const char *folder_in(dg_arena *arena, const char *location)
{
    const char *path = path_in(arena, location);
    return *path && path[strlen(path) - 1] != '/' ? dg_concat(arena, path, "/", "") : path;
}

bool dg_peer_directory_add(dg_peer_directory *directory, const char *kind, const char *location,
                           dg_error *error)
{
    const char *path = folder_in(directory->arena, location);
    if (!*path || path[strspn(path, PLAIN)] || strstr(path, "/../"))
        return dg_fail(error, DG_UPSTREAM, "the location of the kind %s is no plain path", kind);
    DG_PUSH(directory->arena, directory->collections, {dg_copy(directory->arena, kind), path});
    return true;
}

const char *dg_peer_collection_of(const dg_peer_directory *directory, const char *kind)
{
    DG_EACH (collection, directory->collections)
        if (dg_same(collection->kind, kind))
            return collection->path;
    return NULL;
}

dg_peer_place dg_peer_place_of(dg_arena *arena, const dg_peer_directory *directory,
                               const char *location)
{
    const char *path = path_in(arena, location);
    DG_EACH (collection, directory->collections) {
        const char *id = dg_after(path, collection->path);
        if (id && *id && !strchr(id, '/') && dg_is_text(dg_text_of(id)))
            return (dg_peer_place){collection->kind, id};
    }
    return (dg_peer_place){0};
}

const char *dg_peer_path_to(dg_arena *arena, const dg_peer_directory *directory,
                            dg_peer_place place)
{
    const char *collection = dg_peer_collection_of(directory, place.kind);
    char *segment = dg_allocated(curl_easy_escape(NULL, place.id, 0));
    const char *path = collection ? dg_concat(arena, collection, segment, "") : NULL;
    curl_free(segment);
    return path;
}

const char *dg_peer_below(dg_arena *arena, const char *endpoint, const char *path)
{
    const char *rest = dg_after(path, folder_in(arena, endpoint));
    return rest ? dg_concat(arena, "/", rest, "") : path;
}
