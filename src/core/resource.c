// What buffers and textures have in common.
#include "core/alias_uses.h"
#include "core/heap.h"

void agfx_name_resource(Resource* resource, const char* name) {
    agfx_set_name(resource->object.name, name);
    if (resource->object.device->capabilities.shows_names) resource->object.device->backend->name_resource(resource);
}

bool agfx_place_resource(Call call, Resource* resource, agfxHeap* heap, uint64_t offset) {
    agfxAllocationInfo needs;
    return !heap || (call.device->backend->measure_resource(call, resource, &needs) &&
                     agfx_place_in_heap(call, resource, heap, offset, needs));
}

void* agfx_publish_resource(Call call, Resource* resource, bool created) {
    agfx_lock(call.device);
    created = created && (!resource->heap || agfx_add_placed_resource(call, resource));
    if (created) agfx_object_enrol(&resource->object, (Object*)resource->heap);
    if (created && is_texture(resource)) agfx_join_discard(&call.device->join, &resource->sync);
    agfx_unlock(call.device);
    return created ? resource : agfx_object_publish(&resource->object, NULL, false);
}

// An unresolved read may have had a texture's layout changed by a recording that never named it.
bool agfx_detach_resource(Object* object) {
    Resource* resource = (Resource*)object;
    agfx_join_forget(&resource->sync);
    uint32_t lane = agfx_join_busy_lane(&object->device->join, &resource->sync);
    if (lane < LANE_COUNT) {
        object->references = 1;
        agfx_pin_hold(&object->device->last_running[lane]->pin, object);
        return false;
    }
    if (resource->heap) agfx_placements_remove(&object->device->placed, resource);
    return true;
}

void agfx_free_resource_memory(const Resource* resource) {
    if (!resource->heap) agfx_memory_free(resource->object.device, resource->memory);
}

bool agfx_may_destroy_resource(Call call, const Resource* resource) {
    return agfx_may_destroy(call, (const Object*)resource) &&
           CHECK(!resource->transient, call, DIAG_WRONG_OBJECT, "transient %s \"%s\" belongs to its command buffer",
                 resource->object.type->name, resource->object.name);
}
