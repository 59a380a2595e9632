#include "cli/command.h"
#include "cli/descriptor.h"
#include "cli/device.h"
#include "cli/files.h"
#include "cli/profile.h"
#include "cli/sampler.h"
#include "cli/video.h"

#include <texsurf/check.h>
#include <texsurf/device.h>
#include <texsurf/vulkan.h>

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const cli_option profile_option = {
    "profile", "FILE",
    .help = "the limits that \"texsurf devices --json\" wrote; --device picks among several"};
static const cli_option memory_option = {"memory", "KIND",
                                         .help = "what the texture reads (default array)",
                                         .choices = cli_resource_name};
static const cli_option pitch_option = {
    "pitch", "BYTES", .help = "from row to row of pitched memory (default: no padding)"};
static const cli_option base_option = {
    "base", "ADDRESS", .help = "the first texel of pitched or linear memory (default: aligned)"};
static const cli_option vulkan_option = {"vulkan", .help = "the array is shared with Vulkan"};

typedef struct question {
    texsurf_resource resource;
    texsurf_array_desc desc;
    texsurf_video_format video; /* If it is set, desc has no format. */
    bool is_shared;
    texsurf_backing backing;
    bool has_sampler;
    texsurf_sampler sampler;
    uint64_t pitch;
    uint64_t base;
    texsurf_report *broken;
} question;

/* The format nearest to one that arrays lack, such as rgb8 or r32, for the other rules to use. */
static texsurf_format stand_in_for(const char *name)
{
    int letters = (int)strspn(name, "rgba");
    int channels = letters == 3 ? 4 : letters;
    long bits = strtol(name + letters, NULL, 10);

    char candidates[2][32];
    snprintf(candidates[0], sizeof candidates[0], "%.*s%s", channels, "rgba", name + letters);
    snprintf(candidates[1], sizeof candidates[1], "%.*s%ld%s", channels, "rgba", bits,
             bits == 32 ? "f" : "");
    for (size_t i = 0; i < CLI_COUNT(candidates); i++) {
        texsurf_format format;
        if (texsurf_format_from_name(candidates[i], &format, NULL) == TEXSURF_OK)
            return format;
    }
    return TEXSURF_FORMAT_R8;
}

static cli_status read_format(const cli_args *args, question *asked)
{
    const char *name = cli_get(args, &cli_format_option);
    texsurf_error refusal;
    if (texsurf_format_from_name(name, &asked->desc.format, &refusal) == TEXSURF_OK)
        return CLI_OK;
    if (refusal.rule == TEXSURF_RULE_FORMAT)
        return cli_read_format(args, &cli_format_option, 1, &asked->desc.format);

    asked->desc.format = stand_in_for(name);
    texsurf_error err;
    return cli_check(texsurf_report_add_entry(asked->broken, &refusal, &err), &err);
}

static cli_status read_header(const cli_args *args, const char *path, texsurf_array_desc *desc)
{
    texsurf_file *file;
    CLI_TRY(cli_open_file(args, path, cli_is_standard_stream(path) ? STDIN_FILENO : -1, &file));
    texsurf_file_get_desc(file, desc, sizeof *desc);
    texsurf_file_release(file);
    return CLI_OK;
}

static cli_status read_descriptor(const cli_args *args, question *asked)
{
    if (args->operand_count)
        return read_header(args, args->operands[0], &asked->desc);

    CLI_TRY(cli_forbid(args, cli_input_group.options, "without a FILE"));
    if (asked->resource == TEXSURF_RESOURCE_ARRAY && (asked->video = cli_video_format(args))) {
        CLI_TRY(cli_forbid(args, CLI_OPTIONS(&vulkan_option, CLI_BACKING_OPTIONS),
                           "to a frame of video"));
        CLI_TRY(cli_require(args, &cli_size_option));
        CLI_TRY(cli_read_layout(args, &asked->desc));
        asked->desc.shape = cli_frame_like(&asked->desc, asked->video).shape;
        return CLI_OK;
    }
    if (asked->resource == TEXSURF_RESOURCE_ARRAY) {
        CLI_TRY(cli_require_known_format(args));
        CLI_TRY(cli_require(args, &cli_shape_option));
    }
    CLI_TRY(cli_require(args, &cli_size_option));
    CLI_TRY(cli_require(args, &cli_format_option));

    CLI_TRY(cli_read_layout(args, &asked->desc));
    if (asked->desc.shape == TEXSURF_SHAPE_NONE)
        asked->desc.shape =
            asked->resource == TEXSURF_RESOURCE_PITCHED ? TEXSURF_SHAPE_2D : TEXSURF_SHAPE_1D;
    return read_format(args, asked);
}

static cli_status read_question(const cli_args *args, question *asked)
{
    asked->resource = TEXSURF_RESOURCE_ARRAY;
    CLI_TRY(cli_read_choice(args, &memory_option, &asked->resource));
    if (asked->resource != TEXSURF_RESOURCE_PITCHED)
        CLI_TRY(cli_forbid(args, CLI_OPTIONS(&pitch_option), "without --memory pitched"));
    if (asked->resource == TEXSURF_RESOURCE_ARRAY)
        CLI_TRY(cli_forbid(args, CLI_OPTIONS(&base_option), "without --memory pitched or linear"));
    else
        CLI_TRY(cli_forbid(args, CLI_OPTIONS(&vulkan_option, CLI_BACKING_OPTIONS),
                           "to pitched or linear memory"));
    asked->is_shared = cli_has(args, &vulkan_option);
    CLI_TRY(cli_read_backing(args, &vulkan_option, &asked->backing));

    CLI_TRY(read_descriptor(args, asked));
    CLI_TRY(cli_read_bytes(args, &pitch_option, &asked->pitch));
    CLI_TRY(cli_read_u64(args, &base_option, &asked->base));
    asked->has_sampler = cli_find_given(args, cli_sampler_group.options) != NULL;
    return cli_read_sampler(args, asked->desc.shape, &asked->sampler);
}

static cli_status choose_profile(const cli_args *args, texsurf_profile **profile)
{
    uint32_t device;
    CLI_TRY(cli_read_device(args, &device));
    bool device_given = cli_has(args, &cli_device_option);
    if (cli_has(args, &profile_option))
        return cli_load_profile(cli_get(args, &profile_option), device_given ? &device : NULL,
                                profile);

    texsurf_error err;
    const char *builtin = texsurf_profile_get_name(texsurf_profile_get_builtin());
    if (cli_has(args, &cli_cpu_option)) {
        cli_note("using the built-in profile, %s", builtin);
    } else if (texsurf_device_create_profile(device, profile, &err) == TEXSURF_OK) {
        cli_note("using the limits of GPU %u, %s", device, texsurf_profile_get_name(*profile));
        return CLI_OK;
    } else if (device_given || !cli_means_no_gpu(err.status)) {
        return cli_fail("%s", err.message);
    } else {
        cli_note("using the built-in profile, %s: " CLI_NO_GPU_NOTE, builtin);
    }
    return cli_check(texsurf_profile_create(NULL, profile, &err), &err);
}

/* A sampler that suits the luma suits every plane. */
static texsurf_status apply_to_frame(const texsurf_profile *profile, const question *asked,
                                     texsurf_error *err)
{
    texsurf_frame_desc frame = cli_frame_like(&asked->desc, asked->video);
    texsurf_array_desc luma;
    texsurf_status status =
        cli_check_frame(profile, &asked->desc, asked->video, asked->broken, err);
    if (status != TEXSURF_OK || !asked->has_sampler || !cli_frame_plane(&frame, 0, &luma))
        return status;
    return texsurf_check_texture(profile, &luma, &asked->sampler, NULL, asked->broken, err);
}

/* The checks of a texture and of a backing both start with the array's own rules. */
static texsurf_status apply_to_backing(const texsurf_profile *profile, const question *asked,
                                       texsurf_error *err)
{
    texsurf_report *found;
    texsurf_status status = texsurf_report_create(&found, err);
    if (status != TEXSURF_OK)
        return status;
    texsurf_check_array(profile, &asked->desc, found, NULL);
    size_t repeated = texsurf_report_get_count(found);
    status = texsurf_check_backing(profile, &asked->desc, asked->backing, found, err);
    const texsurf_error *entry;
    for (size_t i = 2 * repeated; (entry = texsurf_report_get_entry(found, i)); i++) {
        if (texsurf_report_add_entry(asked->broken, entry, err) != TEXSURF_OK)
            status = TEXSURF_E_NOMEM;
    }
    texsurf_report_release(found);
    return status;
}

static texsurf_status apply_to_array(const texsurf_profile *profile, const question *asked,
                                     texsurf_error *err)
{
    const texsurf_array_desc *desc = &asked->desc;
    texsurf_status status =
        asked->has_sampler
            ? texsurf_check_texture(profile, desc, &asked->sampler, NULL, asked->broken, err)
            : texsurf_check_array(profile, desc, asked->broken, err);
    if (asked->backing && status != TEXSURF_E_NOMEM)
        return apply_to_backing(profile, asked, err);
    texsurf_vulkan_image image;
    if (status != TEXSURF_OK || !asked->is_shared ||
        texsurf_array_desc_to_vulkan(desc, &image, sizeof image, NULL) != TEXSURF_OK)
        return status;
    return texsurf_check_vulkan_image(profile, NULL, &image, asked->broken, err);
}

static texsurf_status apply_rules(const texsurf_profile *profile, const question *asked,
                                  texsurf_error *err)
{
    if (asked->video)
        return apply_to_frame(profile, asked, err);
    const texsurf_array_desc *desc = &asked->desc;
    uint64_t base = asked->base;
    if (base == 0)
        base = texsurf_profile_get_limit(profile, TEXSURF_LIMIT_BASE_ALIGNMENT);

    if (texsurf_check_resource(asked->resource, desc, &asked->sampler, asked->broken, err) ==
        TEXSURF_E_NOMEM)
        return TEXSURF_E_NOMEM;
    if (asked->resource == TEXSURF_RESOURCE_PITCHED)
        return texsurf_check_pitched(
            profile,
            TEXSURF_PITCHED_DESC(.format = desc->format, .device = base, .width = desc->width,
                                 .height = desc->height, .pitch = asked->pitch),
            &asked->sampler, asked->broken, err);
    if (asked->resource == TEXSURF_RESOURCE_LINEAR)
        return texsurf_check_linear(
            profile,
            TEXSURF_LINEAR_DESC(.format = desc->format, .device = base, .width = desc->width),
            asked->broken, err);
    return apply_to_array(profile, asked, err);
}

static cli_status print_broken_rule(const char *profile, const texsurf_error *entry, bool json)
{
    if (!json) {
        cli_print_line("%s", entry->message);
        cli_note_option_for(entry->rule);
        return CLI_OK;
    }
    texsurf_rule_info rule;
    texsurf_rule_get_info(entry->rule, &rule, sizeof rule);
    return cli_print_json(json_pack("{s:b, s:s?, s:o, s:s?, s:s?, s:o}", "ok", false, "rule",
                                    rule.id, "message", cli_json_text(entry->message), "reason",
                                    rule.reason, "remedy", rule.remedy, "profile",
                                    cli_json_text(profile)));
}

static cli_status answer(const texsurf_profile *profile, question *asked, bool json)
{
    texsurf_error err;
    if (apply_rules(profile, asked, &err) == TEXSURF_E_NOMEM)
        return cli_fail("%s", err.message);

    const char *name = texsurf_profile_get_name(profile);
    size_t count = texsurf_report_get_count(asked->broken);
    for (size_t i = 0; i < count; i++)
        CLI_TRY(print_broken_rule(name, texsurf_report_get_entry(asked->broken, i), json));
    if (count)
        return cli_fail("%zu %s broken", count, count == 1 ? "rule is" : "rules are");

    if (json)
        return cli_print_json(json_pack("{s:b, s:o}", "ok", true, "profile", cli_json_text(name)));
    cli_print_line("ok: no rule is broken on %s", name);
    return CLI_OK;
}

static cli_status ask(const cli_args *args, question *asked)
{
    texsurf_profile *profile = NULL;
    CLI_TRY(read_question(args, asked));
    CLI_TRY(choose_profile(args, &profile));
    cli_status status = answer(profile, asked, cli_has(args, &cli_json_option));
    texsurf_profile_release(profile);
    return status;
}

static cli_status run_check(const cli_args *args)
{
    question asked = {0};
    texsurf_error err;
    CLI_TRY(cli_check(texsurf_report_create(&asked.broken, &err), &err));
    cli_status status = ask(args, &asked);
    texsurf_report_release(asked.broken);
    return status;
}

const cli_command check_command = {
    .name = "check",
    .summary = "List every rule that an array or a texture would break",
    .usage = CLI_LINES("DESCRIPTOR [SAMPLER] [--profile FILE]", "FILE [SAMPLER] [--profile FILE]",
                       "--memory pitched|linear DESCRIPTOR [--pitch BYTES] [--base ADDRESS]"),
    .details = "With any SAMPLER option, a texture on the array is checked too. The limits are "
               "those of --profile, else of the GPU, else, as with --cpu, of a built-in H100. "
               "Nothing is allocated. The exit code is 1 if a rule is broken.",
    .examples = CLI_LINES("--shape 3d --size 256x256x256 --format r32f --address wrap",
                          "--memory pitched --size 30x4 --format r32f --pitch 120"),
    .groups =
        CLI_GROUPS(CLI_GROUP("Options", &profile_option, &memory_option, &pitch_option,
                             &base_option, CLI_BACKING_OPTIONS, &vulkan_option, &cli_json_option),
                   &cli_descriptor_group, &cli_sampler_group, &cli_input_group, &cli_device_group,
                   &cli_message_group),
    .most_operands = 1,
    .run = run_check,
};
