/* Arrays that grow at the end, up to a bound that keeps any text from exhausting memory. */
#ifndef TXS_CORE_BASE_VECTOR_H
#define TXS_CORE_BASE_VECTOR_H

#include "core/base/fail.h"

typedef struct txs_vector_size {
    uint32_t count;
    uint32_t capacity;
} txs_vector_size;

/* All zeros is empty. Free `items` when done. */
#define TXS_VECTOR(type)                                                                           \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type takes none. */                  \
        txs_vector_size size;                                                                      \
    }

/* The first failure of a long job, after which its steps do nothing. */
typedef struct txs_outcome {
    texsurf_status status;
    texsurf_error *err;
} txs_outcome;

/* Returns the items, which may have moved. They gain `more` zeroed ones, or the outcome fails. */
void *txs_vector_grow(void *items, txs_vector_size *size, size_t item_bytes, uint32_t more,
                      txs_outcome *outcome);

/* Both yield whether they succeeded. */
#define TXS_GROW(vector, more, outcome)                                                            \
    ((vector).items =                                                                              \
         txs_vector_grow((vector).items, &(vector).size, sizeof *(vector).items, more, outcome),   \
     (outcome)->status == TEXSURF_OK)
#define TXS_PUSH(vector, item, outcome)                                                            \
    (TXS_GROW(vector, 1, outcome) && ((vector).items[(vector).size.count - 1] = (item), true))

#endif
