/* Arguments on the GPU, and their stand-ins for a dry run. */
#include "cli/descriptor.h"
#include "core/base/arithmetic.h"
#include "run/argument.h"

#include <texsurf/check.h>

typedef struct bytes {
    void *data;
    uint64_t size;
} bytes;

/* What a buffer holds: all levels of an image. */
static bytes content_of(const argument *argument)
{
    if (!argument->image)
        return (bytes){argument->tensor.data, argument->tensor.size};
    return (bytes){texsurf_image_get_data(argument->image, 0),
                   texsurf_image_get_size(argument->image)};
}

/* A texture on plain memory, as either kind would describe it. */
typedef struct memory_texture {
    texsurf_pitched_desc pitched;
    texsurf_linear_desc linear;
} memory_texture;

static texsurf_status describe_memory(const argument *argument, memory_texture *out,
                                      texsurf_error *err)
{
    const texsurf_array_desc desc = cli_image_desc(argument->image);
    texsurf_level_info level = {0};
    texsurf_status status =
        texsurf_array_desc_get_level(&desc, argument->level, &level, sizeof level, err);
    uint32_t rows = level.height * level.depth * level.layers * level.faces;
    out->pitched =
        *TEXSURF_PITCHED_DESC(.format = desc.format, .width = level.width, .height = rows);
    out->linear =
        *TEXSURF_LINEAR_DESC(.format = desc.format, .width = (uint64_t)level.width * rows);
    return status;
}

static texsurf_status check_memory_texture(const argument *argument, texsurf_error *err)
{
    memory_texture desc;
    texsurf_status status = describe_memory(argument, &desc, err);
    if (status != TEXSURF_OK)
        return status;

    /* The driver would choose an address and a pitch that suit it. */
    uint64_t aligned =
        texsurf_profile_get_limit(texsurf_profile_get_builtin(), TEXSURF_LIMIT_BASE_ALIGNMENT);
    uint64_t row = (uint64_t)desc.pitched.width * cli_format_info(desc.pitched.format).block_bytes;
    desc.linear.device = desc.pitched.device = aligned;
    desc.pitched.pitch = txs_divide_up(row, aligned) * aligned;
    return argument->resource == TEXSURF_RESOURCE_LINEAR
               ? texsurf_check_linear(NULL, &desc.linear, NULL, err)
               : texsurf_check_pitched(NULL, &desc.pitched, &argument->sampler, NULL, err);
}

static texsurf_status stand_in(argument *argument, texsurf_error *err)
{
    texsurf_stand_in *made = &argument->stand_in;
    *made = *TEXSURF_STAND_IN(.kind = TEXSURF_STAND_IN_BUFFER);
    argument->arg = texsurf_arg_stand_in(made);
    if (argument->kind == ARGUMENT_BUFFER)
        return TEXSURF_OK;

    const texsurf_array_desc desc = cli_image_desc(argument->image);
    made->format = desc.format;
    made->shape = argument->resource == TEXSURF_RESOURCE_PITCHED ? TEXSURF_SHAPE_2D : desc.shape;
    if (argument->kind == ARGUMENT_SURFACE) {
        made->kind = TEXSURF_STAND_IN_SURFACE;
        return texsurf_check_surface(NULL, &desc, argument->level, NULL, err);
    }
    made->kind = argument->resource == TEXSURF_RESOURCE_LINEAR ? TEXSURF_STAND_IN_LINEAR_TEXTURE
                                                               : TEXSURF_STAND_IN_TEXTURE;
    if (argument->resource != TEXSURF_RESOURCE_ARRAY)
        return check_memory_texture(argument, err);
    return texsurf_check_texture(NULL, &desc, &argument->sampler,
                                 TEXSURF_VIEW(.level = argument->level), NULL, err);
}

static cli_status upload_buffer(argument *argument, texsurf_context *context)
{
    bytes content = content_of(argument);
    texsurf_error err;
    if (content.size == 0)
        return CLI_OK;
    CLI_TRY(cli_check(texsurf_buffer_create(context, TEXSURF_BUFFER_DESC(.size = content.size),
                                            &argument->buffer, &err),
                      &err));
    return cli_check(
        texsurf_buffer_write(argument->buffer, 0, content.data, content.size, NULL, &err), &err);
}

static cli_status upload_rows(argument *argument, texsurf_context *context,
                              const texsurf_pitched_desc *rows)
{
    bytes content = content_of(argument);
    texsurf_error err;
    CLI_TRY(
        cli_check(texsurf_buffer_create(
                      context,
                      TEXSURF_BUFFER_DESC(.kind = TEXSURF_BUFFER_PITCHED, .format = rows->format,
                                          .width = rows->width, .height = rows->height),
                      &argument->buffer, &err),
                  &err));
    const texsurf_extent *extent =
        TEXSURF_EXTENT(.format = rows->format, .width = rows->width, .height = rows->height);
    return cli_check(
        texsurf_memory_copy(context, TEXSURF_TARGET(.buffer = argument->buffer), extent,
                            TEXSURF_SOURCE(.host = content.data, .size = content.size), NULL, &err),
        &err);
}

static cli_status create_memory_texture(argument *argument, texsurf_context *context)
{
    memory_texture desc;
    texsurf_error err;
    CLI_TRY(cli_check(describe_memory(argument, &desc, &err), &err));
    bool is_linear = argument->resource == TEXSURF_RESOURCE_LINEAR;
    CLI_TRY(is_linear ? upload_buffer(argument, context)
                      : upload_rows(argument, context, &desc.pitched));
    desc.linear.buffer = desc.pitched.buffer = argument->buffer;
    return cli_check(
        is_linear ? texsurf_texture_create_linear(context, &desc.linear, &argument->texture, &err)
                  : texsurf_texture_create_pitched(context, &desc.pitched, &argument->sampler,
                                                   &argument->texture, &err),
        &err);
}

static cli_status create_object(argument *argument, texsurf_context *context)
{
    if (argument->kind == ARGUMENT_BUFFER)
        return upload_buffer(argument, context);
    if (argument->resource != TEXSURF_RESOURCE_ARRAY)
        return create_memory_texture(argument, context);

    texsurf_error err;
    CLI_TRY(cli_check(
        texsurf_array_create_from_image(context, argument->image, NULL, &argument->array, &err),
        &err));
    return cli_check(
        argument->kind == ARGUMENT_SURFACE
            ? texsurf_surface_create(argument->array, argument->level, &argument->surface, &err)
            : texsurf_texture_create(argument->array, &argument->sampler,
                                     TEXSURF_VIEW(.level = argument->level), &argument->texture,
                                     &err),
        &err);
}

cli_status argument_bind(argument *argument, texsurf_context *context)
{
    texsurf_error err;
    if (argument->kind == ARGUMENT_VALUE)
        return CLI_OK;
    if (!context)
        return cli_check(stand_in(argument, &err), &err);

    CLI_TRY(create_object(argument, context));
    argument->arg = argument->texture   ? texsurf_arg_texture(argument->texture)
                    : argument->surface ? texsurf_arg_surface(argument->surface)
                                        : texsurf_arg_buffer(argument->buffer);
    return CLI_OK;
}

static texsurf_status download(argument *argument, texsurf_error *err)
{
    if (argument->array)
        return texsurf_array_read_image(argument->array, argument->image, NULL, err);
    bytes content = content_of(argument);
    return content.size
               ? texsurf_buffer_read(argument->buffer, 0, content.data, content.size, NULL, err)
               : TEXSURF_OK;
}

cli_status argument_save(argument *argument)
{
    texsurf_error err;
    if (!argument->output)
        return CLI_OK;
    CLI_TRY(cli_check(download(argument, &err), &err));
    /* These hold one level, which should be the one that the kernel wrote. */
    if (argument->image && (is_of_type(argument->output, TEXSURF_FILE_NPY) ||
                            is_of_type(argument->output, TEXSURF_FILE_PNG)))
        CLI_TRY(argument_keep_level(argument));
    return argument->image ? cli_save_image(argument->output, NULL, argument->image)
                           : cli_save_tensor(argument->output, NULL, &argument->tensor);
}
