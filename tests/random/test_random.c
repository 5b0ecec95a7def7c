// Seeded random programs must leave on the GPU exactly what they leave on the CPU, in every mode.
//
//   AGFX_RANDOM_PROGRAMS=N    how many programs each test runs
//   AGFX_RANDOM_SEED=N        the seed of the first
//   AGFX_RANDOM_VALIDATION=0  no validation, for speed or for a machine without the layer
//
// `test_random PATTERN` runs the tests whose names match. `test_random withheld` runs programs with none of the
// barriers that they need. On a GPU that overlaps commands it must fail, which shows that the others could.
//
// A test's name ends with its AGFX_LAYOUTS and AGFX_QUEUES. A driver that runs command buffers one after another hides
// most missing waits between queues and between aliases, so those need a real GPU.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "random/census.h"
#include "random/execute.h"
#include "random/generate.h"
#include "random/listing.h"

enum { DEFAULT_PROGRAMS = 200, LEAST_PROGRAMS_PER_FEATURE = 5 };

// With only the barriers that Vulkan asks for, NVIDIA's driver 580 reads stale indirect commands in these.
static const uint32_t HARD_SEEDS[] = {14561, 28835, 37226, 45753, 59377, 67517, 93075};

typedef struct Configuration {
    agfxSyncMode mode;
    const char *layouts, *queues;
} Configuration;

typedef struct Run {
    Configuration configuration;
    Fixture* f;
    Pipelines pipelines;
    uint32_t first_seed, program_count;

    bool is_under_way; // A failure now is the fault of this program.
    Program program;
    Barriers barriers;
    Memory actual;
} Run;

static bool wants_validation(void) { return setting("AGFX_RANDOM_VALIDATION", 1) != 0; }

// `*state` comes in as a Configuration and leaves as a Run.
static int set_up_run(void** state) {
    void* fixture = NULL;
    Run* run = calloc(1, sizeof *run);
    if (!run || set_up_fixture(&fixture) != 0) {
        free(run);
        return -1;
    }
    run->configuration = *(const Configuration*)*state;
    run->f = fixture;
    *state = run;
    return 0;
}

static int tear_down_run(void** state) {
    Run* run = *state;
    void* fixture = run->f;
    int status = tear_down_fixture(&fixture);
    if (run->is_under_way) {
        print_program(&run->program, &run->barriers);
        print_error("To repeat it: AGFX_RANDOM_SEED=%u AGFX_RANDOM_PROGRAMS=1\n", run->program.seed);
    }
    free(run);
    return status;
}

static void open_device(Run* run, bool validates) {
    run->first_seed = setting("AGFX_RANDOM_SEED", 1);
    run->program_count = setting("AGFX_RANDOM_PROGRAMS", DEFAULT_PROGRAMS);
    assert_int_not_equal(run->program_count, 0);
    set_variable("AGFX_SYNC", NULL);
    set_variable("AGFX_LAYOUTS", run->configuration.layouts);
    set_variable("AGFX_QUEUES", run->configuration.queues);

    agfxDeviceCreateInfo info = fixture_device_info(run->f);
    info.enableValidation = (agfxBool)validates;
    info.syncMode = run->configuration.mode;
    fixture_open(run->f, &info);
}

static void start_program(Run* run, uint32_t seed) {
    generate_program(seed, &run->program);
    choose_barriers(run->configuration.mode, &run->program, &run->barriers);
    run->is_under_way = true;
}

static Totals execute_program(Run* run) {
    return execute(run->f, &run->pipelines, &run->program, &run->barriers, &run->actual);
}

static void programs_match_the_reference(void** state) {
    Run* run = *state;
    open_device(run, wants_validation());
    for (uint32_t i = 0; i < run->program_count + LENGTH(HARD_SEEDS); i++) {
        start_program(run, i < run->program_count ? run->first_seed + i : HARD_SEEDS[i - run->program_count]);
        Totals totals = execute_program(run);
        assert_true(result_is_right(&run->program, &run->actual, true));
        expect_no_messages();
        // An unresolved access orders nearly everything, which would hide the planner's mistakes.
        if (!run->program.loads_handles) assert_int_equal(totals.unresolved_accesses, 0);
        // A driver that shades draw after draw gives the right result without some of these.
        assert_in_range(totals.pass_splits, least_pass_splits(&run->program), MAX_COMMANDS);
        run->is_under_way = false;
    }
}

static void a_missing_barrier_is_reported(void** state) {
    Run* run = *state;
    only_if_configured(wants_validation(), "validation");
    open_device(run, true);

    for (uint32_t i = 0, tested = 0; tested < run->program_count; i++) {
        start_program(run, run->first_seed + i);
        Barrier removed;
        if (remove_needed_barrier(&run->program, has_access_logs(), &run->barriers, &removed)) {
            execute_program(run);
            // The layer sees some of these hazards too.
            claim_layer_hazards();
            const char* const name[] = {run->program.resources[removed.on.resource].name, NULL};
            size_t reports = claim_messages("missing-barrier", name);
            if (flush_messages() > 0 || reports == 0) {
                print_barrier(&run->program, &removed);
                fail_msg("Leaving that barrier out should cause reports about its resource, and no others");
            }
            tested++;
        }
        run->is_under_way = false;
    }
}

static void programs_match_without_barriers(void** state) {
    Run* run = *state;
    open_device(run, false);

    uint32_t mismatches = 0;
    for (uint32_t i = 0; i < run->program_count; i++) {
        start_program(run, run->first_seed + i);
        run->barriers.count = 0;
        execute_program(run);
        mismatches += !result_is_right(&run->program, &run->actual, false);
        expect_no_messages();
        run->is_under_way = false;
    }

    agfxDeviceInfo device = device_info(run->f);
    print_message("%u of %u programs mismatch on %s\n", mismatches, run->program_count, device.name);
    assert_int_equal(mismatches, 0);
}

// A generator that stopped making something would leave the other tests passing.
static void programs_have_every_feature(void** state) {
    (void)state;
    static Program program;
    uint32_t counts[FEATURE_COUNT] = {0};
    for (uint32_t seed = 1; seed <= DEFAULT_PROGRAMS; seed++) {
        generate_program(seed, &program);
        Features features = features_of(&program);
        for (uint32_t i = 0; i < FEATURE_COUNT; i++) counts[i] += features.has[i];
    }
    uint32_t rarest = UINT32_MAX;
    for (uint32_t i = 0; i < FEATURE_COUNT; i++) {
        print_message("%4u programs have %s\n", counts[i], feature_name((Feature)i));
        if (counts[i] < rarest) rarest = counts[i];
    }
    assert_in_range(rarest, LEAST_PROGRAMS_PER_FEATURE, DEFAULT_PROGRAMS);
}

#define RUN(name, test, mode, layouts, queues)                                                                         \
    {                                                                                                                  \
        name "_" layouts "_" queues, test, set_up_run, tear_down_run, &(Configuration) {                               \
            AGFX_SYNC_MODE_##mode, layouts, queues                                                                     \
        }                                                                                                              \
    }
#define IN_BOTH_LAYOUTS(name, test, mode, queues)                                                                      \
    RUN(name, test, mode, "general", queues), RUN(name, test, mode, "optimal", queues)

int main(int argc, char** argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(programs_have_every_feature),
        IN_BOTH_LAYOUTS("serial", programs_match_the_reference, SERIAL, "shared"),
        IN_BOTH_LAYOUTS("automatic", programs_match_the_reference, AUTOMATIC, "shared"),
        IN_BOTH_LAYOUTS("automatic", programs_match_the_reference, AUTOMATIC, "separate"),
        IN_BOTH_LAYOUTS("shuffled", programs_match_the_reference, SHUFFLED, "shared"),
        IN_BOTH_LAYOUTS("shuffled", programs_match_the_reference, SHUFFLED, "separate"),
        IN_BOTH_LAYOUTS("explicit", programs_match_the_reference, EXPLICIT, "shared"),
        IN_BOTH_LAYOUTS("explicit", programs_match_the_reference, EXPLICIT, "separate"),
        IN_BOTH_LAYOUTS("missing_barrier", a_missing_barrier_is_reported, EXPLICIT, "separate"),
    };
    const struct CMUnitTest withheld[] = {
        IN_BOTH_LAYOUTS("withheld", programs_match_without_barriers, EXPLICIT, "separate"),
    };

    if (argc > 1 && strcmp(argv[1], "withheld") == 0) return cmocka_run_group_tests(withheld, NULL, NULL);
    if (argc > 1) cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
