// What touch.glsl shares with real_accesses.c. This file is both GLSL and C.
#ifndef AGFX_TESTS_API_SHADERS_TOUCH_H
#define AGFX_TESTS_API_SHADERS_TOUCH_H

#define TOUCH_GROUP_SIZE 64u

#define ON_WORDS 0u
#define ON_1D 1u
#define ON_2D 2u
#define ON_LAYERS 3u
#define ON_3D 4u

#define DO_NOTHING 0u
#define DO_READ 1u
#define DO_ATOMIC_LOAD 2u
#define DO_ADD 3u
#define DO_MAX 4u
#define DO_COMPARE_EXCHANGE 5u
#define DO_WRITE 6u
#define DO_ATOMIC_STORE 7u
#define DO_EXCHANGE 8u
#define DO_READ_IN_CALL 9u // These two only on 2D images.
#define DO_WRITE_IN_CALL 10u

#endif
