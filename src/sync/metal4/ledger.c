#include "sync/metal4/ledger.h"

#include "base/compiler.h"

enum {
    MAX_EXACT_SPAN = 64, // Segments that one use may span and leave apart.
    MAX_EXACT_LIST = 32  // Past this length, a list stops telling aliases apart.
};

void agfx_ledger_finish(Ledger* ledger) {
    void* arrays[] = {ledger->conflicts.items,
                      (void*)ledger->uses.items,
                      ledger->accounts.items,
                      ledger->entries.items,
                      ledger->clusters.items,
                      ledger->pool.segments.items,
                      ledger->cluster_pool.segments.items};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) agfx_free(ledger->allocator, arrays[i]);
}

void agfx_ledger_open(Ledger* ledger, const Allocator* allocator, const Survey* survey, const Steps* steps) {
    ledger->allocator = ledger->pool.allocator = ledger->cluster_pool.allocator = allocator;
    ledger->survey = survey;
    ledger->steps = steps;
    ledger->next_frame = false;
    ledger->entries.count = ledger->pool.segments.count = ledger->cluster_pool.segments.count = 0;
    ledger->free_entries = ledger->conflicts.count = 0;
    memset(ledger->known, 0, sizeof ledger->known);
    memset(ledger->unresolved, 0, sizeof ledger->unresolved);
    ledger->failed = !ARRAY_RESERVE(allocator, ledger->accounts, survey->frame->resourceCount) ||
                     !ARRAY_RESERVE(allocator, ledger->clusters, survey->cluster_count) ||
                     !ARRAY_PUSH(allocator, ledger->entries, (Entry){0});
    for (uint32_t i = 0; i < survey->frame->resourceCount && !ledger->failed; i++) {
        const Surveyed* resource = &survey->resources.items[i];
        Account* account = &ledger->accounts.items[i];
        *account = (Account){0};
        if (resource->tracked && (resource->piecemeal || resource->alias))
            ledger->failed = !(account->segments = agfx_ranges_create(&ledger->pool, resource->size, 0));
    }
    for (uint32_t i = 0; i < survey->cluster_count && !ledger->failed; i++) {
        Cluster* cluster = &ledger->clusters.items[i];
        cluster->owners = agfx_ranges_create(&ledger->cluster_pool, UINT64_MAX, 0);
        cluster->overwritten = agfx_ranges_create(&ledger->cluster_pool, UINT64_MAX, 0);
        ledger->failed = !cluster->owners || !cluster->overwritten;
    }
}

// ---- Lists of entries ----

// A list's writes come first, as a read looks at nothing else. Entry zero, which ends every list, passes for a read.
static inline bool is_write(const Ledger* ledger, uint32_t entry) {
    return ledger->entries.items[entry].key.kind != ENTRY_READ;
}

static bool same_encoder(const Ledger* ledger, uint32_t a, uint32_t b) {
    return ledger->steps->items[a].encoder == ledger->steps->items[b].encoder;
}

static inline Entry* find(const Ledger* ledger, uint32_t list, EntryKey key) {
    for (; list; list = ledger->entries.items[list].next)
        if (ledger->entries.items[list].key.all == key.all) return &ledger->entries.items[list];
    return NULL;
}

// Returns a new entry with only its key set, or NULL without memory.
static inline Entry* insert(Ledger* ledger, uint32_t* link, EntryKey key) {
    if (!ledger->free_entries) {
        if ((ledger->failed |= !ARRAY_PUSH(ledger->allocator, ledger->entries, (Entry){0}))) return NULL;
        ledger->free_entries = ledger->entries.count - 1;
    }
    uint32_t index = ledger->free_entries;
    Entry* entry = &ledger->entries.items[index];
    ledger->free_entries = entry->next;
    while (key.kind == ENTRY_READ && is_write(ledger, *link)) link = &ledger->entries.items[*link].next;
    entry->key = key;
    entry->next = *link;
    *link = index;
    return entry;
}

static inline void unlink_entry(Ledger* ledger, uint32_t* link) {
    uint32_t index = *link;
    *link = ledger->entries.items[index].next;
    ledger->entries.items[index].next = ledger->free_entries;
    ledger->free_entries = index;
}

static NO_INLINE void fold(const Ledger* ledger, Entry* kept, Entry other) {
    uint32_t earlier = min_u32(kept->latest, other.latest);
    kept->latest = max_u32(kept->latest, other.latest);
    kept->oldest = min_u32(kept->oldest, other.oldest);
    kept->before = max_u32(kept->before, other.before);
    if (!same_encoder(ledger, earlier, kept->latest)) kept->before = max_u32(kept->before, earlier);
}

static void merge(Ledger* ledger, uint32_t* list, Entry entry) {
    uint32_t length = 0;
    for (uint32_t at = *list; at; at = ledger->entries.items[at].next) length++;
    if (entry.key.via && length > MAX_EXACT_LIST) entry.key.via = VIA_SEVERAL;
    Entry* alike = find(ledger, *list, entry.key);
    if (alike) fold(ledger, alike, entry);
    else if ((alike = insert(ledger, list, entry.key)))
        *alike = (Entry){entry.key, entry.latest, entry.oldest, entry.before, alike->next};
}

static void copy_list(Ledger* ledger, uint32_t* to, uint32_t from) {
    for (; from; from = ledger->entries.items[from].next) merge(ledger, to, ledger->entries.items[from]);
}

static void free_list(Ledger* ledger, uint32_t* list) {
    while (*list) unlink_entry(ledger, list);
}

// ---- The rules ----

// For each agfxSyncAccess, a bit for each EntryKind that it waits for. A plain write is behind a seen one already,
// through the read between them, whose barrier also flushed it.
static const uint8_t waits_for[] = {
    [AGFX_SYNC_ACCESS_READ] = (uint8_t)~(1 << ENTRY_READ),
    [AGFX_SYNC_ACCESS_WRITE] = 1 << ENTRY_READ | 1 << ENTRY_WRITE | 1 << ENTRY_UNORDERED,
    [AGFX_SYNC_ACCESS_READ_WRITE] = UINT8_MAX,
    [AGFX_SYNC_ACCESS_UNORDERED] = 1 << ENTRY_READ | 1 << ENTRY_WRITE | 1 << ENTRY_SEEN_WRITE};

static const uint8_t kind_of_access[] = {ENTRY_READ, ENTRY_WRITE, ENTRY_WRITE, ENTRY_UNORDERED};

static inline void judge_list(Ledger* ledger, uint32_t list, const agfxSyncUse* use, bool unresolved) {
    bool reads = use->access == AGFX_SYNC_ACCESS_READ;
    uint8_t awaited = ledger->wide_reads && use->access == AGFX_SYNC_ACCESS_WRITE ? UINT8_MAX : waits_for[use->access];
    for (; reads ? is_write(ledger, list) : list != 0; list = ledger->entries.items[list].next) {
        const Entry* entry = &ledger->entries.items[list];
        if (!ARRAY_RESERVE(ledger->allocator, ledger->conflicts, 1)) {
            ledger->failed = true;
            return;
        }
        ledger->conflicts.items[ledger->conflicts.count] = (Conflict){*entry, use, unresolved};
        ledger->conflicts.count += awaited >> entry->key.kind & 1;
    }
}

// Returns the entry, or zero.
static inline uint32_t add(Ledger* ledger, uint32_t* list, const agfxSyncUse* use) {
    if (ledger->next_frame) return 0;
    EntryKey key = {.stages = pack_stages(use->stages), .kind = kind_of_access[use->access], .queue = ledger->queue};
    Entry* alike = find(ledger, *list, key);
    if (alike) {
        alike->before = alike->latest < ledger->encoder_start ? alike->latest : alike->before;
        alike->latest = ledger->step;
    } else if ((alike = insert(ledger, list, key))) {
        alike->latest = alike->oldest = ledger->step;
        alike->before = 0;
    }
    return alike ? (uint32_t)(alike - ledger->entries.items) : 0;
}

static inline bool is_unseen_write(EntryKey key) { return key.kind == ENTRY_WRITE || key.kind == ENTRY_UNORDERED; }

static inline EntryKey as_seen(EntryKey key) {
    key.kind += ENTRY_SEEN_WRITE - ENTRY_WRITE;
    return key;
}

static inline void see_writes(Ledger* ledger, uint32_t* list) {
    for (uint32_t* link = list; is_write(ledger, *link);) {
        Entry* entry = &ledger->entries.items[*link];
        if (is_unseen_write(entry->key) && entry->latest < ledger->step) {
            Entry* alike = find(ledger, *list, as_seen(entry->key));
            if (alike) {
                fold(ledger, alike, *entry);
                unlink_entry(ledger, link);
                continue;
            }
            entry->key = as_seen(entry->key);
        }
        link = &entry->next;
    }
}

static inline uint32_t first_own_step(const Ledger* ledger, bool stores) {
    return stores ? ledger->encoder_start : ledger->step;
}

// A write replaces all that it waited for. That leaves its command's own uses, and for a store its pass's own reads,
// but for those in the fragment stage, which the store stands for.
static inline void replace(Ledger* ledger, uint32_t* link, bool stores) {
    while (*link) {
        Entry* entry = &ledger->entries.items[*link];
        if (entry->latest < first_own_step(ledger, stores) ||
            (stores && entry->key.stages == AGFX_SYNC_STAGE_FRAGMENT)) {
            unlink_entry(ledger, link);
        } else {
            entry->oldest = entry->latest;
            entry->before = 0;
            link = &entry->next;
        }
    }
}

// An unused use never happens, so even where it is heeded no chain may run through it.
static inline bool sees(const agfxSyncUse* use) { return use->access == AGFX_SYNC_ACCESS_READ && !use->unused; }
static inline bool replaces(const agfxSyncUse* use) {
    return kind_of_access[use->access] == ENTRY_WRITE && !use->unused;
}

static inline uint32_t enter_list(Ledger* ledger, uint32_t* list, const agfxSyncUse* use, bool stores) {
    if (sees(use)) see_writes(ledger, list);
    else if (replaces(use)) replace(ledger, list, stores);
    return add(ledger, list, use);
}

// ---- Segments ----

#define EACH_SEGMENT(at, pool, first, end) for (uint32_t at = first; at; (at) = ranges_next(pool, at, end))

// As ranges_select, giving each new segment its own copy of the list that it was cut from.
static uint32_t select_segments(Ledger* ledger, Account* account, uint64_t begin, uint64_t end) {
    RangePool* pool = &ledger->pool;
    uint32_t old_count = pool->segments.count, first = ranges_select(pool, &account->segments, begin, end);
    for (uint32_t i = old_count; i < pool->segments.count; i++) {
        uint32_t shared = pool->segments.items[i].tag;
        pool->segments.items[i].tag = 0;
        copy_list(ledger, &pool->segments.items[i].tag, shared);
    }
    ledger->failed |= !first;
    return first;
}

// As select_segments, but makes one of very many, so that no resource is walked piece by piece again and again.
static uint32_t select_few_segments(Ledger* ledger, Account* account, uint64_t begin, uint64_t end) {
    RangePool* pool = &ledger->pool;
    uint32_t first = select_segments(ledger, account, begin, end), span = 0;
    EACH_SEGMENT(at, pool, first, end) span++;
    if (span <= MAX_EXACT_SPAN) return first;
    EACH_SEGMENT(at, pool, pool->segments.items[first].next, end) {
        copy_list(ledger, &pool->segments.items[first].tag, pool->segments.items[at].tag);
        free_list(ledger, &pool->segments.items[at].tag);
    }
    agfx_ranges_fuse(pool, &account->segments, first, end);
    return first;
}

// ---- Aliases ----

static const Alias* alias_of(const Ledger* ledger, uint32_t resource) {
    return &ledger->survey->aliases.items[ledger->survey->resources.items[resource].alias - 1];
}

static void tag_bytes(Ledger* ledger, uint32_t* root, const Alias* alias, uint32_t tag) {
    uint32_t first = ranges_select(&ledger->cluster_pool, root, alias->begin, alias->end);
    if ((ledger->failed |= !first)) return;
    agfx_ranges_fuse(&ledger->cluster_pool, root, first, alias->end);
    ledger->cluster_pool.segments.items[first].tag = tag;
}

// Whether some byte that an entry's resource shares with another has not been overwritten since.
static bool reaches(Ledger* ledger, const Entry* entry, uint32_t resource) {
    if (entry->key.via == VIA_SEVERAL) return true;
    const Alias *a = alias_of(ledger, entry->key.via - 1), *b = alias_of(ledger, resource);
    uint64_t begin = max_u64(a->begin, b->begin), end = min_u64(a->end, b->end);
    if (a == b || begin >= end) return false;
    RangePool* pool = &ledger->cluster_pool;
    uint32_t span = 0;
    EACH_SEGMENT(at, pool, agfx_ranges_find(pool, &ledger->clusters.items[a->cluster].overwritten, begin), end) {
        if (pool->segments.items[at].tag <= entry->latest || ++span > MAX_EXACT_SPAN) return true;
    }
    return false;
}

// All that is outstanding on any part of `from`, in memory that `to` shares.
static uint32_t list_shared(Ledger* ledger, uint32_t from, uint32_t to) {
    uint64_t size = ledger->survey->resources.items[from].size;
    uint32_t list = 0, first = select_few_segments(ledger, &ledger->accounts.items[from], 0, size);
    EACH_SEGMENT(at, &ledger->pool, first, size) {
        for (uint32_t i = ledger->pool.segments.items[at].tag; i; i = ledger->entries.items[i].next) {
            Entry entry = ledger->entries.items[i];
            if (!entry.key.via) entry.key.via = from + 1;
            if (reaches(ledger, &entry, to)) merge(ledger, &list, entry);
        }
    }
    return list;
}

// Whether a list may hold the same access as an entry, perhaps since seen. If so, the entry takes on its key.
static bool still_listed(const Ledger* ledger, uint32_t list, Entry* entry) {
    bool found = false;
    for (; list; list = ledger->entries.items[list].next) {
        const Entry* listed = &ledger->entries.items[list];
        if (listed->oldest > entry->latest) continue;
        if (listed->key.via == VIA_SEVERAL || listed->key.all == entry->key.all) return true;
        if (is_unseen_write(listed->key) && as_seen(listed->key).all == entry->key.all) return true;
        found |= is_unseen_write(entry->key) && as_seen(entry->key).all == listed->key.all;
    }
    if (found) entry->key = as_seen(entry->key);
    return found;
}

// Brings a list up to date with `shared`, which is what is now outstanding on `from`.
static void inherit(Ledger* ledger, uint32_t* list, uint32_t shared, uint32_t from, uint32_t since) {
    uint32_t old = *list;
    for (*list = 0; old; unlink_entry(ledger, &old)) {
        Entry entry = ledger->entries.items[old];
        if (entry.key.via != from + 1 || still_listed(ledger, shared, &entry)) merge(ledger, list, entry);
    }
    for (; shared; shared = ledger->entries.items[shared].next) {
        Entry entry = ledger->entries.items[shared];
        if (entry.before < since) entry.before = 0;
        if (entry.latest >= since) merge(ledger, list, entry);
    }
}

static void take_over(Ledger* ledger, uint32_t from, uint32_t to) {
    Account* account = &ledger->accounts.items[to];
    uint64_t size = ledger->survey->resources.items[to].size;
    uint32_t shared = list_shared(ledger, from, to), first = select_few_segments(ledger, account, 0, size);
    EACH_SEGMENT(at, &ledger->pool, first, size) {
        inherit(ledger, &ledger->pool.segments.items[at].tag, shared, from, account->last_step);
    }
    free_list(ledger, &shared);
}

// Every part of a resource takes over from the others that last used some of its memory.
static void claim_memory(Ledger* ledger, uint32_t resource) {
    const Alias* alias = alias_of(ledger, resource);
    RangePool* pool = &ledger->cluster_pool;
    uint32_t* root = &ledger->clusters.items[alias->cluster].owners;
    EACH_SEGMENT(at, pool, agfx_ranges_find(pool, root, alias->begin), alias->end) {
        uint32_t owner = pool->segments.items[at].tag;
        if (owner && owner != resource + 1) take_over(ledger, owner - 1, resource);
    }
    tag_bytes(ledger, root, alias, resource + 1);
    ledger->accounts.items[resource].last_step = ledger->step;
}

// ---- Uses ----

static NO_INLINE void judge_segments(Ledger* ledger, const agfxSyncUse* use) {
    if (ledger->survey->resources.items[use->resource].alias) claim_memory(ledger, use->resource);
    for (Runs runs = use_runs(ledger->survey, use); runs.count--; runs.begin += runs.stride) {
        uint64_t end = runs.begin + runs.length;
        uint32_t first = select_segments(ledger, &ledger->accounts.items[use->resource], runs.begin, end);
        EACH_SEGMENT(at, &ledger->pool, first, end) judge_list(ledger, ledger->pool.segments.items[at].tag, use, false);
    }
}

// The memory is claimed again, since another use by the same command may have taken it.
static NO_INLINE void enter_segments(Ledger* ledger, const agfxSyncUse* use, bool stores) {
    const Surveyed* resource = &ledger->survey->resources.items[use->resource];
    Runs runs = use_runs(ledger->survey, use);
    if (resource->alias) {
        const Alias* alias = alias_of(ledger, use->resource);
        claim_memory(ledger, use->resource);
        if (replaces(use) && runs.length == resource->size)
            tag_bytes(ledger, &ledger->clusters.items[alias->cluster].overwritten, alias,
                      first_own_step(ledger, stores));
    }
    for (; runs.count--; runs.begin += runs.stride) {
        uint64_t end = runs.begin + runs.length;
        uint32_t first = select_few_segments(ledger, &ledger->accounts.items[use->resource], runs.begin, end);
        EACH_SEGMENT(at, &ledger->pool, first, end) {
            enter_list(ledger, &ledger->pool.segments.items[at].tag, use, stores);
        }
    }
}

// Draws often read what the one before did, and then they have nothing more to wait for.
static inline bool repeats_read(const Ledger* ledger, const Account* account, const agfxSyncUse* use) {
    return account->last_step + 1 == ledger->step && account->last_step >= ledger->encoder_start && sees(use) &&
           ledger->entries.items[account->last_read].key.stages == pack_stages(use->stages);
}

static inline void judge(Ledger* ledger, const agfxSyncUse* use) {
    if (is_unresolved(use->resource)) {
        judge_list(ledger, ledger->known[unresolved_kind(use->resource)], use, true);
        judge_list(ledger, ledger->unresolved[unresolved_kind(use->resource)], use, true);
        return;
    }
    const Account* account = &ledger->accounts.items[use->resource];
    if (account->segments) judge_segments(ledger, use);
    else if (!repeats_read(ledger, account, use)) judge_list(ledger, account->entries, use, false);
    const Surveyed* resource = &ledger->survey->resources.items[use->resource];
    if (resource->reachable) judge_list(ledger, ledger->unresolved[resource->kind], use, true);
}

static inline void enter(Ledger* ledger, const agfxSyncUse* use, bool stores) {
    Account* account = &ledger->accounts.items[use->resource];
    if (account->segments) {
        enter_segments(ledger, use, stores);
    } else if (repeats_read(ledger, account, use)) {
        account->last_step = ledger->entries.items[account->last_read].latest = ledger->step;
    } else {
        uint32_t entry = enter_list(ledger, &account->entries, use, stores);
        bool only_read = sees(use) & ((account->last_step != ledger->step) | (account->last_read != 0));
        account->last_read = only_read ? entry : 0;
        account->last_step = ledger->step;
    }
    const Surveyed* resource = &ledger->survey->resources.items[use->resource];
    if (resource->reachable) add(ledger, &ledger->known[resource->kind], use);
}

FLATTEN void agfx_ledger_judge(Ledger* ledger, const agfxSyncPass* pass, const agfxSyncCommand* work) {
    ledger->conflicts.count = ledger->uses.count = 0;
    if ((ledger->failed |= !ARRAY_RESERVE(ledger->allocator, ledger->uses, work->count))) return;
    UseRun uses = work_uses(ledger->survey->frame, work);
    for (const agfxSyncUse* use = uses.first; use != uses.end; use++) {
        if (!use_matters(ledger->survey, pass, use)) continue;
        ledger->uses.items[ledger->uses.count++] = use;
        judge(ledger, use);
    }
}

FLATTEN void agfx_ledger_enter(Ledger* ledger) {
    for (uint32_t i = 0; i < ledger->uses.count; i++) {
        const agfxSyncUse* use = ledger->uses.items[i];
        if (is_unresolved(use->resource)) add(ledger, &ledger->unresolved[unresolved_kind(use->resource)], use);
        else enter(ledger, use, false);
    }
}

void agfx_ledger_load(Ledger* ledger, const agfxSyncUse* use) {
    ledger->conflicts.count = 0;
    judge(ledger, use);
}

void agfx_ledger_store(Ledger* ledger, const agfxSyncUse* use) { enter(ledger, use, true); }
