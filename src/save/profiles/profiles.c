/* A ks_profiles from its beginning to its end, and the tick. */
#include "base/clock.h"
#include "base/hash.h"
#include "base/utf8.h"
#include "document/encoding.h"
#include "save/profiles/layout.h"
#include "save/profiles/state.h"
#include "save/profiles/upkeep.h"
#include "store/store.h"

#include <keepsake/encodings.h>

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#define SHORTEST_INTERVAL 0.001
#define LONGEST_INTERVAL 1e9
#define CLOSING_NAP 0.001
#define CLOSING_WRITE_SECONDS 0.1

static bool is_scope_name(const char *name)
{
    size_t size = name ? strlen(name) : 0;
    return size > 0 && size <= KSI_MAX_SCOPE_SIZE &&
           strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == size;
}

static ks_status check_scope(ks_world *world, const ks_scope *scopes, size_t index)
{
    const ks_scope *scope = &scopes[index];
    if (!is_scope_name(scope->name))
        return ksi_world_fail(world, KS_ERROR_ARGUMENT,
                              "the name of scope %zu must be 1 to %d letters, digits or '_'", index,
                              KSI_MAX_SCOPE_SIZE);
    if (!scope->root || !ksi_registry_object(&world->registry, scope->root) ||
        (scope->root->flags & KS_TYPE_TRANSIENT))
        return ksi_world_fail(world, KS_ERROR_SCHEMA,
                              "the root of the scope %s must be a saved object type of this world",
                              scope->name);
    for (size_t i = 0; i < index; i++) {
        if (strcmp(scopes[i].name, scope->name) == 0)
            return ksi_world_fail(world, KS_ERROR_DUPLICATE, "two scopes are called %s",
                                  scope->name);
    }
    return KS_OK;
}

static bool is_interval(double seconds)
{
    return seconds == 0 || (seconds >= SHORTEST_INTERVAL && seconds <= LONGEST_INTERVAL);
}

static const char *fault_in(const ks_store *store, const ks_profiles_options *options)
{
    if (!store || !options || !options->scopes || options->scope_count == 0)
        return "it needs a store, and options with a scope";
    if (!is_interval(options->pass_seconds) || !is_interval(options->write_seconds) ||
        !is_interval(options->lease_seconds) || !is_interval(options->join_seconds))
        return "an interval must be from 0.001 to 1e9 seconds, or 0 for its default";
    if (options->encoding && options->encoding->syntax != KSI_SYNTAX_MESSAGEPACK &&
        options->encoding->syntax != KSI_SYNTAX_JSON)
        return "the encoding must be MessagePack or JSON";
    if (options->server_name && !ksi_utf8_valid(options->server_name, strlen(options->server_name)))
        return "the server's name is not UTF-8";
    if ((unsigned)options->filter > KS_FILTER_ALL || options->thread_count > KSI_MAX_THREAD_COUNT)
        return "an unknown filter, or more than 64 threads";
    if (!options->no_threads && !ksi_threads_exist())
        return "Keepsake was built without threads: set no_threads";
    if (!options->no_threads && !ksi_allocator_resolve(&options->allocator).thread_safe)
        return "its allocator must be thread_safe, unless no_threads is set";
    if (!options->no_threads && !store->options.allocator.thread_safe)
        return "the store's allocator must be thread_safe, unless no_threads is set";
    return NULL;
}

static ks_status check_options(ks_world *world, const ks_store *store,
                               const ks_profiles_options *options)
{
    const char *fault = fault_in(store, options);
    if (fault)
        return ksi_world_fail(world, KS_ERROR_ARGUMENT, "ks_profiles_open: %s", fault);
    ks_status status = KS_OK;
    for (size_t i = 0; i < options->scope_count && status == KS_OK; i++)
        status = check_scope(world, options->scopes, i);
    return status;
}

#define OR_DEFAULT(value, fallback) ((value) = (value) != 0 ? (value) : (fallback))

static ks_profiles_options resolve(ks_profiles_options options)
{
    OR_DEFAULT(options.apply_count, 32);
    OR_DEFAULT(options.capture_count, 128);
    OR_DEFAULT(options.pass_seconds, 2);
    OR_DEFAULT(options.write_seconds, 10);
    OR_DEFAULT(options.lease_seconds, 30);
    OR_DEFAULT(options.join_seconds, 60);
    OR_DEFAULT(options.server_name, "");
    OR_DEFAULT(options.encoding, &ks_encoding_messagepack);
    OR_DEFAULT(options.thread_count, 2);
    options.allocator = ksi_allocator_resolve(&options.allocator);
    return options;
}

/* Two sessions would have to begin in the same millisecond, at the same reading of their machines'
 * steady clocks, under the same name and at the same addresses. */
static void name_session(ksi_backend *backend)
{
    double steady = ksi_clock_steady();
    uint64_t facts[] = { (uint64_t)ksi_clock_calendar(), ksi_hash(&steady, sizeof steady, 0),
                         (uintptr_t)backend, (uintptr_t)&steady };
    uint64_t seed = ksi_hash(backend->server_name, strlen(backend->server_name), 0);
    (void)snprintf(backend->session, sizeof backend->session, "%016" PRIx64,
                   ksi_hash(facts, sizeof facts, seed));
}

double ksi_profiles_clock(const ks_profiles *p)
{
    if (p->is_ticking || p->is_closing)
        return p->now;
    return p->options.clock ? p->options.clock(p->options.context) : ksi_clock_steady();
}

static void initialise(ks_profiles *p, ks_store *store)
{
    p->backend = (ksi_backend){ .store = store,
                                .allocator = p->options.allocator,
                                .limits = p->options.limits,
                                .encoding = p->options.encoding,
                                .server_name = p->options.server_name,
                                .lease_span = (int64_t)(p->options.lease_seconds * 1000) };
    name_session(&p->backend);
    p->allocator = p->path.allocator = &p->backend.allocator;
    p->now = ksi_profiles_clock(p);
    p->store_offset = (double)ksi_clock_calendar() / 1000 - p->now;
    while (p->options.groups && p->options.groups[p->group_count])
        p->group_count++;
    ksi_link *const lists[] = { &p->passes,   &p->renewals, &p->players, &p->waiting,
                                &p->retrying, &p->applying, &p->due,     &p->urgent,
                                &p->blocked,  &p->outbox,   &p->held,    &p->parked };
    for (size_t i = 0; i < KSI_COUNT_OF(lists); i++)
        ksi_list_init(lists[i]);
}

static void free_profiles(ks_profiles *p)
{
    const ks_allocator allocator = *p->allocator;
    ksi_workers_free(&p->workers);
    ksi_release(&allocator, p->buckets);
    ksi_out_free(&p->path);
    ks_buffer_free(&p->archive);
    ksi_release(&allocator, p);
}

ks_profiles *ks_profiles_open(ks_world *world, ks_store *store, const ks_profiles_options *options)
{
    if (!world || check_options(world, store, options) != KS_OK)
        return NULL;
    ks_profiles_options resolved = resolve(*options);
    ks_profiles *p = ksi_allocate_zeroed(&resolved.allocator, 1, sizeof *p);
    if (p) {
        p->world = world;
        p->options = resolved;
        initialise(p, store);
        if (ksi_upkeep_begin(world, resolved.object_count) &&
            ksi_workers_start(&p->workers, &p->backend,
                              resolved.no_threads ? 0 : resolved.thread_count))
            return p;
        free_profiles(p);
    }
    ksi_world_fail(world, KS_ERROR_MEMORY, "out of memory, or of threads");
    return NULL;
}

static void tick(ks_profiles *p, int64_t budget)
{
    p->is_ticking = true;
    p->budget = budget;
    ksi_jobs_collect(p);
    ksi_joins_admit(p, ksi_jobs_probe(p));
    ksi_joins_apply(p);
    /* Answers and joins count against the budget, but cannot starve the captures. */
    if (p->budget < budget - budget / 2)
        p->budget = budget - budget / 2;
    ksi_parties_settle(p);
    ksi_profiles_pass(p);
    ksi_profiles_renew(p);
    ksi_jobs_flush(p);
    ksi_upkeep_forget_moves(p->world, &p->kept_move_count);
    p->is_ticking = false;
}

static ks_status allow(const ks_profiles *p, const char *call)
{
    if (p->is_ticking)
        return ksi_world_fail(p->world, KS_ERROR_BUSY, "%s cannot be called from a callback", call);
    return ksi_world_allow(p->world, KSI_PHASE_IDLE, call);
}

ks_status ks_profiles_tick(ks_profiles *profiles)
{
    ks_status status = allow(profiles, "ks_profiles_tick");
    if (status == KS_OK) {
        profiles->now = ksi_profiles_clock(profiles);
        tick(profiles, profiles->options.capture_count);
    }
    return status;
}

bool ks_profiles_work(ks_profiles *profiles)
{
    return ksi_workers_help(&profiles->workers);
}

size_t ks_profiles_player_count(const ks_profiles *profiles)
{
    return profiles->player_count;
}

/* The game's clock may stand still now, so time goes by the system's. */
static void drain(ks_profiles *p, double seconds)
{
    const double began = ksi_clock_steady();
    const double start = p->now;
    for (tick(p, INT64_MAX); p->player_count > 0 && p->now - start < seconds; tick(p, INT64_MAX)) {
        if (!p->options.no_threads || !ks_profiles_work(p))
            ksi_clock_sleep(CLOSING_NAP);
        p->now = start + (ksi_clock_steady() - began);
    }
}

static void abandon(ks_profiles *p)
{
    ks_error error = { 0 };
    ksi_fail(&error, KS_ERROR_TIMEOUT, "the server closed before all was written%s%s",
             p->is_down ? ": " : "", p->is_down ? p->outage.message : "");
    p->is_ticking = true;
    while (p->player_count > 0) {
        ksi_jobs_abandon(p, &error);
        for (size_t i = 0; i < p->bucket_count; i++) {
            for (ksi_profile *profile = p->buckets[i]; profile; profile = profile->next_alike)
                ksi_profile_lose(profile, &error);
        }
        ksi_list_append(&p->urgent, &p->blocked);
        ksi_parties_settle(p);
    }
}

ks_status ks_profiles_close(ks_profiles *profiles, double seconds)
{
    ks_status status = profiles ? allow(profiles, "ks_profiles_close") : KS_OK;
    if (!profiles || status != KS_OK)
        return status;
    profiles->now = ksi_profiles_clock(profiles);
    profiles->is_closing = true;
    /* A batch that cannot be captured at first must get more tries before the time is up. */
    if (profiles->options.write_seconds > CLOSING_WRITE_SECONDS)
        profiles->options.write_seconds = CLOSING_WRITE_SECONDS;
    for (ksi_link *link = profiles->players.next; link != &profiles->players; link = link->next)
        ks_player_leave(KSI_OWNER(link, ks_player, link));
    drain(profiles, seconds < 0 ? INFINITY : seconds);
    abandon(profiles);
    status = ksi_world_keep_error(profiles->world, &profiles->closing_error);
    free_profiles(profiles);
    return status;
}
