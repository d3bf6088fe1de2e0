/* Changes to the object table that several parts of the document make. */
#ifndef KSI_DOCUMENT_OBJECTS_H
#define KSI_DOCUMENT_OBJECTS_H

#include "document/document.h"

/* Makes an entry an object of `type`, and returns its tree, whose fields are absent. */
ksi_datum *ksi_document_embody(ks_document *document, uint32_t entry, ksi_role role,
                               const ks_type *type);

/* Whether the entry is an object, or has one inside it. */
bool ksi_document_holds_objects(ks_document *document, uint32_t entry);

/* ks_document_move, for entries that have been checked. A link in the way is merged with `entry`,
 * and so are the links inside it. Returns the entry that has the new path, or KSI_NONE. */
uint32_t ksi_document_move(ks_document *document, uint32_t entry, uint32_t outer, ksi_text name);
/* The same to a whole path, with links for the outers that the document lacks. */
uint32_t ksi_document_move_to(ks_document *document, uint32_t entry, ksi_text path);

/* ks_document_remove, for entries that have been checked. Like the moves above it changes only the
 * object table: see places.h for the rest. */
void ksi_document_remove(ks_document *document, uint32_t entry, uint32_t successor);

#endif
