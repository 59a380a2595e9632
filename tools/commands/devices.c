#include "cli/command.h"
#include "cli/device.h"
#include "cli/profile.h"

#include <texsurf/device.h>

#include <inttypes.h>

static const cli_option builtin_option = {"builtin",
                                          .help = "show the built-in profile, which needs no GPU"};

/* A line of the listing, such as "2d-layered  32768x32768, 2048 layers". */
typedef struct limit_row {
    const char *label;
    texsurf_limit size[3];
    texsurf_limit count;
    const char *counted;
} limit_row;

#define LIMIT(name) TEXSURF_LIMIT_##name

static const limit_row rows[] = {
    {"1d", .size = {LIMIT(TEXTURE_1D_WIDTH)}},
    {"1d, mipmapped", .size = {LIMIT(TEXTURE_1D_MIPMAPPED_WIDTH)}},
    {"1d, surface", .size = {LIMIT(SURFACE_1D_WIDTH)}},
    {"2d", .size = {LIMIT(TEXTURE_2D_WIDTH), LIMIT(TEXTURE_2D_HEIGHT)}},
    {"2d, mipmapped",
     .size = {LIMIT(TEXTURE_2D_MIPMAPPED_WIDTH), LIMIT(TEXTURE_2D_MIPMAPPED_HEIGHT)}},
    {"2d, gather", .size = {LIMIT(TEXTURE_2D_GATHER_WIDTH), LIMIT(TEXTURE_2D_GATHER_HEIGHT)}},
    {"2d, surface", .size = {LIMIT(SURFACE_2D_WIDTH), LIMIT(SURFACE_2D_HEIGHT)}},
    {"3d", .size = {LIMIT(TEXTURE_3D_WIDTH), LIMIT(TEXTURE_3D_HEIGHT), LIMIT(TEXTURE_3D_DEPTH)}},
    {"3d, or else", .size = {LIMIT(TEXTURE_3D_ALTERNATE_WIDTH), LIMIT(TEXTURE_3D_ALTERNATE_HEIGHT),
                             LIMIT(TEXTURE_3D_ALTERNATE_DEPTH)}},
    {"3d, surface",
     .size = {LIMIT(SURFACE_3D_WIDTH), LIMIT(SURFACE_3D_HEIGHT), LIMIT(SURFACE_3D_DEPTH)}},
    {"1d-layered", .size = {LIMIT(TEXTURE_1D_LAYERED_WIDTH)},
     .count = LIMIT(TEXTURE_1D_LAYERED_LAYERS), .counted = "layers"},
    {"2d-layered", .size = {LIMIT(TEXTURE_2D_LAYERED_WIDTH), LIMIT(TEXTURE_2D_LAYERED_HEIGHT)},
     .count = LIMIT(TEXTURE_2D_LAYERED_LAYERS), .counted = "layers"},
    {"cube", .size = {LIMIT(TEXTURE_CUBE_WIDTH)}},
    {"cube-layered", .size = {LIMIT(TEXTURE_CUBE_LAYERED_WIDTH)},
     .count = LIMIT(TEXTURE_CUBE_LAYERED_FACES), .counted = "faces"},
    {"pitched memory", .size = {LIMIT(PITCHED_WIDTH), LIMIT(PITCHED_HEIGHT)},
     .count = LIMIT(PITCHED_PITCH), .counted = "bytes a row"},
    {"linear memory", .count = LIMIT(LINEAR_WIDTH_4_BYTES), .counted = "texels of 4 bytes"},
    {"pitch alignment", .count = LIMIT(PITCH_ALIGNMENT), .counted = "bytes"},
    {"base alignment", .count = LIMIT(BASE_ALIGNMENT), .counted = "bytes"},
};

static void print_row(const texsurf_profile *profile, const limit_row *row)
{
    printf("  %-17s", row->label);
    for (size_t axis = 0; axis < CLI_COUNT(row->size) && row->size[axis]; axis++)
        printf("%s%" PRIu64, axis ? "x" : "", texsurf_profile_get_limit(profile, row->size[axis]));
    if (row->count)
        printf("%s%" PRIu64 " %s", row->size[0] ? ", " : "",
               texsurf_profile_get_limit(profile, row->count), row->counted);
    putchar('\n');
}

static void print_limits(const texsurf_profile *profile)
{
    uint64_t driver = texsurf_profile_get_limit(profile, LIMIT(DRIVER_VERSION));
    printf("  %-17s%" PRIu64 ".%" PRIu64 "\n", "compute",
           texsurf_profile_get_limit(profile, LIMIT(COMPUTE_MAJOR)),
           texsurf_profile_get_limit(profile, LIMIT(COMPUTE_MINOR)));
    printf("  %-17sCUDA %" PRIu64 ".%" PRIu64 "\n", "driver", driver / 1000, driver % 1000 / 10);
    printf("  %-17s%s\n", "rgb10a2",
           texsurf_profile_get_limit(profile, LIMIT(HAS_RGB10A2)) ? "yes" : "no");
    for (size_t i = 0; i < CLI_COUNT(rows); i++)
        print_row(profile, &rows[i]);
}

static cli_status show_builtin(bool json)
{
    const texsurf_profile *profile = texsurf_profile_get_builtin();
    if (json)
        return cli_print_json(cli_profile_to_json(profile));
    cli_print_line("built in: %s", texsurf_profile_get_name(profile));
    print_limits(profile);
    return CLI_OK;
}

static cli_status show_device(uint32_t device, bool json)
{
    uint64_t memory;
    texsurf_profile *profile;
    texsurf_error err;
    CLI_TRY(cli_check(texsurf_device_get_memory(device, &memory, &err), &err));
    CLI_TRY(cli_check(texsurf_device_create_profile(device, &profile, &err), &err));

    cli_status status = CLI_OK;
    if (json) {
        json_t *object = cli_json_set(cli_profile_to_json(profile), "device", json_integer(device));
        status =
            cli_print_json(cli_json_set(object, "memory_bytes", json_integer((json_int_t)memory)));
    } else {
        cli_print_line("device %u: %s, %.1f GiB", device, texsurf_profile_get_name(profile),
                       (double)memory / (1 << 30));
        print_limits(profile);
    }
    texsurf_profile_release(profile);
    return status;
}

static cli_status run_devices(const cli_args *args)
{
    bool json = cli_has(args, &cli_json_option);
    if (cli_has(args, &builtin_option)) {
        CLI_TRY(cli_forbid(args, CLI_OPTIONS(&cli_device_option), "with --builtin"));
        return show_builtin(json);
    }
    if (cli_has(args, &cli_device_option)) {
        uint32_t device;
        CLI_TRY(cli_read_device(args, &device));
        return show_device(device, json);
    }

    uint32_t count;
    texsurf_error err;
    if (texsurf_device_get_count(&count, &err) != TEXSURF_OK)
        return cli_fail("no GPU can be used: %s", err.message);
    for (uint32_t device = 0; device < count; device++)
        CLI_TRY(show_device(device, json));
    return CLI_OK;
}

const cli_command devices_command = {
    .name = "devices",
    .summary = "List the GPUs and their texture limits",
    .usage = CLI_LINES("[--json]"),
    .details = "Sizes count texels. The JSON has every limit, and each device's line is a profile "
               "that \"texsurf check --profile\" takes on any machine.",
    .examples = CLI_LINES("--json --device 0 > gpu.json"),
    .groups =
        CLI_GROUPS(CLI_GROUP("Options", &cli_json_option, &cli_device_option, &builtin_option),
                   &cli_message_group),
    .run = run_devices,
};
