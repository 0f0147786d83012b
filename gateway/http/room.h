/* Room for connections: how many may be open, and how much memory their requests may hold. When
 * either runs out, the clients that have kept the gateway waiting longest make way. While none
 * does, or descriptors run out, newcomers wait in the kernel's queue. */
#ifndef DG_HTTP_ROOM_H
#define DG_HTTP_ROOM_H

#include <event2/http.h>
#include <event2/listener.h>
#include <stdbool.h>
#include <sys/queue.h>

enum {
    DG_MAX_CONNECTIONS = 10000,
    DG_SEAT_ALLOWANCE = 16 * 1024,    /* what every request may hold */
    DG_SHARED_SIZE = 64 * 1024 * 1024 /* what all together may hold beyond that */
};

typedef struct dg_room dg_room;

/* One connection's place. It starts as zeros, and only the room writes to it. */
typedef struct dg_seat {
    TAILQ_ENTRY(dg_seat) link;
    bool waits;
    double since;
    size_t held;
} dg_seat;

/* Has `http` accept from `gate`, which it then owns. Raises the process's limit of descriptors.
 * `evict` must make its seat leave. */
dg_room *dg_room_new(struct evhttp *http, struct evconnlistener *gate, void (*evict)(dg_seat *));
void dg_room_limit(dg_room *room, size_t seats);

/* Closes the listening socket. */
void dg_room_close(dg_room *room);
bool dg_room_is_open(const dg_room *room);

/* Every seat must have left. */
void dg_room_free(dg_room *room);

void dg_room_enter(dg_room *room);
void dg_room_leave(dg_room *room, dg_seat *seat);

/* From now the gateway waits for this client, which may therefore be evicted. */
void dg_room_await(dg_room *room, dg_seat *seat);
/* From now the client waits for the gateway. */
void dg_room_serve(dg_room *room, dg_seat *seat);

/* Sets how much memory a seat holds, evicting others for it. False if that is not enough. */
bool dg_room_hold(dg_room *room, dg_seat *seat, size_t size);

#endif
