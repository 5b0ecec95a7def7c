// When objects die.
//
// Recording a command touches no reference count. Instead each recording pins the span of the device's epoch in which
// it was made, and a destroyed object waits for the pins whose span its own life overlaps. That also covers the views
// that a shader reaches through unresolved handles, which nothing could have counted.
#ifndef AGFX_CORE_LIFETIME_H
#define AGFX_CORE_LIFETIME_H

#include "core/diagnostics.h"

#include <stdatomic.h>
#include <stddef.h>

enum { NAME_SIZE = 64, MAX_LINGERING = 64 };

typedef struct Object Object;

typedef struct ObjectType {
    const char* name;
    size_t size;
    bool used_by_gpu;
    // Optional; called under the device's lock when the last reference goes. False: it gave itself to a pin instead.
    bool (*detach)(Object* object);
    // Optional; called with no lock held. It must take an object whose creation failed half way.
    void (*finish)(Object* object);
} ObjectType;

// The first member of every object.
struct Object {
    agfxDevice* device;
    const ObjectType* type;
    void* native;   // The backend's.
    Object* parent; // Lives at least as long.
    Object *older, *newer;
    Object* next_waiting;
    uint64_t birth, death; // Epochs. `death` is 0 until the program destroys it.
    uint32_t references;
    _Atomic uint32_t watchers; // Itself, and those that keep only its struct alive.
    bool lingers; // Even without validation: the program never destroys it, and may not know that it has gone.
    char name[NAME_SIZE];
};

// The structs of the objects freed last, kept so that using one is reported instead of crashing.
typedef struct Lingering {
    _Atomic(Object*) objects[MAX_LINGERING];
    _Atomic uint32_t count;
} Lingering;

typedef struct Pin {
    struct Pin *older, *newer;
    uint64_t since;
    _Atomic uint64_t horizon; // The recording names no object born after this.
    Object* waiting;
} Pin;

// Zeroed, with one reference and not yet known to the device. Reports and returns NULL without memory.
void* agfx_object_allocate(Call call, const ObjectType* type, const char* name);

// Ends a creation: enrols the object and returns it if `created`, else frees it and returns NULL.
void* agfx_object_publish(Object* object, Object* parent, bool created);

// The checks of a destroy entry point, and the whole of one. NULL is silently skipped, as free() skips it.
bool agfx_may_destroy(Call call, const Object* object);
void agfx_object_destroy(Call call, Object* object);

// Keeps a live object's struct, so that `death` can be read later, but not its memory on the GPU.
static inline void object_watch(Object* object) { object->watchers++; }
void agfx_object_unwatch(Object* object);

void agfx_set_name(char name[NAME_SIZE], const char* text);

// Reports why CHECK_OBJECT failed.
void agfx_report_object(Call call, const Object* object, const char* parameter);

static inline bool check_object(Call call, const Object* object, const char* parameter) {
    if (object && object->device == call.device && !object->death) return true;
    agfx_report_object(call, object, parameter);
    return false;
}

#define CHECK_OBJECT(call, pointer) check_object(call, (const Object*)(pointer), #pointer)

// For an entry point that learns its device from the object.
#define CALL_ON(pointer) CALL((pointer) ? ((const Object*)(pointer))->device : NULL)

// Unlocking frees the objects that died under the lock, since drivers are slow to destroy.
void agfx_lock(agfxDevice* device);
void agfx_unlock(agfxDevice* device);

// These need the lock.
void agfx_object_enrol(Object* object, Object* parent);
void agfx_object_retire(Object* object);
void agfx_retire_if_live(Object* object); // It may be NULL, or retired already as its device is destroyed.
void agfx_object_release(Object* object);
void agfx_pin_hold(Pin* pin, Object* object);
void agfx_pin_begin(agfxDevice* device, Pin* pin);
void agfx_pin_end(agfxDevice* device, Pin* pin);

// Frees what the program left alive. The GPU must be idle.
void agfx_destroy_all_objects(agfxDevice* device);

#endif
