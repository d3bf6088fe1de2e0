/* When an autosave is due. */
#ifndef KSI_SAVE_MANAGER_AUTOSAVE_H
#define KSI_SAVE_MANAGER_AUTOSAVE_H

#include "save/manager/manager.h"

/* Begins one if it is due, and can. */
void ksi_autosave_tick(ks_manager *manager);
/* When the game begins `run`. */
void ksi_autosave_defer(ks_manager *manager, ksi_run *run);

/* Of each run as it ends. */
void ksi_autosave_note(ks_manager *manager, const ksi_run *run);

/* For a load of the chain that autosaves extend, their baseline; otherwise NULL. */
ks_baseline *ksi_autosave_baseline_for(const ks_manager *manager, const ksi_run *run);

#endif
