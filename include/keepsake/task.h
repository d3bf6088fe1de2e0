/* Saves and loads that are spread over many ticks. docs/background.md is the guide.
 *
 * Call ks_task_step once a tick until it returns true, then ks_task_end. All calls belong on the
 * thread that uses the world. A task has a worker thread of its own if the world's allocator is
 * thread-safe; otherwise the steps do that work too. A task must end before its world is freed.
 *
 * Each call that begins one returns NULL on failure, with the reason in ks_world_error. Options,
 * paths and metadata are copied; whatever else they point to must last until the end. Their
 * `progress` is not called. The other calls accept that NULL. A world's files are
 * replaced in the order in which their saves began. */
#ifndef KEEPSAKE_TASK_H
#define KEEPSAKE_TASK_H

#include <keepsake/archive.h>

KS_BEGIN_C

typedef struct ks_task ks_task;

/* Each holds exactly what a blocking save would have held at this call, while the game
 * plays on. If the world tracks touches, and carries no unknown data, the values are captured in
 * the steps, and otherwise in this call. A save, a load or a refresh in between, of a partition
 * too, first completes the capture. */
KS_API ks_task *ks_save_file_begin(ks_world *world, const char *path,
                                   const ks_save_options *options);
/* Leave `buffer` alone until the end. */
KS_API ks_task *ks_save_memory_begin(ks_world *world, ks_buffer *buffer,
                                     const ks_save_options *options);

/* Loads a save, or a chain of them, whose memory must last until the end. The game plays on while
 * the bytes are read and checked. From then until the last step ks_world_is_busy holds: the game
 * sees none of the new objects, and may read and change the fields of the others, but what would
 * add, remove, save or load any fails with KS_ERROR_BUSY. The last step commits all at once. */
KS_API ks_task *ks_load_chain_begin(ks_world *world, const ks_source *links, size_t count,
                                    const ks_load_options *options);
/* The same for ks_partition_load. */
KS_API ks_task *ks_partition_load_begin(ks_world *world, const char *path,
                                        const ks_load_options *options);

/* Works for about `seconds`, and makes some headway however small that is. It never waits for the
 * worker. Returns whether the task is done, for better or worse. */
KS_API bool ks_task_step(ks_task *task, double seconds);

/* From 0 to 1, and never falling. */
KS_API double ks_task_progress(const ks_task *task);

/* Asks it to stop. Unless it was too late, it ends with KS_ERROR_CANCELLED, and the world and the
 * previous file are as they were. */
KS_API void ks_task_cancel(ks_task *task);

/* Does all that is left, frees the task, and returns what the blocking call would have. `report`
 * may be NULL. */
KS_API ks_status ks_task_end(ks_task *task, ks_report *report);

KS_END_C

#endif
