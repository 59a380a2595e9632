/* What all objects of a context share: counting, a parent, a loan, and a safe end. */
#ifndef TXS_CUDA_RUNTIME_OBJECT_H
#define TXS_CUDA_RUNTIME_OBJECT_H

#include "cuda/runtime/context.h"

typedef struct txs_object txs_object;

typedef struct txs_object_class {
    size_t size; /* Of the struct that starts with the txs_object. */
    /*
     * Destroy the driver's handles. It runs with the context current and the object idle, after the
     * same for its children, and also on an object that its build left half made. It is skipped
     * where the driver is out of reach, as in a forked child. May be NULL.
     */
    void (*destroy)(txs_object *object);
    /* Free host memory other than the struct itself. May be NULL. */
    void (*dispose)(txs_object *object);
    bool waits_to_end; /* Unless it is borrowed, destroying it waits for every running kernel. */
    /* If a spare is what a build would make of the input, reset it and return true. May be NULL. */
    bool (*reuse)(txs_object *spare, const void *input);
} txs_object_class;

struct txs_object {
    const txs_object_class *class;
    atomic_uint references;
    /* Its marks, its children that have not ended, and one of its own: see lifetime/retired.h. */
    atomic_uint holds;
    atomic_bool used_anywhere; /* It had a plain release, so work on any stream may use it. */
    uint64_t serial;           /* No other object of the process ever has it. */
    texsurf_context *context;
    txs_object *parent; /* Kept alive until this object is released. May be NULL. */
    bool borrowed;      /* The main handle is the caller's: destroy must spare it. */
    texsurf_loan loan;
    uint64_t bytes; /* Memory that its end frees, or gives back to the lender. */
    txs_object *next_retired;
};

/* Fill in a zeroed object, with its context current. It runs again if a collect may help. */
typedef texsurf_status txs_build_fn(txs_object *object, const void *input, texsurf_error *err);

typedef struct txs_recipe {
    const txs_object_class *class;
    txs_build_fn *build;
    const void *input;
    txs_object *parent;
    bool borrowed;
    const texsurf_loan *loan; /* The caller's, unchecked. May be NULL. */
    bool in_capture;          /* A collect to find memory would ruin it. */
} txs_recipe;

/*
 * Allocate and build an object, with one reference. On failure nothing is left, and no loan is
 * ended. Returns the object or NULL, and stores the status.
 */
void *txs_object_create(texsurf_context *context, const txs_recipe *recipe, texsurf_status *status,
                        texsurf_error *err);

/* Give an object that has no parent one, and take a reference to that. */
void txs_object_set_parent(txs_object *object, txs_object *parent);

/* These take NULL, and any struct that starts with a txs_object. */
void *txs_object_retain(void *object);
void txs_object_release(void *object);
texsurf_status txs_object_release_after(void *object, CUstream stream, texsurf_error *err);
/* For an object that a call made for its own work. It starts no collect, and ends no loan. */
void txs_object_release_quietly(void *object, CUstream stream);
/* For a reference through which no queued work uses the object. */
void txs_object_release_unused(void *object);

/* For the retired list, once the driver's handles are gone: free it, and end its loan. */
void txs_object_free(txs_object *object);

#endif
