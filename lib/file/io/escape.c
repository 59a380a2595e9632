/* Text from a file, made safe to show. */
#include <texsurf/file.h>

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static bool is_control(uint32_t code)
{
    bool breaks_or_reorders = code == 0x61C || code == 0x200E || code == 0x200F ||
                              (code >= 0x2028 && code <= 0x202E) ||
                              (code >= 0x2066 && code <= 0x2069);
    return code < 0x20 || (code >= 0x7F && code < 0xA0) || breaks_or_reorders;
}

/* The bytes of the character at the start of text, or 0 if it is not UTF-8 or not printable. */
static size_t printable_length(const unsigned char *text, size_t size)
{
    static const uint32_t least_code[] = {[2] = 0x80, 0x800, 0x10000};
    if (text[0] < 0x80)
        return !is_control(text[0]);

    size_t length = text[0] >= 0xF0 ? 4 : text[0] >= 0xE0 ? 3 : 2;
    if (text[0] < 0xC0 || text[0] > 0xF4 || length > size)
        return 0;
    uint32_t code = text[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3FU);
    }
    bool valid = code >= least_code[length] && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF);
    return valid && !is_control(code) ? length : 0;
}

size_t texsurf_file_escape(const void *text, size_t size, char *out, size_t out_size)
{
    const unsigned char *bytes = text;
    size_t total = 0;
    if (out_size > 0)
        out[0] = '\0';
    for (size_t i = 0; i < size;) {
        char piece[5] = "";
        size_t length = printable_length(bytes + i, size - i);
        if (length == 0)
            snprintf(piece, sizeof piece, "\\x%02x", bytes[i]);
        else if (bytes[i] == '\\')
            memset(piece, '\\', 2);
        else
            memcpy(piece, bytes + i, length);
        i += length ? length : 1;

        /* Whole pieces only, so that text which is cut short is still UTF-8. */
        if (total + strlen(piece) < out_size)
            memcpy(out + total, piece, strlen(piece) + 1);
        total += strlen(piece);
    }
    return total;
}
