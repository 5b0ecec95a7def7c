// Times work of three sizes on raw Vulkan and on this library, which take turns within one process.
//
// Usage: bench_scale [WORKLOAD...], where a workload is the start of a name and the default is all. The output and
// the exit status are those of measure.c.
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include "scale/host_memory.h"
#include "scale/pipelines.h"
#include "scale/transfers.h"

enum { DEFAULT_REPS = 15, SHORT_NS = 10000000, MAX_SIDES = 4 };

enum { PLAIN = 0, IN_EVERY_VARIANT = 1, BUNDLED = 2, GRAPHICS = 4 };

typedef struct Workload {
    const char* name;
    uint32_t sizes[3];
    Frame (*build)(Side* side, uint32_t size);
    void (*repeat)(Run* run);
    unsigned options;
    bool (*arrived)(Run* run); // Checks a transfer.
} Workload;

// ---- Frames ----

static void in_one_submission(Run* run) {
    run->side->begin_frame(run->side, 0);
    for (uint32_t i = 0; i < run->frame.list_count; i++) run->side->record(run->side, list_of(&run->frame, i, 0));
    run->recorded = now();
    run->side->submit(run->side, 0, run->frame.list_count, true);
    run->submitted = now();
    run->side->wait(run->side, 0);
}

static void in_many_submissions(Run* run) {
    run->side->begin_frame(run->side, 0);
    for (uint32_t i = 0; i < run->frame.list_count; i++) {
        run->side->record(run->side, list_of(&run->frame, i, 0));
        run->side->submit(run->side, i, 1, i + 1 == run->frame.list_count);
    }
    run->submitted = now();
    run->side->wait(run->side, 0);
}

// ---- Threads. The others sleep between frames, as an engine's workers do. ----

static pthread_barrier_t rendezvous;
static Run* threaded_run;

static void record_share(Run* run, uint32_t thread) {
    run->side->begin_frame(run->side, thread);
    run->side->record(run->side, list_of(&run->frame, thread, thread));
}

static void* work(void* thread) {
    for (;;) {
        pthread_barrier_wait(&rendezvous);
        record_share(threaded_run, *(const uint32_t*)thread);
        pthread_barrier_wait(&rendezvous);
    }
    return NULL;
}

static void finish_shares(Run* run) {
    run->submitted = now();
    run->side->submit(run->side, 0, MAX_THREADS, true);
    run->side->wait(run->side, 0);
}

static void on_eight_threads(Run* run) {
    static const uint32_t numbers[MAX_THREADS] = {0, 1, 2, 3, 4, 5, 6, 7};
    pthread_t thread;
    if (!threaded_run) REQUIRE(pthread_barrier_init(&rendezvous, NULL, MAX_THREADS) == 0);
    for (uint32_t i = 1; !threaded_run && i < MAX_THREADS; i++)
        REQUIRE(pthread_create(&thread, NULL, work, (void*)&numbers[i]) == 0);
    threaded_run = run;
    pthread_barrier_wait(&rendezvous);
    record_share(run, 0);
    pthread_barrier_wait(&rendezvous);
    finish_shares(run);
}

static void on_one_thread(Run* run) {
    for (uint32_t i = 0; i < MAX_THREADS; i++) record_share(run, i);
    finish_shares(run);
}

// ---- Measuring ----

static void repeat(const Workload* workload, Run* run, int rep) {
    run->started = run->recorded = run->submitted = now();
    workload->repeat(run);
    Times done = now(), start = run->started;
    if (rep < 0) return;
    run->samples[TOTAL][rep] = (done.wall - start.wall) / 1e3;
    run->samples[RECORD][rep] = (run->submitted.wall - start.wall) / 1e3;
    run->samples[SUBMIT_TO_DONE][rep] = run->recorded.wall > start.wall ? (done.wall - run->recorded.wall) / 1e3 : 0;
}

// Following another side costs a change of GPU context and cold caches. All pay that alike, but it would hide the
// differences in short work, which therefore runs once more before it is timed.
static void take_turns(const Workload* workload, Run* runs, int count, int reps) {
    for (int rep = -WARM_UPS; rep < 0; rep++)
        for (int i = 0; i < count; i++) repeat(workload, &runs[i], rep);
    bool uses_gpu = workload->build || workload->arrived;
    bool settles = uses_gpu && since(runs[0].started).wall < count * SHORT_NS;
    for (int rep = 0; rep < reps; rep++) {
        for (int i = 0; i < count; i++) {
            if (settles) repeat(workload, &runs[i], -1);
            repeat(workload, &runs[i], rep);
        }
    }
}

// With no name it prints nothing. False if the sides' results differ, a frame changed nothing or data was lost.
static bool measure(const Workload* workload, const char* name, uint32_t size, int reps) {
    static const char* const metrics[METRICS] = {"total_us", "record_us", "submit_to_done_us"};
    static Run runs[1 + MAX_SIDES];
    int count = workload->options & IN_EVERY_VARIANT ? 1 + MAX_SIDES : 2;
    for (int i = 0; i < count; i++) {
        runs[i].side = i ? open_ours((Variant)(i - 1)) : open_raw();
        runs[i].size = size;
        runs[i].bundled = workload->options & BUNDLED;
        runs[i].graphics = workload->options & GRAPHICS;
        if (workload->build) runs[i].frame = workload->build(runs[i].side, size);
    }
    uint32_t at_first = workload->build ? checksum(&runs[1].frame) : 0;
    take_turns(workload, runs, count, reps);

    if (!name) return true;

    uint32_t wanted = workload->build ? checksum(&runs[0].frame) : 0;
    bool right = true;
    for (int i = 0; i < count; i++) {
        for (int metric = 0; metric < METRICS; metric++)
            if (runs[i].samples[metric][0] > 0)
                report_samples(runs[i].side->name, name, metrics[metric], runs[i].samples[metric], reps);
        if (workload->arrived) {
            bool arrived = workload->arrived(&runs[i]);
            printf("%s\t%s\tdata\t%s\n", runs[i].side->name, name, arrived ? "ok" : "WRONG");
            right &= arrived;
        }
        if (!workload->build || !i) continue;
        uint32_t sum = checksum(&runs[i].frame);
        bool agrees = sum == wanted && sum != at_first;
        printf("%s\t%s\tchecksum\t%08x:%s\n", runs[i].side->name, name, sum, agrees ? "ok" : "WRONG");
        right &= agrees;
    }
    return right;
}

// Each size gets fresh devices, which the operating system takes down. With no workload it measures host memory.
static int in_own_process(const Workload* workload, const char* name, uint32_t size, int reps) {
    pid_t child = fork();
    REQUIRE(child >= 0);
    if (child == 0) {
        if (!workload) measure_host_memory();
        _exit(workload && !measure(workload, name, size, reps));
    }
    int status;
    REQUIRE(waitpid(child, &status, 0) == child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 2;
}

int main(int argc, char** argv) {
    (void)argc;
    static const char* const sizes[] = {"small", "usual", "large"};
    static const Workload workloads[] = {
        {"S1_materials_100000", {2000, 20000, 200000}, materials_among_many, in_one_submission, .options = PLAIN},
        {"S1_materials_1000", {2000, 20000, 200000}, materials_among_few, in_one_submission, .options = PLAIN},
        {"S1_meshes", {2000, 20000, 200000}, meshes, in_one_submission, .options = PLAIN},
        {"S2_chain", {200, 2000, 20000}, one_chain, in_one_submission, .options = PLAIN},
        {"S2_three_passes", {10, 1000, 10000}, three_passes, in_one_submission, .options = PLAIN},
        {"S3_graph", {100, 1000, 10000}, random_graph, in_one_submission, .options = PLAIN},
        {"S4_mips", {20, 205, 2048}, mip_chains, in_one_submission, .options = PLAIN},
        {"S5_one_submission", {50, 500, 5000}, small_lists, in_one_submission, .options = PLAIN},
        {"S5_many_submissions", {50, 500, 5000}, small_lists, in_many_submissions, .options = PLAIN},
        {"S6_one_thread", {2000, 20000, 200000}, pass_for_each_thread, on_one_thread, .options = PLAIN},
        {"S6_eight_threads", {2000, 20000, 200000}, pass_for_each_thread, on_eight_threads, .options = PLAIN},
        {"S7_upload_mapped", {512, 2048, 6400}, NULL, upload_mapped, .arrived = pieces_arrived},
        {"S7_upload_ez", {512, 2048, 6400}, NULL, upload_new_buffer, .arrived = buffer_arrived},
        {"S7_upload_texture", {512, 2048, 6400}, NULL, upload_texture, .arrived = texture_arrived},
        {"S7_read_mapped", {512, 2048, 6400}, NULL, read_mapped, .arrived = readback_arrived},
        {"S7_read_ez", {512, 2048, 6400}, NULL, read_screenshot, .arrived = readback_arrived},
        {"S8_pipeline_cold", {1, 10, 100}, NULL, compile_cold, .options = PLAIN},
        {"S8_pipeline_cached", {1, 10, 100}, NULL, compile_cached, .options = PLAIN},
        {"S8_bundle_cached", {1, 10, 100}, NULL, compile_cached, .options = BUNDLED},
        {"S8_graphics_cold", {1, 10, 100}, NULL, compile_cold, .options = GRAPHICS},
        {"S8_graphics_cached", {1, 10, 100}, NULL, compile_cached, .options = GRAPHICS},
        {"S8_graphics_bundle_cold", {1, 10, 100}, NULL, compile_cold, .options = GRAPHICS | BUNDLED},
        {"S8_graphics_bundle_cached", {1, 10, 100}, NULL, compile_cached, .options = GRAPHICS | BUNDLED},
        {"S9_modes_dispatches", {200, 2000, 20000}, eight_chains, in_one_submission, .options = IN_EVERY_VARIANT},
        {"S9_modes_draws", {1000, 10000, 100000}, three_passes, in_one_submission, .options = IN_EVERY_VARIANT},
    };
    setvbuf(stdout, NULL, _IOLBF, 0);
    // Validation is timed without the Vulkan layer.
    REQUIRE(setenv("VK_LOADER_LAYERS_DISABLE", "*validation*", 1) == 0);
    int reps = repetitions(DEFAULT_REPS), status = 0, runs = 0;
    share_caches(WARM_UPS + reps);
    for (const Workload* workload = workloads; workload < workloads + COUNT(workloads); workload++) {
        for (size_t i = 0; i < COUNT(workload->sizes); i++) {
            char name[64];
            (void)snprintf(name, sizeof name, "%s/%s", workload->name, sizes[i]);
            if (!is_wanted(name, argv + 1)) continue;
            Workload caching = {.repeat = make_cache, .options = workload->options};
            if (workload->repeat == compile_cached)
                REQUIRE(in_own_process(&caching, NULL, workload->sizes[i], reps) == 0);
            int result = in_own_process(workload, name, workload->sizes[i], reps);
            if (result > status) status = result;
            runs++;
        }
    }
    if (is_wanted("S9_host_memory", argv + 1)) return in_own_process(NULL, NULL, 0, 0) ? 2 : status;
    if (runs == 0) fprintf(stderr, "The wider workloads are S1 to S9\n");
    return runs == 0 ? 2 : status;
}
