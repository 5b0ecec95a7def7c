// VALUE is a built-in of an extension.
#version 460
#extension GL_EXT_fragment_shader_barycentric : enable
#extension GL_EXT_fragment_shading_rate : enable

layout(location = 0) out vec4 result;

void main() { result = vec4(VALUE); }
