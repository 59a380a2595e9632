#include "core/ptx/parser.h"

#include <stdlib.h>

enum {
    MAX_BLOCK_DEPTH = 4096,
    FIRST_NARROWS = 4096,
    TEXT_BYTES_PER_NARROW = 16
};

static const txs_type types[] = {
    {".b64", 8, TXS_TYPE_BITS},
    {".u64", 8, TXS_TYPE_BITS},
    {".s64", 8, TXS_TYPE_BITS},
    {".f64", 8, TXS_TYPE_FLOAT},
    {".b32", 4, TXS_TYPE_BITS},
    {".u32", 4, TXS_TYPE_BITS},
    {".s32", 4, TXS_TYPE_BITS},
    {".f32", 4, TXS_TYPE_FLOAT},
    {".b16", 2, TXS_TYPE_BITS},
    {".u16", 2, TXS_TYPE_BITS},
    {".s16", 2, TXS_TYPE_BITS},
    {".f16", 2, TXS_TYPE_FLOAT},
    {".b8", 1, TXS_TYPE_BITS},
    {".u8", 1, TXS_TYPE_BITS},
    {".s8", 1, TXS_TYPE_BITS},
    {".f16x2", 4, TXS_TYPE_FLOAT},
    {".b128", 16, TXS_TYPE_BITS},
    {".pred", 1, TXS_TYPE_BITS},
    {".texref", 8, TXS_TYPE_REFERENCE},
    {".surfref", 8, TXS_TYPE_REFERENCE},
    {".samplerref", 8, TXS_TYPE_REFERENCE},
};

static const char *const linkages[] = {".visible", ".extern", ".weak", ".common", NULL};
static const char *const spaces[] = {".reg",    ".param", ".local", ".shared",
                                     ".global", ".const", ".tex",   NULL};

const txs_type *txs_type_of(const txs_token *token)
{
    for (size_t i = 0; i < TXS_COUNT(types); i++) {
        if (txs_token_is(token, types[i].name))
            return &types[i];
    }
    return NULL;
}

uint32_t txs_vector_length_of(const txs_token *token)
{
    static const char *const lengths[] = {".v2", ".v4", ".v8", NULL};
    return txs_token_is_any(token, lengths) ? (uint32_t)(token->text[2] - '0') : 0;
}

void txs_emit(txs_parser *parser, txs_op op)
{
    (void)TXS_PUSH(parser->code->ops, op, &parser->outcome);
}

static uint32_t saturating_product(uint32_t a, uint32_t b)
{
    return (uint64_t)a * b > UINT32_MAX ? UINT32_MAX : a * b;
}

/* Skip from an opening bracket of any kind to the one that closes it. */
static void skip_brackets(txs_lexer *lexer)
{
    uint32_t depth = 0;
    do {
        if (lexer->token.kind == TXS_TOKEN_END) {
            txs_lexer_fail(lexer, "a closing bracket");
            return;
        }
        int kind = txs_lexer_take(lexer).kind;
        depth += kind == '{' || kind == '(';
        depth -= kind == '}' || kind == ')';
    } while (depth > 0);
}

/* Skip to a semicolon or, if asked, a comma, that is outside brackets. */
static void skip_clause(txs_lexer *lexer, bool stop_at_comma)
{
    for (int kind; (kind = lexer->token.kind) != ';' && !(stop_at_comma && kind == ',');) {
        if (kind == TXS_TOKEN_END || kind == '}' || kind == ')') {
            txs_lexer_fail(lexer, "\";\"");
            return;
        }
        if (kind == '{' || kind == '(')
            skip_brackets(lexer);
        else
            txs_lexer_take(lexer);
    }
}

/* After .loc and .file, which end without a semicolon. */
static void skip_source_position(txs_lexer *lexer)
{
    while (txs_lexer_accept(lexer, TXS_TOKEN_NUMBER) || txs_lexer_accept(lexer, TXS_TOKEN_STRING) ||
           txs_lexer_accept(lexer, ',') || txs_lexer_accept(lexer, '+') ||
           txs_lexer_accept_text(lexer, "inlined_at") ||
           (txs_lexer_accept_text(lexer, "function_name") && txs_lexer_take(lexer).kind))
        continue;
}

/* What stands before the names of a declaration. */
typedef struct specifiers {
    bool in_registers;
    bool in_frame;  /* In parameter or local space. */
    bool in_module; /* In global or constant space. */
    uint32_t alignment;
    const txs_type *type;
    uint32_t bytes;
} specifiers;

static specifiers read_specifiers(txs_lexer *lexer)
{
    specifiers found = {0};
    uint32_t lanes = 1;
    while (lexer->token.kind == TXS_TOKEN_DOTTED) {
        txs_token word = txs_lexer_take(lexer);
        if (txs_token_is(&word, ".align"))
            found.alignment = txs_lexer_expect_count(lexer);
        else if (lexer->token.kind == '(')
            skip_brackets(lexer);
        else if (txs_vector_length_of(&word))
            lanes = txs_vector_length_of(&word);
        else if (found.type)
            continue; /* After ".ptr", a state space is that of what it points to. */
        else if (txs_token_is(&word, ".reg"))
            found.in_registers = true;
        else if (txs_token_is(&word, ".param") || txs_token_is(&word, ".local"))
            found.in_frame = true;
        else if (txs_token_is(&word, ".global") || txs_token_is(&word, ".const"))
            found.in_module = true;
        else
            found.type = txs_type_of(&word);
    }
    if (found.type)
        found.bytes = found.type->bytes * lanes;
    else
        txs_lexer_fail(lexer, "a type");
    return found;
}

static txs_symbol new_symbol(txs_parser *parser, const specifiers *of, const txs_formal *formal,
                             uint32_t series)
{
    txs_code *code = parser->code;
    txs_function *function = &parser->function;
    txs_symbol symbol = {.series = series};
    uint32_t count = series ? series : 1;
    bool holds_bits =
        of->in_registers && of->type->kind == TXS_TYPE_BITS && of->type->bytes == formal->bytes;
    if (of->type->kind == TXS_TYPE_REFERENCE) {
        symbol = (txs_symbol){.kind = TXS_SYMBOL_REFERENCE, .index = code->references.size.count};
        (void)TXS_PUSH(code->references, formal->name, &parser->outcome);
    } else if (holds_bits && formal->bytes == 4 && parser->symbols.depth > 1 &&
               count <= parser->narrows_left) {
        symbol.kind = TXS_SYMBOL_NARROW;
        symbol.index = parser->narrows.size.count;
        parser->narrows_left -= count;
        (void)TXS_GROW(parser->narrows, count, &parser->outcome);
    } else if (holds_bits && formal->bytes == 8) {
        symbol.operand = TXS_OPERAND_REGISTER;
        symbol.index = (uint32_t)function->registers;
        function->registers += count;
    } else if (of->in_frame && series == 0 && parser->symbols.depth > 0) {
        symbol.operand = TXS_OPERAND_VARIABLE;
        symbol.index = function->variables.count++;
        (void)TXS_PUSH(code->variables, formal->bytes, &parser->outcome);
    } else if (of->in_module && series == 0 && formal->bytes >= sizeof(uint64_t) &&
               of->type->kind == TXS_TYPE_BITS &&
               (of->alignment ? of->alignment : of->bytes) >= sizeof(uint64_t)) {
        symbol.operand = TXS_OPERAND_GLOBAL;
        symbol.index = code->globals.size.count;
        (void)TXS_PUSH(code->globals, *formal, &parser->outcome);
    }
    return symbol;
}

/* Read and declare "name", "name<count>" or "name[count]...". */
static txs_formal read_declarator(txs_parser *parser, const specifiers *of)
{
    txs_lexer *lexer = &parser->lexer;
    txs_formal formal = {txs_lexer_expect(lexer, TXS_TOKEN_NAME, "a name"), .bytes = of->bytes};
    uint32_t series = 0;
    if (txs_lexer_accept(lexer, '<')) {
        series = txs_lexer_expect_count(lexer);
        txs_lexer_expect(lexer, '>', "\">\"");
    }
    while (txs_lexer_accept(lexer, '[')) {
        /* A global's size may pass 32 bits, and then it is of no interest. */
        uint32_t count = 0;
        if (!of->in_frame) {
            if (lexer->token.kind != TXS_TOKEN_NUMBER ||
                !txs_token_to_integer(&lexer->token, &count))
                count = 0;
            txs_lexer_accept(lexer, TXS_TOKEN_NUMBER);
        } else if (lexer->token.kind != ']') {
            count = txs_lexer_expect_count(lexer);
        }
        formal.bytes = saturating_product(formal.bytes, count);
        txs_lexer_expect(lexer, ']', "\"]\"");
    }
    if (of->type) {
        txs_symbol symbol = new_symbol(parser, of, &formal, series);
        txs_symbols_declare(&parser->symbols, &formal.name, symbol);
        formal.type = of->type->name + 1;
        formal.operand = (txs_operand){symbol.operand, symbol.index};
    }
    return formal;
}

/* Returns the last name. */
static txs_token read_declaration(txs_parser *parser)
{
    specifiers of = read_specifiers(&parser->lexer);
    txs_token name;
    do {
        name = read_declarator(parser, &of).name;
        if (txs_lexer_accept(&parser->lexer, '='))
            skip_clause(&parser->lexer, true);
    } while (txs_lexer_accept(&parser->lexer, ','));
    txs_lexer_expect(&parser->lexer, ';', "\";\"");
    return name;
}

/* One that may stand both in a function and outside. */
static void read_directive(txs_parser *parser)
{
    txs_lexer *lexer = &parser->lexer;
    if (txs_token_is_any(&lexer->token, spaces) || txs_token_is_any(&lexer->token, linkages)) {
        read_declaration(parser);
    } else if (txs_lexer_accept_text(lexer, ".loc") || txs_lexer_accept_text(lexer, ".file")) {
        skip_source_position(lexer);
    } else {
        skip_clause(lexer, false);
        txs_lexer_take(lexer);
    }
}

static void read_statement(txs_parser *parser)
{
    txs_lexer *lexer = &parser->lexer;
    bool predicated = txs_lexer_accept(lexer, '@');
    if (predicated) {
        txs_lexer_accept(lexer, '!');
        txs_lexer_expect(lexer, TXS_TOKEN_NAME, "a predicate");
    }
    txs_token first = txs_lexer_expect(lexer, TXS_TOKEN_NAME, "an instruction or \"}\"");
    if (txs_lexer_accept(lexer, ':'))
        txs_emit(parser, (txs_op){.code = TXS_OP_LABEL});
    else
        txs_lower_instruction(parser, &first, predicated);
}

/* From the opening brace on. The formals have a block of their own around it. */
static void read_body(txs_parser *parser)
{
    txs_lexer *lexer = &parser->lexer;
    do {
        if (parser->symbols.depth > MAX_BLOCK_DEPTH)
            txs_lexer_fail(lexer, "no deeper nesting of blocks");
        else if (txs_lexer_accept(lexer, '{'))
            txs_symbols_open_block(&parser->symbols);
        else if (txs_lexer_accept(lexer, '}'))
            txs_symbols_close_block(&parser->symbols);
        else if (lexer->token.kind == TXS_TOKEN_DOTTED)
            read_directive(parser);
        else if (!txs_lexer_accept(lexer, ';'))
            read_statement(parser);
    } while (parser->symbols.depth > 1 && parser->outcome.status == TEXSURF_OK);
}

static txs_range read_formals(txs_parser *parser)
{
    txs_lexer *lexer = &parser->lexer;
    txs_range formals = {.first = parser->code->formals.size.count};
    if (!txs_lexer_accept(lexer, '(') || txs_lexer_accept(lexer, ')'))
        return formals;
    do {
        specifiers of = read_specifiers(lexer);
        txs_formal formal = read_declarator(parser, &of);
        formals.count += TXS_PUSH(parser->code->formals, formal, &parser->outcome);
    } while (txs_lexer_accept(lexer, ','));
    txs_lexer_expect(lexer, ')', "\",\" or \")\" after a parameter");
    return formals;
}

/* The directives between a function's parameters and its body. */
static void read_tuning(txs_lexer *lexer, txs_function *function)
{
    while (lexer->token.kind == TXS_TOKEN_DOTTED) {
        txs_token directive = txs_lexer_take(lexer);
        if (txs_token_is(&directive, ".pragma")) {
            skip_clause(lexer, false);
            txs_lexer_take(lexer);
        }
        uint32_t sizes[3] = {1, 1, 1};
        for (size_t i = 0; i < 3 && lexer->token.kind == TXS_TOKEN_NUMBER; i++) {
            sizes[i] = txs_lexer_expect_count(lexer);
            txs_lexer_accept(lexer, ',');
        }
        if (txs_token_is(&directive, ".reqntid"))
            memcpy(function->required_block, sizes, sizeof sizes);
        if (txs_token_is(&directive, ".reqnctapercluster"))
            memcpy(function->clustering.required, sizes, sizeof sizes);
        if (txs_token_is(&directive, ".maxclusterrank"))
            function->clustering.max_blocks = sizes[0];
        function->clustering.is_needed |= txs_token_is(&directive, ".explicitcluster");
        if (txs_token_is(&directive, ".maxntid"))
            function->max_threads =
                saturating_product(saturating_product(sizes[0], sizes[1]), sizes[2]);
    }
}

/* File the function that was just read, under the number that calls know it by. */
static void keep_function(txs_parser *parser, txs_symbol known)
{
    txs_code *code = parser->code;
    txs_function *function = &parser->function;
    function->calls.count = code->calls.size.count - function->calls.first;
    function->ops.count = code->ops.size.count - function->ops.first;
    if (parser->outcome.status != TEXSURF_OK || !function->has_body)
        return;
    if (code->functions.items[known.index].has_body)
        parser->outcome.status = txs_fail_rule(
            parser->outcome.err, TEXSURF_RULE_PTX_SYNTAX, "PTX line %u: %.*s is defined twice",
            function->name.line, (int)function->name.length, function->name.text);
    code->functions.items[known.index] = *function;
}

static void read_function(txs_parser *parser, bool is_kernel)
{
    txs_lexer *lexer = &parser->lexer;
    txs_code *code = parser->code;
    txs_function *function = &parser->function;
    *function = (txs_function){.is_kernel = is_kernel,
                               .variables.first = code->variables.size.count,
                               .calls.first = code->calls.size.count,
                               .ops.first = code->ops.size.count};
    if (txs_lexer_accept_text(lexer, ".attribute"))
        skip_brackets(lexer);

    parser->narrows.size.count = 0;
    txs_symbols_open_block(&parser->symbols);
    function->results = read_formals(parser);
    function->name = txs_lexer_expect(lexer, TXS_TOKEN_NAME, "the function's name");
    txs_symbol symbol = txs_symbols_find(&parser->symbols, &function->name);
    bool is_new = symbol.operand != TXS_OPERAND_FUNCTION;
    if (is_new) {
        symbol = (txs_symbol){.operand = TXS_OPERAND_FUNCTION, .index = code->functions.size.count};
        (void)TXS_GROW(code->functions, 1, &parser->outcome);
        txs_symbols_declare(&parser->symbols, &function->name, symbol); /* For calls to itself. */
    }
    function->params = read_formals(parser);
    read_tuning(lexer, function);
    function->has_body = lexer->token.kind == '{';
    if (function->has_body)
        read_body(parser);
    else
        txs_lexer_expect(lexer, ';', "the function's body");
    txs_symbols_close_block(&parser->symbols);

    if (is_new)
        txs_symbols_declare(&parser->symbols, &function->name, symbol);
    keep_function(parser, symbol);
}

static void read_target(txs_parser *parser)
{
    do {
        txs_token word = txs_lexer_expect(&parser->lexer, TXS_TOKEN_NAME, "a target");
        if (!parser->code->target.text || (word.length > 3 && memcmp(word.text, "sm_", 3) == 0))
            parser->code->target = word;
    } while (txs_lexer_accept(&parser->lexer, ','));
}

static void note_extern(txs_parser *parser, txs_token name)
{
    txs_symbol symbol = txs_symbols_find(&parser->symbols, &name);
    if (parser->outcome.status != TEXSURF_OK || symbol.is_missing ||
        txs_is_system_call(name.text, name.length))
        return;
    symbol.is_missing = true;
    txs_symbols_declare(&parser->symbols, &name, symbol);
    if (!parser->code->missing.text)
        parser->code->missing = name;
}

static void read_top_level(txs_parser *parser)
{
    txs_lexer *lexer = &parser->lexer;
    bool is_extern = txs_token_is(&lexer->token, ".extern");
    while (txs_token_is_any(&lexer->token, linkages))
        txs_lexer_take(lexer);

    if (txs_lexer_accept_text(lexer, ".entry")) {
        read_function(parser, true);
    } else if (txs_lexer_accept_text(lexer, ".func")) {
        read_function(parser, false);
        if (is_extern)
            note_extern(parser, parser->function.name);
    } else if (is_extern &&
               (txs_token_is(&lexer->token, ".global") || txs_token_is(&lexer->token, ".const"))) {
        note_extern(parser, read_declaration(parser));
    } else if (txs_lexer_accept_text(lexer, ".target")) {
        read_target(parser);
    } else if (txs_lexer_accept_text(lexer, ".address_size")) {
        txs_lexer_expect_count(lexer);
    } else if (txs_lexer_accept_text(lexer, ".section")) {
        while (txs_lexer_accept(lexer, TXS_TOKEN_DOTTED) || txs_lexer_accept(lexer, TXS_TOKEN_NAME))
            continue;
        skip_brackets(lexer);
    } else if (lexer->token.kind == TXS_TOKEN_DOTTED) {
        read_directive(parser);
    } else {
        txs_lexer_expect(lexer, ';', "a directive such as .entry");
    }
}

/* Take "major.minor", or leave zeros. */
static bool accept_version(txs_lexer *lexer, uint32_t version[2])
{
    txs_token major = lexer->token;
    const char *dot = major.kind == TXS_TOKEN_NUMBER ? memchr(major.text, '.', major.length) : NULL;
    if (!dot || dot + 1 == major.text + major.length)
        return false;
    major.length = (uint32_t)(dot - major.text);
    txs_token minor = {dot + 1, lexer->token.length - major.length - 1, .kind = TXS_TOKEN_NUMBER};
    uint32_t found[2];
    if (!txs_token_to_integer(&major, &found[0]) || !txs_token_to_integer(&minor, &found[1]) ||
        found[0] > 999 || found[1] > 99)
        return false;
    memcpy(version, found, sizeof found);
    return txs_lexer_accept(lexer, TXS_TOKEN_NUMBER);
}

bool txs_code_peek_version(const char *text, size_t size, uint32_t version[2])
{
    txs_outcome outcome = {0};
    txs_lexer lexer;
    txs_lexer_start(&lexer, text, size, &outcome);
    version[0] = version[1] = 0;
    if (!txs_lexer_accept_text(&lexer, ".version"))
        return false;
    accept_version(&lexer, version);
    return true;
}

texsurf_status txs_code_parse(const char *text, size_t size, txs_code *code, texsurf_error *err)
{
    *code = (txs_code){0};
    txs_parser parser = {.outcome.err = err,
                         .code = code,
                         .narrows_left = FIRST_NARROWS + size / TEXT_BYTES_PER_NARROW};
    txs_lexer *lexer = &parser.lexer;
    txs_lexer_start(lexer, text, size, &parser.outcome);
    if (!txs_lexer_accept_text(lexer, ".version"))
        txs_lexer_fail(lexer, ".version, with which PTX starts");
    if (!accept_version(lexer, code->version))
        txs_lexer_fail(lexer, "a version such as 8.0");
    if (!txs_token_is(&lexer->token, ".target"))
        txs_lexer_fail(lexer, ".target");

    txs_symbols_start(&parser.symbols, size, &parser.outcome);
    while (lexer->token.kind != TXS_TOKEN_END)
        read_top_level(&parser);
    txs_symbols_dispose(&parser.symbols);
    free(parser.tokens.items);
    free(parser.narrows.items);
    return parser.outcome.status;
}

void txs_code_dispose(txs_code *code)
{
    free(code->functions.items);
    free(code->formals.items);
    free(code->variables.items);
    free(code->globals.items);
    free(code->calls.items);
    free(code->actuals.items);
    free(code->ops.items);
    free(code->uses.items);
    free(code->references.items);
}
