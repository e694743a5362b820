// Accounts, their users, associations and qualities of service (QOS): what sacctmgr manages, and sshare shows.
#pragma once

#include "common/notation/amount.h"

#define ROOT_ACCOUNT "root"
#define USUAL_QOS "normal"

enum { MILLIONTHS = 1000 * 1000 }; // fractions are carried as whole numbers of these

// In the order in which a job is held against them. common/accounts/caps.h says what each one bounds.
#define CAP_KINDS(E)                                       \
    E(CAP_GROUP_JOBS, "GrpJobs")                           \
    E(CAP_GROUP_SUBMITTED, "GrpSubmitJobs")                \
    E(CAP_GROUP_ACCRUING, "GrpJobsAccrue")                 \
    E(CAP_GROUP_WALL, "GrpWall")                           \
    E(CAP_ACCOUNT_JOBS, "MaxJobsPerAccount")               \
    E(CAP_ACCOUNT_SUBMITTED, "MaxSubmitJobsPerAccount")    \
    E(CAP_ACCOUNT_ACCRUING, "MaxJobsAccruePerAccount")     \
    E(CAP_USER_JOBS, "MaxJobs")                            \
    E(CAP_USER_SUBMITTED, "MaxSubmitJobs")                 \
    E(CAP_USER_ACCRUING, "MaxJobsAccrue")                  \
    E(CAP_JOB_WALL, "MaxWallDurationPerJob")               \
    E(CAP_GROUP_MINUTES, "GrpTRESMins")                    \
    E(CAP_GROUP_TRES, "GrpTRES")                           \
    E(CAP_GROUP_RUN_MINUTES, "GrpTRESRunMins")             \
    E(CAP_JOB_MINUTES, "MaxTRESMinsPerJob")                \
    E(CAP_JOB_TRES, "MaxTRESPerJob")                       \
    E(CAP_NODE_TRES, "MaxTRESPerNode")                     \
    E(CAP_JOB_LEAST_TRES, "MinTRESPerJob")                 \
    E(CAP_ACCOUNT_TRES, "MaxTRESPerAccount")               \
    E(CAP_ACCOUNT_RUN_MINUTES, "MaxTRESRunMinsPerAccount") \
    E(CAP_USER_TRES, "MaxTRESPerUser")                     \
    E(CAP_USER_RUN_MINUTES, "MaxTRESRunMinsPerUser")       \
    E(CAP_PRIORITY_THRESHOLD, "MinPrioThreshold")
ENUMERATION(cap_kind, CAP_KINDS);

// One limit of an association or a QOS.
#define CAP_FIELDS(F)                                                            \
    F(ENUM(cap_kind), kind, "What it bounds")                                    \
    F(TEXT, tres, "For a kind that counts resources, which: cpu, mem, gres/gpu") \
    F(INT, value, "Jobs, minutes, or so much of the resource; memory is in megabytes")
RECORD_TYPE(cap, CAP_FIELDS);

enum { SHARES_OF_PARENT = INT32_MAX };

// An account, or a user's place in one.
#define ASSOCIATION_FIELDS(F)                                                                    \
    F(INT, id, "Given by the controller, and never used again")                                  \
    F(TEXT, account, "In lower case")                                                            \
    F(TEXT, user, "Empty for the account itself")                                                \
    F(TEXT, partition, "If a user's association is for one partition only")                      \
    F(TEXT, parent, "An account's; empty for root")                                              \
    F(TEXT, description, "An account's")                                                         \
    F(TEXT, organization, "An account's")                                                        \
    F(INT, shares, "Fairshare; 2147483647 for `parent`")                                         \
    F(BOOL, has_priority, "Otherwise it has its parent's")                                       \
    F(INT, priority, "Priority")                                                                 \
    F(TEXTS, qos, "Those that its jobs may name; or +NAME and -NAME, which change its parent's") \
    F(TEXT, default_qos, "Empty for its parent's")                                               \
    F(RECORDS(cap), caps, "Its own, without those that it inherits")
RECORD_TYPE(association, ASSOCIATION_FIELDS);

#define ADMIN_LEVELS(E) E(LEVEL_NONE, "None") E(LEVEL_OPERATOR, "Operator") E(LEVEL_ADMINISTRATOR, "Administrator")
ENUMERATION(admin_level, ADMIN_LEVELS);

#define ACCOUNT_USER_FIELDS(F)                          \
    F(TEXT, name, "The login name on the head")         \
    F(TEXT, default_account, "For jobs that name none") \
    F(ENUM(admin_level), admin_level, "AdminLevel")     \
    F(TEXTS, coordinates, "The accounts that the user manages, with all that is beneath them")
RECORD_TYPE(account_user, ACCOUNT_USER_FIELDS);

#define QOS_FLAGS(E)                                        \
    E(QOS_DENY_ON_LIMIT, "DenyOnLimit")                     \
    E(QOS_ENFORCE_USAGE_THRESHOLD, "EnforceUsageThreshold") \
    E(QOS_NO_RESERVE, "NoReserve")                          \
    E(QOS_PARTITION_MAX_NODES, "PartitionMaxNodes")         \
    E(QOS_PARTITION_MIN_NODES, "PartitionMinNodes")         \
    E(QOS_OVER_PARTITION_QOS, "OverPartQOS")                \
    E(QOS_PARTITION_TIME_LIMIT, "PartitionTimeLimit")       \
    E(QOS_REQUIRES_RESERVATION, "RequiresReservation")      \
    E(QOS_NO_DECAY, "NoDecay")                              \
    E(QOS_USAGE_FACTOR_SAFE, "UsageFactorSafe")
ENUMERATION(qos_flag, QOS_FLAGS);

#define QOS_FIELDS(F)                                                            \
    F(INT, id, "Given by the controller, and never used again")                  \
    F(TEXT, name, "In lower case")                                               \
    F(TEXT, description, "Description")                                          \
    F(INT, priority, "Priority")                                                 \
    F(INT, flags, "Flags: a bit for each qos_flag")                              \
    F(TEXTS, preempts, "Preempt: the QOS whose jobs it may preempt")             \
    F(TEXT, preempt_mode, "PreemptMode, in lower case; empty for the cluster's") \
    F(INT, grace_time_s, "GraceTime")                                            \
    F(INT, preempt_exempt_s, "PreemptExemptTime; 0 for the cluster's")           \
    F(INT, usage_factor, "UsageFactor, in millionths")                           \
    F(INT, usage_threshold, "UsageThreshold, in millionths; 0 for none")         \
    F(INT, limit_factor, "LimitFactor, in millionths; 0 for none")               \
    F(RECORDS(cap), caps, "Its limits")
RECORD_TYPE(qos, QOS_FIELDS);

// All of them, or a part. common/accounts/book.h keeps the lists in order.
#define BOOK_FIELDS(F)                                                           \
    F(RECORDS(association), associations, "By account, then user and partition") \
    F(RECORDS(account_user), users, "By name")                                   \
    F(RECORDS(qos), qos, "By name")
RECORD_TYPE(book, BOOK_FIELDS);

#define ACCOUNT_LISTING_FIELDS(F)                          \
    F(RECORD(book), book, "What the sender may see")       \
    F(INT, edition, "How often the book has been changed") \
    F(TEXT, cluster, "ClusterName")                        \
    F(TEXTS, tres, "The resources that the cluster has")
RECORD_TYPE(account_listing, ACCOUNT_LISTING_FIELDS);

// All of it is done, or none.
#define ACCOUNT_CHANGE_FIELDS(F)                                                           \
    F(INT, edition, "That which the sender read; if it is not the latest, `book_changed`") \
    F(RECORD(book), put, "Added, or put in place of those with the same names")            \
    F(RECORD(book), remove, "Only their names count")                                      \
    F(RECORD(book), forgive, "Their usage is set to 0; an account's with all beneath it")  \
    F(BOOL, test_only, "Judge it, and change nothing")
RECORD_TYPE(account_change, ACCOUNT_CHANGE_FIELDS);

// Fractions are in millionths.
#define SHARE_ROW_FIELDS(F)                                                               \
    F(RECORD(association), association, "With no id for a user whom the book lacks")      \
    F(INT, depth, "0 for root")                                                           \
    F(INT, usage_s, "Billed seconds, after decay")                                        \
    F(INT, share, "Of its siblings' shares; without Fair Tree, of all")                   \
    F(INT, overall_usage, "Its part of all usage")                                        \
    F(INT, effective_usage, "Its part of its siblings' usage; without Fair Tree, of all") \
    F(INT, level, "share / effective_usage; -1 for infinite")                             \
    F(INT, factor, "The fair-share factor of its jobs")                                   \
    F(RECORDS(amount), used_minutes, "Of each resource, after decay")                     \
    F(RECORDS(amount), run_minutes, "What its running jobs may yet use")
RECORD_TYPE(share_row, SHARE_ROW_FIELDS);

#define SHARE_LISTING_FIELDS(F)                                         \
    F(RECORDS(share_row), rows, "Each account before those beneath it") \
    F(BOOL, classic, "PriorityFlags=NO_FAIR_TREE")                      \
    F(TEXT, cluster, "ClusterName")                                     \
    F(TEXTS, tres, "The resources that the cluster has")
RECORD_TYPE(share_listing, SHARE_LISTING_FIELDS);
