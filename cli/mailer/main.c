// jitney-mailer: a subscriber that sends the mail which jobs ask for. The controller runs one while MailProg is set.
#include <inttypes.h>
#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "cli/mailer/courier.h"
#include "cli/mailer/diary.h"
#include "common/bus/subscription.h"
#include "common/command/options.h"
#include "common/host/clock.h"
#include "common/host/cluster_dir.h"
#include "common/host/file.h"
#include "common/host/log.h"
#include "common/host/pid_file.h"
#include "common/limits.h"

enum { ROUND_MS = 1000, QUIET_SAVE_INTERVAL_MS = 60000 };

typedef struct {
    char *dir;
    int64_t first_after;
    courier_t courier;
    char *diary_path;
    diary_t diary;
    int64_t saved_ms;
} mailer_t;

static void mailer_clear(mailer_t *mailer) {
    free(mailer->dir);
    free(mailer->diary_path);
    courier_clear(&mailer->courier);
    diary_clear(&mailer->diary);
}

static bool set_since(void *target, const option_t *option, const char *value, char **error) {
    return text_to_integer(value, 0, INT64_MAX - 1, &((mailer_t *)target)->first_after) ||
           fail(error, "--since needs the number of an event");
}

#define TEXT(member) option_set_text, .offset = offsetof(mailer_t, member)

static const option_t option_rows[] = {
    {0, "dir", "DIR", "the cluster's folder", TEXT(dir)},
    {0, "program", "PATH", "MailProg", TEXT(courier.program)},
    {0, "domain", "NAME", "MailDomain", TEXT(courier.domain)},
    {0, "cluster", "NAME", "ClusterName", TEXT(courier.cluster)},
    {0, "since", "SEQ", "where to start if no place has been saved", .apply = set_since},
};

static const command_line_t command_line = {
    .program = MAILER_PROGRAM,
    .summary = "Sends the mail that jobs ask for. The controller starts it.",
    .options = option_rows,
    .option_count = COUNT_OF(option_rows),
};

static void open_diary(mailer_t *mailer) {
    AUTO(bytes_free) bytes_t packed = {0};
    AUTO_FREE char *error = NULL;
    mailer->diary_path = text_format("%s/" MAILER_FILE, mailer->dir);
    if (access(mailer->diary_path, F_OK) == 0) {
        if (file_read(mailer->diary_path, SIZE_MAX, &packed, &error) &&
            record_unpack(diary_type(), packed, &mailer->diary, &error)) {
            return;
        }
        log_error("mail that was due is lost, as %s is damaged: %s", mailer->diary_path, error);
    }
    diary_clear(&mailer->diary);
    mailer->diary.place = (replay_request_t){.after = mailer->first_after, .topics = text_split("job.", " ")};
}

static void save_diary(mailer_t *mailer) {
    AUTO(bytes_free) bytes_t packed = record_pack(diary_type(), &mailer->diary);
    AUTO_FREE char *error = NULL;
    if (!file_replace(mailer->diary_path, packed.data, packed.size, 0600, &error)) {
        log_error("mail may be repeated after a restart: %s", error);
    }
    mailer->saved_ms = clock_steady_ms();
}

static void mask_termination(int how) {
    sigset_t termination;
    sigemptyset(&termination);
    sigaddset(&termination, SIGTERM);
    sigprocmask(how, &termination, NULL);
}

// SIGTERM cannot come between starting the last program and saving, so a restart repeats no mail, and loses none.
static void send_and_save(mailer_t *mailer, mail_t *mails) {
    mask_termination(SIG_BLOCK);
    EACH(mail, mails) {
        AUTO_FREE char *error = NULL;
        pid_t child = 0;
        bool started = courier_start(&mailer->courier, mail, &child, &error);
        if (mail == &arrlast(mails)) {
            save_diary(mailer);
            mask_termination(SIG_UNBLOCK);
        }
        if (!started || !courier_await(&mailer->courier, child, &error)) {
            log_error("no mail was sent for job %" PRId64 ": %s", mail->job_id, error);
        }
        mail_clear(mail);
    }
}

static void note_event(diary_t *diary, const event_t *event, mail_t **mails) {
    AUTO_RECORD(job) job = {0};
    AUTO_FREE char *error = NULL;
    topic_t topic = 0;
    diary->place.after = event->header.sequence;
    text_set(&diary->place.stream, event->header.stream);
    if (topic_parse(event->header.topic, &topic) && record_unpack(job_type(), event->body, &job, &error)) {
        diary_note_event(diary, topic, &job, event->header.time_ms, mails);
    }
}

// The clock is heeded only once the events up to now have been, or a job would be warned after its end.
static void follow(mailer_t *mailer, client_t *client, problem_t *problem) {
    diary_t *diary = &mailer->diary;
    AUTO_SUBSCRIPTION *subscription = subscription_resume(client, &diary->place);
    AUTO_RECORD(event) event = {0};
    while (!problem_is_set(problem)) {
        AUTO_ARRAY mail_t *mails = NULL;
        if (subscription_next_within(subscription, ROUND_MS, &event, problem)) {
            note_event(diary, &event, &mails);
            diary_note_time(diary, event.header.time_ms, &mails);
        } else if (!problem_is_set(problem) && subscription_is_in_touch(subscription)) {
            record_assign(replay_request_type(), &diary->place, subscription_place(subscription));
            diary_note_time(diary, clock_wall_ms(), &mails);
        }
        if (mails) {
            send_and_save(mailer, mails);
        } else if (clock_steady_ms() - mailer->saved_ms > QUIET_SAVE_INTERVAL_MS) {
            save_diary(mailer);
        }
    }
}

int main(int argc, char **argv) {
    AUTO(mailer_clear) mailer_t mailer = {0};
    options_parse_or_exit(&command_line, argc, argv, &mailer);
    AUTO_FREE char *error = NULL;
    if (!mailer.dir || !mailer.courier.program) {
        log_error(MAILER_PROGRAM " needs --dir and --program");
        return EXIT_FAILURE;
    }
    pid_t parent = getppid();
    if (prctl(PR_SET_PDEATHSIG, SIGTERM) < 0 || getppid() != parent || !pid_file_claim(mailer.dir, "mailer", &error)) {
        return EXIT_FAILURE; // the controller has gone, or the mailer of the one before it has not yet
    }
    setenv(CLUSTER_DIR_VARIABLE, mailer.dir, true);
    open_diary(&mailer);
    save_diary(&mailer);
    AUTO_CLIENT *client = client_new(mailer.dir);
    AUTO_RECORD(problem) problem = {0};
    follow(&mailer, client, &problem);
    if (problem.code == PROBLEM_EVENTS_GONE) {
        log_error("mail that was due is lost: %s", problem_cause(&problem));
        unlink(mailer.diary_path);
    }
    return EXIT_FAILURE;
}
