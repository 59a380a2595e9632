/*
 * Instructions into ops. One that is not known, or is in a form that is not, is taken to let all
 * that it reads escape, so a gap in this file can only make the checks claim less.
 */
#include "core/ptx/parser.h"

#include <stdio.h>

enum {
    MAX_TOKENS = 1 << 16,
    MAX_OPERANDS = 5 /* No known form has more that matter; the last takes the rest. */
};

typedef struct phrase {
    const txs_token *tokens;
    uint32_t count;
} phrase;

typedef struct instruction {
    txs_parser *parser;
    const txs_token *opcode;
    bool predicated;
    phrase modifiers;
    phrase all_operands;
    phrase operands[MAX_OPERANDS];
    uint32_t operand_count;
} instruction;

static int nesting(const txs_token *token)
{
    int kind = token->kind;
    return (kind == '{' || kind == '[' || kind == '(') -
           (kind == '}' || kind == ']' || kind == ')');
}

/* Take from a list all up to its first comma outside brackets. */
static phrase take_item(phrase *list)
{
    phrase item = {list->tokens, 0};
    for (int depth = 0; item.count < list->count; item.count++) {
        if (depth == 0 && item.tokens[item.count].kind == ',')
            break;
        depth += nesting(&item.tokens[item.count]);
    }
    uint32_t taken = item.count + (item.count < list->count);
    if (taken > 0)
        *list = (phrase){list->tokens + taken, list->count - taken};
    return item;
}

static bool opens_with(phrase text, int bracket)
{
    return text.count >= 2 && text.tokens[0].kind == bracket &&
           nesting(&text.tokens[text.count - 1]) < 0;
}

static phrase inside(phrase text)
{
    return (phrase){text.tokens + 1, text.count - 2};
}

static txs_operand operand_at(const instruction *in, const txs_token *token)
{
    txs_symbol symbol = txs_symbols_find(&in->parser->symbols, token);
    if (symbol.kind != TXS_SYMBOL_NARROW)
        return (txs_operand){symbol.operand, symbol.index};
    txs_narrow *narrow = &in->parser->narrows.items[symbol.index];
    narrow->mentioned = true;
    return narrow->operand;
}

/* Start to follow the narrow registers that a load is the first to mention. */
static void adopt_narrows(const instruction *in, phrase targets)
{
    txs_parser *parser = in->parser;
    for (uint32_t i = 0; i < targets.count; i++) {
        txs_symbol symbol = txs_symbols_find(&parser->symbols, &targets.tokens[i]);
        if (symbol.kind == TXS_SYMBOL_NARROW && !parser->narrows.items[symbol.index].mentioned)
            parser->narrows.items[symbol.index] =
                (txs_narrow){true, {TXS_OPERAND_REGISTER, (uint32_t)parser->function.registers++}};
    }
}

/* "5" or "-5". */
static bool to_constant(phrase text, int32_t *out)
{
    uint32_t magnitude;
    bool negative = text.count == 2 && text.tokens[0].kind == '-';
    if (text.count != 1U + negative || !txs_token_to_integer(&text.tokens[negative], &magnitude))
        return false;
    *out = negative ? -(int32_t)magnitude : (int32_t)magnitude;
    return true;
}

/* "name", "name+8", "name+-8" or "name-8", into the op's source and offset. */
static bool to_source(const instruction *in, phrase text, txs_op *op)
{
    if (text.count == 0)
        return false;
    op->source = operand_at(in, text.tokens);
    if (text.count == 1)
        return true;
    uint32_t skipped = text.tokens[1].kind == '+' ? 2 : 1;
    return text.tokens[0].kind == TXS_TOKEN_NAME &&
           to_constant((phrase){text.tokens + skipped, text.count - skipped}, &op->offset);
}

static void escape_all(const instruction *in, phrase text)
{
    for (uint32_t i = 0; i < text.count; i++) {
        txs_operand source = operand_at(in, &text.tokens[i]);
        if (source.kind != TXS_OPERAND_OTHER)
            txs_emit(in->parser, (txs_op){.code = TXS_OP_ESCAPE, .source = source});
    }
}

static void overwrite_all(const instruction *in, phrase text)
{
    for (uint32_t i = 0; i < text.count; i++) {
        txs_operand value = operand_at(in, &text.tokens[i]);
        if (value.kind == TXS_OPERAND_REGISTER)
            txs_emit(in->parser,
                     (txs_op){.code = TXS_OP_MOVE, .conditional = in->predicated, .value = value});
    }
}

/* An operand that is one name, or else one of which nothing is known. */
static txs_operand operand_or_escape(const instruction *in, phrase text)
{
    if (text.count == 1)
        return operand_at(in, text.tokens);
    escape_all(in, text);
    return (txs_operand){0};
}

static void lower_unknown(const instruction *in)
{
    phrase sources = in->all_operands;
    bool has_target = in->operand_count > 1 && !opens_with(in->operands[0], '[');
    phrase target = has_target ? take_item(&sources) : (phrase){0};
    escape_all(in, sources);
    overwrite_all(in, target);
}

/* An op that writes the first operand, if there are `count` and that is a register. */
static bool start_assignment(const instruction *in, uint32_t count, txs_opcode code, txs_op *op)
{
    if (in->operand_count != count || in->operands[0].count != 1)
        return false;
    *op = (txs_op){.code = (uint8_t)code,
                   .conditional = in->predicated,
                   .value = operand_at(in, in->operands[0].tokens)};
    return op->value.kind == TXS_OPERAND_REGISTER;
}

static bool lower_move(const instruction *in)
{
    txs_op op;
    txs_opcode code = txs_token_is(in->opcode, "cvta") ? TXS_OP_CONVERT : TXS_OP_MOVE;
    if (!start_assignment(in, 2, code, &op) || !to_source(in, in->operands[1], &op))
        return false;
    txs_emit(in->parser, op);
    return true;
}

/* The result comes from the second or the third operand. */
static void emit_for_both(const instruction *in, txs_op op)
{
    txs_operand first = operand_or_escape(in, in->operands[1]);
    txs_operand second = operand_or_escape(in, in->operands[2]);
    bool second_is_target = second.kind == op.value.kind && second.index == op.value.index;
    op.source = second_is_target ? second : first;
    txs_emit(in->parser, op);
    op.source = second_is_target ? first : second;
    op.conditional = true;
    txs_emit(in->parser, op);
}

static bool lower_select(const instruction *in)
{
    txs_op op;
    if (!start_assignment(in, 4, TXS_OP_MOVE, &op))
        return false;
    emit_for_both(in, op);
    return true;
}

/* Compilers write "or" for an addition to an address whose low bits they know to be zero. */
static bool lower_add(const instruction *in)
{
    txs_op op;
    if (!start_assignment(in, 3, TXS_OP_MOVE, &op))
        return false;
    if (to_constant(in->operands[2], &op.offset)) {
        op.source = operand_or_escape(in, in->operands[1]);
        txs_emit(in->parser, op);
    } else {
        op.code = TXS_OP_INDEX;
        emit_for_both(in, op);
    }
    return true;
}

/* NVRTC may load a struct that holds a handle by halves, and insert the high one into the low. */
static bool lower_insertion(const instruction *in)
{
    txs_op op;
    int32_t start;
    int32_t bits;
    if (!start_assignment(in, 5, TXS_OP_WIDEN, &op) || !to_constant(in->operands[3], &start) ||
        !to_constant(in->operands[4], &bits) || start != 32 || bits != 32)
        return false;
    txs_operand high = operand_or_escape(in, in->operands[1]);
    op.source = operand_or_escape(in, in->operands[2]);
    if (high.kind == op.value.kind && high.index == op.value.index)
        return false;
    txs_emit(in->parser, op);
    op.source = high;
    op.offset = start / 8;
    op.conditional = true;
    txs_emit(in->parser, op);
    return true;
}

/* What a load or a store moves. */
typedef struct payload {
    const txs_type *type; /* NULL if none is named. */
    uint32_t lanes;
} payload;

static payload payload_of(const instruction *in)
{
    payload found = {.lanes = 1};
    for (uint32_t i = 0; i < in->modifiers.count; i++) {
        const txs_token *modifier = &in->modifiers.tokens[i];
        found.type = found.type ? found.type : txs_type_of(modifier);
        found.lanes = txs_vector_length_of(modifier) ? txs_vector_length_of(modifier) : found.lanes;
    }
    return found;
}

/* Comparing a handle, as with null, does nothing with it. Whatever is compared by halves is none.
 */
static bool lower_comparison(const instruction *in)
{
    const txs_type *type = payload_of(in).type;
    if (!type || type->bytes != 8)
        escape_all(in, in->all_operands);
    return true;
}

static bool lower_transfer(const instruction *in)
{
    bool is_store = txs_token_is(in->opcode, "st");
    phrase address = in->operands[is_store ? 0 : 1];
    phrase values = in->operands[is_store ? 1 : 0];
    const txs_type *type = payload_of(in).type;
    uint32_t lanes = payload_of(in).lanes;
    txs_op op = {.code = is_store ? TXS_OP_STORE : TXS_OP_LOAD, .conditional = in->predicated};
    if (!type || !opens_with(address, '[') || !to_source(in, inside(address), &op) ||
        op.offset > INT32_MAX / 2 || (lanes > 1 && !opens_with(values, '{')))
        return false;

    if (!is_store && op.source.kind != TXS_OPERAND_OTHER && op.source.kind != TXS_OPERAND_GLOBAL)
        adopt_narrows(in, values);
    op.bytes = (uint8_t)type->bytes;
    op.is_float = type->kind == TXS_TYPE_FLOAT;
    values = opens_with(values, '{') ? inside(values) : values;
    for (uint32_t lane = 0; lane < lanes; lane++, op.offset += op.bytes) {
        op.value = operand_or_escape(in, take_item(&values));
        if (op.value.kind != TXS_OPERAND_OTHER || op.source.kind != TXS_OPERAND_OTHER)
            txs_emit(in->parser, op);
    }
    return true;
}

static txs_range read_actuals(const instruction *in, phrase text)
{
    txs_code *code = in->parser->code;
    txs_range actuals = {.first = code->actuals.size.count};
    for (phrase list = opens_with(text, '(') ? inside(text) : (phrase){0}; list.count > 0;) {
        txs_operand actual = operand_or_escape(in, take_item(&list));
        actuals.count += TXS_PUSH(code->actuals, actual, &in->parser->outcome);
    }
    return actuals;
}

static bool lower_call(const instruction *in)
{
    uint32_t at = opens_with(in->operands[0], '(');
    if (in->operands[at].count != 1)
        return false;

    txs_code *code = in->parser->code;
    txs_call call = {operand_at(in, in->operands[at].tokens),
                     .results = read_actuals(in, in->operands[0])};
    call.params = read_actuals(in, in->operands[at + 1]);
    txs_emit(in->parser, (txs_op){.code = TXS_OP_CALL,
                                  .conditional = in->predicated,
                                  .detail = code->calls.size.count});
    (void)TXS_PUSH(code->calls, call, &in->parser->outcome);
    return true;
}

static txs_use describe_use(const instruction *in, texsurf_access access)
{
    static const char *const geometries[] = {
        [TXS_GEOMETRY_1D] = ".1d",       [TXS_GEOMETRY_2D] = ".2d",   [TXS_GEOMETRY_3D] = ".3d",
        [TXS_GEOMETRY_A1D] = ".a1d",     [TXS_GEOMETRY_A2D] = ".a2d", [TXS_GEOMETRY_CUBE] = ".cube",
        [TXS_GEOMETRY_ACUBE] = ".acube",
    };
    txs_use use = {
        .access = access, .line = in->opcode->line, .gathers = txs_token_is(in->opcode, "tld4")};
    size_t length = (size_t)snprintf(use.instruction, sizeof use.instruction, "%.*s",
                                     (int)in->opcode->length, in->opcode->text);
    uint32_t types = 0;
    for (uint32_t i = 0; i < in->modifiers.count; i++) {
        const txs_token *modifier = &in->modifiers.tokens[i];
        if (length + modifier->length < sizeof use.instruction) {
            memcpy(use.instruction + length, modifier->text, modifier->length);
            length += modifier->length;
        }
        for (size_t g = TXS_GEOMETRY_1D; g < TXS_COUNT(geometries); g++)
            use.geometry = txs_token_is(modifier, geometries[g]) ? (txs_geometry)g : use.geometry;

        /* A fetch names the type of its results, then that of its coordinates. */
        const txs_type *type = txs_type_of(modifier);
        if (type && access == TEXSURF_ACCESS_TEXTURE_FETCH)
            *(types++ ? &use.integer_coordinates : &use.integer_results) =
                type->kind == TXS_TYPE_BITS;
    }

    payload moved = payload_of(in);
    if (moved.type && txs_token_is(in->modifiers.tokens, ".b"))
        use.bytes = moved.type->bytes * moved.lanes;
    return use;
}

/* The handle is the first item in square brackets. */
static bool lower_use(const instruction *in, texsurf_access access)
{
    uint32_t at = opens_with(in->operands[0], '[') ? 0 : 1;
    if (!opens_with(in->operands[at], '['))
        return false;

    txs_code *code = in->parser->code;
    phrase address = inside(in->operands[at]);
    txs_operand handle = operand_or_escape(in, take_item(&address));
    txs_emit(in->parser,
             (txs_op){.code = TXS_OP_USE, .detail = code->uses.size.count, .source = handle});
    (void)TXS_PUSH(code->uses, describe_use(in, access), &in->parser->outcome);

    escape_all(in, address);
    for (uint32_t i = at + 1; i < in->operand_count; i++)
        escape_all(in, in->operands[i]);
    if (at > 0)
        overwrite_all(in, in->operands[0]);
    return true;
}

static const struct {
    const char *opcode;
    bool (*lower)(const instruction *in);
    texsurf_access access;
} forms[] = {
    {"mov", .lower = lower_move},
    {"cvta", .lower = lower_move},
    {"add", .lower = lower_add},
    {"or", .lower = lower_add},
    {"selp", .lower = lower_select},
    {"bfi", .lower = lower_insertion},
    {"setp", .lower = lower_comparison},
    {"ld", .lower = lower_transfer},
    {"st", .lower = lower_transfer},
    {"call", .lower = lower_call},
    {"tex", .access = TEXSURF_ACCESS_TEXTURE_FETCH},
    {"tld4", .access = TEXSURF_ACCESS_TEXTURE_FETCH},
    {"txq", .access = TEXSURF_ACCESS_TEXTURE_QUERY},
    {"suld", .access = TEXSURF_ACCESS_SURFACE_READ},
    {"sust", .access = TEXSURF_ACCESS_SURFACE_WRITE},
    {"sured", .access = TEXSURF_ACCESS_SURFACE_WRITE},
    {"suq", .access = TEXSURF_ACCESS_SURFACE_QUERY},
};

static bool lower_known(const instruction *in)
{
    for (size_t i = 0; i < TXS_COUNT(forms); i++) {
        if (txs_token_is(in->opcode, forms[i].opcode))
            return forms[i].lower ? forms[i].lower(in) : lower_use(in, forms[i].access);
    }
    return false;
}

static bool is_value(int kind)
{
    return kind == TXS_TOKEN_NAME || kind == TXS_TOKEN_NUMBER;
}

/* Read up to the semicolon. Two values in a row are the sign of one that is missing. */
static void read_tokens(txs_parser *parser)
{
    txs_lexer *lexer = &parser->lexer;
    parser->tokens.size.count = 0;
    int depth = 0;
    for (int previous = 0; depth != 0 || !txs_lexer_accept(lexer, ';');) {
        int kind = lexer->token.kind;
        bool follows_value = is_value(previous) || previous == ']' || previous == '}';
        depth += nesting(&lexer->token);
        if (kind == TXS_TOKEN_END || kind == ';' || depth < 0 ||
            (follows_value && is_value(kind)) || parser->tokens.size.count == MAX_TOKENS) {
            txs_lexer_fail(lexer, kind == ';' ? "a closing bracket" : "\";\"");
            return;
        }
        txs_token token = txs_lexer_take(lexer);
        (void)TXS_PUSH(parser->tokens, token, &parser->outcome);
        previous = kind;
    }
}

static void note_outside_names(const instruction *in)
{
    txs_code *code = in->parser->code;
    for (uint32_t i = 0; i < in->all_operands.count; i++) {
        txs_symbol symbol = txs_symbols_find(&in->parser->symbols, &in->all_operands.tokens[i]);
        if (symbol.kind == TXS_SYMBOL_REFERENCE)
            txs_emit(in->parser, (txs_op){.code = TXS_OP_REFERENCE, .detail = symbol.index});
        if (symbol.is_missing && !code->uses_missing) {
            code->missing = in->all_operands.tokens[i];
            code->uses_missing = true;
        }
    }
}

void txs_lower_instruction(txs_parser *parser, const txs_token *opcode, bool predicated)
{
    read_tokens(parser);
    const txs_token *tokens = parser->tokens.items;
    uint32_t count = parser->tokens.size.count;
    if (parser->outcome.status != TEXSURF_OK || count == 0)
        return;

    instruction in = {parser, opcode, predicated, .modifiers.tokens = tokens};
    while (in.modifiers.count < count && tokens[in.modifiers.count].kind == TXS_TOKEN_DOTTED)
        in.modifiers.count++;
    in.all_operands = (phrase){tokens + in.modifiers.count, count - in.modifiers.count};
    for (phrase rest = in.all_operands; rest.count > 0 && in.operand_count < MAX_OPERANDS;) {
        uint32_t at = in.operand_count++;
        in.operands[at] = in.operand_count < MAX_OPERANDS ? take_item(&rest) : rest;
    }

    if (parser->code->references.size.count > 0 || parser->code->missing.text)
        note_outside_names(&in);
    if (!lower_known(&in))
        lower_unknown(&in);
}
