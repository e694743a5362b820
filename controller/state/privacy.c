#include "controller/state/privacy.h"

#include "common/limits.h"

bool is_private(const cluster_t *cluster, private_kind_t kind) {
    return cluster->conf.settings.private_kinds & kind;
}

bool sees_everything(const sender_t *sender) {
    return sender->role == ROLE_ADMIN || sender->full_view;
}

bool may_see(const cluster_t *cluster, const sender_t *sender, private_kind_t kind, int64_t owner_uid) {
    return !is_private(cluster, kind) || sees_everything(sender) ||
           (sender->role == ROLE_USER && owner_uid == sender->uid);
}

bool may_see_event(const cluster_t *cluster, const sender_t *sender, const event_header_t *header) {
    const event_subject_t *subject = subject_of_topic(header->topic);
    return !subject || may_see(cluster, sender, subject->private_kind,
                               subject->private_kind == PRIVATE_JOBS ? header->uid : NO_UID);
}

// Brokers know nothing of PrivateData, and so never hold a record that some subscriber may not see.
void event_withhold_if_due(const cluster_t *cluster, event_header_t *header, size_t body_bytes) {
    header->restricted = !may_see_event(cluster, &PUBLIC_SENDER, header);
    header->withheld = header->restricted || body_bytes > MAX_PUBLISHED_BODY_BYTES;
}
