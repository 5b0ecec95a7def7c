// The audit against a search of every pair of accesses and every chain of barriers.
#include "random/rng.h"
#include "support/check.h"
#include "sync/audit.h"

enum { PROGRAMS = 20000, NODES = 12, MAX_ACCESSES = 2 * NODES, MAX_BARRIERS = 2 * NODES, RESOURCES = 3, SIZE = 40 };

typedef struct Program {
    AuditAccess accesses[MAX_ACCESSES];
    DeclaredBarrier barriers[MAX_BARRIERS];
    uint32_t access_count, barrier_count;
} Program;

static SyncResource resources[RESOURCES];

static SyncStages some_stages(Rng* rng) {
    static const SyncStages choices[] = {STAGE_VERTEX, STAGE_FRAGMENT, STAGE_COMPUTE, STAGE_VERTEX | STAGE_FRAGMENT,
                                         STAGES_SHADER};
    return RNG_PICK(rng, choices);
}

static void generate(Program* program, uint64_t seed) {
    Rng rng = rng_from(seed);
    program->access_count = program->barrier_count = 0;
    for (uint32_t node = 0, group = 0; node < NODES; node++) {
        if (rng_below(&rng, 4) == 0) group = node;
        for (uint32_t i = rng_below(&rng, 3); i > 0; i--) {
            SyncStages after = some_stages(&rng), before = some_stages(&rng);
            program->barriers[program->barrier_count++] = (DeclaredBarrier){node, after, before};
        }
        for (uint32_t i = rng_below(&rng, 3); i > 0; i--) {
            AuditAccess* access = &program->accesses[program->access_count++];
            *access = (AuditAccess){.node = node, .group = group, .stages = some_stages(&rng)};
            access->row = access->resource = &resources[rng_below(&rng, RESOURCES)];
            access->begin = rng_below(&rng, SIZE);
            access->end = access->begin + 1 + rng_below(&rng, SIZE / 2);
            access->writes = rng_below(&rng, 2);
            access->atomic = access->writes && rng_below(&rng, 3) == 0;
            access->unordered = rng_below(&rng, access->writes ? 2 : 4) == 0;
        }
    }
}

static bool is_ordered(const Program* program, const AuditAccess* earlier, const AuditAccess* later) {
    for (SyncStages rest = earlier->stages; rest; rest &= rest - 1) {
        SyncStages stage = (SyncStages)(1u << lowest_bit(rest)), waiting = 0;
        for (const DeclaredBarrier* b = program->barriers; b < program->barriers + program->barrier_count; b++)
            if (b->next_node > earlier->node && b->next_node <= later->node && (b->after & (stage | waiting)))
                waiting |= b->before;
        if (later->stages & ~waiting) return false;
    }
    return true;
}

static bool race(const Program* program, const AuditAccess* a, const AuditAccess* b) {
    bool conflict = a->node < b->node && a->resource == b->resource && a->begin < b->end && b->begin < a->end &&
                    (a->writes || b->writes) && !(a->atomic && b->atomic) &&
                    !(a->unordered && b->unordered && a->node >= b->group);
    return conflict && !is_ordered(program, a, b);
}

// With `spanned`, the report must also leave room for the earlier access.
static bool is_reported(const Audit* audit, const AuditAccess* earlier, const AuditAccess* later, bool spanned) {
    for (uint32_t i = 0; i < audit->missing.count; i++) {
        const MissingBarrier* missing = &audit->missing.items[i];
        bool spans = missing->first_unordered <= earlier->node && earlier->node <= missing->earlier->node;
        if (missing->later->node == later->node && missing->later->resource == later->resource && (spans || !spanned))
            return true;
    }
    return false;
}

static void expect_races_reported(const Program* program, const Audit* audit, bool spanned) {
    const AuditAccess* end = program->accesses + program->access_count;
    for (const AuditAccess* later = program->accesses; later < end; later++)
        for (const AuditAccess* earlier = program->accesses; earlier < later; earlier++)
            if (race(program, earlier, later)) assert_true(is_reported(audit, earlier, later, spanned));
}

static bool is_real(const Program* program, const MissingBarrier* missing) {
    const AuditAccess* end = program->accesses + program->access_count;
    for (const AuditAccess* a = program->accesses; a < end; a++)
        for (const AuditAccess* b = program->accesses; b < end; b++)
            if (a->node == missing->earlier->node && b->node == missing->later->node &&
                a->resource == missing->later->resource && race(program, a, b))
                return true;
    return false;
}

static void every_race_is_reported_and_nothing_else(void** state) {
    (void)state;
    Allocator allocator = agfx_default_allocator();
    Audit audit = {.allocator = &allocator};
    uint32_t clean = 0;
    for (uint64_t seed = 0; seed < PROGRAMS; seed++) {
        Program program;
        generate(&program, seed);
        audit.accesses.count = 0;
        for (uint32_t i = program.access_count; i-- > 0;)
            assert_true(ARRAY_PUSH(&allocator, audit.accesses, program.accesses[i]));
        assert_true(agfx_audit(&audit, program.barriers, program.barrier_count));

        for (uint32_t i = 0; i < audit.missing.count; i++) assert_true(is_real(&program, &audit.missing.items[i]));
        expect_races_reported(&program, &audit, true);
        agfx_audit_drop_repeats(&audit);
        expect_races_reported(&program, &audit, false);
        clean += audit.missing.count == 0;
    }
    assert_in_range(clean, PROGRAMS / 20, PROGRAMS - PROGRAMS / 20);
    agfx_audit_finish(&audit);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_race_is_reported_and_nothing_else)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
