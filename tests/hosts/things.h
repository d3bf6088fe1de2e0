/* The structs of the engines in these tests. */
#ifndef TESTS_HOSTS_THINGS_H
#define TESTS_HOSTS_THINGS_H

#include <keepsake/adapt.h>
#include <keepsake/annotate.h>

typedef struct KS_TYPE(all) Crate {
    int weight KS(default(10));
    int drawn_at KS(skip);
    struct Crate *next;
    char *label KS(owned);
} Crate;

/* Its first crate has the same address as itself. */
typedef struct KS_TYPE(all) Yard {
    Crate crates[4] KS(skip);
    Crate *first;
} Yard;

/* The link is the engine's own business. */
typedef struct KS_TYPE(all) Thinker {
    int number;
    struct Thinker *next KS(skip);
} Thinker;

/* Nothing in these says which of them an Actor is; only a host can. */
typedef struct KS_TYPE(all) Actor {
    int health;
    struct Actor *target;
    void (*think)(struct Actor *self);
    int class_number KS(skip);
} Actor;

typedef struct KS_TYPE(all) Archer {
    Actor actor;
    int arrow_count;
} Archer;

void actor_idle(Actor *self);
void actor_flee(Actor *self);

/* These do say. */
const ks_type *token_type(const void *token);

typedef struct KS_TYPE(all, type_of(token_type)) Token {
    enum {
        TOKEN_FREE,
        TOKEN_COIN,
        TOKEN_NOTE
    } kind;
} Token;

typedef struct KS_TYPE(all) Coin {
    Token token;
    int value;
} Coin;

typedef struct KS_TYPE(all) Note {
    Token token;
    char *text KS(owned);
} Note;

typedef struct KS_TYPE(all) Cursor {
    Crate *end KS(interior);
    int *weight KS(interior);
    Token *token;
} Cursor;

typedef struct KS_TYPE(all) Indexed {
    uint32_t index KS(index);
    struct Indexed *other;
} Indexed;

typedef struct KS_TYPE(all) Sign {
    const char *text;
    double *marks KS(count(mark_count));
    int mark_count;
    char *note KS(owned);
} Sign;

typedef struct KS_TYPE(all) Bookmark {
    double *mark KS(interior);
} Bookmark;

typedef struct KS_TYPE(all) Packet {
    int count;
    short values[] KS(count(count));
} Packet;

typedef struct Sound {
    const char *name;
} Sound;

typedef struct KS_TYPE(all) Mould {
    Crate *pattern KS(asset);
} Mould;

typedef struct KS_TYPE(all) Speaker {
    const Sound *sound KS(asset);
    void *anything KS(reference);
    Crate *crate;
} Speaker;

/* An id is a Unit's place in `unit_table`, counted from 1. */
extern const ks_handle unit_handle;
extern void *unit_table[16];

typedef struct KS_TYPE(all) Unit {
    uint32_t friends[2] KS(handle(unit_handle, Unit));
    int rank;
} Unit;

/* Each hook appends a word to `hook_log`. */
extern char hook_log[256];
void part_construct(struct ks_world *world, void *self);
void part_before_save(struct ks_world *world, void *self);
void part_after_load(struct ks_world *world, void *self);
void part_destruct(struct ks_world *world, void *self);
void machine_construct(struct ks_world *world, void *self);
void machine_before_save(struct ks_world *world, void *self);
void machine_after_load(struct ks_world *world, void *self);
void machine_destruct(struct ks_world *world, void *self);

typedef struct KS_TYPE(value, construct(part_construct), before_save(part_before_save), after_load(part_after_load), destruct(part_destruct)) Part {
    int wear;
} Part;

typedef struct KS_TYPE(all, construct(machine_construct), before_save(machine_before_save), after_load(machine_after_load), destruct(machine_destruct)) Machine {
    Part part;
} Machine;

/* Holders of one crate, each in its own way. */
typedef struct Slot {
    int count;
    Crate *crate;
} Slot;

typedef struct Shelves {
    int keys[2];
    Crate *values[2];
    size_t count;
} Shelves;

extern const ks_container shelves_functions;

typedef struct KS_TYPE(all) Warehouse {
    Crate *field;
    Crate *array[2];
    Shelves map KS(container(shelves_functions, int, Crate *));
    Slot slots[2];
} Warehouse;

typedef Crate *CratePointer;
KS_DESCRIBE(CratePointer);

typedef char *Names[2];
KS_DESCRIBE(Names, owned);

#endif
