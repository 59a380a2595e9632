/* Numbers in lines, as spreadsheets, NumPy, pandas, R and editors save them. */
#include "file/text/parser.h"

#include <ctype.h>
#include <stdio.h>
#include <strings.h>

enum {
    MAX_FIELDS = 256,
    UNUSED = -1,
};

static const char *const axis_names[] = {"x", "y", "z", "layer", "lod"};
static const char *const summary_labels[] = {"total",   "totals", "grand total", "subtotal", "sum",
                                             "average", "mean",   "summe",       "gesamt"};

typedef struct row {
    size_t count; /* Without the empty fields at the end. */
    txs_word fields[MAX_FIELDS];
} row;

typedef struct table {
    txs_parser *parser;
    txs_word header;       /* The last line of words before the numbers, or a comment there. */
    bool has_title;        /* Some line before the numbers is no comment. */
    size_t named_width;    /* The header's fields if it names x; then no later line replaces it. */
    char separator;        /* A space stands for any run of blanks. */
    size_t width;          /* Of the first row of numbers; 0 until then. */
    size_t kept;           /* How many of its fields are read, */
    int order[MAX_FIELDS]; /* and which. */
    bool is_gap[MAX_FIELDS];
    txs_word summary;    /* The label of the first row that sums up those above it. */
    bool has_no_summary; /* The first row has such a label, so it is a name like any other. */
    /* Some number with a decimal point, one with a comma, and one whose comma cannot group digits.
     */
    txs_word point, comma, sure_comma;
} table;

static bool is_empty(txs_word word)
{
    return word.start == word.end;
}

static bool has(txs_word word, char letter)
{
    return memchr(word.start, letter, (size_t)(word.end - word.start));
}

static bool starts_with(txs_word word, const char *text)
{
    return (size_t)(word.end - word.start) >= strlen(text) &&
           strncasecmp(word.start, text, strlen(text)) == 0;
}

/* The first one outside quotes. A quote within a field, as in 12" pipe, opens none. */
static const char *find_separator(txs_word line, char separator)
{
    for (const char *at = line.start; at < line.end; at++) {
        if (*at == separator || (separator == ' ' && *at == '\t'))
            return at;
        bool opens = *at == '"' && (at == line.start || strchr(",;|\t \"", at[-1]));
        const char *closer = opens ? memchr(at + 1, '"', (size_t)(line.end - at - 1)) : NULL;
        at = closer ? closer : at;
    }
    return line.end;
}

/* Fails for a row that has too many fields. */
static bool split(txs_word line, char separator, row *out)
{
    out->count = 0;
    for (size_t index = 0; line.start < line.end;) {
        txs_word field = {line.start, find_separator(line, separator)};
        line.start = field.end + (field.end < line.end);
        field = txs_word_trim(field);
        if (is_empty(field) && (separator == ' ' || index == MAX_FIELDS))
            continue;
        if (index == MAX_FIELDS)
            return false;
        out->fields[index++] = field;
        out->count = is_empty(field) ? out->count : index;
    }
    return true;
}

/* Tabs may only pad other separators, as in "1,\t2", and commas may be decimal, as in "1,5;2". */
static char choose_separator(txs_word line)
{
    while (line.start < line.end && (*line.start == ' ' || *line.start == '\t'))
        line.start++;
    while (line.start < line.end && (line.end[-1] == ' ' || line.end[-1] == '\t'))
        line.end--;
    size_t length = (size_t)(line.end - line.start);
    for (const char *separator = ";|"; *separator; separator++) {
        if (find_separator(line, *separator) < line.end)
            return *separator;
    }
    bool has_comma = find_separator(line, ',') < line.end;
    if (has(line, '\t') && !memmem(line.start, length, ",\t", 2))
        return has_comma || !has(line, ' ') ? '\t' : ' ';
    return has_comma ? ',' : ' ';
}

/* pandas heads unnamed columns 0, 1, 2, after an empty field for its index. */
static bool counts_columns(const row *row, size_t first)
{
    for (size_t i = first; i < row->count; i++) {
        char name[24];
        int length = snprintf(name, sizeof name, "%zu", i - first);
        if (row->fields[i].end - row->fields[i].start != length ||
            !starts_with(row->fields[i], name))
            return false;
    }
    return row->count > first + 1;
}

/* A mistyped row has some numbers, and must not pass for a header. A title may have one too. */
static bool is_header(const table *table, const row *row)
{
    size_t numbers = 0, words = 0;
    double number;
    for (size_t i = 0; i < row->count; i++) {
        txs_word field = row->fields[i];
        bool starts_like_number = field.start < field.end && strchr("0123456789+-.", *field.start);
        if (starts_like_number || txs_is_error_cell(field.start) ||
            txs_word_to_number(field, false, &number))
            numbers++;
        else
            words += !is_empty(field);
    }
    if (is_empty(row->fields[0]) && counts_columns(row, 1))
        return true;
    return numbers == 0 || (table->separator == ' ' && !table->named_width && words > numbers &&
                            !txs_word_to_number(row->fields[0], false, &number));
}

/* "x", "X (px)" and "x_mm" name an axis, and "xray" does not. */
static int axis_named(txs_word name)
{
    for (int axis = 0; axis < (int)TXS_COUNT(axis_names); axis++) {
        const char *rest = name.start + strlen(axis_names[axis]);
        if (starts_with(name, axis_names[axis]) && (rest == name.end || strchr(" _([/", *rest)))
            return axis;
    }
    return UNUSED;
}

/* Leaves the order as it is unless the header names x. */
static texsurf_status order_by_names(table *table, const row *names)
{
    int columns[TXS_COUNT(axis_names)] = {UNUSED, UNUSED, UNUSED, UNUSED, UNUSED};
    for (int i = 0; i < (int)names->count; i++) {
        int axis = axis_named(names->fields[i]);
        if (axis != UNUSED && columns[axis] != UNUSED)
            return txs_parser_refuse(table->parser, table->header.start,
                                     "two columns are named %s: rename one", axis_names[axis]);
        if (axis != UNUSED)
            columns[axis] = i;
    }
    if (columns[0] == UNUSED)
        return TEXSURF_OK;

    char list[32] = "";
    table->kept = 0;
    for (size_t i = 0; i < TXS_COUNT(columns); i++) {
        size_t axis = table->parser->flags & TEXSURF_TENSOR_ZYX ? TXS_COUNT(columns) - 1 - i : i;
        if (columns[axis] == UNUSED)
            continue;
        snprintf(list + strlen(list), sizeof list - strlen(list), "%s%s", table->kept ? ", " : "",
                 axis_names[axis]);
        table->order[table->kept++] = columns[axis];
    }
    return txs_job_note(&table->parser->file->job, table->parser->err,
                        "the columns %s are taken by their names%s", list,
                        table->kept < names->count ? ", and the others are left out" : "");
}

static texsurf_status note_header(const table *table, const row *first, bool has_index)
{
    const txs_parser *parser = table->parser;
    if (table->has_title)
        return txs_job_note(&parser->file->job, parser->err,
                            "what stands above line %" PRIu64 " is taken as a header%s",
                            txs_parser_line_of(parser, first->fields[0].start),
                            has_index ? ", and the first column as an index" : "");
    if (!counts_columns(first, 0))
        return TEXSURF_OK;
    return txs_job_note(&parser->file->job, parser->err,
                        "the first row is taken as numbers; if it is pandas's header, remove it");
}

/* The first row of numbers, and the header above it, say which fields to read. */
static texsurf_status choose_fields(table *table, const row *first)
{
    row names = {0};
    if (!split(table->header, table->separator, &names) || names.count != first->count)
        split(table->header, choose_separator(table->header), &names);
    bool is_named = names.count == first->count;
    bool has_index = is_named && names.count > 1 && !is_empty(first->fields[0]) &&
                     (is_empty(names.fields[0]) || starts_with(names.fields[0], "Unnamed: 0") ||
                      starts_with(names.fields[0], "index"));
    TXS_TRY(note_header(table, first, has_index));

    table->width = first->count;
    for (size_t i = has_index; i < first->count; i++) {
        /* A sheet's table need not start in its first column. */
        table->is_gap[i] = table->kept == 0 && is_empty(first->fields[i]) &&
                           (!is_named || is_empty(names.fields[i]));
        if (!table->is_gap[i])
            table->order[table->kept++] = (int)i;
    }
    if (is_named && (table->parser->flags & (TEXSURF_TENSOR_XYZ | TEXSURF_TENSOR_ZYX)))
        return order_by_names(table, &names);
    return TEXSURF_OK;
}

static void watch_decimals(table *table, txs_word field)
{
    const char *comma = memchr(field.start, ',', (size_t)(field.end - field.start));
    if (!comma) {
        table->point = has(field, '.') ? field : table->point;
        return;
    }
    const char *digits = field.start + (*field.start == '-');
    table->comma = field;
    /* Semicolons are the separators of those who write decimal commas. */
    if (table->separator == ';' || field.end - comma != 4 || comma - digits > 3 || *digits == '0')
        table->sure_comma = field;
}

static texsurf_status read_row(table *table, const row *row, txs_word line)
{
    txs_parser *parser = table->parser;
    if (row->count != table->width)
        return txs_parser_refuse(
            parser, line.start,
            "\"%s\" has %zu field%s, and the first row has %zu: make them equal",
            txs_word_quote(line).text, row->count, row->count == 1 ? "" : "s", table->width);
    for (size_t i = 0; table->is_gap[i]; i++) {
        if (!is_empty(row->fields[i]))
            return txs_parser_refuse(
                parser, line.start, "field %zu is empty in the first row, and not here: fill it in",
                i + 1);
    }
    for (size_t i = 0; i < table->kept; i++) {
        txs_word field = row->fields[table->order[i]];
        double number;
        if (!txs_word_to_number(field, true, &number))
            return txs_parser_refuse(parser, line.start,
                                     "field %d is \"%s\", which is not a number: write it as in "
                                     "-1234.5, with one kind of separator between fields",
                                     table->order[i] + 1, txs_word_quote(field).text);
        watch_decimals(table, field);
        TXS_TRY(txs_parser_add(parser, number));
    }
    return txs_parser_end_row(parser, line.end);
}

/* The field that says "Total" or the like, or an empty word. */
static txs_word find_summary_label(const row *row)
{
    for (size_t i = 0; i < row->count; i++) {
        txs_word field = row->fields[i];
        if (is_empty(field) || !isalpha((unsigned char)*field.start))
            continue;
        size_t length = (size_t)(field.end - field.start) - (field.end[-1] == ':');
        for (size_t label = 0; label < TXS_COUNT(summary_labels); label++) {
            if (length == strlen(summary_labels[label]) &&
                starts_with(field, summary_labels[label]))
                return field;
        }
    }
    return (txs_word){NULL, NULL};
}

/* Spreadsheets end a table with sums, which beside their label look like any other row. */
static texsurf_status read_row_or_summary(table *table, const row *row, txs_word line)
{
    txs_parser *parser = table->parser;
    txs_word label = find_summary_label(row);
    if (!table->width) {
        TXS_TRY(choose_fields(table, row));
        table->has_no_summary = !is_empty(label);
    }
    if (!is_empty(label) && !table->has_no_summary) {
        if (!is_empty(table->summary))
            return TEXSURF_OK;
        table->summary = label;
        return txs_job_note(&parser->file->job, parser->err,
                            "line %" PRIu64 " is labelled \"%s\", so the table ends above it",
                            txs_parser_line_of(parser, line.start), txs_word_quote(label).text);
    }
    if (!is_empty(table->summary))
        return txs_parser_refuse(parser, table->summary.start,
                                 "\"%s\" may label a sum or a row like the others: remove the row, "
                                 "or give it another name",
                                 txs_word_quote(table->summary).text);
    return read_row(table, row, line);
}

static bool repeats_header(const table *table, txs_word line)
{
    size_t length = (size_t)(line.end - line.start);
    return table->has_title && table->header.start + length == table->header.end &&
           memcmp(line.start, table->header.start, length) == 0;
}

static texsurf_status read_line(table *table, txs_word line)
{
    txs_word bare = txs_word_trim(line);
    if (starts_with(bare, "%") || (!is_empty(bare) && txs_is_comment(bare.start))) {
        if (!table->width && !table->has_title)
            table->header = (txs_word){bare.start + strspn(bare.start, "#%/"), line.end};
        return TEXSURF_OK;
    }
    const char *comment = memmem(line.start, (size_t)(line.end - line.start), " #", 2);
    line.end = comment && txs_is_comment(comment + 1) && (!table->named_width || comment[2] == ' ')
                   ? comment
                   : line.end;
    row row;
    /* Under names, a row may have words with other separators in them. */
    if (!table->width && !(table->named_width && split(line, table->separator, &row) &&
                           row.count == table->named_width))
        table->separator = choose_separator(line);
    if (!split(line, table->separator, &row))
        return txs_parser_refuse(table->parser, line.start,
                                 "there are more than %d fields: give each point a line of its "
                                 "own, or save the numbers as NPY",
                                 MAX_FIELDS);
    if (row.count == 0 || repeats_header(table, line))
        return TEXSURF_OK;
    if (!table->width && is_header(table, &row)) {
        for (size_t i = 0; i < row.count && !table->named_width; i++) {
            table->header = line;
            table->named_width = row.count > 1 && axis_named(row.fields[i]) == 0 ? row.count : 0;
        }
        table->has_title = true;
        return TEXSURF_OK;
    }
    return read_row_or_summary(table, &row, line);
}

static texsurf_status check_decimals(const table *table)
{
    const txs_parser *parser = table->parser;
    if (!table->comma.start)
        return TEXSURF_OK;
    if (table->point.start || !table->sure_comma.start)
        return txs_parser_refuse(parser, table->comma.start,
                                 "the comma in \"%s\" may mark decimals or thousands%s: write "
                                 "every number as in -1234.5",
                                 txs_word_quote(table->comma).text,
                                 table->point.start ? ", since other numbers have a point" : "");
    return txs_job_note(&parser->file->job, parser->err,
                        "commas within numbers are taken as decimal points");
}

texsurf_status txs_read_table(txs_parser *parser)
{
    table table = {.parser = parser, .header = {parser->text, parser->text}};
    const char *end = strchr(parser->text, '\0');
    for (const char *at = parser->text; *at;) {
        /* Words in quotes may span lines. Only a table with names has words in its rows. */
        bool may_span = table.named_width && !txs_is_comment(at);
        txs_word line = {at, may_span ? find_separator((txs_word){at, end}, '\n')
                                      : strchrnul(at, '\n')};
        TXS_TRY(read_line(&table, line));
        at = line.end + (*line.end != '\0');
    }
    return check_decimals(&table);
}
