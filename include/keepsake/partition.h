/* Partitions: subtrees that are stored when they stream out, and restored when they stream in.
 *
 * Unloaded partitions rest in the world's store (see ks_world_options), and every save of the world
 * or of one of their outers carries them through. A load puts them back there. docs/open-worlds.md
 * is the guide. `options` and `report` may be NULL, and a failed call also leaves its message in
 * ks_world_error. */
#ifndef KEEPSAKE_PARTITION_H
#define KEEPSAKE_PARTITION_H

#include <keepsake/archive.h>

KS_BEGIN_C

typedef enum ks_partition_state {
    KS_PARTITION_NONE,   /* never visited */
    KS_PARTITION_LOADED, /* its objects are in the world */
    KS_PARTITION_STORED, /* it rests in the store */
    KS_PARTITION_UNKNOWN /* the store cannot be read: see ks_world_error */
} ks_partition_state;

/* Streams in. First make the objects that come with the map, if there are any; this restores what
 * was stored for them, spawns the rest, and resolves the references that were waiting. With nothing
 * stored it only makes the object at `path` a partition, and fails with KS_ERROR_NOT_FOUND if there
 * is none. The options' `outer`, `name` and `baseline` must be NULL. After a failure the world and
 * the store are as they were. */
KS_API ks_status ks_partition_load(ks_world *world, const char *path,
                                   const ks_load_options *options, ks_report *report);

/* Streams out: stores `root` and all inside it, and destroys them. It looks at every loaded object:
 * each reflected pointer to or into them becomes null, and those that are saved are parked until
 * the partition returns. A saved key that points there fails it with KS_ERROR_VALUE. The options'
 * `root` and `baseline` must be NULL. After a failure the world and the store are as they were. */
KS_API ks_status ks_partition_unload(ks_world *world, void *root, const ks_save_options *options,
                                     ks_report *report);

/* Forgets what is stored at `path` and below it, so that the next visit finds it pristine. Having
 * nothing to forget is no failure. One that left as part of its outer goes only with that. */
KS_API ks_status ks_partition_drop(ks_world *world, const char *path);

KS_API ks_partition_state ks_partition_state_of(ks_world *world, const char *path);

/* Visits the path of each stored partition, in the order of their bytes, until `visit` returns
 * false. It may only look at the world. */
KS_API ks_status ks_partition_each(ks_world *world, bool (*visit)(void *context, const char *path),
                                   void *context);

KS_END_C

#endif
