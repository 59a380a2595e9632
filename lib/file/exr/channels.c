/* OpenEXR's channels have any names, such as "R" or "ViewLayer.Combined.R", in sorted order. */
#include "file/exr/exr.h"

#include <stdio.h>
#include <strings.h>

/* What comes before the last dot, with that dot. */
typedef struct layer {
    const char *name;
    size_t length;
} layer;

static layer layer_of(const char *channel)
{
    const char *dot = strrchr(channel, '.');
    return (layer){channel, dot ? (size_t)(dot + 1 - channel) : 0};
}

static bool is_in(layer layer, const char *channel)
{
    return layer_of(channel).length == layer.length &&
           strncmp(channel, layer.name, layer.length) == 0;
}

/* A letter also stands for the word that it starts. */
static int find_channel(const exr_attr_chlist_t *list, layer layer, char letter)
{
    static const char *const words[] = {"Red", "Green", "Blue", "Alpha"};
    for (int i = 0; i < list->num_channels; i++) {
        const char *name = list->entries[i].name.str;
        if (!is_in(layer, name))
            continue;
        name += layer.length;
        bool matches = strcasecmp(name, (char[]){letter, '\0'}) == 0;
        for (size_t w = 0; w < TXS_COUNT(words); w++)
            matches |= words[w][0] == letter && strcasecmp(name, words[w]) == 0;
        if (matches)
            return i;
    }
    return -1;
}

/* The colours without a layer, then Blender's finished picture, then any colours. */
static layer choose_layer(const exr_attr_chlist_t *list)
{
    layer best = {"", 0};
    int best_rank = -1;
    for (int i = 0; i < list->num_channels; i++) {
        layer each = layer_of(list->entries[i].name.str);
        const char *name = each.name + each.length;
        bool is_colour = !strcasecmp(name, "R") || !strcasecmp(name, "red") ||
                         (!each.length && !strcmp(name, "Y"));
        int rank = 4 * is_colour + 2 * !each.length + (strstr(each.name, "Combined.") != NULL);
        if (rank > best_rank) {
            best = each;
            best_rank = rank;
        }
    }
    return best;
}

static txs_exr_channels choose_in_layer(const exr_attr_chlist_t *list, layer layer)
{
    static const char *const usual[] = {"RGBA", "RGB", "XYZW", "XYZ", "UVA", "RG",
                                        "XY",   "UV",  "YA",   "Y",   "RA",  "R"};
    for (size_t i = 0; i < TXS_COUNT(usual); i++) {
        txs_exr_channels chosen = {0};
        const char *letter = usual[i];
        for (; *letter && (chosen.indices[chosen.count] = find_channel(list, layer, *letter)) >= 0;
             letter++)
            chosen.count++;
        if (*letter)
            continue;
        chosen.has_alpha = letter[-1] == 'A' && chosen.count % 2 == 0;
        return chosen;
    }
    txs_exr_channels chosen = {0};
    for (int i = 0; i < list->num_channels && chosen.count < TXS_COUNT(chosen.indices); i++) {
        if (is_in(layer, list->entries[i].name.str))
            chosen.indices[chosen.count++] = i;
    }
    return chosen;
}

static void append(txs_quote *list, const char *name)
{
    size_t used = strlen(list->text);
    if (used < sizeof list->text / 2)
        snprintf(list->text + used, sizeof list->text - used, "%s%.100s", used ? "," : "", name);
}

texsurf_status txs_exr_choose_channels(texsurf_file *file, const exr_attr_chlist_t *list,
                                       txs_exr_channels *chosen, texsurf_error *err)
{
    *chosen = choose_in_layer(list, choose_layer(list));
    chosen->type = list->entries[chosen->indices[0]].pixel_type;
    txs_quote names = {""};
    for (uint32_t c = 0; c < chosen->count; c++) {
        const exr_attr_chlist_entry_t *entry = &list->entries[chosen->indices[c]];
        chosen->type = entry->pixel_type == chosen->type ? chosen->type : EXR_PIXEL_FLOAT;
        append(&names, entry->name.str);
    }
    snprintf(file->stored.name, sizeof file->stored.name, "%s %s",
             chosen->type == EXR_PIXEL_HALF   ? "half"
             : chosen->type == EXR_PIXEL_UINT ? "uint"
                                              : "float",
             (const char *[]){"", "grey", "RG", "RGB", "RGBA"}[chosen->count]);
    TXS_TRY(txs_file_set_numbers(
        file, chosen->count, 8 * (uint32_t)txs_exr_type_bytes(chosen->type),
        chosen->type == EXR_PIXEL_UINT ? TEXSURF_NUMBER_UINT : TEXSURF_NUMBER_FLOAT, err));
    if (chosen->count == 1 || (chosen->count == 2 && chosen->has_alpha))
        TXS_TRY(txs_file_set_text(file, TXS_KEY_SWIZZLE,
                                  chosen->has_alpha ? TXS_SWIZZLE_GREY_ALPHA : TXS_SWIZZLE_GREY,
                                  err));
    if ((int)chosen->count == list->num_channels)
        return TEXSURF_OK;
    return txs_job_note(&file->job, err,
                        "of its %d channels, %s %s read; `oiiotool in.exr --ch NAME,NAME -o "
                        "out.exr` takes out others",
                        list->num_channels, txs_quote_text(names.text).text,
                        chosen->count == 1 ? "is" : "are");
}
