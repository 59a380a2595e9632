/*
 * A program that knows release 0.1.0 alone. It prints what each call gives, and programs.sh
 * compares that with what it printed with 0.1.0's own libraries.
 */
#ifndef TESTS_COMPATIBILITY_CALLER_H
#define TESTS_COMPATIBILITY_CALLER_H

#include <texsurf/file.h>
#include <texsurf/texsurf.h>

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* A copy that ends where readable memory does, so that a library which looks further crashes. */
void *fence(const void *data, size_t size);

#undef TEXSURF_STRUCT
#define TEXSURF_STRUCT(type, ...)                                                                  \
    ((type *)fence(&(type){.struct_size = sizeof(type), __VA_ARGS__}, sizeof(type)))

/* A struct for a call to fill in. */
#define BLANK(type) ((type *)fence(&(type){0}, sizeof(type)))

/* Make a call that takes `err`. CALL() ends the program if it fails; REFUSE() prints the rule. */
#define CALL(name, ...) require(#name, texsurf_##name(__VA_ARGS__, &failure))
#define REFUSE(name, ...) print_refusal(#name, texsurf_##name(__VA_ARGS__, &failure))
extern texsurf_error failure;
void require(const char *name, texsurf_status status);
void print_refusal(const char *name, texsurf_status status);

void fill_at_random(void *data, size_t size);
texsurf_image *create_random_image(const texsurf_array_desc *desc);

void print_bytes(const char *label, const void *data, size_t size);
void print_desc(const char *label, const texsurf_array_desc *desc);
void print_image(const char *label, const texsurf_image *image);
void count_call(void *counter);

/* One kernel, `fetch`, which takes a 2D texture of floats, a pointer and a float. */
extern const char kernel_ptx[];

void use_checks(void);
void use_images(void);
void use_files(void);
void use_driver(void);

#endif
