/* Timed effects. One that pauses ends on a clock that stands still while nobody holds its profile,
 * so neither kind has to be saved again just because time has passed. */
#include "save/profiles/state.h"
#include "world/objects.h"

#include <math.h>

#define LONGEST_LIFESPAN 1e11 /* seconds */

static const ksi_member *own_lifespan(const ksi_shape *shape)
{
    for (size_t i = 0; i < shape->member_count; i++) {
        const ksi_member *member = &shape->members[i];
        const ks_type *type = member->shape->type;
        if (type->kind == KS_KIND_STRUCT && member->stored && type->size == sizeof(ks_lifespan) &&
            strcmp(ksi_type_name(type), "ks_lifespan") == 0)
            return member;
    }
    return NULL;
}

char *ksi_lifespan_in(const ksi_shape *shape, void *object)
{
    for (size_t i = 0; i <= shape->base_count; i++) {
        ksi_relative part = i ? shape->bases[i - 1] : (ksi_relative){ shape, 0 };
        const ksi_member *member = own_lifespan(part.shape);
        if (member)
            return (char *)object + part.offset + member->offset;
    }
    return NULL;
}

static int64_t time_away(const ksi_profile *profile, const ks_lifespan *lifespan)
{
    return profile && lifespan->pauses ? profile->claim.away : 0;
}

static double store_seconds(const ks_profiles *p)
{
    return ksi_profiles_clock(p) + p->store_offset;
}

void ksi_lifespan_move(char *field, const ksi_profile *from, const ksi_profile *to)
{
    ks_lifespan lifespan;
    memcpy(&lifespan, field, sizeof lifespan);
    if (lifespan.end > 0 && lifespan.end < INT64_MAX / 2)
        lifespan.end += time_away(from, &lifespan) - time_away(to, &lifespan);
    memcpy(field, &lifespan, sizeof lifespan);
}

ks_status ks_lifespan_start(ks_profiles *profiles, void *effect, double seconds, bool pauses)
{
    ks_world *world = profiles->world;
    ksi_whereabouts at;
    ks_status status = ksi_profiles_locate(profiles, effect, "ks_lifespan_start", &at);
    if (status != KS_OK)
        return status;
    char *field = ksi_lifespan_in(ksi_node_shape(world, at.node), effect);
    if (!field)
        return ksi_world_fail(world, KS_ERROR_ARGUMENT,
                              "ks_lifespan_start: %.200s has no saved ks_lifespan", at.path.data);
    if (!(seconds >= 0 && seconds <= LONGEST_LIFESPAN))
        return ksi_world_fail(world, KS_ERROR_VALUE, "%.200s: a lifespan is from 0 to %.0f seconds",
                              at.path.data, LONGEST_LIFESPAN);
    if (at.profile && ksi_profile_mark(profiles, at.profile, at.path) == KSI_NONE)
        return ks_world_error(world)->status;
    ks_lifespan lifespan = { .pauses = pauses };
    lifespan.end = (int64_t)((store_seconds(profiles) + seconds) * 1000 + 0.5) -
                   time_away(at.profile, &lifespan);
    memcpy(field, &lifespan, sizeof lifespan);
    return ksi_profile_check(profiles, at.profile);
}

/* It has no way to fail, so it takes no memory. */
double ks_lifespan_left(ks_profiles *profiles, const void *effect)
{
    uint32_t node = 0;
    ks_lifespan lifespan = { 0 };
    const char *field =
        ksi_world_require_node(profiles->world, effect, false, "ks_lifespan_left", &node) == KS_OK
            ? ksi_lifespan_in(ksi_node_shape(profiles->world, node), ksi_unconst(effect))
            : NULL;
    if (field)
        memcpy(&lifespan, field, sizeof lifespan);
    if (lifespan.end == 0)
        return INFINITY;
    const ksi_profile *profile = ksi_profile_around(profiles, node);
    double end = ((double)lifespan.end + (double)time_away(profile, &lifespan)) / 1000;
    double left = end - store_seconds(profiles);
    return left > 0 ? left : 0;
}
