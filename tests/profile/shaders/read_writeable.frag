#version 460
#extension GL_EXT_nonuniform_qualifier : require

// The offset is that of a Draw's source.
layout(push_constant) uniform Push { layout(offset = 36) uint source; };
layout(binding = 0) buffer Words { uint words[]; } buffers[];
layout(location = 0) out vec4 result;

void main() { result = unpackUnorm4x8(buffers[source].words[0]); }
