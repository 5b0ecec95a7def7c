// Shader modules. Bare code is first described as a bundle, so that there is one way on from there.
#include "core/device.h"
#include "core/pipeline.h"
#include "reflect/image_formats.h"

#include <inttypes.h>
#include <stdio.h>

enum { MAX_SHADER_BYTES = 256 << 20 };

// The code is a copy, aligned to words. A bundle is never edited, so one that is aligned needs none.
typedef struct Loader {
    Call call;
    const agfxShaderModuleCreateInfo* info;
    const char* name;
    Words code;
    Bundle bundle;
} Loader;

static void finish_module(Object* object) {
    object->device->backend->destroy_module((agfxShaderModule*)object);
    agfx_free(&object->device->allocator, ((agfxShaderModule*)object)->entry_point);
}

static const ObjectType module_type = {"shader module", sizeof(agfxShaderModule), false, NULL, finish_module};

static const char* stage_name(agfxShaderModuleType type) { return agfx_stage_name((ReflectStage)type); }

static bool check_module_info(Call call, const agfxShaderModuleCreateInfo* info) {
    return CHECK_POINTER(call, info->code) && CHECK_ENUM(call, info->type, AGFX_SHADER_MODULE_TYPE_MESH) &&
           CHECK(info->type <= AGFX_SHADER_MODULE_TYPE_COMPUTE || call.device->capabilities.info.supportsMeshShaders,
                 call, DIAG_MISSING_FEATURE, "the device has no mesh shaders, so it cannot run a %s shader",
                 stage_name(info->type)) &&
           CHECK(info->codeSize <= MAX_SHADER_BYTES, call, DIAG_OVER_LIMIT, "codeSize is %" PRIu64 "; the most is %d",
                 info->codeSize, MAX_SHADER_BYTES);
}

static bool refuse(const Loader* loader, const char* cause) {
    return FAIL(loader->call, DIAG_BAD_SHADER, "%s shader \"%s\": %s", stage_name(loader->info->type), loader->name,
                cause);
}

static bool lack_memory(const Loader* loader) {
    return FAIL(loader->call, DIAG_OUT_OF_MEMORY, "no host memory for shader \"%s\"", loader->name);
}

static bool read_spirv(Loader* loader) {
    const Allocator* allocator = &loader->call.device->allocator;
    uint64_t size = loader->info->codeSize;
    Bundle* bundle = &loader->bundle;
    Words* code = &loader->code;
    if (size == 0 || size % 4)
        return FAIL(loader->call, DIAG_BAD_SHADER,
                    "%" PRIu64 " bytes are neither a bundle nor SPIR-V, which are rows of 32-bit words", size);

    ReflectError error;
    bundle->stage = (ReflectStage)loader->info->type;
    ReflectStatus status =
        agfx_reflect(allocator, code->items, code->count, loader->name, bundle->stage, &bundle->reflection, &error);
    if (status != REFLECT_OK && status != REFLECT_OUT_OF_MEMORY) return refuse(loader, error.text);
    if (status != REFLECT_OK || !agfx_spirv_drop_guessed_formats(allocator, code)) return lack_memory(loader);
    bundle->code[SHADER_SPIRV] = (ShaderCode){code->items, code->count * sizeof *code->items};
    return true;
}

static bool read_code(Loader* loader) {
    size_t size = (size_t)loader->info->codeSize;
    const void* bytes = loader->info->code;
    bool is_bundle = agfx_is_bundle(bytes, size);
    if (!is_bundle || (uintptr_t)bytes % sizeof(uint32_t)) {
        loader->code = agfx_copy_words(&loader->call.device->allocator, bytes, size);
        bytes = loader->code.items;
        if (!bytes) return lack_memory(loader);
    }

    ReflectError error;
    Bundle* bundle = &loader->bundle;
    if (is_bundle) return agfx_bundle_read(bytes, size, bundle, &error) || refuse(loader, error.text);
    if (!agfx_is_dxil(bytes, size)) return read_spirv(loader);
    if (!agfx_bundle_read_dxil(bytes, size, bundle, &error)) return refuse(loader, error.text);
    bundle->reflection.traces_rays = loader->call.device->capabilities.info.supportsRayTracing;
    return true;
}

static bool check_entry_point(Loader* loader) {
    const Bundle* bundle = &loader->bundle;
    const char* held = bundle->entry_point ? bundle->entry_point : loader->name;
    if (!loader->info->entryPoint) loader->name = held;
    return CHECK(bundle->stage == (ReflectStage)loader->info->type && strcmp(held, loader->name) == 0, loader->call,
                 DIAG_BAD_SHADER, "the code has no %s entry point \"%s\"; it has the %s entry point \"%s\"",
                 stage_name(loader->info->type), loader->name, agfx_stage_name(bundle->stage), held);
}

static void list_formats(uint32_t formats, char* text, size_t size) {
    size_t used = (size_t)snprintf(text, size, "%s", formats ? "" : "nothing");
    for (uint32_t format = 0, listed = 0; format < SHADER_FORMAT_COUNT; format++)
        if (formats >> format & 1)
            used += (size_t)snprintf(text + used, size - used, "%s%s", listed++ ? ", " : "",
                                     agfx_shader_format_name(format));
}

static bool check_formats(const Loader* loader) {
    const Bundle* bundle = &loader->bundle;
    uint32_t taken = loader->call.device->capabilities.shader_formats, held = 0;
    const char* omission = NULL;
    for (uint32_t format = 0; format < SHADER_FORMAT_COUNT; format++) {
        if (bundle->code[format].data) held |= 1u << format;
        if (taken >> format & 1 && bundle->omissions[format]) omission = bundle->omissions[format];
    }
    if (held & taken) return true;

    char held_names[64], taken_names[64];
    list_formats(held, held_names, sizeof held_names);
    list_formats(taken, taken_names, sizeof taken_names);
    return FAIL(loader->call, DIAG_BAD_SHADER,
                "%s shader \"%s\" has no code for this device: it holds %s, and the device takes %s (%s)",
                stage_name(loader->info->type), loader->name, held_names, taken_names,
                omission ? omission : "agfx_shader_cli makes a bundle for every backend");
}

static bool check_features(const Loader* loader) {
    return CHECK(!loader->bundle.reflection.traces_rays || loader->call.device->capabilities.info.supportsRayTracing,
                 loader->call, DIAG_MISSING_FEATURE, "shader \"%s\" needs ray tracing, which the device lacks",
                 loader->name);
}

static agfxShaderModule* create_module(const Loader* loader) {
    agfxDevice* device = loader->call.device;
    const Bundle* bundle = &loader->bundle;
    agfxShaderModule* module = agfx_object_allocate(loader->call, &module_type, loader->name);
    if (!module) return NULL;
    module->type = loader->info->type;
    module->reflection = bundle->reflection;
    module->needs = bundle->needs;
    memcpy(module->group_size, bundle->group_size, sizeof module->group_size);

    size_t name_size = strlen(loader->name) + 1;
    module->entry_point = agfx_allocate(&device->allocator, name_size);
    if (module->entry_point) memcpy(module->entry_point, loader->name, name_size);
    bool created =
        module->entry_point ? device->backend->create_module(loader->call, module, bundle->code) : lack_memory(loader);
    return agfx_object_publish(&module->object, NULL, created);
}

agfxShaderModule* agfx_shader_module_create(Call call, const agfxShaderModuleCreateInfo* info) {
    if (!check_module_info(call, info)) return NULL;
    Loader loader = {.call = call, .info = info, .name = info->entryPoint ? info->entryPoint : "main"};
    bool valid = read_code(&loader) && check_entry_point(&loader) && check_features(&loader) && check_formats(&loader);
    agfxShaderModule* module = valid ? create_module(&loader) : NULL;
    agfx_free(&call.device->allocator, loader.code.items);
    return module;
}

agfxShaderModule* agfxShaderModuleCreate(agfxDevice* device, const agfxShaderModuleCreateInfo* createInfo) {
    Call call = CALL(device);
    return CHECK_POINTER(call, device) && CHECK_POINTER(call, createInfo) ? agfx_shader_module_create(call, createInfo)
                                                                          : NULL;
}

void agfxShaderModuleDestroy(agfxDevice* device, agfxShaderModule* shaderModule) {
    agfx_object_destroy(CALL(device), (Object*)shaderModule);
}
