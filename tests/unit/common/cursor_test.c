#include "common/bus/cursor.h"

#include "tests/unit/test.h"

#define AUTO_CURSOR AUTO(cursor_clear) cursor_t
#define STREAM "first"

static event_t make_event(const char *topic, int64_t sequence, int64_t previous) {
    return (event_t){.header = {text_copy(topic), text_copy(STREAM), sequence, previous}};
}

static void publish(cursor_t *cursor, const char *topic, int64_t sequence, int64_t previous) {
    AUTO_RECORD(event) event = make_event(topic, sequence, previous);
    cursor_add_published(cursor, &event);
}

static void publish_heartbeat(cursor_t *cursor, const char *topic, int64_t sequence) {
    AUTO_RECORD(heartbeat) heartbeat = {0};
    arrput(heartbeat.latest, ((topic_mark_t){text_copy(topic), sequence}));
    AUTO_RECORD(event) event = make_event(HEARTBEAT_TOPIC, 0, 0);
    event.body = record_pack(heartbeat_type(), &heartbeat);
    cursor_add_published(cursor, &event);
}

// Answers the cursor's request with the events from `first` to `through`.
static void replay(cursor_t *cursor, int64_t first, int64_t through, int64_t latest) {
    AUTO_RECORD(replay_reply) reply = {.stream = text_copy(STREAM), .through = through, .latest = latest};
    for (int64_t sequence = first; sequence <= through; sequence++) {
        arrput(reply.events, make_event("job.ended", sequence, sequence - 1));
    }
    cursor_add_replayed(cursor, &reply);
}

static cursor_t cursor_at_ten(const char *topics) {
    AUTO_TEXTS char **list = text_split(topics, ",");
    cursor_t cursor = cursor_new(list, FROM_NOW);
    replay(&cursor, 1, 0, 10);
    return cursor;
}

static char *take_all(cursor_t *cursor) {
    char *numbers = text_copy("");
    AUTO_RECORD(event) event = {0};
    while (cursor_take(cursor, &event)) {
        text_append(&numbers, "%d ", (int)event.header.sequence);
    }
    return numbers;
}

TEST(events_in_order_need_no_replay_and_repeats_are_dropped) {
    AUTO_CURSOR cursor = cursor_at_ten("");
    publish(&cursor, "job.started", 10, 0);
    publish(&cursor, "job.ended", 11, 0);
    publish(&cursor, "job.ended", 11, 0);
    publish(&cursor, "node.updated", 12, 0);
    ck_assert(!cursor.behind);
    assert_owned_text(take_all(&cursor), "11 12 ");
}

TEST(gap_holds_events_back_until_the_replay_has_caught_up) {
    AUTO_CURSOR cursor = cursor_at_ten("");
    publish(&cursor, "job.ended", 13, 12);
    assert_owned_text(take_all(&cursor), "");
    replay(&cursor, 11, 12, 14);
    ck_assert(cursor.behind);
    replay(&cursor, 13, 14, 14);
    ck_assert(!cursor.behind);
    publish(&cursor, "job.ended", 14, 13);
    assert_owned_text(take_all(&cursor), "11 12 13 14 ");
}

TEST(single_topic_is_followed_by_its_previous_number) {
    AUTO_CURSOR cursor = cursor_at_ten("job.ended");
    publish(&cursor, "job.ended", 20, 4);
    ck_assert(!cursor.behind);
    publish(&cursor, "job.ended", 40, 30);
    ck_assert(cursor.behind);
    assert_owned_text(take_all(&cursor), "20 ");
}

TEST(skipped_number_may_belong_to_another_wanted_topic) {
    AUTO_CURSOR cursor = cursor_at_ten("job.");
    publish(&cursor, "job.ended", 12, 4);
    ck_assert(cursor.behind);
}

TEST(heartbeat_reveals_a_lost_last_event) {
    AUTO_CURSOR cursor = cursor_at_ten("job.");
    publish_heartbeat(&cursor, "job.ended", 10);
    ck_assert(!cursor.behind);
    publish_heartbeat(&cursor, "job.ended", 11);
    ck_assert(cursor.behind);
    ck_assert_int_eq(cursor.place.after, 10);
}

TEST(heartbeat_moves_the_place_past_unwanted_events) {
    AUTO_CURSOR cursor = cursor_at_ten("job.");
    publish_heartbeat(&cursor, "node.updated", 50);
    ck_assert(!cursor.behind);
    ck_assert_int_eq(cursor.place.after, 50);
}

TEST(nothing_published_is_trusted_before_the_first_replay) {
    AUTO_CURSOR cursor = cursor_new(NULL, 0);
    publish(&cursor, "job.ended", 1, 0);
    replay(&cursor, 1, 2, 2);
    assert_owned_text(take_all(&cursor), "1 2 ");
}

TEST(changed_stream_is_noticed) {
    AUTO_CURSOR cursor = cursor_at_ten("");
    AUTO_RECORD(event) event = make_event("job.ended", 11, 0);
    text_set(&event.header.stream, "second");
    cursor_add_published(&cursor, &event);
    ck_assert(cursor.behind);
    ck_assert_str_eq(cursor.place.stream, STREAM);
    assert_owned_text(take_all(&cursor), "");
}

TEST(unwanted_event_that_is_seen_to_go_by_is_no_gap) {
    AUTO_CURSOR cursor = cursor_at_ten("job.");
    ck_assert_str_eq(cursor_needed_topics(&cursor), "");
    publish(&cursor, "node.updated", 11, 0);
    publish(&cursor, "job.ended", 12, 4);
    ck_assert(!cursor.behind);
    assert_owned_text(take_all(&cursor), "12 ");
}

static void publish_withheld(cursor_t *cursor, int64_t uid, bool restricted) {
    AUTO_RECORD(event) event = make_event("job.ended", cursor->place.after + 1, 0);
    event.header.uid = uid;
    event.header.withheld = true;
    event.header.restricted = restricted;
    cursor_add_published(cursor, &event);
}

TEST(restricted_event_is_fetched_by_its_owner_and_passed_over_by_others) {
    AUTO_CURSOR cursor = cursor_at_ten("");
    cursor.uid = 1000;
    publish_withheld(&cursor, 1001, true);
    ck_assert(!cursor.behind);
    publish_withheld(&cursor, 1000, true);
    ck_assert(cursor.behind);
    ck_assert_int_eq(cursor.place.after, 11);
    assert_owned_text(take_all(&cursor), "");
}

TEST(restricted_event_is_fetched_under_the_full_view) {
    AUTO_CURSOR cursor = cursor_at_ten("");
    cursor.sees_others = true;
    publish_withheld(&cursor, 1001, true);
    ck_assert(cursor.behind);
}

TEST(large_event_is_fetched_by_everyone) {
    AUTO_CURSOR cursor = cursor_at_ten("");
    publish_withheld(&cursor, 1001, false);
    ck_assert(cursor.behind);
}

TEST(snapshot_sets_the_place_from_which_the_rest_is_replayed) {
    AUTO_CURSOR cursor = cursor_new(NULL, FROM_SNAPSHOT);
    AUTO_RECORD(snapshot_reply) snapshot = {0};
    arrput(snapshot.events, make_event("job" SNAPSHOT_SUFFIX, 7, 0));
    arrput(snapshot.events, make_event(SNAPSHOT_END_TOPIC, 7, 0));
    cursor_add_snapshot(&cursor, &snapshot);
    ck_assert(cursor.behind);
    replay(&cursor, 6, 8, 8);
    assert_owned_text(take_all(&cursor), "7 7 8 ");
}
