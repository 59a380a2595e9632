/* The keys and values that an image carries from file to file. */
#include "host/image/image.h"

#include <stdlib.h>
#include <string.h>

/* One allocation: the value, then the key, each with a NUL after it. */
struct txs_metadata_entry {
    const char *key;
    size_t size;
    char value[];
};

/* Whether the key is there. Either way, index is where it belongs. */
static bool find(const texsurf_image *image, const char *key, size_t *index)
{
    size_t low = 0;
    size_t high = image->metadata_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(image->metadata[middle]->key, key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    *index = low;
    return low < image->metadata_count && strcmp(image->metadata[low]->key, key) == 0;
}

static txs_metadata_entry *new_entry(const char *key, const void *value, size_t size)
{
    size_t key_bytes = strlen(key) + 1;
    size_t bytes;
    if (__builtin_add_overflow(sizeof(txs_metadata_entry) + 1 + key_bytes, size, &bytes) ||
        bytes > PTRDIFF_MAX)
        return NULL;
    txs_metadata_entry *entry = malloc(bytes);
    if (!entry)
        return NULL;
    memcpy(entry->value, value, size);
    entry->value[size] = '\0';
    entry->key = memcpy(entry->value + size + 1, key, key_bytes);
    entry->size = size;
    return entry;
}

static bool open_gap(texsurf_image *image, size_t index)
{
    const size_t slot = sizeof(txs_metadata_entry *);
    txs_metadata_entry **grown = realloc(image->metadata, (image->metadata_count + 1) * slot);
    if (!grown)
        return false;
    memmove(grown + index + 1, grown + index, (image->metadata_count++ - index) * slot);
    image->metadata = grown;
    return true;
}

static void remove_entry(texsurf_image *image, size_t index)
{
    free(image->metadata[index]);
    memmove(image->metadata + index, image->metadata + index + 1,
            (--image->metadata_count - index) * sizeof(txs_metadata_entry *));
}

texsurf_status texsurf_image_set_metadata(texsurf_image *image, const char *key, const void *value,
                                          size_t size, texsurf_error *err)
{
    TXS_REQUIRE(image, err);
    TXS_REQUIRE(key, err);
    if (key[0] == '\0')
        return txs_fail_rule(err, TEXSURF_RULE_METADATA_KEY,
                             "key is empty; it needs at least one character: name the value");

    size_t index;
    bool found = find(image, key, &index);
    if (!value) {
        if (found)
            remove_entry(image, index);
        return TEXSURF_OK;
    }

    /* Copied first, as the key or the value may be the old entry's own. */
    txs_metadata_entry *entry = new_entry(key, value, size);
    if (!entry || (!found && !open_gap(image, index))) {
        free(entry);
        return txs_fail_nomem(err, size);
    }
    if (found)
        free(image->metadata[index]);
    image->metadata[index] = entry;
    return TEXSURF_OK;
}

const char *texsurf_image_get_metadata_key(const texsurf_image *image, size_t index)
{
    return index < image->metadata_count ? image->metadata[index]->key : NULL;
}

const void *texsurf_image_get_metadata(const texsurf_image *image, const char *key, size_t *size)
{
    size_t index;
    const txs_metadata_entry *entry =
        key && find(image, key, &index) ? image->metadata[index] : NULL;
    if (size)
        *size = entry ? entry->size : 0;
    return entry ? entry->value : NULL;
}

texsurf_status texsurf_image_copy_metadata(texsurf_image *target, const texsurf_image *source,
                                           texsurf_error *err)
{
    TXS_REQUIRE(target, err);
    TXS_REQUIRE(source, err);
    for (size_t i = 0; i < source->metadata_count; i++) {
        const txs_metadata_entry *entry = source->metadata[i];
        TXS_TRY(texsurf_image_set_metadata(target, entry->key, entry->value, entry->size, err));
    }
    return TEXSURF_OK;
}

void txs_image_free_metadata(texsurf_image *image)
{
    for (size_t i = 0; i < image->metadata_count; i++)
        free(image->metadata[i]);
    free(image->metadata);
}
