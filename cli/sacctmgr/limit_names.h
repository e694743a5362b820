// The limits by the names that sacctmgr has for them, both as columns and as keys to set.
#pragma once

#include "common/protocol/accounts.h"
#include "common/protocol/tres.h"

// Its spellings, its heading and width, its kind, and the one resource that an old name stands for.
// clang-format off
#define LIMIT_NAMES(L) \
    L("GrpJobs",                                   "GrpJobs",          7,  CAP_GROUP_JOBS,          NULL) \
    L("GrpJobsAccrue",                             "GrpJobsAccrue",    13, CAP_GROUP_ACCRUING,      NULL) \
    L("GrpSubmitJobs GrpSubmit",                   "GrpSubmit",        9,  CAP_GROUP_SUBMITTED,     NULL) \
    L("GrpTRES",                                   "GrpTRES",          13, CAP_GROUP_TRES,          NULL) \
    L("GrpTRESMins",                               "GrpTRESMins",      13, CAP_GROUP_MINUTES,       NULL) \
    L("GrpTRESRunMins",                            "GrpTRESRunMins",   13, CAP_GROUP_RUN_MINUTES,   NULL) \
    L("GrpWall",                                   "GrpWall",          11, CAP_GROUP_WALL,          NULL) \
    L("MaxJobs",                                   "MaxJobs",          7,  CAP_USER_JOBS,           NULL) \
    L("MaxJobsAccrue",                             "MaxJobsAccrue",    13, CAP_USER_ACCRUING,       NULL) \
    L("MaxSubmitJobs MaxSubmit",                   "MaxSubmit",        9,  CAP_USER_SUBMITTED,      NULL) \
    L("MaxTRESPerJob MaxTRES MaxTRESPJ",           "MaxTRES",          13, CAP_JOB_TRES,            NULL) \
    L("MaxTRESPerNode MaxTRESPN",                  "MaxTRESPerNode",   14, CAP_NODE_TRES,           NULL) \
    L("MaxTRESMinsPerJob MaxTRESMins",             "MaxTRESMins",      13, CAP_JOB_MINUTES,         NULL) \
    L("MaxWallDurationPerJob MaxWall",             "MaxWall",          11, CAP_JOB_WALL,            NULL) \
    L("MaxTRESRunMinsPerUser MaxTRESRunMinsPU",    "MaxTRESRunMinsPU", 15, CAP_USER_RUN_MINUTES,    NULL) \
    L("MinPrioThreshold",                          "MinPrioThres",     12, CAP_PRIORITY_THRESHOLD,  NULL) \
    L("MaxJobsPerUser MaxJobsPU",                  "MaxJobsPU",        9,  CAP_USER_JOBS,           NULL) \
    L("MaxJobsAccruePerUser MaxJobsAccruePU",      "MaxJobsAccruePU",  15, CAP_USER_ACCRUING,       NULL) \
    L("MaxSubmitJobsPerUser MaxSubmitJobsPU MaxSubmitPU",    "MaxSubmitPU", 11, CAP_USER_SUBMITTED, NULL) \
    L("MaxTRESPerUser MaxTRESPU",                  "MaxTRESPU",        13, CAP_USER_TRES,           NULL) \
    L("MaxJobsPerAccount MaxJobsPA",               "MaxJobsPA",        9,  CAP_ACCOUNT_JOBS,        NULL) \
    L("MaxJobsAccruePerAccount MaxJobsAccruePA",   "MaxJobsAccruePA",  15, CAP_ACCOUNT_ACCRUING,    NULL) \
    L("MaxSubmitJobsPerAccount MaxSubmitJobsPA MaxSubmitPA", "MaxSubmitPA", 11, CAP_ACCOUNT_SUBMITTED, NULL) \
    L("MaxTRESPerAccount MaxTRESPA",               "MaxTRESPA",        13, CAP_ACCOUNT_TRES,        NULL) \
    L("MaxTRESRunMinsPerAccount MaxTRESRunMinsPA", "MaxTRESRunMinsPA", 15, CAP_ACCOUNT_RUN_MINUTES, NULL) \
    L("MinTRESPerJob MinTRES",                     "MinTRES",          13, CAP_JOB_LEAST_TRES,      NULL) \
    L("GrpCPUs",                                   "GrpCPUs",          8,  CAP_GROUP_TRES,          TRES_CPU) \
    L("GrpCPUMins",                                "GrpCPUMins",       11, CAP_GROUP_MINUTES,       TRES_CPU) \
    L("GrpCPURunMins",                             "GrpCPURunMins",    13, CAP_GROUP_RUN_MINUTES,   TRES_CPU) \
    L("GrpMemory GrpMem",                          "GrpMem",           7,  CAP_GROUP_TRES,          TRES_MEMORY) \
    L("GrpNodes",                                  "GrpNodes",         8,  CAP_GROUP_TRES,          TRES_NODE) \
    L("MaxCPUsPerJob MaxCPUs",                     "MaxCPUs",          8,  CAP_JOB_TRES,            TRES_CPU) \
    L("MaxCPUMinsPerJob MaxCPUMins",               "MaxCPUMins",       11, CAP_JOB_MINUTES,         TRES_CPU) \
    L("MaxNodesPerJob MaxNodes",                   "MaxNodes",         8,  CAP_JOB_TRES,            TRES_NODE) \
    L("MaxCPUsPerUser MaxCPUsPU",                  "MaxCPUsPU",        9,  CAP_USER_TRES,           TRES_CPU) \
    L("MaxNodesPerUser MaxNodesPU",                "MaxNodesPU",       10, CAP_USER_TRES,           TRES_NODE) \
    L("MinCPUsPerJob MinCPUs",                     "MinCPUs",          8,  CAP_JOB_LEAST_TRES,      TRES_CPU)
// clang-format on
