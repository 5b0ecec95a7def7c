// The Vulkan backend's table, and the life of its device.
#include "backend/vulkan/vulkan.h"

void agfx_vk_report(Call call, VkResult result, const char* what, const char* name) {
    switch (result) {
    case VK_ERROR_DEVICE_LOST: agfx_lose_device(call, "the driver said so"); break;
    case VK_ERROR_OUT_OF_HOST_MEMORY:
        agfx_report(call, DIAG_OUT_OF_MEMORY, "no host memory for %s \"%s\"", what, name);
        break;
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
        agfx_report(call, DIAG_OUT_OF_DEVICE_MEMORY, "no device memory for %s \"%s\"", what, name);
        break;
    case VK_ERROR_NATIVE_WINDOW_IN_USE_KHR:
        agfx_report(call, DIAG_NO_SURFACE, "the window of %s \"%s\" already has a swap chain", what, name);
        break;
    default: agfx_report(call, DIAG_DRIVER_ERROR, "VkResult %d for %s \"%s\"", result, what, name);
    }
}

static Vulkan* load_vulkan(Call call, agfxDisplayServerProtocol protocol) {
    Vulkan* vk = call.device->native = agfx_allocate_zeroed(&call.device->allocator, sizeof *vk);
    if (!CHECK(vk, call, DIAG_OUT_OF_MEMORY, "no host memory for the device")) return NULL;
    mutex_init(&vk->queue_lock);
    vk->owner = call.device;
    vk->protocol = protocol;
    return agfx_vk_create_instance(call, vk) ? vk : NULL;
}

static bool create_device(Call call, const agfxDeviceCreateInfo* info) {
    Vulkan* vk = load_vulkan(call, info->displayServerProtocol);
    bool created = vk && agfx_vk_open_adapter(call, vk, info->adapter);
    for (uint32_t lane = 0; created && lane < LANE_COUNT; lane++)
        created = (vk->lanes[lane].timeline = agfx_vk_create_timeline(call, 0)) != NULL;
    return created && agfx_vk_create_heaps(call, vk);
}

static uint32_t list_adapters(Call call, agfxAdapterInfo* adapters, uint32_t capacity) {
    return load_vulkan(call, AGFX_DISPLAY_SERVER_PROTOCOL_X11) ? agfx_vk_list_adapters(call, adapters, capacity) : 0;
}

static void destroy_device(agfxDevice* device) {
    Vulkan* vk = device->native;
    if (vk->device) {
        // A driver may still hold a timeline that a finished submission waited for.
        if (vk->lanes[0].timeline) agfx_vk_drain(device);
        agfx_vk_destroy_heaps(vk);
        for (uint32_t lane = 0; lane < LANE_COUNT; lane++)
            vk->DestroySemaphore(vk->device, vk->lanes[lane].timeline, NULL);
        vk->DestroyDevice(vk->device, NULL);
    }
    agfx_vk_destroy_instance(vk);
    mutex_finish(&vk->queue_lock);
    agfx_free(&device->allocator, vk);
}

const Backend* agfx_vulkan_backend(void) {
    // In the table's order, so that a missing entry fails the build.
    static const Backend backend = {
        create_device,
        list_adapters,
        destroy_device,
        agfx_vk_sample_counts,
        agfx_vk_memory_budget,
        agfx_vk_name_resource,
        agfx_vk_allocate_block,
        agfx_vk_free_block,
        agfx_vk_choose_heap_pool,
        agfx_vk_measure_resource,
        agfx_vk_create_buffer,
        agfx_vk_destroy_buffer,
        agfx_vk_create_texture,
        agfx_vk_destroy_texture,
        agfx_vk_create_texture_view,
        agfx_vk_destroy_texture_view,
        agfx_vk_create_buffer_view,
        agfx_vk_create_sampler,
        agfx_vk_destroy_sampler,
        agfx_vk_create_module,
        agfx_vk_destroy_module,
        agfx_vk_create_render_pipeline,
        agfx_vk_create_compute_pipeline,
        agfx_vk_destroy_pipeline,
        agfx_vk_read_pipeline_cache,
        agfx_vk_measure_structure,
        agfx_vk_create_structure,
        agfx_vk_destroy_structure,
        agfx_vk_write_instance,
        agfx_vk_create_recording,
        agfx_vk_destroy_recording,
        agfx_vk_encode,
        agfx_vk_read_query,
        agfx_vk_encode_prologue,
        agfx_vk_submit,
        agfx_vk_wait,
        agfx_vk_signal_semaphore,
        agfx_vk_semaphore_value,
        agfx_vk_destroy_semaphore,
        agfx_vk_drain,
        agfx_vk_create_window,
        agfx_vk_destroy_window,
        agfx_vk_open_surface,
        agfx_vk_close_surface,
        agfx_vk_query_surface,
        agfx_vk_create_window_images,
        agfx_vk_set_hdr_metadata,
        agfx_vk_acquire,
        agfx_vk_await_turn,
        agfx_vk_present,
        agfx_vk_wait_for_display,
    };
    return &backend;
}
