/* From the bytes of a text file to lines that its parsers can read. */
#include "core/base/decimal.h"
#include "file/text/parser.h"

#include <iconv.h>
#include <stdlib.h>

typedef struct buffer {
    char *bytes; /* With room for a NUL after them. */
    uint64_t size;
} buffer;

static bool is_utf16(const buffer *text)
{
    return text->size >= 2 &&
           (memcmp(text->bytes, "\xFF\xFE", 2) == 0 || memcmp(text->bytes, "\xFE\xFF", 2) == 0);
}

static texsurf_status refuse_binary(const char *bytes, uint64_t size, uint64_t offset,
                                    texsurf_error *err)
{
    const char *zero = memchr(bytes + offset, '\0', size - offset);
    if (!zero)
        return TEXSURF_OK;
    return txs_fail_rule(err, TEXSURF_RULE_FILE_TYPE,
                         "byte %td is 0, so the content is neither NPY nor text: save the numbers "
                         "as NPY, or as CSV in UTF-8",
                         zero - bytes);
}

static texsurf_status read_all(texsurf_file *file, buffer *text, texsurf_error *err)
{
    txs_input *input = &file->input;
    if (input->size != TXS_UNKNOWN_SIZE)
        TXS_TRY(txs_file_check_limit(file, input->size, err));
    for (uint64_t done = TXS_CHUNK_BYTES; done == TXS_CHUNK_BYTES;) {
        char *grown = realloc(text->bytes, text->size + TXS_CHUNK_BYTES + 1);
        if (!grown)
            return txs_fail_nomem(err, text->size + TXS_CHUNK_BYTES);
        text->bytes = grown;
        TXS_TRY(txs_input_peek(input, text->size, grown + text->size, TXS_CHUNK_BYTES, &done, err));
        text->size += done;
        TXS_TRY(txs_file_check_limit(file, text->size, err));
        if (!is_utf16(text))
            TXS_TRY(refuse_binary(grown, text->size, text->size - done, err));
    }
    return txs_input_expect(input, 0, text->size, "the text", err);
}

/* Excel's "Unicode text" and what PowerShell redirects are UTF-16. */
static texsurf_status convert_utf16(buffer *text, texsurf_error *err)
{
    size_t left = text->size, room = text->size / 2 * 3;
    char *from = text->bytes, *converted = malloc(room + 1), *to = converted;
    if (!converted)
        return txs_fail_nomem(err, room);
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter != -1) {
        iconv(converter, &from, &left, &to, &room);
        iconv_close(converter);
    }
    uint64_t stop = text->size - left;
    free(text->bytes);
    *text = (buffer){converted, (uint64_t)(to - converted)};
    if (left > 0)
        return txs_fail_rule(err, TEXSURF_RULE_FILE_TEXT,
                             "the UTF-16 text cannot be read at byte %" PRIu64 ": save it as UTF-8",
                             stop);
    return refuse_binary(text->bytes, text->size, 0, err);
}

/* No replacement is longer than what it replaces. */
static void simplify(buffer *text)
{
    static const struct {
        const char *from, *to;
    } replacements[] = {
        {"\r\r\n", "\n"},      {"\r\n", "\n"},
        {"\r", "\n"},          {"\xEF\xBB\xBF", ""}, /* A byte order mark. */
        {"\x1A", ""},                                /* DOS's end of file. */
        {"\xC2\xA0", " "},                           /* A no-break space. */
        {"\xE2\x88\x92", "-"},                       /* A minus sign. */
    };
    text->bytes[text->size] = '\0';
    char *to = text->bytes;
    for (const char *from = text->bytes; *from;) {
        bool is_plain = *from == '\n' || (*from >= ' ' && *from <= '~');
        size_t i = is_plain ? TXS_COUNT(replacements) : 0;
        while (i < TXS_COUNT(replacements) &&
               strncmp(from, replacements[i].from, strlen(replacements[i].from)) != 0)
            i++;
        if (i == TXS_COUNT(replacements)) {
            *to++ = *from++;
            continue;
        }
        from += strlen(replacements[i].from);
        to = mempcpy(to, replacements[i].to, strlen(replacements[i].to));
    }
    *to = '\0';
    text->size = (uint64_t)(to - text->bytes);
}

static texsurf_status parse(txs_parser *parser, buffer *text)
{
    TXS_TRY(read_all(parser->file, text, parser->err));
    if (is_utf16(text))
        TXS_TRY(convert_utf16(text, parser->err));
    simplify(text);
    parser->text = text->bytes;
    txs_job_start(&parser->file->job, text->size);
    TXS_TRY(txs_is_list(parser->text) ? txs_read_list(parser) : txs_read_table(parser));
    if (parser->tensor->size > 0)
        return TEXSURF_OK;
    return txs_fail_rule(parser->err, TEXSURF_RULE_FILE_TEXT,
                         "there is no row of numbers in the text, which starts \"%s\": give NPY, "
                         "or a table such as CSV",
                         txs_word_quote((txs_word){text->bytes, text->bytes + text->size}).text);
}

texsurf_status txs_text_read(texsurf_file *file, uint32_t flags, texsurf_tensor *tensor,
                             texsurf_error *err)
{
    *tensor = (texsurf_tensor){.struct_size = sizeof *tensor,
                               .number = TEXSURF_NUMBER_FLOAT,
                               .bits = flags & TEXSURF_TENSOR_FLOAT32 ? 32 : 64,
                               .axes = 2};
    buffer text = {0};
    locale_t callers = txs_enter_c_locale();
    texsurf_status status = parse(&(txs_parser){file, flags, err, .tensor = tensor}, &text);
    txs_leave_c_locale(callers);
    free(text.bytes);
    return status;
}
