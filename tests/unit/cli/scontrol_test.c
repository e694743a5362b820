#include "cli/scontrol/job_keys.h"
#include "cli/scontrol/job_list.h"
#include "cli/scontrol/words.h"
#include "tests/unit/test.h"

static const struct {
    const char *line;
    const char *words; // NULL if the line is refused
} lines[] = {
    {"  show\tjob 7\r", "show|job|7"},
    {"update Reason=\"it's gone\" Comment='a \"b\"'", "update|Reason=it's gone|Comment=a \"b\""},
    {"notify 7 '' issue#4 # not this", "notify|7||issue#4"},
    {"# nothing", ""},
    {"update Reason='open", NULL},
};

TEST_EACH(typed_line_is_split_into_words, COUNT_OF(lines)) {
    AUTO_TEXTS char **words = NULL;
    AUTO_FREE char *error = NULL;
    assert_owned_text(words_split(lines[_i].line, &words, &error) ? texts_join(words, "|") : NULL, lines[_i].words);
}

TEST(keyword_may_be_cut_short_but_not_lengthened) {
    keyword_t release = {"release", 3};
    ck_assert(keyword_matches(release, "REL"));
    ck_assert(keyword_matches(release, "release"));
    ck_assert(!keyword_matches(release, "re"));
    ck_assert(!keyword_matches(release, "releases"));
}

static const struct {
    const char *list;
    const char *ids; // NULL if the list is refused
} lists[] = {
    {"7,8_2 9_[1-4,6],10_*", "7|8_2|9_[1-4,6]|10"},
    {"7_1-3", "7_[1-3]"},
    {"", NULL},
    {"7_", NULL},
    {"7.0", NULL},
    {"7,x", NULL},
    {"_3", NULL},
};

TEST_EACH(job_list_is_split_outside_brackets, COUNT_OF(lists)) {
    AUTO_TEXTS char **ids = NULL;
    assert_owned_text(job_list_parse(lists[_i].list, &ids) ? texts_join(ids, "|") : NULL, lists[_i].ids);
}

static job_update_t update_of(const char *line) {
    AUTO_TEXTS char **words = text_split(line, " ");
    AUTO_ASSIGNMENTS *assignments = assignments_parse(words);
    job_update_t update = {0};
    EACH(assignment, assignments) {
        ck_assert_msg(job_keys_apply(&update, assignment), "%s was refused", assignment->word);
    }
    return update;
}

TEST(every_job_key_names_a_field_that_exists) {
    AUTO_RECORD(job_update)
    update = update_of("Account=a AdminComment=b ArrayTaskThrottle=0 Comment= CPUsPerTask=2 Dependency= Deadline=noon "
                       "EligibleTime=now EndTime=now ExcNodeList=n1 Features=f JobName=x MailType=end MailUser=u "
                       "MinCPUsNode=1 MinMemoryCPU=1 MinMemoryNode=1 MinTmpDiskNode=1 Name=y Nice NodeList=n2 "
                       "NumNodes=1-2 NumTasks=2 OverSubscribe=yes Partition=p Priority=0 QOS=q ReqNodeList=n3 "
                       "ReqNodes=2 ReqProcs=2 Requeue=0 Shared=1 StartTime=now StdErr=e StdIn=i StdOut=o "
                       "TasksPerNode=1 TimeLimit=5 TimeMin=1 WCKey=k WorkDir=/");
    ck_assert_str_eq(update.admin_comment, "b");
    ck_assert_int_eq(update.values.nice, 100);
    ck_assert(texts_contain(update.fields, "comment"));
}

TEST(signed_time_limit_is_a_change_and_not_a_value) {
    AUTO_RECORD(job_update) update = update_of("TimeLimit+=1:00:00 timel=-15");
    ck_assert_int_eq(update.time_limit_change_minutes, 45);
    ck_assert_int_eq(arrlen(update.fields), 0);
}

TEST(one_way_of_asking_for_memory_replaces_the_others) {
    AUTO_RECORD(job_update) update = update_of("MinMemoryNode=2G MinMemoryCPU=500");
    assert_owned_text(texts_join(update.fields, ","), "memory_mb,memory_per_cpu_mb,all_memory");
    ck_assert_int_eq(update.values.memory_mb, 0);
    ck_assert_int_eq(update.values.memory_per_cpu_mb, 500);
    ck_assert(!update.values.all_memory);
}
