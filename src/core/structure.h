// Acceleration structures.
#ifndef AGFX_CORE_STRUCTURE_H
#define AGFX_CORE_STRUCTURE_H

#include "core/resources.h"

enum { INSTANCE_BYTES = 64, NEVER_BUILT = INT32_MAX };

// A geometry with its defaults worked out. Its buffers are only watched, as a program may free them after the build.
typedef struct Geometry {
    bool boxes, opaque;
    agfxBuffer *data, *indices; // Vertices or boxes. Triangles need no indices.
    uint64_t data_offset, data_size, index_offset, index_bytes;
    uint32_t stride, vertex_count, primitive_count;
} Geometry;

struct agfxAccelerationStructure {
    Resource base; // Its parent is the buffer that it is stored in, if any.
    bool top_level, allows_update, compacted;
    ARRAY(Geometry) geometries;
    ARRAY(agfxAccelerationStructureInstance) instances; // Their bottom levels are only watched too.
    uint32_t max_instances;
    // As of the latest build or copy recorded. A refit must describe what the contents were built from.
    _Atomic uint32_t built_instances;
    _Atomic bool holds_unlike_copy;
    _Atomic bool is_filled;     // Some command that gives it contents has been recorded.
    _Atomic bool is_submitted;  // One has also been submitted.
    ARRAY(uint64_t) built_from; // The births of a top level's bottom levels, in order; see traced_levels.h.
    uint32_t handle;
    uint64_t size, address;
    agfxAccelerationStructureSizes scratch;
};

static inline const char* structure_name(const agfxAccelerationStructure* structure) {
    return structure->base.object.name;
}

#endif
