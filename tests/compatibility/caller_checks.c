/* The tables, the checks and the reader of PTX. */
#include "caller.h"

static void use_tables(void)
{
    for (texsurf_format format = 1; format <= TEXSURF_FORMAT_BC7_SRGB; format += 3) {
        texsurf_format_info *info = BLANK(texsurf_format_info);
        texsurf_format found;
        texsurf_format_get_info(format, info, sizeof *info);
        CALL(format_from_name, texsurf_format_get_name(format), &found);
        printf("format %u: %s, %u x %u bits, %u bytes, edge %u, number %u, srgb %u\n", found,
               texsurf_format_get_name(format), info->channels, info->channel_bits,
               info->block_bytes, info->block_edge, info->number, info->srgb);
    }
    texsurf_rule_info *rule = BLANK(texsurf_rule_info);
    texsurf_rule_get_info(TEXSURF_RULE_PITCH_ALIGNMENT, rule, sizeof *rule);
    printf("rule %u: %s, status %u, source %u\n", rule->rule, rule->id, rule->status, rule->source);

    uint64_t limits[TEXSURF_LIMIT_HAS_RGB10A2];
    for (texsurf_limit limit = 1; limit <= TEXSURF_LIMIT_HAS_RGB10A2; limit++)
        limits[limit - 1] = texsurf_profile_get_limit(texsurf_profile_get_builtin(), limit);
    print_bytes("built-in limits", limits, sizeof limits);
}

static void use_descriptors(void)
{
    texsurf_array_desc *cube =
        TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_CUBE_LAYERED, .format = TEXSURF_FORMAT_RG16F,
                           .width = 20, .layers = 2, .levels = TEXSURF_LEVELS_ALL);
    CALL(array_desc_resolve, cube, cube, sizeof *cube);
    print_desc("resolved", cube);

    texsurf_level_info *level = BLANK(texsurf_level_info);
    CALL(array_desc_get_level, cube, 2, level, sizeof *level);
    printf("level: %u wide, %u faces, %" PRIu64 " bytes at %" PRIu64 "\n", level->width,
           level->faces, level->bytes, level->offset);

    texsurf_driver_array *driver = BLANK(texsurf_driver_array);
    CALL(array_desc_to_driver, NULL, cube, driver, sizeof *driver);
    printf("driver: depth %u, %s x %u, flags %u, %u levels\n", driver->depth,
           texsurf_driver_format_get_name(driver->format), driver->channels, driver->flags,
           driver->levels);

    texsurf_profile *small;
    CALL(profile_create, NULL, &small);
    CALL(profile_set_limit, small, TEXSURF_LIMIT_TEXTURE_CUBE_LAYERED_WIDTH, 16);
    REFUSE(check_array, small, cube, NULL);
    texsurf_profile_release(small);

    REFUSE(check_surface, NULL, cube, 9, NULL);
    REFUSE(check_texture, NULL, cube, NULL, TEXSURF_VIEW(.layer = 1, .layers = 2), NULL);
    REFUSE(check_pitched, NULL,
           TEXSURF_PITCHED_DESC(.format = TEXSURF_FORMAT_R32F, .device = 512, .width = 30,
                                .height = 4, .pitch = 120),
           NULL, NULL);
    REFUSE(check_linear, NULL,
           TEXSURF_LINEAR_DESC(.format = TEXSURF_FORMAT_R8, .device = 513, .width = 9), NULL);
}

static void use_raw_checks(void)
{
    /* A CUDA_ARRAY3D_DESCRIPTOR of floats. */
    struct {
        size_t width, height, depth;
        unsigned format, channels, flags;
    } raw = {16, 8, 4, 0x20, 2, 0};
    texsurf_array_desc *desc = BLANK(texsurf_array_desc);
    CALL(storage_get_desc,
         TEXSURF_STORAGE(.kind = TEXSURF_STORAGE_LEVEL, .desc = &raw, .desc_size = sizeof raw,
                         .levels = 3, .level = 1),
         desc, sizeof *desc);
    print_desc("storage", desc);
    REFUSE(check_raw_mipmapped, NULL, &raw, sizeof raw, 3, NULL);
    raw.channels = 3;
    REFUSE(check_raw_array, NULL, &raw, sizeof raw, NULL);
}

static void check_launch_on(const texsurf_signature *signature, texsurf_shape shape)
{
    texsurf_arg args[] = {
        texsurf_arg_stand_in(TEXSURF_STAND_IN(.kind = TEXSURF_STAND_IN_TEXTURE, .shape = shape,
                                              .format = TEXSURF_FORMAT_R32F, .level_id = 1)),
        texsurf_arg_pointer(4096), texsurf_arg_f32(0.5F)};
    REFUSE(check_launch, NULL, signature, TEXSURF_LAUNCH(.extent = {9, 9}), args, 3, NULL);
}

static void use_ptx(void)
{
    texsurf_ptx *ptx;
    const texsurf_signature *signature;
    CALL(check_code, kernel_ptx, strlen(kernel_ptx));
    CALL(ptx_read, kernel_ptx, strlen(kernel_ptx), &ptx);
    CALL(ptx_find_signature, ptx, "fetch", &signature);

    texsurf_ptx_info *text = BLANK(texsurf_ptx_info);
    texsurf_signature_info *kernel = BLANK(texsurf_signature_info);
    texsurf_param_info *param = BLANK(texsurf_param_info);
    texsurf_use_info *use = BLANK(texsurf_use_info);
    texsurf_ptx_get_info(ptx, text, sizeof *text);
    texsurf_signature_get_info(signature, kernel, sizeof *kernel);
    texsurf_signature_get_param(signature, 2, param, sizeof *param);
    texsurf_signature_get_use(signature, 0, use, sizeof *use);
    printf("ptx: %u kernels for %s, driver %u\n", text->kernels, text->target,
           text->driver_version);
    printf("kernel: %s, %u parameters, %u uses\n", kernel->name, kernel->params, kernel->uses);
    printf("parameter: %s %s, %u bytes\n", param->type, param->name, param->size);
    printf("use: %s on line %u, checked %u\n", use->instruction, use->line, use->checked);

    check_launch_on(signature, TEXSURF_SHAPE_2D);
    check_launch_on(signature, TEXSURF_SHAPE_3D);
    texsurf_ptx_release(ptx);

    /* This fails before NVRTC is needed, but after the struct has been read. */
    texsurf_program *program;
    REFUSE(program_create, TEXSURF_PROGRAM_DESC(.architecture = 90), &program);
}

void use_checks(void)
{
    use_tables();
    use_descriptors();
    use_raw_checks();
    use_ptx();
}
