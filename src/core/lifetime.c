#include "core/lifetime.h"

#include "core/recording.h"

enum { DEATHS_PER_POLL = 64 };

void agfx_set_name(char name[NAME_SIZE], const char* text) {
    if (!text) text = "unnamed";
    size_t length = strnlen(text, NAME_SIZE - 1);
    copy_few_bytes(name, text, length);
    name[length] = '\0';
}

void agfx_report_object(Call call, const Object* object, const char* parameter) {
    if (!object) agfx_report(call, DIAG_NULL_ARGUMENT, "%s is NULL", parameter);
    else
        agfx_report(call, DIAG_WRONG_OBJECT, "%s \"%s\" %s", object->type->name, object->name,
                    object->death ? "has been destroyed" : "belongs to another device");
}

void* agfx_object_allocate(Call call, const ObjectType* type, const char* name) {
    Object* object = agfx_spares_take(&call.device->spares, &call.device->allocator, type->size);
    if (!object) {
        agfx_report(call, DIAG_OUT_OF_MEMORY, "no host memory for %s \"%s\"", type->name, name ? name : "unnamed");
        return NULL;
    }
    object->device = call.device;
    object->type = type;
    object->references = 1;
    atomic_init(&object->watchers, 1);
    agfx_set_name(object->name, name);
    return object;
}

void agfx_object_unwatch(Object* object) {
    if (object->watchers > 1 && --object->watchers > 0) return;
    agfxDevice* device = object->device;
    if (object->lingers || (device->validates && object->death)) {
        Lingering* ring = &device->lingering[object->lingers];
        object = atomic_exchange(&ring->objects[ring->count++ % MAX_LINGERING], object);
    }
    // With validation nothing is reused, so that a memory checker sees a use that comes too late for the ring.
    if (object && !device->validates) agfx_spares_give(&device->spares, &device->allocator, object, object->type->size);
    else agfx_free(&device->allocator, object);
}

static void free_object(Object* object) {
    if (object->type->finish) object->type->finish(object);
    agfx_object_unwatch(object);
}

// Only the lock's holder writes the epoch, so this needs no atomic addition.
static uint64_t next_epoch(agfxDevice* device) {
    uint64_t epoch = atomic_load_explicit(&device->epoch, memory_order_relaxed) + 1;
    atomic_store_explicit(&device->epoch, epoch, memory_order_release);
    return epoch;
}

void agfx_object_enrol(Object* object, Object* parent) {
    agfxDevice* device = object->device;
    object->birth = next_epoch(device);
    object->parent = parent;
    if (parent) parent->references++;
    object->older = device->newest_object;
    if (object->older) object->older->newer = object;
    device->newest_object = object;
}

void* agfx_object_publish(Object* object, Object* parent, bool created) {
    if (!created) {
        free_object(object);
        return NULL;
    }
    agfx_lock(object->device);
    agfx_object_enrol(object, parent);
    agfx_unlock(object->device);
    return object;
}

void agfx_object_release(Object* object) {
    for (; object && --object->references == 0; object = object->parent) {
        agfxDevice* device = object->device;
        if (object->type->detach && !object->type->detach(object)) return;
        if (object->older) object->older->newer = object->newer;
        *(object->newer ? &object->newer->older : &device->newest_object) = object->older;
        // First in, first out: a child is freed before its parent.
        object->next_waiting = NULL;
        *(device->first_dead ? &device->last_dead->next_waiting : &device->first_dead) = object;
        device->last_dead = object;
    }
}

void agfx_pin_hold(Pin* pin, Object* object) {
    object->next_waiting = pin->waiting;
    pin->waiting = object;
}

// The newest pin is tried first because it usually ends last, so the object seldom has to move again.
static void hold_or_release(Object* object, Pin* newest) {
    for (Pin* pin = object->type->used_by_gpu ? newest : NULL; pin; pin = pin->older) {
        if (pin->since < object->death && object->birth <= atomic_load(&pin->horizon)) {
            agfx_pin_hold(pin, object);
            return;
        }
    }
    agfx_object_release(object);
}

void agfx_object_retire(Object* object) {
    object->death = next_epoch(object->device);
    hold_or_release(object, object->device->newest_pin);
}

void agfx_retire_if_live(Object* object) {
    if (object && !object->death) agfx_object_retire(object);
}

bool agfx_may_destroy(Call call, const Object* object) {
    if (!object) return false;
    Call to_owner = {object->device, call.function};
    return CHECK(call.device, to_owner, DIAG_NULL_ARGUMENT, "device is NULL") && CHECK_OBJECT(call, object);
}

void agfx_object_destroy(Call call, Object* object) {
    if (!agfx_may_destroy(call, object)) return;
    agfx_lock(call.device);
    agfx_object_retire(object);
    // A program that neither submits nor waits must not pile objects up behind work that has finished.
    if (++call.device->deaths % DEATHS_PER_POLL == 0) agfx_poll(call);
    agfx_unlock(call.device);
}

void agfx_pin_begin(agfxDevice* device, Pin* pin) {
    pin->since = atomic_load_explicit(&device->epoch, memory_order_relaxed);
    atomic_store(&pin->horizon, pin->since);
    pin->newer = NULL;
    pin->older = device->newest_pin;
    if (pin->older) pin->older->newer = pin;
    device->newest_pin = pin;
}

// Newer pins have already let its objects pass. It leaves the list last, since a release may end an older one.
void agfx_pin_end(agfxDevice* device, Pin* pin) {
    while (pin->waiting) {
        Object* object = pin->waiting;
        pin->waiting = object->next_waiting;
        hold_or_release(object, pin->older);
    }
    if (pin->older) pin->older->newer = pin->newer;
    *(pin->newer ? &pin->newer->older : &device->newest_pin) = pin->older;
}

void agfx_lock(agfxDevice* device) { mutex_lock(&device->lock); }

void agfx_unlock(agfxDevice* device) {
    Object* dead = device->first_dead;
    device->first_dead = NULL;
    mutex_unlock(&device->lock);
    while (dead) {
        Object* next = dead->next_waiting;
        free_object(dead);
        dead = next;
    }
}

// Nothing is freed until the unlock, so the list can be walked while it shrinks.
void agfx_destroy_all_objects(agfxDevice* device) {
    agfx_lock(device);
    for (Object* object = device->newest_object; object; object = object->older) agfx_retire_if_live(object);
    agfx_unlock(device);
    for (uint32_t i = 0; i < 2 * MAX_LINGERING; i++)
        agfx_free(&device->allocator, device->lingering[i % 2].objects[i / 2]);
}
