// Runs a program on the CPU, one command after another.
#ifndef AGFX_TESTS_RANDOM_REFERENCE_H
#define AGFX_TESTS_RANDOM_REFERENCE_H

#include "random/program.h"

void run_reference(const Program* program, Memory* memory);

// Which words of each of its regions a command's shaders really read or write.
typedef struct Touches {
    bool words[MAX_COMMANDS][NO_SHADER_PART][MAX_RESOURCE_WORDS];
} Touches;

void find_touches(const Program* program, Touches* touches);

#endif
