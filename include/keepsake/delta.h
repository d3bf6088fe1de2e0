/* Differential saves. A chain is a whole save and then deltas, each of which holds what has changed
 * since the link before it, and names that link by its identity. docs/deltas.md is the guide. */
#ifndef KEEPSAKE_DELTA_H
#define KEEPSAKE_DELTA_H

#include <keepsake/archive.h>

KS_BEGIN_C

/* Remembers the world as it was at the end of one chain; a world may have several. Name it in the
 * options of saves of the whole world: the first is then whole, and the later ones are deltas. Name
 * it in the options of a load, and the saves that follow extend the chain that was loaded. A delta
 * that would replace a whole save, or a file of its own chain, fails with KS_ERROR_CHAIN.
 *
 * Returns NULL when out of memory. The world frees the baselines that are left. */
KS_API ks_baseline *ks_baseline_new(ks_world *world);
/* Accepts NULL, and one that a task is still using. */
KS_API void ks_baseline_free(ks_baseline *baseline);

/* The identity of the link that the next save will build on, or 0 if that save will be whole. It is
 * 0 at first, after a reset, after a save that failed part-way, after any other load of the whole
 * world, and whenever a delta could not hold all that has changed. */
KS_API uint64_t ks_baseline_identity(const ks_baseline *baseline);

/* Makes the next save whole, to begin a new chain. */
KS_API void ks_baseline_reset(ks_baseline *baseline);

/* With KS_TRACK_TOUCH: call it before changing a saved field of `object`, or anything that the
 * field owns, and before the engine frees an object that the host enumerates. Spawning, destroying,
 * moving, ks_set and loads need none. It cannot fail. If all object types have a KS(index) field at
 * one offset, it reads that, which is quickest: `object` must then be a live object, or NULL.
 * Otherwise it does nothing for what is no object. */
KS_API void ks_touch(ks_world *world, const void *object);

/* Loads a whole save and the deltas that follow it, as one. A delta that is out of place fails with
 * KS_ERROR_CHAIN. Otherwise as ks_load_file. */
KS_API ks_status ks_load_chain(ks_world *world, const ks_source *links, size_t count,
                               const ks_load_options *options, ks_report *report);

KS_END_C

#endif
