/* Texels laid out in every way, in every kind of memory. */
#ifndef TESTS_GPU_RUNTIME_LAYOUTS_H
#define TESTS_GPU_RUNTIME_LAYOUTS_H

#include "cuda/fixtures.h"

typedef enum memory_kind {
    PAGEABLE,
    PINNED,
    DEVICE,
    MEMORY_KINDS
} memory_kind;
typedef enum layout_kind {
    TIGHT,
    PADDED,
    SCRAMBLED,
    LAYOUT_KINDS,
    SHUFFLED /* Whole channels, in planes or in either order, with rows at any pitch. */
} layout_kind;

/* Memory full of random bytes, of which `bytes` is the host's copy. */
typedef struct memory {
    texsurf_source source;
    texsurf_target target;
    texsurf_buffer *buffer;
    unsigned char *bytes;
    size_t size;
    uint32_t channels;
    uint32_t channel_bytes;
    int64_t offset;
    int64_t strides[4]; /* Channel, x, y, z. */
} memory;

memory random_memory(rng *rng, texsurf_context *context, texsurf_format format,
                     const uint32_t count[3], memory_kind kind, layout_kind layout);

/* What the memory holds now, after waiting for its context. The caller frees it. */
unsigned char *fetch_memory(const memory *memory);

/* What a copy must do to one texel, on the host's copy. */
void model_write(unsigned char *texel, texsurf_format format, const memory *from,
                 const uint32_t at[3]);
void model_read(const unsigned char *texel, texsurf_format format, memory *to,
                const uint32_t at[3]);

void release_memory(memory *memory);

/* Each makes one call on the GPU and on the model, and asserts that they agree. */
void check_write(rng *rng, twins *twins, const texsurf_region *region, texsurf_context *owner,
                 memory_kind kind, layout_kind layout);
void assert_holds(const memory *memory);
void check_read(rng *rng, twins *twins, const texsurf_region *region, texsurf_context *owner,
                memory_kind kind, layout_kind layout);
void check_copy(twins *to, const texsurf_region *to_region, twins *from,
                const texsurf_region *from_region);
void check_clear(rng *rng, twins *twins, const texsurf_region *region);
void check_every_memory(rng *rng, twins *twins, texsurf_context *owner);

/* The same, and it releases both. */
void check_between_memories(memory to, memory from, texsurf_format format, const uint32_t count[3]);

#endif
