// How slurm.conf has jobs ranked and held to limits, and the bodies of job.priorities.
#pragma once

#include "common/notation/amount.h"

// AccountingStorageEnforce.
typedef enum {
    ENFORCE_ASSOCIATIONS = 1 << 0,
    ENFORCE_LIMITS = 1 << 1,
    ENFORCE_QOS = 1 << 2,
    ENFORCE_SAFE = 1 << 3,
} enforced_t;

// PriorityFlags.
typedef enum {
    PRIORITY_ACCRUE_ALWAYS = 1 << 0,
    PRIORITY_MAX_TRES = 1 << 1,
    PRIORITY_MAX_TRES_GRES = 1 << 2,
    PRIORITY_NO_FAIR_TREE = 1 << 3,
    PRIORITY_RAW_ASSOCIATION = 1 << 4,
    PRIORITY_RAW_PARTITION = 1 << 5,
    PRIORITY_RAW_QOS = 1 << 6,
    PRIORITY_RAW_TRES = 1 << 7,
    PRIORITY_SMALL_RELATIVE_TO_TIME = 1 << 8,
} priority_flag_t;

#define RESET_PERIODS(E)            \
    E(RESET_NEVER, "NONE")          \
    E(RESET_DAILY, "DAILY")         \
    E(RESET_WEEKLY, "WEEKLY")       \
    E(RESET_MONTHLY, "MONTHLY")     \
    E(RESET_QUARTERLY, "QUARTERLY") \
    E(RESET_YEARLY, "YEARLY")
ENUMERATION(reset_period, RESET_PERIODS);

#define FACTORS_FIELDS(F)                             \
    F(INT, age, "How long the job has waited")        \
    F(INT, association, "Its association's Priority") \
    F(INT, fair_share, "Its owner's fair share")      \
    F(INT, size, "How large it is")                   \
    F(INT, partition, "PriorityJobFactor")            \
    F(INT, qos, "Its QOS's Priority")
RECORD_TYPE(factors, FACTORS_FIELDS);

#define PRIORITY_RULES_FIELDS(F)                                       \
    F(BOOL, multifactor, "PriorityType=priority/multifactor")          \
    F(RECORD(factors), weights, "PriorityWeightAge and the like")      \
    F(TEXT, tres_weights, "PriorityWeightTRES")                        \
    F(INT, flags, "PriorityFlags: a bit for each priority_flag_t")     \
    F(BOOL, favour_small, "PriorityFavorSmall")                        \
    F(INT, max_age_minutes, "PriorityMaxAge")                          \
    F(INT, period_minutes, "PriorityCalcPeriod")                       \
    F(INT, half_life_minutes, "PriorityDecayHalfLife; 0 for no decay") \
    F(ENUM(reset_period), reset_period, "PriorityUsageResetPeriod")    \
    F(INT, dampening, "FairShareDampeningFactor")
RECORD_TYPE(priority_rules, PRIORITY_RULES_FIELDS);

enum { BILLIONTHS = 1000 * 1000 * 1000 };

// What a waiting job's priority in one partition is made of.
#define PRIORITY_ROW_FIELDS(F)                                                    \
    F(INT, job_id, "The record's own")                                            \
    F(TEXT, user, "The owner's name, or uid")                                     \
    F(TEXT, account, "The job's")                                                 \
    F(TEXT, qos, "The job's")                                                     \
    F(TEXT, partition, "One of the job's")                                        \
    F(INT, priority, "The sum of the points, less `nice`")                        \
    F(INT, nice, "The job's")                                                     \
    F(RECORD(factors), factors, "Before they are weighted, in billionths")        \
    F(RECORD(factors), points, "Weighted")                                        \
    F(RECORDS(amount), tres_factors, "For each weighted resource, in billionths") \
    F(RECORDS(amount), tres_points, "Weighted")
RECORD_TYPE(priority_row, PRIORITY_ROW_FIELDS);

#define PRIORITY_LISTING_FIELDS(F)               \
    F(RECORDS(priority_row), rows, "By job id")  \
    F(RECORD(priority_rules), rules, "In force") \
    F(TEXT, cluster, "ClusterName")
RECORD_TYPE(priority_listing, PRIORITY_LISTING_FIELDS);
