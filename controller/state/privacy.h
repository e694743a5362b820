// Who may see what under PrivateData. Listings, snapshots and events all ask here.
#pragma once

#include "common/protocol/envelope.h"
#include "controller/state/cluster.h"

bool is_private(const cluster_t *cluster, private_kind_t kind);

// Whether nothing is ever hidden from the sender: an administrator, or a monitor with a key for the full view.
bool sees_everything(const sender_t *sender);

// Whether the sender may see a record of this kind. With NO_UID for `owner_uid`: whether it may see all of them.
bool may_see(const cluster_t *cluster, const sender_t *sender, private_kind_t kind, int64_t owner_uid);

// The same for an event.
bool may_see_event(const cluster_t *cluster, const sender_t *sender, const event_header_t *header);

// Marks an event that must be published without its record, since not everyone may see that or it is large.
void event_withhold_if_due(const cluster_t *cluster, event_header_t *header, size_t body_bytes);
