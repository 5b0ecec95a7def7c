// ROUNDS is the name of one of the macros below, and sets the length of the code. A round mixes `i` into `word`.
#include "heap.glsl"

// The pipeline benchmark replaces this number, so that no cache has seen the shader.
const uint FACTOR = 0x5eed1e55u;

#define ONE word = word * FACTOR + (buffers[c.source].words[(word + i) & 4095u] >> 3);
#define TEN ONE ONE ONE ONE ONE ONE ONE ONE ONE ONE
#define HUNDRED TEN TEN TEN TEN TEN TEN TEN TEN TEN TEN
