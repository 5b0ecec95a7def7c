// Between command buffers, a use of one alias counts as a use of the others. These need the device's lock.
#ifndef AGFX_CORE_ALIAS_USES_H
#define AGFX_CORE_ALIAS_USES_H

#include "core/recording.h"

// Marks the aliases of a new resource, and adds it to the device's. False without memory.
bool agfx_add_placed_resource(Call call, Resource* resource);

// Before a recording is joined: adds the aliases of what it uses to its summary. False without memory.
bool agfx_add_alias_uses(agfxDevice* device, Recording* recording);

// Straight afterwards: notes which textures have lost their memory to it, and what unresolved accesses must wait for.
void agfx_displace_aliases(agfxDevice* device, const Recording* recording);

#endif
