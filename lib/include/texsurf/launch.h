/**
 * @file
 * The shape of a launch, its arguments, and the checks on both.
 *
 * The number and sizes of arguments are always checked where they are known. With PTX, so is each
 * handle, against the instructions that its parameter reaches: it is refused only if it suits none.
 * A size query counts only where nothing else is done with the handle. Null handles pass, and so do
 * those that the kernel reads from memory or stores there; for a module's variables, see
 * texsurf_module_set_handle().
 */
#ifndef TEXSURF_LAUNCH_H
#define TEXSURF_LAUNCH_H

#include <texsurf/signature.h>
#include <texsurf/surface.h>
#include <texsurf/texture.h>

TEXSURF_BEGIN_DECLS

/** Bits of texsurf_launch::flags. */
enum {
    /** Check only the shape and the arguments' number and sizes, as the driver needs them. */
    TEXSURF_LAUNCH_UNCHECKED = 1 << 0,
    /** A level may be both fetched and written: no texel that is written is also fetched. */
    TEXSURF_LAUNCH_ALLOW_ALIASING = 1 << 1,
    /**
     * Also refuse what is otherwise only a note in a check's report: an integer for a float or the
     * reverse, a surface access of another width than the texel, and an array of which the kernel
     * reaches only the first row, slice or layer. These checks need PTX. Since 0.2.
     */
    TEXSURF_LAUNCH_STRICT = 1 << 2,
    /** All blocks run at once, so that the grid can synchronize. They must fit. Since 0.2. */
    TEXSURF_LAUNCH_COOPERATIVE = 1 << 3,
};

/** The shape of a launch. Set `extent` or `grid`. On the second and third axes, 0 is 1. */
typedef struct texsurf_launch {
    uint32_t struct_size;
    uint32_t extent[3];    /**< Threads to cover. Blocks are whole, so the kernel checks bounds. */
    uint32_t grid[3];      /**< Blocks. */
    uint32_t block[3];     /**< Threads in a block; with `extent`, all zeros chooses for you. */
    uint32_t shared_bytes; /**< Dynamic shared memory. More than 48 KiB needs no other step. */
    uint32_t flags;        /**< `TEXSURF_LAUNCH_` bits. */
    /**
     * Blocks in a cluster, from compute capability 9.0; all zeros is what the kernel requires, if
     * anything. With `extent`, the grid is rounded up to whole clusters. Since 0.2.
     */
    uint32_t cluster[3];
} texsurf_launch;

#define TEXSURF_LAUNCH(...) TEXSURF_STRUCT(texsurf_launch, __VA_ARGS__)

/** One argument. Its layout is fixed; make it with the calls below. It holds no reference. */
typedef struct texsurf_arg {
    uint32_t kind;
    uint32_t reserved;
    const void *object;
    uint64_t value;
    uint64_t size;
} texsurf_arg;

/** Returns a texture as an argument. NULL gives a null handle. @since 0.1 */
TEXSURF_API texsurf_arg texsurf_arg_texture(const texsurf_texture *texture);

/** Returns a surface as an argument. NULL gives a null handle. @since 0.1 */
TEXSURF_API texsurf_arg texsurf_arg_surface(const texsurf_surface *surface);

/** Returns a pointer to a buffer's start as an argument. NULL gives a null pointer. @since 0.1 */
TEXSURF_API texsurf_arg texsurf_arg_buffer(const texsurf_buffer *buffer);

/** Returns a pointer @p offset bytes into @p buffer, which the launch checks. @since 0.1 */
TEXSURF_API texsurf_arg texsurf_arg_buffer_at(const texsurf_buffer *buffer, uint64_t offset);

/**
 * Returns a `CUtexObject` or `CUsurfObject` as an argument. To check it, each launch asks the
 * driver what it is. One that the driver does not know is refused, so pass 0 for a handle that is
 * not used.
 *
 * @since 0.1
 */
TEXSURF_API texsurf_arg texsurf_arg_handle(uint64_t handle);

/** Returns a `CUdeviceptr` as an argument. The address is not checked. @since 0.1 */
TEXSURF_API texsurf_arg texsurf_arg_pointer(uint64_t address);

/**
 * Returns a struct, or a value of any other type, as an argument. @p data is read during the launch
 * call, so keep it until then. Handles in it are checked as texsurf_arg_handle()'s are, so zero
 * those that are unused.
 *
 * @since 0.1
 */
TEXSURF_API texsurf_arg texsurf_arg_bytes(const void *data, size_t size);

/** Returns a `bool` argument: one byte, which is 1 unless @p value is 0. @since 0.2 */
TEXSURF_API texsurf_arg texsurf_arg_bool(uint32_t value);

/** Returns a `signed char` argument. @since 0.2 */
TEXSURF_API texsurf_arg texsurf_arg_i8(int8_t value);

/** Returns an `unsigned char` argument. @since 0.2 */
TEXSURF_API texsurf_arg texsurf_arg_u8(uint8_t value);

/** Returns a `short` argument. @since 0.2 */
TEXSURF_API texsurf_arg texsurf_arg_i16(int16_t value);

/** Returns an `unsigned short` argument. @since 0.2 */
TEXSURF_API texsurf_arg texsurf_arg_u16(uint16_t value);

/** Returns a `__half` argument, which is @p value rounded to the nearest. @since 0.2 */
TEXSURF_API texsurf_arg texsurf_arg_f16(float value);

/** Returns an `int` argument. @since 0.1 */
TEXSURF_API texsurf_arg texsurf_arg_i32(int32_t value);

/** Returns an `unsigned` argument. @since 0.1 */
TEXSURF_API texsurf_arg texsurf_arg_u32(uint32_t value);

/** Returns a `long long` argument. @since 0.1 */
TEXSURF_API texsurf_arg texsurf_arg_i64(int64_t value);

/** Returns an `unsigned long long` argument. @since 0.1 */
TEXSURF_API texsurf_arg texsurf_arg_u64(uint64_t value);

/** Returns a `float` argument. @since 0.1 */
TEXSURF_API texsurf_arg texsurf_arg_f32(float value);

/** Returns a `double` argument. @since 0.1 */
TEXSURF_API texsurf_arg texsurf_arg_f64(double value);

/**
 * Returns the same argument with one check left out. This is for a kernel that breaks a rule on
 * purpose, such as one that fetches floats from an integer texture and uses their bits. All other
 * checks still hold, on this argument too. Nest calls to waive several.
 *
 * @param arg   of any kind; for a struct, the waiver covers each handle in it
 * @param rule  `TEXSURF_RULE_ARG_` and one of `KIND`, `SHAPE`, `COORDINATES`, `RESULT_TYPE`,
 *              `ALIAS`, `HANDLE`, `WIDTH` and `NUMBER_TYPE`; with any other, the launch is refused
 * @since 0.2
 */
TEXSURF_API texsurf_arg texsurf_arg_waive(texsurf_arg arg, texsurf_rule rule);

typedef uint32_t texsurf_stand_in_kind;
enum {
    TEXSURF_STAND_IN_TEXTURE = 1,        /**< On an array or, as 2D, on pitched memory. */
    TEXSURF_STAND_IN_LINEAR_TEXTURE = 2, /**< It needs no shape. */
    TEXSURF_STAND_IN_SURFACE = 3,
    TEXSURF_STAND_IN_BUFFER = 4, /**< It needs neither shape nor format. */
};

/** An object that does not exist, for checking a launch with no GPU. */
typedef struct texsurf_stand_in {
    uint32_t struct_size;
    texsurf_stand_in_kind kind;
    texsurf_shape shape;
    texsurf_format format;
    uint64_t level_id; /**< Stand-ins with the same number show the same level; 0 is its own. */
} texsurf_stand_in;

#define TEXSURF_STAND_IN(...) TEXSURF_STRUCT(texsurf_stand_in, __VA_ARGS__)

/**
 * Returns an argument that can be checked but not launched. @p stand_in is read during the check,
 * so keep it until then.
 *
 * @since 0.1
 */
TEXSURF_API texsurf_arg texsurf_arg_stand_in(const texsurf_stand_in *stand_in);

/**
 * Check a launch as far as that needs no driver, in the manner of check.h. The report also gets
 * notes on what is allowed but seldom meant, such as an integer for a float parameter.
 *
 * @param profile  NULL is the built-in one
 * @param launch   NULL checks the arguments alone
 * @return ::TEXSURF_OK; a failure of the shape, such as `launch-block` or `launch-grid`; or one of
 *         an argument, such as `arg-count`, `arg-size`, `arg-kind` or `arg-shape`
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_check_launch(const texsurf_profile *profile,
                                                const texsurf_signature *signature,
                                                const texsurf_launch *launch,
                                                const texsurf_arg *args, size_t count,
                                                texsurf_report *report, texsurf_error *err);

TEXSURF_END_DECLS

#endif
