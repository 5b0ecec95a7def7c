// The function through which a watched shader writes its log. Drivers copy it to every access, so it has one loop.
#include "reflect/watcher.h"

enum { MAX_PROBES = 64 };

typedef struct Logger {
    Watcher* watcher;
    uint32_t header, log, word_pointer, scope, zero, one;
    uint32_t cell, count, probes; // Variables. A count of 0 stands for the whole view.
} Logger;

// ---- Declarations ----

// Under Vulkan's memory model, the device's scope needs a capability.
static SpvScope widest_scope(const Module* module) {
    const Instruction* model = module->instructions;
    while (model->opcode != SpvOpMemoryModel) model++;
    return model->words[2] == SpvMemoryModelVulkan ? SpvScopeQueueFamily : SpvScopeDevice;
}

#define DECORATE(...) INSERT(watcher->editor, watcher->editor->first_annotation, __VA_ARGS__)

static uint32_t declare_words(Watcher* watcher, uint32_t binding) {
    uint32_t array = new_id(watcher->editor), block = new_id(watcher->editor);
    uint32_t pointer = new_id(watcher->editor), variable = new_id(watcher->editor);
    DECORATE(SpvOpDecorate, array, SpvDecorationArrayStride, sizeof(uint32_t));
    DECORATE(SpvOpDecorate, block, SpvDecorationBlock);
    DECORATE(SpvOpMemberDecorate, block, 0, SpvDecorationOffset, 0);
    if (binding == WATCH_HEADER_BINDING) DECORATE(SpvOpMemberDecorate, block, 0, SpvDecorationNonWritable);
    DECORATE(SpvOpDecorate, variable, SpvDecorationDescriptorSet, WATCH_SET);
    DECORATE(SpvOpDecorate, variable, SpvDecorationBinding, binding);
    DECLARE(SpvOpTypeRuntimeArray, array, watcher->word_type);
    DECLARE(SpvOpTypeStruct, block, array);
    DECLARE(SpvOpTypePointer, pointer, SpvStorageClassStorageBuffer, block);
    DECLARE(SpvOpVariable, pointer, variable, SpvStorageClassStorageBuffer);
    return variable;
}

// ---- Statements ----

// Returns the label that ends it.
static uint32_t begin_if(Watcher* watcher, uint32_t condition) {
    uint32_t body = new_id(watcher->editor), end = new_id(watcher->editor);
    EMIT(SpvOpSelectionMerge, end, SpvSelectionControlDontFlattenMask);
    EMIT(SpvOpBranchConditional, condition, body, end);
    EMIT(SpvOpLabel, body);
    return end;
}

static void go_to(Watcher* watcher, uint32_t label) {
    EMIT(SpvOpBranch, label);
    EMIT(SpvOpLabel, label);
}

static uint32_t word_at(const Logger* logger, uint32_t buffer, uint32_t index) {
    Watcher* watcher = logger->watcher;
    return COMPUTE(SpvOpAccessChain, logger->word_pointer, buffer, logger->zero, index);
}

static uint32_t load_header(const Logger* logger, uint32_t word) {
    Watcher* watcher = logger->watcher;
    return WORD_OP(Load, word_at(logger, logger->header, constant(watcher, word)));
}

// Nearly all accesses find their bits set, and a load is far cheaper than a change.
static void set_bits(const Logger* logger, uint32_t index, uint32_t bits) {
    Watcher* watcher = logger->watcher;
    uint32_t word = word_at(logger, logger->log, index);
    uint32_t present = WORD_OP(BitwiseAnd, WORD_OP(AtomicLoad, word, logger->scope, logger->zero), bits);
    uint32_t end = begin_if(watcher, BOOL_OP(INotEqual, present, bits));
    WORD_OP(AtomicOr, word, logger->scope, logger->zero, bits);
    go_to(watcher, end);
}

// Whether the word holds `key` afterwards. It is left alone unless `wanted`.
static uint32_t claim(const Logger* logger, uint32_t index, uint32_t key, uint32_t wanted) {
    Watcher* watcher = logger->watcher;
    uint32_t word = word_at(logger, logger->log, index), relaxed = logger->zero, start = new_id(watcher->editor);
    go_to(watcher, start);
    uint32_t seen = WORD_OP(AtomicLoad, word, logger->scope, relaxed);
    uint32_t end = begin_if(watcher, BOOL_OP(LogicalAnd, wanted, BOOL_OP(IEqual, seen, logger->zero)));
    uint32_t exchange = new_id(watcher->editor);
    go_to(watcher, exchange);
    uint32_t old = WORD_OP(AtomicCompareExchange, word, logger->scope, relaxed, relaxed, key, logger->zero);
    uint32_t left = WORD_OP(Select, BOOL_OP(IEqual, old, logger->zero), key, old);
    go_to(watcher, end);
    return BOOL_OP(LogicalAnd, wanted, BOOL_OP(IEqual, WORD_OP(Phi, seen, start, left, exchange), key));
}

// ---- The function ----

// Each probe hashes afresh, so full places do not cluster.
static uint32_t hash(Watcher* watcher, const uint32_t key[KEY_WORDS], uint32_t probes) {
    uint32_t factor = constant(watcher, 0x9e3779b1), shift = constant(watcher, 15);
    uint32_t sum = WORD_OP(IMul, probes, factor);
    for (uint32_t i = 0; i < KEY_WORDS; i++) {
        sum = WORD_OP(IMul, WORD_OP(IAdd, sum, key[i]), factor);
        sum = WORD_OP(BitwiseXor, sum, WORD_OP(ShiftRightLogical, sum, shift));
    }
    return sum;
}

static uint32_t find_record(const Logger* logger, uint32_t is_whole, uint32_t hashed) {
    Watcher* watcher = logger->watcher;
    uint32_t views = load_header(logger, HEADER_VIEW_RECORDS), key_words = constant(watcher, KEY_WORDS);
    uint32_t records = WORD_OP(Select, is_whole, views, load_header(logger, HEADER_PAGE_RECORDS));
    uint32_t stride = WORD_OP(Select, is_whole, key_words, constant(watcher, PAGE_RECORD_WORDS));
    uint32_t table = WORD_OP(Select, is_whole, logger->zero, WORD_OP(IMul, views, key_words));
    uint32_t offset = WORD_OP(IMul, WORD_OP(UMod, hashed, records), stride);
    return WORD_OP(IAdd, WORD_OP(IAdd, table, constant(watcher, LOG_TABLES)), offset);
}

// Takes as many cells as share a word of the page.
static void mark_cells(const Logger* logger, uint32_t record, uint32_t cell, uint32_t count) {
    Watcher* watcher = logger->watcher;
    uint32_t side = constant(watcher, PAGE_SIDE);
    uint32_t bit = WORD_OP(UMod, cell, side), room = WORD_OP(ISub, side, bit);
    uint32_t taken = WORD_OP(Select, BOOL_OP(ULessThan, count, room), count, room);
    uint32_t ones = WORD_OP(ShiftRightLogical, constant(watcher, UINT32_MAX), WORD_OP(ISub, side, taken));
    uint32_t word = WORD_OP(IAdd, WORD_OP(UMod, WORD_OP(UDiv, cell, side), side), constant(watcher, KEY_WORDS));
    set_bits(logger, WORD_OP(IAdd, record, word), WORD_OP(ShiftLeftLogical, ones, bit));
    EMIT(SpvOpStore, logger->cell, WORD_OP(IAdd, cell, taken));
    EMIT(SpvOpStore, logger->count, WORD_OP(ISub, count, taken));
}

// Tries one record. Returns whether there is more to do.
static uint32_t probe(const Logger* logger, uint32_t who, uint32_t handle, uint32_t place) {
    Watcher* watcher = logger->watcher;
    uint32_t cell = WORD_OP(Load, logger->cell), count = WORD_OP(Load, logger->count);
    uint32_t probes = WORD_OP(Load, logger->probes);
    uint32_t is_whole = BOOL_OP(IEqual, count, logger->zero), has_cells = BOOL_OP(LogicalNot, is_whole);
    uint32_t page = WORD_OP(UDiv, cell, constant(watcher, PAGE_CELLS));
    page = WORD_OP(IAdd, page, WORD_OP(CompositeExtract, place, PLACE_SLICE));
    uint32_t key[KEY_WORDS] = {[KEY_WHO] = who};
    key[KEY_VIEW] = WORD_OP(Select, is_whole, handle, WORD_OP(CompositeExtract, place, PLACE_VIEW));
    key[KEY_PAGE] = WORD_OP(IAdd, WORD_OP(Select, is_whole, logger->zero, page), logger->one);

    uint32_t record = find_record(logger, is_whole, hash(watcher, key, probes));
    uint32_t is_ours = BOOL_OP(IEqual, who, who);
    for (uint32_t i = 0; i < KEY_WORDS; i++)
        is_ours = claim(logger, WORD_OP(IAdd, record, constant(watcher, i)), key[i], is_ours);
    uint32_t end = begin_if(watcher, BOOL_OP(LogicalAnd, is_ours, has_cells));
    mark_cells(logger, record, cell, count);
    go_to(watcher, end);

    probes = WORD_OP(Select, is_ours, logger->zero, WORD_OP(IAdd, probes, logger->one));
    uint32_t most_probes = constant(watcher, MAX_PROBES), is_full = BOOL_OP(IEqual, probes, most_probes);
    EMIT(SpvOpStore, logger->probes, WORD_OP(UMod, probes, most_probes));
    end = begin_if(watcher, is_full);
    uint32_t flag = constant(watcher, LOG_VIEWS_OVERFLOWED);
    flag = WORD_OP(Select, is_whole, flag, constant(watcher, LOG_PAGES_OVERFLOWED));
    EMIT(SpvOpAtomicStore, word_at(logger, logger->log, flag), logger->scope, logger->zero, logger->one);
    EMIT(SpvOpStore, logger->count, logger->zero);
    go_to(watcher, end);

    uint32_t has_more = BOOL_OP(INotEqual, WORD_OP(Load, logger->count), logger->zero);
    uint32_t tries_again = BOOL_OP(LogicalOr, has_cells, BOOL_OP(LogicalNot, is_full));
    return BOOL_OP(Select, is_ours, has_more, tries_again);
}

// 0 if the node or the view has no use for them.
static uint32_t wanted_cells(const Logger* logger, uint32_t handle, uint32_t access) {
    Watcher* watcher = logger->watcher;
    uint32_t width = constant(watcher, 32);
    uint32_t index = WORD_OP(IAdd, WORD_OP(UDiv, handle, width), constant(watcher, LOG_WHOLE_VIEWS));
    uint32_t bits = WORD_OP(Load, word_at(logger, logger->log, index));
    uint32_t bit = WORD_OP(BitwiseAnd, WORD_OP(ShiftRightLogical, bits, WORD_OP(UMod, handle, width)), logger->one);
    uint32_t has_pages = BOOL_OP(INotEqual, load_header(logger, HEADER_PAGE_RECORDS), logger->zero);
    uint32_t is_wanted = BOOL_OP(LogicalAnd, has_pages, BOOL_OP(IEqual, bit, logger->zero));
    uint32_t count = WORD_OP(ShiftRightLogical, access, constant(watcher, WATCH_TAG_BITS));
    return WORD_OP(Select, is_wanted, count, logger->zero);
}

static void log_place(const Logger* logger, uint32_t place) {
    Watcher* watcher = logger->watcher;
    uint32_t node = load_header(logger, HEADER_NODE), view = WORD_OP(CompositeExtract, place, PLACE_VIEW);
    uint32_t handle = WORD_OP(UMod, view, constant(watcher, 1 << WATCH_HANDLE_BITS));
    uint32_t logs = BOOL_OP(INotEqual, node, logger->zero);
    uint32_t end = begin_if(watcher, BOOL_OP(LogicalAnd, logs, BOOL_OP(INotEqual, handle, logger->zero)));
    uint32_t access = WORD_OP(CompositeExtract, place, PLACE_ACCESS), tags = constant(watcher, 1 << WATCH_TAG_BITS);
    uint32_t who = WORD_OP(IMul, node, tags);
    who = WORD_OP(IAdd, who, WORD_OP(UMod, access, tags));
    EMIT(SpvOpStore, logger->cell, WORD_OP(CompositeExtract, place, PLACE_CELL));
    EMIT(SpvOpStore, logger->count, wanted_cells(logger, handle, access));
    EMIT(SpvOpStore, logger->probes, logger->zero);

    uint32_t loop = new_id(watcher->editor), next = new_id(watcher->editor), done = new_id(watcher->editor);
    go_to(watcher, loop);
    EMIT(SpvOpLoopMerge, done, next, SpvLoopControlDontUnrollMask);
    go_to(watcher, new_id(watcher->editor));
    uint32_t goes_on = probe(logger, who, handle, place);
    go_to(watcher, next);
    EMIT(SpvOpBranchConditional, goes_on, loop, done);
    EMIT(SpvOpLabel, done);
    go_to(watcher, end);
}

void agfx_watch_define_logger(Watcher* watcher) {
    Editor* editor = watcher->editor;
    Logger logger = {watcher, .word_pointer = new_id(editor)};
    logger.header = declare_words(watcher, WATCH_HEADER_BINDING);
    logger.log = declare_words(watcher, WATCH_LOG_BINDING);
    logger.scope = constant(watcher, widest_scope(&editor->module));
    logger.zero = constant(watcher, 0);
    logger.one = constant(watcher, 1);
    uint32_t local = new_id(editor);
    DECLARE(SpvOpTypePointer, local, SpvStorageClassFunction, watcher->word_type);
    DECLARE(SpvOpTypePointer, logger.word_pointer, SpvStorageClassStorageBuffer, watcher->word_type);
    uint32_t signature = agfx_spirv_unique_type(editor, SpvOpTypeFunction, 2, watcher->void_type, watcher->place_type);

    watcher->before = end_of(&editor->module);
    EMIT(SpvOpFunction, watcher->void_type, watcher->logger, SpvFunctionControlMaskNone, signature);
    uint32_t place = COMPUTE(SpvOpFunctionParameter, watcher->place_type);
    EMIT(SpvOpLabel, new_id(editor));
    logger.cell = COMPUTE(SpvOpVariable, local, SpvStorageClassFunction);
    logger.count = COMPUTE(SpvOpVariable, local, SpvStorageClassFunction);
    logger.probes = COMPUTE(SpvOpVariable, local, SpvStorageClassFunction);
    log_place(&logger, place);
    EMIT(SpvOpReturn);
    EMIT(SpvOpFunctionEnd);
}
