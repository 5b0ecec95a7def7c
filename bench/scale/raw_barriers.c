#include "scale/raw_barriers.h"

typedef enum Engine { COPYING, COMPUTING, DRAWING, ENGINES } Engine;

static const Use READS[ENGINES] = {
    {VK_PIPELINE_STAGE_2_COPY_BIT, .access = VK_ACCESS_2_TRANSFER_READ_BIT},
    {VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT, .access = VK_ACCESS_2_SHADER_STORAGE_READ_BIT},
    {VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT, .access = VK_ACCESS_2_SHADER_SAMPLED_READ_BIT},
};
static const Use WRITES[ENGINES] = {
    {VK_PIPELINE_STAGE_2_COPY_BIT, .access = VK_ACCESS_2_TRANSFER_WRITE_BIT},
    {VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT, .access = VK_ACCESS_2_SHADER_STORAGE_WRITE_BIT},
    {VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT, .access = VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT},
};

// A resource's latest write, and each engine's latest read since. Each is the level after it, or 0 if there is none.
typedef struct History {
    Engine writer;
    uint32_t after_write, after_reads[ENGINES];
} History;

static bool covers(const LevelBarrier* barrier, Use from, Use to) {
    for (const VkMemoryBarrier2* mask = barrier->masks; mask < barrier->masks + barrier->count; mask++)
        if (mask->srcStageMask & from.stage && (mask->srcAccessMask & from.access) == from.access &&
            mask->dstStageMask & to.stage && mask->dstAccessMask & to.access)
            return true;
    return false;
}

// Any barrier from `first` to `level` will do. If none does, that of `level` grows.
static void require(LevelBarrier* barriers, uint32_t first, uint32_t level, Use from, Use to) {
    for (uint32_t i = first; i <= level; i++)
        if (covers(&barriers[i], from, to)) return;
    LevelBarrier* barrier = &barriers[level];
    VkMemoryBarrier2 *mask = barrier->masks, *end = mask + barrier->count;
    while (mask < end && mask->dstStageMask != to.stage) mask++;
    if (mask == end) barrier->count++;
    mask->sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER_2;
    mask->srcStageMask |= from.stage;
    mask->srcAccessMask |= from.access;
    mask->dstStageMask = to.stage;
    mask->dstAccessMask |= to.access;
}

static void add_read(LevelBarrier* barriers, History* history, Engine engine, uint32_t level) {
    if (history->after_write) require(barriers, history->after_write, level, WRITES[history->writer], READS[engine]);
    history->after_reads[engine] = level + 1;
}

// A reader's barrier has made the earlier write available, so waiting for the reader is waiting for that write too.
static void add_write(LevelBarrier* barriers, History* history, Engine engine, uint32_t level) {
    bool was_read = false;
    for (int reader = 0; reader < ENGINES; reader++) {
        if (!history->after_reads[reader]) continue;
        require(barriers, history->after_reads[reader], level, (Use){.stage = READS[reader].stage}, WRITES[engine]);
        was_read = true;
    }
    if (history->after_write && !was_read)
        require(barriers, history->after_write, level, WRITES[history->writer], WRITES[engine]);
    *history = (History){engine, .after_write = level + 1};
}

static void join_equal_sources(LevelBarrier* barrier) {
    uint32_t kept = 0;
    for (const VkMemoryBarrier2* mask = barrier->masks; mask < barrier->masks + barrier->count; mask++) {
        VkMemoryBarrier2 *equal = barrier->masks, *end = equal + kept;
        while (equal < end &&
               (equal->srcStageMask != mask->srcStageMask || equal->srcAccessMask != mask->srcAccessMask))
            equal++;
        if (equal == end) barrier->masks[kept++] = *mask;
        equal->dstStageMask |= mask->dstStageMask;
        equal->dstAccessMask |= mask->dstAccessMask;
    }
    barrier->count = kept;
}

LevelBarrier* raw_plan_barriers(const Op* ops, uint32_t count) {
    uint32_t levels = ops[count - 1].level + 1;
    LevelBarrier* barriers = calloc(levels, sizeof *barriers);
    History* histories = calloc(MAX_RESOURCES, sizeof *histories);
    REQUIRE(barriers && histories);
    for (const Op* op = ops; op < ops + count; op++) {
        // The other passes read what their Op does not name.
        REQUIRE(op->kind <= PASS);
        Engine engine = op->kind < DISPATCH ? COPYING : op->kind == DISPATCH ? COMPUTING : DRAWING;
        add_read(barriers, &histories[op->source], engine, op->level);
        add_write(barriers, &histories[op->target], engine, op->level);
    }
    free(histories);
    for (uint32_t level = 0; level < levels; level++) join_equal_sources(&barriers[level]);
    return barriers;
}
