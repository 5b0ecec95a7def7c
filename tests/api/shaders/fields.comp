// Writes one field of a record, chosen by `source`; or the byte at `value`. real_accesses.c lists where they lie.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_8bit_storage : require
#include "heap.glsl"
#include "grid.glsl"
#include "kernel.glsl"

struct Pair {
    vec3 position;
    uint tail[9];
};

RESOURCE_HEAP layout(scalar) buffer Record {
    layout(offset = 1000) Pair pairs[2];
    mat3x2 columns;
    layout(row_major) mat3x2 rows;
} records[];
RESOURCE_HEAP buffer Bytes { uint8_t bytes[]; } byte_targets[];

#define RECORD records[kernel.target]

void main() {
    uint one = kernel.value;
    switch (kernel.source) {
    case 0: byte_targets[kernel.target].bytes[kernel.value] = uint8_t(1); break;
    case 1: RECORD.pairs[0] = Pair(vec3(0), uint[](0, 0, 0, 0, 0, 0, 0, 0, 0)); break;
    case 2: RECORD.pairs[one].position = vec3(0); break;
    case 3: RECORD.pairs[one].position.z = 0; break;
    case 4: RECORD.pairs[one].tail[one + 1] = 0; break;
    case 5: RECORD.columns = mat3x2(0); break;
    case 6: RECORD.columns[one] = vec2(0); break;
    case 7: RECORD.columns[2][one] = 0; break;
    case 8: RECORD.rows = mat3x2(0); break;
    case 9: RECORD.rows[2][0] = 0; break;
    case 10: RECORD.rows[0][one] = 0; break;
    case 11: RECORD.rows[one] = vec2(0); break;
    }
}
