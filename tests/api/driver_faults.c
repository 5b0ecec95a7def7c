// What the Vulkan backend does about one vendor's driver, and spares the others.
#include "api/kit/picture.h"
#include "api/kit/spy.h"

enum { NVIDIA = 0x10de, AMD = 0x1002 };

// The second copy needs only to wait for the first, and the third must see what the second wrote.
static void expect_guarded_barriers(Fixture* f, uint32_t expected) {
    Words a = make_words(f, "a"), b = make_words(f, "b"), c = make_words(f, "c"), d = make_words(f, "d");
    agfxDeviceWaitIdle(f->device);
    spy.barriers = spy.guarded_barriers = 0;
    copy_pass(f->commands, &a, &b);
    copy_pass(f->commands, &c, &a);
    copy_pass(f->commands, &a, &d);
    submit_and_wait(f);
    assert_int_equal(spy.barriers, 2);
    assert_int_equal(spy.guarded_barriers, expected);
}

static void on_nvidia_every_barrier_guards_indirect_commands_once_there_is_a_bundle(void** state) {
    only_on(AGFX_BACKEND_VULKAN);
    Fixture* f = *state;
    const uint32_t vendors[] = {NVIDIA, AMD};
    for (size_t i = 0; i < LENGTH(vendors); i++) {
        spy = (Spy){.vendor = vendors[i]};
        fixture_open(f, NULL);
        expect_guarded_barriers(f, 0);
        agfxIndirectBundleCreateInfo bundle = {AGFX_INDIRECT_BUNDLE_TYPE_DISPATCH, 1, 1};
        assert_non_null(agfxIndirectBundleCreate(f->device, &bundle));
        expect_guarded_barriers(f, vendors[i] == NVIDIA ? 2 : 0);
        fixture_close(f);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        UNOPENED_GPU_TEST(on_nvidia_every_barrier_guards_indirect_commands_once_there_is_a_bundle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
