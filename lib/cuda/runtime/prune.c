#include "cuda/runtime/prune.h"

#include "core/base/fail.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Of a register, a predicate or a label. A true predicate has all bits set. */
typedef struct fact {
    uint32_t value;
    bool is_known; /* For a label: a reached line names it. */
    unsigned char writes;
} fact;

typedef struct facts {
    fact (*by_number)[3]; /* A register, a predicate and a label. */
    size_t count;
    bool reached_more;
} facts;

typedef enum operation {
    MOVE,
    NOT,
    AND,
    OR,
    XOR,
    ADD,
    SUBTRACT,
    LEFT,
    RIGHT,
    SELECT,
    EQUAL,
    UNEQUAL,
    BELOW,
    ABOVE,
    LESS,
    GREATER,
} operation;

/*
 * Conditions are made of these, and any other result is unknown. A missing operand is 0, so that
 * mov.pred turns any other number into true.
 */
static const struct {
    const char *opcode;
    operation does;
} opcodes[] = {
    {"mov.u32 ", MOVE},      {"mov.pred ", UNEQUAL},    {"not.pred ", NOT},
    {"and.b32 ", AND},       {"and.pred ", AND},        {"or.b32 ", OR},
    {"or.pred ", OR},        {"xor.pred ", XOR},        {"add.s32 ", ADD},
    {"sub.s32 ", SUBTRACT},  {"shl.b32 ", LEFT},        {"shr.u32 ", RIGHT},
    {"selp.b32 ", SELECT},   {"selp.u32 ", SELECT},     {"setp.eq.s32 ", EQUAL},
    {"setp.eq.b32 ", EQUAL}, {"setp.ne.s32 ", UNEQUAL}, {"setp.lt.u32 ", BELOW},
    {"setp.gt.u32 ", ABOVE}, {"setp.lt.s32 ", LESS},    {"setp.gt.s32 ", GREATER},
};

static bool starts_with(const char *text, const char *start)
{
    return *text == *start && strncmp(text, start, strlen(start)) == 0;
}

static char *next_line(const char *line)
{
    return strchr(line, '\n') + 1;
}

/* NULL unless the text starts like %r1, %p1 or $L__BB0_1. */
static fact *fact_of(const facts *all, const char *name)
{
    static const char *const kinds[] = {"%r", "%p", "$L__BB"};
    for (size_t kind = 0; kind < TXS_COUNT(kinds); kind++) {
        if (!starts_with(name, kinds[kind]))
            continue;
        const char *digits = name + strlen(kinds[kind]);
        digits += *name == '$' ? strcspn(digits, "_") + 1 : 0;
        size_t number = *digits >= '0' && *digits <= '9' ? strtoul(digits, NULL, 10) : SIZE_MAX;
        return number < all->count ? &all->by_number[number][kind] : NULL;
    }
    return NULL;
}

/* An instruction writes only its first operand, which may be a list in braces. */
static void count_writes(const facts *all, const char *piece)
{
    bool in_first = true, in_braces = false;
    for (const char *at = piece; (at = strpbrk(at, "%@,;{}")); at++) {
        fact *written = in_first ? fact_of(all, at) : NULL;
        if (written && written->writes < 2)
            written->writes++;
        in_braces = *at == '{' || (in_braces && *at != '}' && *at != ';');
        in_first = *at == ';' || (in_first && (*at != ',' || in_braces));
        at += *at == '@' ? strcspn(at, " ") : 0;
    }
}

static fact read_operand(const facts *all, const char *text)
{
    const fact *named = fact_of(all, text);
    char *end;
    uint32_t number = (uint32_t)strtoll(text, &end, 0);
    return named ? *named : (fact){number, .is_known = *end == ',' || *end == ';'};
}

static uint32_t compute(operation does, uint32_t a, uint32_t b, uint32_t c)
{
    const uint32_t results[] = {
        [MOVE] = a,
        [NOT] = ~a,
        [AND] = a & b,
        [OR] = a | b,
        [XOR] = a ^ b,
        [ADD] = a + b,
        [SUBTRACT] = a - b,
        [LEFT] = b < 32 ? a << b : 0,
        [RIGHT] = b < 32 ? a >> b : 0,
        [SELECT] = c ? a : b,
        [EQUAL] = -(uint32_t)(a == b),
        [UNEQUAL] = -(uint32_t)(a != b),
        [BELOW] = -(uint32_t)(a < b),
        [ABOVE] = -(uint32_t)(a > b),
        [LESS] = -(uint32_t)((int32_t)a < (int32_t)b),
        [GREATER] = -(uint32_t)((int32_t)a > (int32_t)b),
    };
    return results[does];
}

/* A register that is written only once has that value wherever it has any. */
static void fold(const facts *all, const char *at, operation does)
{
    fact *target = fact_of(all, at);
    if (!target || target->writes != 1)
        return;
    uint32_t values[3] = {0};
    bool all_known = true, one_decides = false;
    for (size_t i = 0; i < TXS_COUNT(values) && *(at += strcspn(at, ",;")) == ','; i++) {
        fact operand = read_operand(all, ++at);
        values[i] = operand.value;
        all_known &= operand.is_known;
        one_decides |= operand.is_known && ((does == AND && operand.value == 0) ||
                                            (does == OR && operand.value == UINT32_MAX));
    }
    target->value = compute(does, values[0], values[1], values[2]);
    target->is_known = all_known || one_decides;
}

/* What is left of a line that is reached: all of it, a branch without its condition, or nothing. */
static const char *remainder_of(const facts *all, const char *line)
{
    const fact *guard = *line == '@' ? fact_of(all, line + 1) : NULL;
    const char *guarded = guard && guard->is_known ? strchr(line, ' ') + 1 : line;
    if (guarded == line || !starts_with(guarded, "bra "))
        return line;
    return guard->value ? guarded : next_line(line);
}

static void mark_labels(facts *all, const char *at, const char *end)
{
    for (; (at = memchr(at, '$', (size_t)(end - at))); at++) {
        fact *label = fact_of(all, at);
        if (label && !label->is_known)
            label->is_known = all->reached_more = true;
    }
}

/* Mark the labels that the reached lines name. With a target, also move those lines there. */
static void walk(facts *all, const char *piece, char *target)
{
    bool is_reached = true;
    for (const char *line = piece, *end; *line; line = end) {
        end = next_line(line);
        bool is_label = *line == '$' && end[-2] == ':';
        const fact *own = is_label ? fact_of(all, line) : NULL;
        /* Labels that are not tracked may be reached, and the last line closes the piece. */
        is_reached |= own ? own->is_known : is_label || !*end;
        if (!is_reached)
            continue;
        const char *kept = remainder_of(all, line);
        size_t length = (size_t)(end - kept);
        if (!is_label)
            mark_labels(all, kept, end);
        is_reached = length == 0 || !(starts_with(kept, "bra") || starts_with(kept, "ret;"));
        if (target)
            target = (char *)memmove(target, kept, length) + length;
    }
    if (target)
        *target = '\0';
}

void txs_prune(char *piece)
{
    /* Names with larger numbers are rare, and stay unknown. */
    facts all = {.count = strlen(piece) / 8 + 1};
    all.by_number = calloc(all.count, sizeof *all.by_number);
    if (!all.by_number)
        return;
    count_writes(&all, piece);
    for (const char *line = piece; *line; line = next_line(line)) {
        for (size_t i = 0; i < TXS_COUNT(opcodes); i++) {
            if (starts_with(line, opcodes[i].opcode))
                fold(&all, line + strlen(opcodes[i].opcode), opcodes[i].does);
        }
    }
    do {
        all.reached_more = false;
        walk(&all, piece, NULL);
    } while (all.reached_more);
    walk(&all, piece, piece);
    free(all.by_number);
}
