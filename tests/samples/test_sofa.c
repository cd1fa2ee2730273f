// SOFA files unlike the default one, written by netCDF's ncgen.
#include <glib/gstdio.h>

#include "daemon/dsp/binaural/sofa.h"
#include "tests/support/signal.h"
#include "tests/support/text.h"

// Fields left out take the values in describe(). Each response is four frames long.
typedef struct {
    int count;
    const char *places, *type, *ears, *view, *delays, *pair;
    int rate;
} Head;

static const char *either(const char *own, const char *usual)
{
    return own ? own : usual;
}

static char *describe(Head head)
{
    int count = head.count ? head.count : 2;
    g_autoptr(GString) responses = g_string_new(NULL);
    for (int i = 0; i < count; i++)
        g_string_append_printf(responses, "%s%s", i ? "," : "",
                               either(head.pair, "1,0,0,0, 0,0.5,0,0"));
    char *text = g_strdup_printf(
        "netcdf head { dimensions: I=1; C=3; R=2; E=1; N=4; M=%d; variables:\n"
        "double ListenerPosition(I,C); ListenerPosition:Type='cartesian';\n"
        "double ListenerView(I,C); ListenerView:Type='cartesian';\n"
        "double ReceiverPosition(R,C,I); ReceiverPosition:Type='cartesian';\n"
        "double EmitterPosition(E,C,I); EmitterPosition:Type='cartesian';\n"
        "double SourcePosition(M,C); SourcePosition:Type='%s';\n"
        "double Data.IR(M,R,N); double Data.SamplingRate(I); double Data.Delay(%s,R);\n"
        ":Conventions='SOFA'; :SOFAConventions='SimpleFreeFieldHRIR'; :Version='1.0';\n"
        ":SOFAConventionsVersion='1.0'; :DataType='FIR'; :RoomType='free field'; :Title='head';\n"
        ":APIName='ncgen'; :APIVersion='1.0'; :License='none';\n"
        "data: ListenerPosition=0,0,0; EmitterPosition=0,0,0; ListenerView=%s;\n"
        "ReceiverPosition=%s; SourcePosition=%s; Data.IR=%s; Data.SamplingRate=%d;\n"
        "Data.Delay=%s; }\n",
        count, either(head.type, "spherical"), head.delays ? "M" : "I", either(head.view, "1,0,0"),
        either(head.ears, "0,0.09,0, 0,-0.09,0"), either(head.places, "90,0,1, 0,90,1"),
        responses->str, head.rate ? head.rate : 48000, either(head.delays, "12,0"));
    return g_strdelimit(text, "'", '"');
}

static Sofa *read_head(Head head, GError **error)
{
    g_autofree char *text = describe(head);
    char *source = write_text_file(text);
    g_autofree char *path = g_strconcat(source, ".sofa", NULL);
    char *command[] = {"ncgen", "-k", "nc4", "-o", path, source, NULL};
    int status;
    assert_true(g_spawn_sync(NULL, command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL,
                             &status, NULL));
    assert_int_equal(status, 0);
    Sofa *sofa = sofa_read(path, error);
    g_unlink(path);
    remove_text_file(source);
    return sofa;
}

static void assert_left_then_up(Head head)
{
    g_autoptr(Sofa) sofa = read_head(head, NULL);
    assert_non_null(sofa);
    assert_int_equal(sofa->count, 2);
    assert_near(sofa->measurements[0].direction.x, -1, 1e-6);
    assert_near(sofa->measurements[1].direction.y, 1, 1e-6);
    assert_near(sofa->measurements[1].responses[1][1], 0.5, 0);
}

TEST(positions_are_spherical_or_cartesian)
{
    assert_left_then_up((Head){0});
    assert_left_then_up((Head){.type = "cartesian", .places = "0,2,0, 0,0,2"});
}

TEST(the_farthest_distance_is_kept_unless_it_has_few_directions)
{
    assert_left_then_up((Head){4, "0,0,0.2, 180,0,0.2, 90,0,1, 0,90,0.95"});
    g_autoptr(Sofa) sofa = read_head((Head){4, "0,0,3, 180,0,1, 90,0,1, 0,90,1"}, NULL);
    assert_int_equal(sofa->count, 3);
}

TEST(delays_are_in_frames_of_the_files_rate)
{
    g_autoptr(Sofa) shared = read_head((Head){.rate = 96000}, NULL);
    assert_near(shared->measurements[1].lag, 12 / 96000.0, 1e-9);
    g_autoptr(Sofa) own = read_head((Head){.rate = 32000, .delays = "0,8, 5,1"}, NULL);
    assert_near(own->measurements[0].lag, -8 / 32000.0, 1e-9);
    assert_near(own->measurements[1].lag, 4 / 32000.0, 1e-9);
}

TEST(a_head_that_would_sound_wrong_is_refused_with_the_cause)
{
    static const struct {
        Head head;
        const char *words;
    } cases[] = {
        {{.type = "Spherical"}, "Type of its SourcePosition"},
        {{.places = "90,0,0, 0,90,0"}, "no direction"},
        {{.pair = "0,0,0,0, 0,0,0,0"}, "silent"},
        {{.pair = "NaN,0,0,0, 1,0,0,0"}, "finite"},
        {{.ears = "0,-0.09,0, 0,0.09,0"}, "left ear first"},
        {{.view = "0,1,0"}, "ListenerView"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        GError *error = NULL;
        assert_null(read_head(cases[i].head, &error));
        assert_refusal(&error, cases[i].words);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(positions_are_spherical_or_cartesian),
        cmocka_unit_test(the_farthest_distance_is_kept_unless_it_has_few_directions),
        cmocka_unit_test(delays_are_in_frames_of_the_files_rate),
        cmocka_unit_test(a_head_that_would_sound_wrong_is_refused_with_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
