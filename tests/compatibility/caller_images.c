/* The CPU twin, and files. */
#include "caller.h"

static texsurf_image *create_picture(void)
{
    return create_random_image(TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D, .width = 13,
                                                  .height = 10, .format = TEXSURF_FORMAT_RGBA8,
                                                  .levels = 3));
}

static void use_copies(texsurf_image *image)
{
    uint8_t rgb[3][5][3];
    fill_at_random(rgb, sizeof rgb);
    CALL(image_write, image, TEXSURF_REGION(.x = 2, .y = 1, .width = 5, .height = 3),
         TEXSURF_SOURCE(.host = rgb, .size = sizeof rgb, .channels = 3, .offset = 30,
                        .stride_y = -15));
    CALL(image_clear, image, TEXSURF_REGION(.x = 11, .faces = 1), (double[]){0.25, 0.5, 2, 1});
    CALL(image_copy, image, TEXSURF_REGION(.y = 5), image, TEXSURF_REGION(.level = 1));
    print_image("copies", image);

    uint8_t planes[4][5][6];
    CALL(image_read, image, TEXSURF_REGION(.level = 1),
         TEXSURF_TARGET(.host = planes, .size = sizeof planes, .stride_x = 1, .stride_y = 6,
                        .stride_channel = 30));
    print_bytes("planes", planes, sizeof planes);
    REFUSE(image_clear, image, TEXSURF_REGION(.x = 13), NULL);

    /* The mean of integers was corrected in 0.2, so use_resampling() takes that of floats. */
    CALL(image_generate_mips, image, TEXSURF_MIPS(.reduction = TEXSURF_REDUCTION_MINIMUM));
    CALL(image_generate_mips, image,
         TEXSURF_MIPS(.from_level = 1, .reduction = TEXSURF_REDUCTION_MAXIMUM));
    print_image("mips", image);
}

static void use_sampling(const texsurf_image *image)
{
    const float rows[][3] = {{0.3F, 0.7F, 0.4F}, {-1.21F, 2.6F, 1.5F}, {0.99F, 0.01F, 0}};
    float samples[3][4];
    for (texsurf_address address = 1; address <= TEXSURF_ADDRESS_BORDER; address++) {
        CALL(image_sample, image,
             TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_LINEAR, .normalized = 1, .address = address,
                             .mip_filter = TEXSURF_MIP_FILTER_LINEAR, .border = {1, 0, 0, 1}),
             TEXSURF_VIEW(.levels = 3), TEXSURF_BATCH(.count = 3, .threads = 2),
             TEXSURF_SOURCE(.host = rows, .size = sizeof rows),
             TEXSURF_TARGET(.host = samples, .size = sizeof samples));
        print_bytes("samples", samples, sizeof samples);
    }
}

/* The last bits of these sums were never promised, so they are printed with few digits. */
static void use_resampling(const texsurf_image *image)
{
    texsurf_image *coefficients;
    CALL(image_create,
         TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D, .width = 13, .height = 10,
                            .format = TEXSURF_FORMAT_RGBA32F, .levels = 2),
         &coefficients);
    CALL(image_prefilter, coefficients, image, NULL, TEXSURF_PREFILTERING(.threads = 2));
    for (texsurf_filter filter = 0; filter <= TEXSURF_FILTER_CUBIC; filter++) {
        float texels[2][4];
        CALL(image_resample_to_memory, TEXSURF_TARGET(.host = texels, .size = sizeof texels),
             TEXSURF_EXTENT(.format = TEXSURF_FORMAT_RGBA32F, .width = 2, .depth = 1),
             filter == TEXSURF_FILTER_CUBIC ? coefficients : image,
             TEXSURF_SAMPLER(.filter = filter),
             TEXSURF_RESAMPLING(.matrix = (double[]){0.8, -0.6, 6.1, 0.6, 0.8, 2.2},
                                .matrix_count = 6, .threads = 2));
        printf("resampled: %.3f %.3f %.3f\n", texels[0][0], texels[1][1], texels[1][3]);
    }
    CALL(image_generate_mips, coefficients, NULL);
    printf("mean: %.3f\n", *(const float *)texsurf_image_get_data(coefficients, 1));
    texsurf_image_release(coefficients);
}

static void use_conversions(const texsurf_image *image)
{
    texsurf_image *made;
    CALL(image_create_sheet, image, TEXSURF_SHEET(.black = 20, .white = 200), NULL, &made);
    print_image("sheet", made);
    texsurf_image_release(made);

    uint64_t blocks[4];
    int loans_ended = 0;
    texsurf_image *borrowed;
    fill_at_random(blocks, sizeof blocks);
    CALL(image_wrap,
         TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D, .width = 8, .height = 8,
                            .format = TEXSURF_FORMAT_BC1),
         blocks, sizeof blocks, TEXSURF_LOAN(.done = count_call, .user = &loans_ended), &borrowed);
    for (texsurf_decoding decoding = 0; decoding <= TEXSURF_DECODING_HARDWARE; decoding++) {
        CALL(image_convert, borrowed,
             TEXSURF_CONVERSION(.format = TEXSURF_FORMAT_RGBA8, .decoding = decoding), NULL, &made);
        print_image("decoded", made);
        texsurf_image_release(made);
    }
    texsurf_image_release(borrowed);
    printf("loans ended: %d\n", loans_ended);
}

static void use_dlpack(void)
{
    /* A DLTensor of 3 x 4 x 5 floats on the CPU. */
    float values[3][4][5];
    const struct {
        void *data;
        int32_t device_type, device_id, axes;
        uint8_t code, bits;
        uint16_t lanes;
        const int64_t *shape, *strides;
        uint64_t offset;
    } tensor = {values, 1, 0, 3, 2, 32, 1, (const int64_t[]){3, 4, 5}, NULL, 0};
    const texsurf_dlpack *planes = TEXSURF_DLPACK(.tensor = &tensor, .axes = "cyx");
    texsurf_array_desc *desc = BLANK(texsurf_array_desc);
    texsurf_source *source = BLANK(texsurf_source);
    CALL(dlpack_get_desc, planes, desc, sizeof *desc);
    CALL(dlpack_get_source, planes, source, sizeof *source);
    print_desc("tensor", desc);
    printf("tensor: %u channels, %" PRId64 " bytes apart\n", source->channels,
           source->stride_channel);
}

void use_images(void)
{
    texsurf_image *image = create_picture();
    use_copies(image);
    use_sampling(image);
    use_resampling(image);
    use_conversions(image);
    use_dlpack();
    texsurf_image_release(image);
}

static void save_and_load(const texsurf_image *image, texsurf_file_type type)
{
    void *data;
    size_t size;
    texsurf_file *file;
    texsurf_image *loaded;
    texsurf_file_info *info = BLANK(texsurf_file_info);
    CALL(file_save_memory, image, TEXSURF_SAVE_OPTIONS(.type = type, .name = "saved"), &data,
         &size);
    CALL(file_open_memory, data, size, TEXSURF_LOAD_OPTIONS(.max_bytes = 4096), &file);
    texsurf_file_get_info(file, info, sizeof *info);
    const char *note = texsurf_file_get_metadata(file, "note", NULL);
    printf("%s: %s, %" PRIu64 " bytes, note %s\n", texsurf_file_type_get_name(info->type),
           info->stored_format, info->image_bytes, note ? note : "lost");
    CALL(file_read, file, &loaded);
    print_image("loaded", loaded);
    texsurf_image_release(loaded);
    texsurf_file_release(file);
    REFUSE(file_load_memory, data, size / 2, NULL, &loaded);
    texsurf_file_free(data);
}

void use_files(void)
{
    texsurf_image *image = create_picture();
    CALL(image_set_metadata, image, "note", "kept", sizeof "kept");
    for (texsurf_file_type type = TEXSURF_FILE_PNG; type <= TEXSURF_FILE_DDS; type++)
        save_and_load(image, type);
    texsurf_image_release(image);

    int16_t numbers[2][3];
    fill_at_random(numbers, sizeof numbers);
    CALL(file_save_tensor,
         TEXSURF_TENSOR(.number = TEXSURF_NUMBER_SINT, .bits = 16, .axes = 2, .sizes = {2, 3},
                        .data = numbers, .size = sizeof numbers),
         "numbers.npy", NULL);
    texsurf_tensor *tensor = BLANK(texsurf_tensor);
    CALL(file_load_tensor, "numbers.npy", TEXSURF_TENSOR_FLOAT32, NULL, tensor, sizeof *tensor);
    print_bytes("numbers", tensor->data, tensor->size);
    texsurf_file_free(tensor->data);
}
