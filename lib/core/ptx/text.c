#include "core/ptx/text.h"

enum {
    SAMPLED_BYTES = 16
};

/* Without a mark, code still starts in ASCII, which leaves a zero beside each letter. */
static bool alternates_with_zeros(const char *text, size_t size)
{
    if (size < SAMPLED_BYTES)
        return false;
    size_t first_zero = text[0] != '\0';
    for (size_t i = 0; i < SAMPLED_BYTES; i++) {
        if (i % 2 == first_zero ? text[i] != '\0' : text[i] < '\t' || text[i] > '~')
            return false;
    }
    return true;
}

static const char *wide_encoding_of(const char *text, size_t size)
{
    if (size >= 4 && (memcmp(text, "\xFF\xFE\0\0", 4) == 0 || memcmp(text, "\0\0\xFE\xFF", 4) == 0))
        return "UTF-32";
    if (size >= 2 && (memcmp(text, "\xFF\xFE", 2) == 0 || memcmp(text, "\xFE\xFF", 2) == 0))
        return "UTF-16";
    if (alternates_with_zeros(text, size))
        return text[0] ? "UTF-16LE" : "UTF-16BE";
    return NULL;
}

texsurf_status txs_check_encoding(const char *text, size_t size, const char *name,
                                  texsurf_error *err)
{
    const char *encoding = wide_encoding_of(text, size);
    if (!encoding)
        return TEXSURF_OK;
    return txs_fail_rule(err, TEXSURF_RULE_TEXT_ENCODING,
                         "%.600s is %s text; code must be UTF-8: save it so, or convert it with "
                         "iconv -f %s -t UTF-8",
                         name, encoding, encoding);
}
