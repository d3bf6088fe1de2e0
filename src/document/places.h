/* Keeps what a save knows by path alone in step with its objects: the manifest's lists, and where
 * the stored partitions belong. Each fails through the document. */
#ifndef KSI_DOCUMENT_PLACES_H
#define KSI_DOCUMENT_PLACES_H

#include "document/document.h"

/* The run of `paths` that are inside `root`, which is not among them. */
ksi_paths ksi_paths_inside(ksi_paths paths, ksi_text root);

/* The path that `path` has once `from` is called `to`, for as long as the document. */
ksi_text ksi_places_rebase(ks_document *document, ksi_text path, ksi_text from, ksi_text to);

/* The path of an entry that is about to move or go, in `out`. Empty if nothing can depend on it. */
ksi_text ksi_places_path(ks_document *document, uint32_t entry, ksi_out *out);

/* Whether a move would bring no stored partition to the path of another. */
bool ksi_places_check_move(ks_document *document, ksi_text from, ksi_text to);
/* Whether `to` lies in a stored partition, which would not know of an object that came there from
 * `from`. That is empty for a new one. */
bool ksi_places_is_intrusion(ks_document *document, ksi_text from, ksi_text to);
/* The object at `from` has moved. Stored partitions hear of that through a new forward. */
void ksi_places_move(ks_document *document, ksi_text from, ksi_text to);
void ksi_places_remove(ks_document *document, ksi_text path);
/* Whatever was known as `from` is now known as `to`. Returns whether there was any such thing. */
bool ksi_places_redirect(ks_document *document, ksi_text from, ksi_text to);

/* Appends to the manifest's forwards, and leaves its move_count alone. The text is not copied. */
void ksi_places_add_forward(ks_document *document, ksi_forward forward);

#endif
