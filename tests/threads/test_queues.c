// The queue by itself, and then the control thread against a free-running audio thread. These say
// most under ThreadSanitizer.

#include <pthread.h>
#include <sched.h>

#include "daemon/scene/reader.h"
#include "protocol/text/score.h"
#include "tests/support/stage.h"

enum { ITEMS = 300000, GROUP = 3, PERIOD = 64 };

static void *produce(void *queue)
{
    for (int next = 0; next < ITEMS;) {
        while (queue_room(queue) < GROUP)
            sched_yield();
        for (int i = 0; i < GROUP; i++)
            *(int *)queue_stage(queue) = next++;
        queue_publish(queue);
    }
    return NULL;
}

static void items_arrive_in_order_and_a_group_all_at_once(void **state)
{
    (void)state;
    Queue queue;
    assert_true(queue_init(&queue, sizeof(int), 1000));
    pthread_t producer;
    pthread_create(&producer, NULL, produce, &queue);
    for (int expected = 0; expected < ITEMS; expected++) {
        while (expected % GROUP == 0 && !queue_front(&queue))
            sched_yield();
        const int *item = queue_front(&queue);
        assert_true(item && *item == expected);
        queue_pop(&queue);
    }
    pthread_join(producer, NULL);
    assert_null(queue_front(&queue));
    queue_clear(&queue);
}

static struct {
    Control *control;
    atomic_bool is_done;
    atomic_int audible_periods;
    int refusals, syncs, emitters;
} live;

static void *render(void *engine)
{
    float audio[PERIOD];
    while (!live.is_done) {
        engine_render(engine, NULL, (float *[]){audio}, PERIOD);
        live.audible_periods += signal_peak(audio, PERIOD) > 0;
        g_usleep(50);
    }
    return NULL;
}

static void take_reply(void *context, const Peer *to, int count, const Message *reply, Frame when)
{
    (void)context, (void)to, (void)count, (void)when;
    live.syncs += g_str_equal(reply->address, "/server/sync");
    if (g_str_equal(reply->address, "/status/emitters"))
        live.emitters = (int)reply->atoms[0].integer;
}

static void take_log(void *context, const char *text, bool is_fault)
{
    (void)context, (void)text;
    live.refusals += is_fault;
}

static void take_refusal(void *context, const Peer *from, const char *address, const char *text)
{
    (void)context, (void)from;
    print_error("%s: %s\n", address, text);
    live.refusals++;
}

static void wait_for_engine(void *context, Engine *engine)
{
    (void)context, (void)engine;
    g_usleep(100);
}

static Frame service(void)
{
    Frame now = engine_clock(control_engine(live.control));
    control_service(live.control, now);
    return now;
}

// The texts are one bundle.
static void send_after(Frame delay, const char *const *texts, int count)
{
    g_autoptr(GPtrArray) copies = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) atoms = g_array_new(FALSE, FALSE, sizeof(Atom));
    Message messages[8];
    for (int i = 0; i < count; i++) {
        g_autofree char *text = g_strdup(texts[i]);
        assert_true(score_split_message(text, atoms, &messages[i], NULL));
        g_ptr_array_add(copies, message_copy(&messages[i]));
        messages[i] = *(Message *)copies->pdata[i];
    }
    Frame now = service();
    control_submit(live.control, messages, count, delay ? now + delay : 0,
                   &(Peer){.type = PEER_UDP});
}

static void send_now(const char *text)
{
    send_after(0, &text, 1);
}

static void sync_with_engine(void)
{
    int before = live.syncs;
    send_now("/server/sync");
    for (; live.syncs == before; g_usleep(100))
        service();
}

static pthread_t go_live(const char *text)
{
    stage_write_scene(text);
    Faults faults;
    faults_init(&faults, soundfile_path("scene.ini"));
    Host host = {
        .send = take_reply, .log = take_log, .refused = take_refusal, .wait = wait_for_engine};
    live.control =
        control_new(scene_read(&faults),
                    &(ControlOptions){STAGE_RATE, .has_threads = true, .host = host}, NULL);
    faults_clear(&faults);
    control_set_period(live.control, PERIOD, false);
    control_begin(live.control);
    live.is_done = false;
    live.audible_periods = 0;
    pthread_t audio;
    pthread_create(&audio, NULL, render, control_engine(live.control));
    return audio;
}

static void go_quiet(pthread_t audio)
{
    live.is_done = true;
    pthread_join(audio, NULL);
    control_free(live.control);
    assert_int_equal(live.refusals, 0);
}

// Half of either bundle by itself would be heard.
static void a_bundle_is_never_split_between_periods(void **state)
{
    (void)state;
    pthread_t audio = go_live(MONO "[sound flat]\nloop = yes\n[tag a]\ngain = 0\n"
                                   "[emitter e]\nsound = flat\ntags = a b\n");
    const char *const bundles[][3] = {{"/tag/a/gain 1", "/emitter/e/level", "/tag/b/gain 0"},
                                      {"/tag/b/gain 1", "/emitter/e/level", "/tag/a/gain 0"}};
    for (int i = 0; i < 20000; i++)
        send_after(i % 5 ? 0 : random_below(4000), bundles[i % 2], 3);
    sync_with_engine();
    assert_int_equal(live.audible_periods, 0);
    send_now("/server/panic");
    go_quiet(audio);
}

static void churn_through_loads_streams_and_reused_slots_leaves_nothing_behind(void **state)
{
    (void)state;
    const char *const sounds[] = {"blip", "hum44 stream 1 offset random", "noise1 1 0 0", "ramp",
                                  "pair"};
    pthread_t audio = go_live(MONO "[server]\nvoices = 8\nemitters = 8000\nmemory = 1\n");
    for (int i = 0; i < 6000; i++) {
        g_autofree char *spawn = g_strdup_printf("/emitter/e%d/spawn %s tags t%d", random_below(40),
                                                 sounds[random_below(G_N_ELEMENTS(sounds))], i % 3);
        const char *const others[] = {"/emitter/e1*/kill",    "/tag/t1/stop 0.01",
                                      "/emitter/e2*/explain", "/play blip",
                                      "/status/loudest",      "/emitter/e3*/pitch 3 0.1"};
        const char *const bundle[] = {spawn, others[random_below(G_N_ELEMENTS(others))]};
        send_after(i % 2 ? 0 : random_below(3000), bundle, 2);
        if (i % 1000 == 0)
            send_now("/server/reload");
    }
    sync_with_engine();
    assert_true(live.audible_periods > 0);
    send_now("/server/panic");
    live.emitters = -1;
    send_now("/status/emitters");
    sync_with_engine();
    assert_int_equal(live.emitters, 0);
    go_quiet(audio);
}

// Its pages are made by a job while it runs.
static void a_delay_grows_while_it_plays(void **state)
{
    (void)state;
    pthread_t audio = go_live(MONO "[bus world]\neffects = e\n[speaker centre]\neffects = e\n"
                                   "[effect e]\ntype = delay\ntime = 0.01\nmix = 0.5\n"
                                   "[emitter hum]\nsound = hum\nloop = yes\n");
    for (int i = 1; i <= 100; i++) {
        g_autofree char *text = g_strdup_printf("/effect/e/time %d.%d 0.002", i / 10, i % 10);
        send_now(text);
        if (i % 10 == 5)
            send_now(i % 20 == 5 ? "/bus/world/effects" : "/bus/world/effects e");
        if (i % 3 == 0)
            sync_with_engine();
    }
    sync_with_engine();
    assert_true(live.audible_periods > 0);
    go_quiet(audio);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(items_arrive_in_order_and_a_group_all_at_once),
        cmocka_unit_test(a_delay_grows_while_it_plays),
        cmocka_unit_test(a_bundle_is_never_split_between_periods),
        cmocka_unit_test(churn_through_loads_streams_and_reused_slots_leaves_nothing_behind),
    };
    return stage_run_tests(tests);
}
