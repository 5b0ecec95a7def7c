// A Vulkan layer for tests, which makes lavapipe as poor and as awkward a device as Vulkan 1.3 and agfx-c allow.
//
// It sits below the validation layer, which then holds the library to what this one reports. It changes reports and
// not behaviour, except for the clock. Devices are created and destroyed on one thread.
//
// AGFX_PROFILE_KEEPS names what the device keeps:
//   mutable    mutable descriptors
//   uniforms   bindless uniform buffers; `few-uniforms` keeps 15 of them
//   graphics   stores from vertex and fragment shaders, wireframes, the two depth clamps, cube arrays, BC formats, and
//              storage images whose handles differ between invocations
//   gpu-work   mesh shaders, ray queries and indirect counts
//   nvidia     that vendor's id, for which the library widens its barriers
#ifndef AGFX_TESTS_PROFILE_LAYER_PROFILE_H
#define AGFX_TESTS_PROFILE_LAYER_PROFILE_H

#include <stdbool.h>

#include "layer/chain.h"

#define LENGTH(array) (sizeof(array) / sizeof *(array))
#define FIND(chain, name) find_in_chain(chain, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##name)

// clang-format off
#define NEXT_INSTANCE_FUNCTIONS(X) \
    X(CreateDevice) X(EnumerateDeviceExtensionProperties) X(GetPhysicalDeviceFeatures2) \
    X(GetPhysicalDeviceProperties2) X(GetPhysicalDeviceFormatProperties2) \
    X(GetPhysicalDeviceMemoryProperties)

#define NEXT_DEVICE_FUNCTIONS(X) \
    X(DestroyDevice) X(GetDeviceQueue) X(QueueSubmit) X(QueueSubmit2) X(QueueWaitIdle) X(CreateCommandPool) \
    X(GetQueryPoolResults) X(AllocateMemory) X(MapMemory) X(CreateImage) X(GetBufferMemoryRequirements) \
    X(GetImageMemoryRequirements) X(GetDeviceBufferMemoryRequirements) X(GetDeviceImageMemoryRequirements)
// clang-format on

typedef struct Next {
#define DECLARE(name) PFN_vk##name name;
    NEXT_INSTANCE_FUNCTIONS(DECLARE)
    NEXT_DEVICE_FUNCTIONS(DECLARE)
#undef DECLARE
} Next;

extern Next next;
extern const Hook FEATURE_HOOKS[], LIMIT_HOOKS[], MEMORY_HOOKS[], QUEUE_HOOKS[];

bool keeps(const char* name);
// For a mistake that the validation layer cannot see.
_Noreturn void object(const char* mistake);

// Gives a new device its queues.
void add_queues(VkDevice handle);

#endif
