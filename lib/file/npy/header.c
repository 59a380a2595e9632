/* The header of an NPY file: a Python dict, in the part of Python's syntax that writers use. */
#include "file/npy/npy.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    VERSION_OFFSET = sizeof TXS_NPY_MAGIC - 1,
    LENGTH_OFFSET = VERSION_OFFSET + 2,
    DATA_ALIGNMENT = 64,
};

typedef struct parser {
    const char *text, *at; /* The text ends in a NUL. */
    txs_npy_header *header;
    texsurf_error *err;
} parser;

static uint64_t place(const parser *parser)
{
    return parser->header->dict_offset + (uint64_t)(parser->at - parser->text);
}

static texsurf_status refuse_syntax(const parser *parser, const char *expected)
{
    return txs_fail_rule(parser->err, TEXSURF_RULE_FILE_HEADER,
                         "the header has \"%s\" at byte %" PRIu64 ", where %s should be",
                         txs_quote_bytes(parser->at, strnlen(parser->at, 12)).text, place(parser),
                         expected);
}

/* Skip spaces, and then the token if it comes next. */
static bool accept(parser *parser, const char *token)
{
    parser->at += strspn(parser->at, " \t\r\n");
    if (strncmp(parser->at, token, strlen(token)) != 0)
        return false;
    parser->at += strlen(token);
    return true;
}

static texsurf_status parse_string(parser *parser, txs_quote *out)
{
    accept(parser, "u"); /* Python 2's mark of a Unicode string. */
    char quote = *parser->at;
    const char *end = quote == '\'' || quote == '"' ? strchr(parser->at + 1, quote) : NULL;
    if (!end)
        return refuse_syntax(parser, "a string");
    *out = txs_quote_bytes(parser->at + 1, (size_t)(end - parser->at - 1));
    parser->at = end + 1;
    return TEXSURF_OK;
}

static texsurf_status refuse_type(const parser *parser, uint64_t offset, const char *descr,
                                  char kind)
{
    const char *meaning = "no type of number that is read";
    const char *remedy = "convert it with NumPy's astype(numpy.float32)";
    if (kind == 'O') {
        meaning = "an object array, whose data is pickled";
    } else if (kind == 'c') {
        meaning = "complex";
        remedy = "make it two channels with numpy.stack([a.real, a.imag], -1)";
    } else if (kind == 'V') {
        meaning = "a structured type";
        remedy = "save one field, or use numpy.lib.recfunctions.structured_to_unstructured";
    } else if (kind == 'S' || kind == 'U') {
        meaning = "text";
    } else if (kind == 'M' || kind == 'm') {
        meaning = "a date or a duration";
    }
    return txs_fail_rule(parser->err, TEXSURF_RULE_FILE_FORMAT,
                         "descr at byte %" PRIu64 " is '%s', %s; no CUDA array holds that: %s",
                         offset, descr, meaning, remedy);
}

/* NumPy writes the first spelling of a type, and reads all three. NULL if there is no such type. */
static const char *find_type(const char *text)
{
    static const char *const spellings[][3] = {
        {"b1", "?", "bool"},    {"u1", "B", "uint8"},   {"u2", "H", "uint16"},
        {"u4", "I", "uint32"},  {"u8", "Q", "uint64"},  {"i1", "b", "int8"},
        {"i2", "h", "int16"},   {"i4", "i", "int32"},   {"i8", "q", "int64"},
        {"f2", "e", "float16"}, {"f4", "f", "float32"}, {"f8", "d", "float64"},
    };
    for (size_t i = 0; i < TXS_COUNT(spellings); i++) {
        for (size_t j = 0; j < TXS_COUNT(spellings[i]); j++) {
            if (strcmp(text, spellings[i][j]) == 0)
                return spellings[i][0];
        }
    }
    return NULL;
}

static texsurf_status parse_descr(parser *parser)
{
    if (accept(parser, "[") || accept(parser, "("))
        return refuse_type(parser, place(parser) - 1, "[...]", 'V');
    uint64_t offset = place(parser);
    txs_quote descr;
    TXS_TRY(parse_string(parser, &descr));
    const char *spelling = descr.text + (strspn(descr.text, "<>|=") > 0);
    const char *type = find_type(spelling);
    if (!type)
        return refuse_type(parser, offset, descr.text, spelling[0]);

    txs_npy_header *header = parser->header;
    header->big_endian = descr.text[0] == '>';
    header->is_bool = type[0] == 'b';
    header->array.bits = 8 * (uint32_t)(type[1] - '0');
    header->array.number = type[0] == 'f'   ? TEXSURF_NUMBER_FLOAT
                           : type[0] == 'i' ? TEXSURF_NUMBER_SINT
                                            : TEXSURF_NUMBER_UINT;
    return TEXSURF_OK;
}

static texsurf_status parse_order(parser *parser)
{
    parser->header->fortran_order = accept(parser, "True");
    if (parser->header->fortran_order || accept(parser, "False"))
        return TEXSURF_OK;
    return refuse_syntax(parser, "True or False");
}

static texsurf_status parse_shape(parser *parser)
{
    texsurf_tensor *array = &parser->header->array;
    if (!accept(parser, "("))
        return refuse_syntax(parser, "a tuple");
    bool more = true;
    for (array->axes = 0; !accept(parser, ")"); more = accept(parser, ",")) {
        if (!more || !isdigit((unsigned char)*parser->at))
            return refuse_syntax(parser, more ? "a size" : "',' or ')'");
        if (array->axes == TEXSURF_TENSOR_MAX_AXES)
            return txs_fail_rule(parser->err, TEXSURF_RULE_FILE_SHAPE,
                                 "the shape at byte %" PRIu64 " has more than %d axes: reshape it",
                                 place(parser), TEXSURF_TENSOR_MAX_AXES);
        char *end;
        array->sizes[array->axes++] = strtoull(parser->at, &end, 10);
        parser->at = end;
        accept(parser, "L"); /* Python 2's mark of a long integer. */
    }
    return TEXSURF_OK;
}

static texsurf_status parse_dict(parser *parser)
{
    struct {
        const char *key;
        texsurf_status (*parse)(struct parser *);
        bool seen;
    } items[] = {{"descr", parse_descr, false},
                 {"fortran_order", parse_order, false},
                 {"shape", parse_shape, false}};

    if (!accept(parser, "{"))
        return refuse_syntax(parser, "'{'");
    for (bool more = true; !accept(parser, "}"); more = accept(parser, ",")) {
        const struct parser at_key = *parser;
        txs_quote key;
        TXS_TRY(more ? parse_string(parser, &key) : refuse_syntax(parser, "',' or '}'"));
        size_t i = 0;
        while (i < TXS_COUNT(items) && strcmp(items[i].key, key.text) != 0)
            i++;
        if (i == TXS_COUNT(items))
            return refuse_syntax(&at_key, "descr, fortran_order or shape");
        TXS_TRY(accept(parser, ":") ? items[i].parse(parser) : refuse_syntax(parser, "':'"));
        items[i].seen = true;
    }
    parser->at--;
    for (size_t i = 0; i < TXS_COUNT(items); i++) {
        if (!items[i].seen)
            return refuse_syntax(parser, items[i].key);
    }
    return TEXSURF_OK;
}

static texsurf_status find_dict(txs_input *input, txs_npy_header *header, texsurf_error *err)
{
    unsigned char version[2];
    TXS_TRY(txs_input_read(input, VERSION_OFFSET, version, sizeof version, "the version", err));
    if (version[0] < 1 || version[0] > 3 || version[1] != 0)
        return txs_fail_rule(err, TEXSURF_RULE_FILE_HEADER,
                             "the version at byte %d is %u.%u; 1.0, 2.0 and 3.0 are read",
                             VERSION_OFFSET, version[0], version[1]);
    uint32_t length = 0;
    size_t length_size = version[0] == 1 ? 2 : 4;
    TXS_TRY(txs_input_read(input, LENGTH_OFFSET, &length, length_size, "the header", err));
    header->dict_offset = LENGTH_OFFSET + length_size;
    header->data_offset = header->dict_offset + length;
    return TEXSURF_OK;
}

texsurf_status txs_npy_read_header(txs_input *input, txs_npy_header *header, texsurf_error *err)
{
    *header = (txs_npy_header){.array = {.struct_size = sizeof header->array}};
    TXS_TRY(find_dict(input, header, err));
    char *text;
    TXS_TRY(txs_input_read_copy(input, header->dict_offset,
                                header->data_offset - header->dict_offset, TXS_MAX_HEADER_BYTES,
                                "the header", &text, err));
    texsurf_status status = parse_dict(&(parser){text, text, header, err});
    free(text);
    TXS_TRY(status);

    if (!txs_tensor_measure(&header->array, &header->array.size))
        return txs_fail_rule(err, TEXSURF_RULE_FILE_HEADER,
                             "the header at byte %" PRIu64
                             " has the shape %s; no file is that large",
                             header->dict_offset, txs_npy_shape_text(&header->array).text);
    return txs_input_expect(input, header->data_offset, header->array.size, "the array", err);
}

static const char *kind_name(texsurf_number number)
{
    return number == TEXSURF_NUMBER_FLOAT  ? "float"
           : number == TEXSURF_NUMBER_SINT ? "int"
                                           : "uint";
}

txs_quote txs_npy_type_text(const txs_npy_header *header)
{
    txs_quote name = {"bool"};
    if (!header->is_bool)
        snprintf(name.text, sizeof name.text, "%s%u", kind_name(header->array.number),
                 header->array.bits);
    return name;
}

txs_quote txs_npy_shape_text(const texsurf_tensor *array)
{
    txs_quote shape = {"("};
    for (uint32_t axis = 0; axis < array->axes; axis++) {
        size_t used = strlen(shape.text);
        snprintf(shape.text + used, sizeof shape.text - used, "%s%" PRIu64, axis ? ", " : "",
                 array->sizes[axis]);
    }
    size_t used = strlen(shape.text);
    snprintf(shape.text + used, sizeof shape.text - used, "%s)", array->axes == 1 ? "," : "");
    return shape;
}

texsurf_status txs_npy_write_header(txs_output *output, const texsurf_tensor *array,
                                    texsurf_error *err)
{
    char text[6 * DATA_ALIGNMENT] = TXS_NPY_MAGIC "\x01";
    const size_t start = LENGTH_OFFSET + sizeof(uint16_t);
    size_t end =
        start + (size_t)snprintf(text + start, sizeof text - start,
                                 "{'descr': '%c%c%u', 'fortran_order': False, 'shape': %s, }",
                                 array->bits == 8 ? '|' : '<', kind_name(array->number)[0],
                                 array->bits / 8, txs_npy_shape_text(array).text);
    size_t size = txs_round_up(end + 1, DATA_ALIGNMENT);
    memset(text + end, ' ', size - end);
    text[size - 1] = '\n';
    uint16_t length = (uint16_t)(size - start);
    memcpy(text + LENGTH_OFFSET, &length, sizeof length);
    return txs_output_write(output, text, size, err);
}
