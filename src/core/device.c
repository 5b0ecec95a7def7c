#include "core/device.h"

#include "core/access_log.h"
#include "core/backends.h"
#include "core/dump.h"
#include "core/upload.h"

#include <stdlib.h>

static bool read_sync_variable(Call call) {
    static const char* const modes[] = {"automatic", "explicit", "serial", "shuffled"};
    const char* setting = getenv("AGFX_SYNC");
    if (!setting || !*setting) return true;
    size_t length = strcspn(setting, ":");
    for (uint32_t mode = 0; mode < COUNT_OF(modes); mode++) {
        if (strlen(modes[mode]) != length || memcmp(setting, modes[mode], length) != 0) continue;
        call.device->mode = (SyncMode)mode;
        if (!setting[length]) return true;
        char* end;
        call.device->shuffle_seed = (uint32_t)strtoul(setting + length + 1, &end, 10);
        if (mode == SYNC_SHUFFLED && end > setting + length + 1 && !*end) return true;
    }
    return FAIL(call, DIAG_BAD_SETTING,
                "AGFX_SYNC is \"%s\"; it takes automatic, explicit, serial, shuffled or shuffled:SEED", setting);
}

static bool read_layouts_variable(Call call) {
    const char* setting = getenv("AGFX_LAYOUTS");
    if (!setting || !*setting) return true;
    bool general = strcmp(setting, "general") == 0;
    call.device->capabilities.prefers_general_layout = general;
    return CHECK(general || strcmp(setting, "optimal") == 0, call, DIAG_BAD_SETTING,
                 "AGFX_LAYOUTS is \"%s\"; it takes general or optimal", setting);
}

// Serial mode is for ruling races out, so it uses one queue.
static bool read_queues_variable(Call call) {
    const char* setting = getenv("AGFX_QUEUES");
    bool separate = setting && strcmp(setting, "separate") == 0, shared = setting && strcmp(setting, "shared") == 0;
    Capabilities* capabilities = &call.device->capabilities;
    for (uint32_t type = 0; type < LANE_COUNT; type++) {
        if (separate) capabilities->lanes[type] = (uint8_t)type;
        if (shared || call.device->mode == SYNC_SERIAL) capabilities->lanes[type] = 0;
    }
    capabilities->limits.hasComputeQueue = (agfxBool)(capabilities->lanes[AGFX_COMMAND_QUEUE_TYPE_COMPUTE] != 0);
    capabilities->limits.hasTransferQueue = (agfxBool)(capabilities->lanes[AGFX_COMMAND_QUEUE_TYPE_TRANSFER] != 0);
    return CHECK(!setting || !*setting || separate || shared, call, DIAG_BAD_SETTING,
                 "AGFX_QUEUES is \"%s\"; it takes shared or separate", setting);
}

static bool accept_device_info(Call call, const agfxDeviceCreateInfo* info) {
    return CHECK(!info->allocate == !info->free, call, DIAG_INVALID_ARGUMENT,
                 "allocate and free must be given together") &&
           CHECK_ENUM(call, info->displayServerProtocol, AGFX_DISPLAY_SERVER_PROTOCOL_WAYLAND) &&
           CHECK_ENUM(call, info->syncMode, AGFX_SYNC_MODE_SHUFFLED) &&
           CHECK(info->maxViews <= MAX_VIEWS, call, DIAG_OVER_LIMIT, "maxViews is %u; the most is %d", info->maxViews,
                 MAX_VIEWS) &&
           CHECK_ENUM(call, info->backend, AGFX_BACKEND_METAL4) && agfx_choose_backend(call, info->backend);
}

static bool open_device(Call call, const agfxDeviceCreateInfo* info) {
    agfxDevice* device = call.device;
    device->capabilities.limits.maxViews = info->maxViews ? info->maxViews : DEFAULT_VIEWS;
    if (!read_sync_variable(call) || !device->backend->create_device(call, info) || !read_layouts_variable(call) ||
        !read_queues_variable(call) || !agfx_dump_open(call))
        return false;
    device->join.allocator = &device->allocator;
    return CHECK(
               agfx_handles_init(&device->views, &device->allocator, device->capabilities.limits.maxViews) &&
                   agfx_handles_init(&device->samplers, &device->allocator, device->capabilities.limits.maxSamplers) &&
                   agfx_handles_init(&device->structures, &device->allocator,
                                     max_u32(device->capabilities.limits.maxTopLevelStructures, 1)),
               call, DIAG_OUT_OF_MEMORY, "no host memory for the handle tables") &&
           (!device->capabilities.logs_accesses || agfx_create_blank_log(call));
}

static void free_device(agfxDevice* device) {
    Allocator allocator = device->allocator;
    if (device->dump) agfx_dump_close(CALL(device));
    agfx_memory_finish(device);
    if (device->native) device->backend->destroy_device(device);
    agfx_join_finish(&device->join);
    agfx_free(&allocator, device->placed.nodes.items);
    agfx_free(&allocator, device->neighbours.items);
    agfx_spares_finish(&device->spares, &allocator);
    agfx_handles_finish(&device->views, &allocator);
    agfx_handles_finish(&device->samplers, &allocator);
    agfx_handles_finish(&device->structures, &allocator);
    condition_finish(&device->fence_changed);
    mutex_finish(&device->lock);
    mutex_finish(&device->submit_lock);
    mutex_finish(&device->memory.lock);
    mutex_finish(&device->uploads.lock);
    agfx_free(&allocator, device);
}

static agfxDevice device_settings(const agfxDeviceCreateInfo* info) {
    Allocator given = {info->allocate, info->free, info->userData};
    return (agfxDevice){.allocator = given.allocate ? given : agfx_default_allocator(),
                        .log = info->logFunction,
                        .mode = (SyncMode)info->syncMode,
                        .shuffle_seed = info->shuffleSeed,
                        .validates = info->enableValidation != 0};
}

uint32_t agfxEnumerateAdapters(const agfxDeviceCreateInfo* createInfo, agfxAdapterInfo* adapters, uint32_t capacity) {
    agfxDeviceCreateInfo info = createInfo ? *createInfo : (agfxDeviceCreateInfo){0};
    agfxDevice unopened = device_settings(&info);
    Call call = CALL(&unopened);
    if (!accept_device_info(call, &info) || (capacity && !CHECK_POINTER(call, adapters))) return 0;
    uint32_t count = unopened.backend->list_adapters(call, adapters, capacity);
    if (unopened.native) unopened.backend->destroy_device(&unopened);
    return count;
}

agfxDevice* agfxDeviceCreate(const agfxDeviceCreateInfo* createInfo) {
    if (!CHECK_POINTER(CALL(NULL), createInfo)) return NULL;
    agfxDevice settings = device_settings(createInfo);
    if (!accept_device_info(CALL(&settings), createInfo)) return NULL;
    agfxDevice* device = agfx_allocate(&settings.allocator, sizeof *device);
    if (!CHECK(device, CALL(&settings), DIAG_OUT_OF_MEMORY, "no host memory for the device")) return NULL;

    memcpy(device, &settings, sizeof settings);
    mutex_init(&device->lock);
    mutex_init(&device->submit_lock);
    mutex_init(&device->spares.lock);
    mutex_init(&device->memory.lock);
    mutex_init(&device->uploads.lock);
    agfx_condition_init(&device->fence_changed);
    if (open_device(CALL(device), createInfo)) return device;
    free_device(device);
    return NULL;
}

void agfxDeviceDestroy(agfxDevice* device) {
    if (!device) return;
    agfx_drop_blocked_work(device);
    agfx_wait_idle(CALL(device));
    agfx_destroy_all_objects(device);
    agfx_free_spare_recordings(device);
    free_device(device);
}

void agfxDeviceGetInfo(agfxDevice* device, agfxDeviceInfo* info) {
    if (CHECK_POINTER(CALL(device), device) && CHECK_POINTER(CALL(device), info)) *info = device->capabilities.info;
}

void agfxDeviceGetLimits(agfxDevice* device, agfxDeviceLimits* limits) {
    if (CHECK_POINTER(CALL(device), device) && CHECK_POINTER(CALL(device), limits))
        *limits = device->capabilities.limits;
}

void agfxDeviceGetFormatSupport(agfxDevice* device, agfxTextureFormat format, agfxFormatSupport* support) {
    Call call = CALL(device);
    if (!CHECK_POINTER(call, device) || !CHECK_POINTER(call, support)) return;
    *support = (agfxFormatSupport){0};
    uint32_t offered = CHECK_ENUM(call, format, LAST_FORMAT) ? agfx_format_usages(device, format) : 0;
    if (!(offered & FORMAT_COPYABLE)) return;
    *support = (agfxFormatSupport){true,
                                   (agfxTextureUsage)(offered & ALL_TEXTURE_USAGES),
                                   (agfxBool)((offered & FORMAT_FILTERABLE) != 0),
                                   (agfxBool)((offered & FORMAT_BLENDABLE) != 0),
                                   format_sample_counts(device, format),
                                   agfx_format(format)->block_bytes,
                                   agfx_format(format)->block_side};
}

void agfxDeviceGetMemoryBudget(agfxDevice* device, agfxMemoryBudget* budget) {
    if (!CHECK_POINTER(CALL(device), device) || !CHECK_POINTER(CALL(device), budget)) return;
    mutex_lock(&device->memory.lock);
    *budget = device->memory.totals;
    mutex_unlock(&device->memory.lock);
    device->backend->memory_budget(device, budget);
}

void agfxDeviceSetSyncMode(agfxDevice* device, agfxSyncMode mode) {
    Call call = CALL(device);
    if (CHECK_POINTER(call, device) && CHECK_ENUM(call, mode, AGFX_SYNC_MODE_SHUFFLED)) device->mode = (SyncMode)mode;
}

agfxSyncMode agfxDeviceGetSyncMode(agfxDevice* device) {
    return CHECK_POINTER(CALL(device), device) ? (agfxSyncMode)device->mode : AGFX_SYNC_MODE_AUTOMATIC;
}

void agfxDeviceMakeResourcesResident(agfxDevice* device) { (void)CHECK_POINTER(CALL(device), device); }

void agfxDeviceWaitIdle(agfxDevice* device) {
    if (!CHECK_POINTER(CALL(device), device)) return;
    agfx_flush_uploads(CALL(device));
    agfx_wait_idle(CALL(device));
}

agfxBool agfxDeviceIsLost(agfxDevice* device) {
    return (agfxBool)(CHECK_POINTER(CALL(device), device) && atomic_load(&device->lost));
}

void agfx_lose_device(Call call, const char* cause) {
    if (!atomic_exchange(&call.device->lost, true))
        agfx_report(call, DIAG_DEVICE_LOST, "\"%s\" is lost: %s", call.device->capabilities.info.name, cause);
    condition_wake_all(&call.device->fence_changed);
}
