// Reports the barriers that a program in explicit mode left out.
//
// A command buffer is judged when it ends, by all that its shaders may access. Where they can log what they really do
// (access_log.h), a hazard with a shader in it is only a suspect. Those nodes then log, and are judged once they have
// run.
#ifndef AGFX_CORE_MISSING_BARRIERS_H
#define AGFX_CORE_MISSING_BARRIERS_H

#include "core/command_buffer.h"

// For a transient that has just been lent. Without memory, it fails the recording.
void agfx_keep_loan_name(Call call, agfxCommandBuffer* buffer, const Resource* resource);

// Before the commands are encoded. Gives the recording a log if it has suspects. Reports its failure.
bool agfx_audit_commands(Call call, agfxCommandBuffer* buffer);

// For a finished recording that `awaits_audit`. Needs the lock.
void agfx_audit_log(Call call, Recording* recording);

#endif
