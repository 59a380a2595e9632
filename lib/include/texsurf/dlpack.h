/**
 * @file
 * DLPack tensors, as PyTorch, CuPy, NumPy and JAX export them. Versions 0.6 and 1.x are alike here.
 *
 * Values are copied as stored, so an element must be what the format's channel is: `uint8` for
 * unorm, sRGB and `-uint` formats of 8 bits, `float16` for `16f`, and so on. A `bool` is a `uint8`.
 * Lanes, and the parts of a complex number, are channels. In `rgb10a2` and block formats, the
 * integers along the channel axis are the bytes of one texel or block, and x and y count those.
 */
#ifndef TEXSURF_DLPACK_H
#define TEXSURF_DLPACK_H

#include <texsurf/texture.h>

TEXSURF_BEGIN_DECLS

/** A tensor, and how to read it. */
typedef struct texsurf_dlpack {
    uint32_t struct_size;
    /**
     * What the elements mean. 0 is the array's format in a copy. Elsewhere it takes 8 and 16 bits
     * as unorm or snorm, and three channels as four.
     */
    texsurf_format format;
    /**
     * A `const DLTensor *`, which C cannot declare ahead of its header: the `dl_tensor` of a
     * `DLManagedTensor` or `DLManagedTensorVersioned`. Its deleter is yours to call.
     */
    const void *tensor;
    /**
     * A letter for each of the tensor's axes, such as "cyx": `x`, `y`, `z`, `l` for layers, `f` for
     * faces, `c` for channels, and `1` for an axis of length 1 that means nothing.
     *
     * In a copy, NULL is the array's axes, slowest first, then perhaps channels; leading axes of
     * which the region takes one may be left out. Elsewhere it is "x", "yx" or "zyx", and a last
     * axis of three or more is the channels if its length is 4 or less.
     */
    const char *axes;
} texsurf_dlpack;

#define TEXSURF_DLPACK(...) TEXSURF_STRUCT(texsurf_dlpack, __VA_ARGS__)

/**
 * Fill in @p desc with the array or image that would hold the tensor.
 *
 * @return ::TEXSURF_OK; `tensor-type` for elements that suit no format; or `tensor-axes` or
 *         `tensor-shape` for axes that suit no shape
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_dlpack_get_desc(const texsurf_dlpack *dlpack,
                                                   texsurf_array_desc *desc, size_t size,
                                                   texsurf_error *err);

/**
 * As texsurf_array_write(), from a tensor whose lengths are the region's. Its strides may be
 * anything: negative, overlapping, or 0 to repeat an element. Keep the tensor until the work is
 * done.
 *
 * @return as texsurf_array_write(); or `tensor-type`, `tensor-axes`, `tensor-shape` or
 *         `tensor-device` for a tensor that does not suit the array
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_array_write_dlpack(texsurf_array *array,
                                                      const texsurf_region *region,
                                                      const texsurf_dlpack *source,
                                                      struct CUstream_st *stream,
                                                      texsurf_error *err);

/**
 * As texsurf_array_read(), into a tensor whose lengths are the region's.
 *
 * @return as texsurf_array_write_dlpack(), or `stride-overlap` if elements share memory
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_array_read_dlpack(texsurf_array *array,
                                                     const texsurf_region *region,
                                                     const texsurf_dlpack *target,
                                                     struct CUstream_st *stream,
                                                     texsurf_error *err);

/**
 * As texsurf_array_write_dlpack(), for an image, from a tensor in host memory.
 *
 * @return as that call, with `tensor-device` for a tensor on a GPU
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_image_write_dlpack(texsurf_image *image,
                                                      const texsurf_region *region,
                                                      const texsurf_dlpack *source,
                                                      texsurf_error *err);

/**
 * As texsurf_array_read_dlpack(), for an image, into a tensor in host memory.
 *
 * @return as that call, with `tensor-device` for a tensor on a GPU
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_image_read_dlpack(const texsurf_image *image,
                                                     const texsurf_region *region,
                                                     const texsurf_dlpack *target,
                                                     texsurf_error *err);

/**
 * Create a texture on the tensor's own memory: a pitched one if it has a `y` axis, else a linear
 * one, for which @p sampler must be NULL. Texels must lie side by side, with the alignment that
 * ::texsurf_pitched_desc asks for. Where they do not, copy the tensor into an array.
 *
 * @param slice  which z, layer or face, counted as texsurf_source::stride_z steps; else 0
 * @param loan   ends when the tensor may be freed: call its deleter from there
 * @param out    receives the texture; drop it with texsurf_texture_release()
 * @return ::TEXSURF_OK; `tensor-layout` or `tensor-device` for a tensor that no texture can read;
 *         or a failure of texsurf_dlpack_get_desc() or texsurf_texture_create_pitched()
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_texture_create_dlpack(texsurf_context *context,
                                                         const texsurf_dlpack *dlpack,
                                                         uint32_t slice,
                                                         const texsurf_sampler *sampler,
                                                         const texsurf_loan *loan,
                                                         texsurf_texture **out, texsurf_error *err);

/**
 * Fill in @p source with the tensor's memory, for any other call that reads memory, such as the
 * coordinates of a batch, whose axes are "xc". That call knows neither the tensor's lengths nor its
 * type.
 *
 * @return ::TEXSURF_OK; a failure of texsurf_dlpack_get_desc(); `stride-overlap` if elements share
 *         memory; or `tensor-layout` if layers of faces are not evenly spaced
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_dlpack_get_source(const texsurf_dlpack *dlpack,
                                                     texsurf_source *source, size_t size,
                                                     texsurf_error *err);

/**
 * Fill in @p target with the tensor's memory, for a call that writes memory.
 *
 * @return as texsurf_dlpack_get_source()
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_dlpack_get_target(const texsurf_dlpack *dlpack,
                                                     texsurf_target *target, size_t size,
                                                     texsurf_error *err);

TEXSURF_END_DECLS

#endif
