// Opening a device: its defaults, its settings, and the ways in which that fails.
#include <stdlib.h>
#include <string.h>

#include "api/kit/rejection.h"

static void a_zeroed_create_info_gives_a_device_that_logs_to_stderr(void** state) {
    Fixture* f = *state;
    fixture_open(f, &(agfxDeviceCreateInfo){0});
    REFUSED_ON_STDERR(agfxBufferCreate(f->device, NULL), "null-argument");
    expect_working_device(f);
}

static void the_default_heap_holds_400000_views(void** state) {
    Fixture* f = *state;
    only_with_real_descriptor_heaps();
    enum { DEFAULT_VIEWS = 400000 };
    agfxDeviceCreateInfo info = fixture_device_info(f);
    info.maxViews = 0;
    info.enableValidation = false;
    fixture_open(f, &info);

    Words words = make_words(f, "last view");
    agfxBufferViewCreateInfo view_info = {.buffer = words.buffer, .writeable = true};
    for (uint32_t count = 2; count < DEFAULT_VIEWS; count++) words.write_handle = buffer_handle_from(f, view_info);
    REFUSED(agfxBufferViewCreate(f->device, &view_info), "heap-full", "\"last view\"");

    fill_pass(f, f->commands, &words, 1);
    submit_and_wait(f);
    expect_words(f, &words);
}

static void the_device_describes_itself(void** state) {
    Fixture* f = *state;
    agfxDeviceInfo info;
    memset(&info, 0x7F, sizeof info);
    agfxDeviceGetInfo(f->device, &info);
    assert_in_range(strnlen(info.name, sizeof info.name), 1, sizeof info.name - 1);
    assert_in_range(strnlen(info.driverVersion, sizeof info.driverVersion), 1, sizeof info.driverVersion - 1);
    assert_in_range(info.supportsRayTracing, 0, 1);
    assert_in_range(info.supportsMeshShaders, 0, 1);
    assert_in_range(info.supportsMultiDrawIndirect, 0, 1);
    print_message("Running on %s, %s\n", info.name, info.driverVersion);
}

static void two_devices_share_nothing(void** state) {
    Fixture* f = *state;
    Fixture other = {0};
    fixture_open(&other, NULL);
    Words foreign = make_words(&other, "foreign");
    Picture foreign_picture = make_picture(&other, "foreign");
    Words own = make_words(f, "own");

    REJECTED(agfxBufferDestroy(f->device, foreign.buffer), "wrong-object", "\"foreign\"");
    REFUSED(agfxBufferViewCreate(f->device, &(agfxBufferViewCreateInfo){.buffer = foreign.buffer}), "wrong-object",
            "\"foreign\"");
    REFUSED(agfxCommandBufferCreate(f->device, other.queue), "wrong-object");
    REJECTED(agfxCommandQueueSignal(f->queue, other.fence, 100), "wrong-object");
    REJECTED(agfxCommandQueueWait(f->queue, other.fence, 100), "wrong-object");
    agfxRenderPassCreateInfo pass_on_foreign = pass_info(NULL, loaded(&foreign_picture), NO_ATTACHMENT);
    REFUSED(agfxRenderPassBegin(f->commands, &pass_on_foreign), "wrong-object", "\"foreign\"");
    agfxComputePass* pass = agfxComputePassBegin(f->commands, "mixed");
    REJECTED(agfxComputePassCopyBufferToBuffer(pass, foreign.buffer, own.buffer, 0, 0, 4), "wrong-object",
             "\"foreign\"");
    REJECTED(agfxComputePassSetPipeline(pass, fill_pipeline(&other)), "wrong-object", "\"fill\"");
    agfxComputePassEnd(pass);
    agfxCommandBufferEnd(other.commands);
    REJECTED(agfxCommandQueueSubmit(f->queue, &other.commands, 1), "wrong-object");

    expect_words(&other, &foreign);
    fixture_close(&other);
    expect_working_device(f);
}

static void a_bad_create_info_is_refused(void** state) {
    Fixture* f = *state;
    REFUSED_ON_STDERR(agfxDeviceCreate(NULL), "null-argument");

    agfxDeviceCreateInfo info = fixture_device_info(f);
    info.free = NULL;
    REFUSED(agfxDeviceCreate(&info), "invalid-argument", "free");
    info = fixture_device_info(f);
    info.syncMode = 4;
    REFUSED(agfxDeviceCreate(&info), "invalid-argument", "syncMode");
    info = fixture_device_info(f);
    info.displayServerProtocol = 3;
    REFUSED(agfxDeviceCreate(&info), "invalid-argument", "displayServerProtocol");
    info = fixture_device_info(f);
    info.backend = AGFX_BACKEND_METAL4 + 1;
    REFUSED(agfxDeviceCreate(&info), "invalid-argument", "backend");
    info = fixture_device_info(f);
    info.maxViews = 1000001;
    REFUSED(agfxDeviceCreate(&info), "over-limit", "maxViews");
}

// Creates a device while an environment variable has another value.
static agfxDevice* create_device_with(const char* variable, const char* value, agfxDeviceCreateInfo info) {
    const char* current = getenv(variable);
    char* saved = current ? strdup(current) : NULL;
    set_variable(variable, value);
    agfxDevice* device = agfxDeviceCreate(&info);
    set_variable(variable, saved);
    free(saved);
    return device;
}

static void a_bad_setting_is_refused_by_name(void** state) {
    Fixture* f = *state;
    static const char* const SETTINGS[][2] = {
        {"AGFX_SYNC", "auto"},
        {"AGFX_SYNC", "serial:1"},
        {"AGFX_SYNC", "shuffled:"},
        {"AGFX_SYNC", "shuffled:1x"},
        {"AGFX_LAYOUTS", "best"},
        {"AGFX_BACKEND", "opengl"},
        {"AGFX_BACKEND", "vulkan,d3d12"},
    };
    for (size_t i = 0; i < LENGTH(SETTINGS); i++) {
        assert_null(create_device_with(SETTINGS[i][0], SETTINGS[i][1], fixture_device_info(f)));
        expect_message("bad-setting", SETTINGS[i][0], SETTINGS[i][1]);
    }
}

static void the_environment_overrides_the_mode(void** state) {
    Fixture* f = *state;
    f->device = create_device_with("AGFX_SYNC", "explicit", fixture_device_info(f));
    f->queue = make_queue(f, AGFX_COMMAND_QUEUE_TYPE_GRAPHICS);
    agfxCommandBuffer* commands = make_commands(f, f->queue);
    Words words = {.buffer = make_buffer(f, "unguarded", NULL, WORDS_SIZE)};
    words.write_handle = buffer_handle(f, words.buffer, true);

    fill_pass(f, commands, &words, 1);
    fill_pass(f, commands, &words, 2);
    agfxCommandBufferEnd(commands);
    if (has_access_logs()) agfxCommandQueueSubmit(f->queue, &commands, 1);
    agfxDeviceWaitIdle(f->device);
    expect_message("missing-barrier", "\"unguarded\"");
}

#ifdef _WIN32
static const agfxBackend ABSENT_BACKEND = AGFX_BACKEND_METAL4;
static const char ABSENT_SETTING[] = "metal4", ABSENT_NAME[] = "Metal 4";
#else
static const agfxBackend ABSENT_BACKEND = AGFX_BACKEND_D3D12;
static const char ABSENT_SETTING[] = "d3d12", ABSENT_NAME[] = "Direct3D 12";
#endif

static void the_backend_is_chosen_by_the_field_unless_the_environment_names_one(void** state) {
    Fixture* f = *state;
    agfxDeviceCreateInfo info = fixture_device_info(f);
    info.backend = backend_under_test();
    assert_null(create_device_with("AGFX_BACKEND", ABSENT_SETTING, info));
    expect_message("no-driver", "agfxDeviceCreate", ABSENT_NAME);
    f->device = create_device_with("AGFX_BACKEND", NULL, info);
    assert_int_equal(agfxDeviceGetBackend(f->device), info.backend);

    info.backend = ABSENT_BACKEND;
    assert_null(create_device_with("AGFX_BACKEND", NULL, info));
    expect_message("no-driver", "agfxDeviceCreate", ABSENT_NAME);
    REFUSED_ON_STDERR(agfxDeviceGetBackend(NULL), "null-argument");
}

static void with_no_driver_there_is_a_message_and_a_later_attempt_works(void** state) {
    Fixture* f = *state;
    only_on(AGFX_BACKEND_VULKAN);
    only_if_configured(!runs_under_wine(), "a loader that takes this program's drivers");
    for (agfxBool validate = 0; validate <= 1; validate++) {
        agfxDeviceCreateInfo info = fixture_device_info(f);
        info.enableValidation = validate;
        assert_null(create_device_with("VK_DRIVER_FILES", "/nonexistent/driver.json", info));
        expect_message("no-driver", "agfxDeviceCreate", "Vulkan");
    }
    fixture_open(f, NULL);
    expect_working_device(f);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        UNOPENED_GPU_TEST(a_zeroed_create_info_gives_a_device_that_logs_to_stderr),
        UNOPENED_GPU_TEST(the_default_heap_holds_400000_views),
        GPU_TEST(the_device_describes_itself),
        GPU_TEST(two_devices_share_nothing),
        UNOPENED_GPU_TEST(a_bad_create_info_is_refused),
        UNOPENED_GPU_TEST(a_bad_setting_is_refused_by_name),
        UNOPENED_GPU_TEST(the_environment_overrides_the_mode),
        UNOPENED_GPU_TEST(the_backend_is_chosen_by_the_field_unless_the_environment_names_one),
        UNOPENED_GPU_TEST(with_no_driver_there_is_a_message_and_a_later_attempt_works),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
