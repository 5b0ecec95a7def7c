#include "scale/pipelines.h"

#include <string.h>
#include <sys/mman.h>

// As in shaders/rounds.glsl.
enum { SHADER_FACTOR = 0x5eed1e55 };

typedef struct Compiled {
    uint32_t factor;
    size_t size;
    char cache[1 << 20];
} Compiled;

static Compiled (*compiled)[2];

void share_caches(int count) {
    compiled = mmap(NULL, count * sizeof *compiled, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    REQUIRE(compiled != MAP_FAILED);
}

static Compiled* next_compiled(Run* run) { return &compiled[run->rep++][run->side->by_hand]; }

// As docs/shader-bundles.md describes it.
static void repair_checksum(uint32_t* words, size_t count) {
    uint64_t sum = 0xcbf29ce484222325u;
    for (size_t i = 6; i < count; i++) sum = (sum ^ words[i]) * 0x100000001b3u;
    memcpy(&words[4], &sum, sizeof sum);
}

static Blob copy_with_factor(uint32_t* words, Blob code, uint32_t factor) {
    size_t count = code.size / sizeof *words, at = 0;
    memcpy(words, code.data, code.size);
    while (at < count && words[at] != SHADER_FACTOR) at++;
    REQUIRE(at < count);
    words[at] = factor;
    if (memcmp(words, "AGFX", 4) == 0) repair_checksum(words, count);
    return (Blob){words, code.size};
}

// The timing starts when it returns. Every stage has the factor, since a driver may cache each on its own.
static Program program_with_factor(Run* run, uint32_t factor) {
    const Shaders* shaders = &run->side->shaders[run->bundled];
    Blob last = (run->graphics ? shaders->fragment : shaders->compute)[(run->size >= 10) + (run->size >= 100)];
    if (!run->data) run->data = malloc(last.size + shaders->vertex.size);
    REQUIRE(run->data);
    uint32_t* words = run->data;
    Program program = {.last = copy_with_factor(words, last, factor)};
    if (run->graphics) program.vertex = copy_with_factor(words + last.size / sizeof *words, shaders->vertex, factor);
    run->started = run->recorded = run->submitted = now();
    return program;
}

static uint32_t new_factor(void) { return (uint32_t)(uint64_t)now().wall | 0x40000001; }

void compile_cold(Run* run) { run->side->compile(run->side, program_with_factor(run, new_factor()), (Blob){0}, NULL); }

void make_cache(Run* run) {
    Compiled* made = next_compiled(run);
    Blob cache;
    run->side->compile(run->side, program_with_factor(run, made->factor = new_factor()), (Blob){0}, &cache);
    REQUIRE(cache.size <= sizeof made->cache);
    memcpy(made->cache, cache.data, made->size = cache.size);
}

void compile_cached(Run* run) {
    Compiled* made = next_compiled(run);
    run->side->compile(run->side, program_with_factor(run, made->factor), (Blob){made->cache, made->size}, NULL);
}
