/*
 * Build the mips of an OpenGL texture in CUDA, and read them in OpenGL. EGL needs no window.
 *
 *     cc opengl.c $(pkg-config --cflags --libs texsurf egl opengl) -lcuda -lm -o opengl
 */
#define GL_GLEXT_PROTOTYPES
#include "example-driver.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <cudaGL.h>

enum {
    WIDTH = 300,
    HEIGHT = 201,
    LEVELS = 9
};

/* To CUDA the first three are alike, so only the caller can say which it is. */
static const struct gl_format {
    texsurf_format ours;
    GLenum internal, channels, type;
} formats[] = {
    {TEXSURF_FORMAT_RGBA8, GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE},
    {TEXSURF_FORMAT_RGBA8_SRGB, GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE},
    {TEXSURF_FORMAT_RGBA8_UINT, GL_RGBA8UI, GL_RGBA_INTEGER, GL_UNSIGNED_BYTE},
    {TEXSURF_FORMAT_R16, GL_R16, GL_RED, GL_UNSIGNED_SHORT},
};

/* The display of the GPU that CUDA knows by this number. */
static EGLDisplay find_display(uint32_t cuda_device)
{
    PFNEGLQUERYDEVICESEXTPROC list =
        (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    PFNEGLQUERYDEVICEATTRIBEXTPROC query =
        (PFNEGLQUERYDEVICEATTRIBEXTPROC)eglGetProcAddress("eglQueryDeviceAttribEXT");
    EGLDeviceEXT devices[32];
    EGLint count = 0;
    if (list && query)
        list(COUNT_OF(devices), devices, &count);
    for (EGLint i = 0; i < count; i++) {
        EGLAttrib number;
        if (query(devices[i], EGL_CUDA_DEVICE_NV, &number) && number == cuda_device)
            return eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL);
    }
    return EGL_NO_DISPLAY;
}

static int start_opengl(EGLDisplay display)
{
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API))
        return 0;
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, NULL);
    return context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
}

static void build_mips(texsurf_context *context, GLuint texture, texsurf_format format)
{
    CUgraphicsResource resource;
    CUmipmappedArray mapped;
    CU(cuGraphicsGLRegisterImage(&resource, texture, GL_TEXTURE_2D,
                                 CU_GRAPHICS_REGISTER_FLAGS_SURFACE_LDST));
    CU(cuGraphicsMapResources(1, &resource, NULL));
    CU(cuGraphicsResourceGetMappedMipmappedArray(&mapped, resource));

    texsurf_array *array;
    must(texsurf_array_wrap_mipmapped(context, mapped, format, NULL, &array, &err));
    must(texsurf_array_generate_mips(array, NULL, NULL, &err));
    texsurf_array_release(array);
    /* The wrapper made surfaces on the levels, and those must go while the handle is good. */
    must(texsurf_context_collect(context, &err));

    CU(cuGraphicsUnmapResources(1, &resource, NULL));
    CU(cuGraphicsUnregisterResource(resource));
}

static size_t level_bytes(const texsurf_array_desc *desc, uint32_t level)
{
    texsurf_level_info info;
    must(texsurf_array_desc_get_level(desc, level, &info, sizeof info, &err));
    return info.bytes;
}

static void try_format(texsurf_context *context, const struct gl_format *format)
{
    const texsurf_array_desc *desc =
        TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D, .format = format->ours, .width = WIDTH,
                           .height = HEIGHT, .levels = LEVELS);
    texsurf_image *expected;
    must(texsurf_image_create(desc, &expected, &err));
    fill_with_noise(texsurf_image_get_data(expected, 0), level_bytes(desc, 0));
    must(texsurf_image_generate_mips(expected, NULL, &err));

    GLuint texture;
    glCreateTextures(GL_TEXTURE_2D, 1, &texture);
    glTextureStorage2D(texture, LEVELS, format->internal, WIDTH, HEIGHT);
    glTextureSubImage2D(texture, 0, 0, 0, WIDTH, HEIGHT, format->channels, format->type,
                        texsurf_image_get_data(expected, 0));
    build_mips(context, texture, format->ours);

    for (uint32_t level = 0; level < LEVELS; level++) {
        static uint8_t texels[WIDTH * HEIGHT * 4];
        glGetTextureImage(texture, (GLint)level, format->channels, format->type, sizeof texels,
                          texels);
        expect_near("OpenGL's error", glGetError(), GL_NO_ERROR, 0);
        const void *on_cpu = texsurf_image_get_data(expected, level);
        expect_near("a level's difference from the CPU's",
                    memcmp(texels, on_cpu, level_bytes(desc, level)) != 0, 0, 0);
    }
    printf("%s: OpenGL reads all %d levels\n", texsurf_format_get_name(format->ours), LEVELS);
    glDeleteTextures(1, &texture);
    texsurf_image_release(expected);
}

int main(void)
{
    texsurf_context *context = open_gpu();
    EGLDisplay display = find_display(texsurf_context_get_device(context));
    if (!start_opengl(display)) {
        fprintf(stderr, "skipped: EGL offers no OpenGL on this GPU (0x%x)\n", eglGetError());
        return 77;
    }
    printf("OpenGL %s on %s\n", glGetString(GL_VERSION), glGetString(GL_RENDERER));
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);

    CU(cuCtxSetCurrent(texsurf_context_get_handle(context))); /* For the driver's calls. */
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        try_format(context, &formats[i]);

    texsurf_context_release(context);
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglTerminate(display);
    return EXIT_SUCCESS;
}
