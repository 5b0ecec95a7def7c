// Neither use has a SPIR-V capability of its own.
#version 460
#extension GL_AMD_shader_trinary_minmax : enable
#extension GL_NV_compute_shader_derivatives : enable

layout(local_size_x = 2, local_size_y = 2) in;
layout(binding = 0) buffer Target { float value; } targets[2];

#ifdef DERIVATIVES
layout(derivative_group_quadsNV) in;
void main() { targets[0].value = dFdx(float(gl_LocalInvocationID.x)); }
#else
void main() { targets[0].value = min3(targets[0].value, 1.0, float(gl_LocalInvocationID.x)); }
#endif
