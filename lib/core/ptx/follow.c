/*
 * Following a kernel's parameters to the instructions that use them as handles.
 *
 * Each call site has a frame of its own, since under -G all fetches of a kind share one function.
 * The frames' ops are run over and over, on sets of possible values, until no set grows. Branches
 * are ignored, so a parameter may be given a use that it never has, but it never lacks one: where
 * the trail ends, the parameter is marked as escaped.
 *
 * A module's variables are followed in the same way, in one more run that takes in all kernels.
 */
#include "core/base/arithmetic.h"
#include "core/ptx/code.h"
#include "core/ptx/value.h"

#include <stdlib.h>

enum {
    MAX_OBJECT_BYTES = 32 << 10, /* A kernel's parameters take no more. */
    MAX_STEPS = 4 << 20,
    STEPS_PER_CELL = 4 /* Memory is paid for in steps too, which bounds it. */
};

/* Until the next label a register holds its latest value; after it, any that it is ever given. */
typedef struct cell {
    txs_value latest;
    txs_value ever;
    uint32_t stretch; /* The run of ops between labels in which `latest` was set. */
} cell;

typedef struct frame {
    const txs_function *function;
    uint32_t caller;
    uint32_t first_cell;
    uint32_t first_object;
    uint32_t first_callee;
} frame;

typedef struct finding {
    uint32_t word;
    uint32_t use;
} finding;

typedef struct follower {
    const txs_code *code;
    txs_outcome outcome;
    txs_frame_memory memory;
    TXS_VECTOR(frame) frames;
    TXS_VECTOR(cell) cells;
    TXS_VECTOR(uint32_t) callees; /* For each call of each frame, a frame counted from 1. */
    TXS_VECTOR(finding) findings;
    uint32_t stretch;
    const txs_token *reference;
    bool follows_globals; /* If so, the module's variables are the first objects. */
} follower;

static bool can_go_on(const follower *f)
{
    return f->memory.steps >= 0 && f->outcome.status == TEXSURF_OK;
}

static bool afford_cells(follower *f, uint64_t count)
{
    f->memory.steps -= (int64_t)TXS_MIN(count, MAX_STEPS) * STEPS_PER_CELL;
    return can_go_on(f);
}

static bool add_object(follower *f, uint32_t bytes, bool is_global)
{
    txs_frame_object object = {f->memory.words.size.count,
                               bytes <= MAX_OBJECT_BYTES ? bytes / TXS_WORD_BYTES : 0,
                               .has_any_word = is_global};
    return afford_cells(f, 1 + object.words) &&
           TXS_GROW(f->memory.words, object.words + is_global, &f->outcome) &&
           TXS_PUSH(f->memory.objects, object, &f->outcome);
}

static bool add_frame(follower *f, const txs_function *function, uint32_t caller)
{
    frame added = {function, caller, f->cells.size.count, f->memory.objects.size.count,
                   f->callees.size.count};
    for (uint32_t i = 0; i < function->variables.count; i++) {
        if (!add_object(f, f->code->variables.items[function->variables.first + i], false))
            return false;
    }
    return afford_cells(f, 1 + function->registers + function->calls.count) &&
           TXS_GROW(f->cells, (uint32_t)function->registers, &f->outcome) &&
           TXS_GROW(f->callees, function->calls.count, &f->outcome) &&
           TXS_PUSH(f->frames, added, &f->outcome);
}

static txs_value read_operand(const follower *f, const frame *in, txs_operand operand)
{
    if (operand.kind == TXS_OPERAND_VARIABLE)
        return (txs_value){.count = 1, .origins = {{in->first_object + operand.index, 0}}};
    if (operand.kind == TXS_OPERAND_GLOBAL && f->follows_globals)
        return (txs_value){.count = 1, .origins = {{operand.index, 0}}};
    if (operand.kind == TXS_OPERAND_FUNCTION)
        return (txs_value){.count = 1, .origins = {{TXS_FUNCTION, (int32_t)operand.index}}};
    if (operand.kind != TXS_OPERAND_REGISTER)
        return (txs_value){.other = true};
    const cell *held = &f->cells.items[in->first_cell + operand.index];
    return held->stretch == f->stretch ? held->latest : held->ever;
}

static void write_operand(follower *f, const frame *in, txs_operand operand, txs_value value,
                          bool conditional)
{
    if (operand.kind != TXS_OPERAND_REGISTER) {
        txs_value_escape(&f->memory, &value);
        return;
    }
    cell *held = &f->cells.items[in->first_cell + operand.index];
    f->memory.changed |= txs_value_join(&f->memory, &held->ever, &value);
    if (conditional) {
        txs_value before = read_operand(f, in, operand);
        txs_value_join(&f->memory, &value, &before);
    }
    held->latest = value;
    held->stretch = f->stretch;
}

/* An argument or a result of a call, at one of its two ends. */
typedef struct call_end {
    const frame *in;
    txs_operand operand;
} call_end;

static uint32_t words_at(const follower *f, call_end end)
{
    if (end.operand.kind != TXS_OPERAND_VARIABLE)
        return 1;
    return f->memory.objects.items[end.in->first_object + end.operand.index].words;
}

static txs_value get_word(follower *f, call_end from, uint32_t word)
{
    txs_value value = read_operand(f, from.in, from.operand);
    txs_transfer how = {(int32_t)(word * TXS_WORD_BYTES), TXS_WORD_BYTES, false};
    f->memory.steps--;
    return from.operand.kind == TXS_OPERAND_VARIABLE ? txs_value_load(&f->memory, &value, how)
                                                     : value;
}

static void pass(follower *f, call_end from, call_end to)
{
    for (uint32_t word = 0; word < words_at(f, from) && can_go_on(f); word++) {
        txs_value value = get_word(f, from, word);
        txs_value address = read_operand(f, to.in, to.operand);
        txs_transfer how = {(int32_t)(word * TXS_WORD_BYTES), TXS_WORD_BYTES, false};
        if (to.operand.kind == TXS_OPERAND_VARIABLE)
            txs_value_store(&f->memory, &address, how, &value);
        else
            write_operand(f, to.in, to.operand, value, true);
    }
}

static call_end actual(const follower *f, const frame *in, txs_range actuals, uint32_t i)
{
    return (call_end){in, f->code->actuals.items[actuals.first + i]};
}

static call_end formal(const follower *f, const frame *in, txs_range formals, uint32_t i)
{
    return (call_end){in, f->code->formals.items[formals.first + i].operand};
}

/* Most calls pass on neither a handle nor a way to one. Any may lead to a global. */
static bool is_worth_entering(follower *f, const frame *in, const txs_call *call)
{
    for (uint32_t i = 0; i < call->params.count; i++) {
        call_end from = actual(f, in, call->params, i);
        for (uint32_t word = 0; word < words_at(f, from) && can_go_on(f); word++) {
            if (get_word(f, from, word).count > 0)
                return true;
        }
    }
    return f->follows_globals || f->code->references.size.count > 0;
}

/* Under -G, even the toolkit's own calls with vector types go through a register. */
static const txs_function *find_callee(const follower *f, const frame *in, const txs_call *call)
{
    txs_value callee = read_operand(f, in, call->callee);
    bool is_certain =
        callee.count == 1 && !callee.other && callee.origins[0].object == TXS_FUNCTION;
    return is_certain ? &f->code->functions.items[callee.origins[0].offset] : NULL;
}

/* The frame for a new call, counted from 1, or 0. A recursive call shares the one it comes from. */
static uint32_t enter(follower *f, uint32_t caller, const txs_call *call,
                      const txs_function *callee)
{
    if (!callee->has_body || callee->is_kernel || callee->params.count != call->params.count ||
        callee->results.count != call->results.count ||
        !is_worth_entering(f, &f->frames.items[caller], call))
        return 0;

    for (uint32_t at = caller; at > 0; at = f->frames.items[at].caller, f->memory.steps--) {
        if (f->frames.items[at].function == callee)
            return at + 1;
    }
    return add_frame(f, callee, caller) ? f->frames.size.count : 0;
}

static void run_call(follower *f, uint32_t caller, uint32_t call_index)
{
    const txs_call *call = &f->code->calls.items[call_index];
    const frame here = f->frames.items[caller];
    uint32_t site = here.first_callee + call_index - here.function->calls.first;
    const txs_function *callee = find_callee(f, &here, call);
    uint32_t entered = callee ? f->callees.items[site] : 0;
    if (callee && entered == 0) {
        entered = enter(f, caller, call, callee);
        f->callees.items[site] = entered;
    }

    const frame *there = entered ? &f->frames.items[entered - 1] : NULL;
    f->stretch += entered == caller + 1; /* Its own results may be any that it ever gives. */
    const call_end unseen = {&here, {TXS_OPERAND_OTHER, 0}};
    for (uint32_t i = 0; i < call->params.count; i++)
        pass(f, actual(f, &here, call->params, i),
             there ? formal(f, there, there->function->params, i) : unseen);
    for (uint32_t i = 0; i < call->results.count; i++)
        pass(f, there ? formal(f, there, there->function->results, i) : unseen,
             actual(f, &here, call->results, i));
    f->memory.steps -= call->params.count + call->results.count;
}

static void run_use(follower *f, const txs_value *value, uint32_t use)
{
    txs_value handle = txs_value_to_handle(&f->memory, value);
    for (uint32_t i = 0; i < handle.count; i++) {
        finding found = {(uint32_t)handle.origins[i].offset, use};
        (void)TXS_PUSH(f->findings, found, &f->outcome);
    }
}

static void run_op(follower *f, uint32_t frame_index, const txs_op *op)
{
    const frame *in = &f->frames.items[frame_index];
    txs_frame_memory *memory = &f->memory;
    txs_value source = read_operand(f, in, op->source);
    txs_transfer how = {op->offset, op->bytes, op->is_float};
    txs_value value;
    switch ((txs_opcode)op->code) {
    case TXS_OP_MOVE:
        value = txs_value_add(memory, &source, op->offset);
        break;
    case TXS_OP_INDEX:
        value = txs_value_add(memory, &source, TXS_ANY_OFFSET);
        break;
    case TXS_OP_CONVERT:
        source = txs_value_to_address(memory, &source);
        value = txs_value_add(memory, &source, op->offset);
        break;
    case TXS_OP_WIDEN:
        value = txs_value_widen(memory, &source, op->offset);
        break;
    case TXS_OP_LOAD:
        value = txs_value_load(memory, &source, how);
        break;
    case TXS_OP_STORE:
        value = read_operand(f, in, op->value);
        txs_value_store(memory, &source, how, &value);
        return;
    case TXS_OP_LABEL:
        f->stretch++;
        return;
    case TXS_OP_USE:
        run_use(f, &source, op->detail);
        return;
    case TXS_OP_CALL:
        run_call(f, frame_index, op->detail);
        return;
    case TXS_OP_REFERENCE:
        f->reference = f->reference ? f->reference : &f->code->references.items[op->detail];
        return;
    default:
        txs_value_escape(memory, &source);
        return;
    }
    write_operand(f, in, op->value, value, op->conditional);
}

/* The last round, in which nothing changes, leaves every finding. */
static void run_until_settled(follower *f)
{
    do {
        f->memory.changed = false;
        f->findings.size.count = 0;
        for (uint32_t i = 0; i < f->frames.size.count && can_go_on(f); i++) {
            txs_range ops = f->frames.items[i].function->ops;
            f->stretch++;
            for (uint32_t op = 0; op < ops.count && can_go_on(f); op++, f->memory.steps--)
                run_op(f, i, &f->code->ops.items[ops.first + op]);
            f->memory.steps--;
        }
        txs_value_spread_escapes(&f->memory);
    } while (f->memory.changed && can_go_on(f));
}

/* The words of a kernel's parameter, which are none if it is not in parameter space. */
static txs_range words_of(const follower *f, uint32_t param)
{
    const frame *root = &f->frames.items[0];
    txs_operand operand = formal(f, root, root->function->params, param).operand;
    if (operand.kind != TXS_OPERAND_VARIABLE)
        return (txs_range){0};
    const txs_frame_object *object = &f->memory.objects.items[operand.index];
    return (txs_range){object->first_word, object->words};
}

static void place_argument(follower *f, txs_range words)
{
    for (uint32_t word = words.first; word < words.first + words.count; word++)
        f->memory.words.items[word].value =
            (txs_value){.count = 1, .origins = {{TXS_ARGUMENT, (int32_t)word}}};
}

static int compare_findings(const void *left, const void *right)
{
    const finding *a = left;
    const finding *b = right;
    if (a->word != b->word)
        return a->word < b->word ? -1 : 1;
    return (a->use > b->use) - (a->use < b->use);
}

static void sort_findings(follower *f)
{
    if (f->findings.size.count > 0)
        qsort(f->findings.items, f->findings.size.count, sizeof(finding), compare_findings);
}

/* Words go in order, and `next` is the first finding that no earlier word has taken. */
static texsurf_status publish_word(follower *f, uint32_t word, txs_slot slot, uint32_t *next,
                                   texsurf_signature *signature)
{
    const finding *findings = f->findings.items;
    slot.escapes |= f->memory.words.items[word].escaped;
    slot.dereferenced = f->memory.words.items[word].dereferenced;
    for (; *next < f->findings.size.count && findings[*next].word == word; ++*next)
        TXS_TRY(txs_signature_add_use(signature, &slot, &f->code->uses.items[findings[*next].use],
                                      f->outcome.err));
    return txs_signature_add_slot(signature, &slot, f->outcome.err);
}

static texsurf_status publish(follower *f, texsurf_signature *signature)
{
    sort_findings(f);
    uint32_t next = 0;
    for (uint32_t param = 0; param < signature->param_count; param++) {
        txs_range words = words_of(f, param);
        for (uint32_t i = 0; i < words.count; i++)
            TXS_TRY(publish_word(f, words.first + i,
                                 (txs_slot){.param = param, .offset = i * TXS_WORD_BYTES}, &next,
                                 signature));
    }
    if (f->reference)
        return txs_copy_text(f->reference->text, f->reference->length, &signature->reference,
                             f->outcome.err);
    return TEXSURF_OK;
}

static texsurf_status finish(follower *f)
{
    free(f->memory.objects.items);
    free(f->memory.words.items);
    free(f->frames.items);
    free(f->cells.items);
    free(f->callees.items);
    free(f->findings.items);
    return f->outcome.status;
}

texsurf_status txs_code_follow(const txs_code *code, uint32_t kernel, int64_t *budget,
                               texsurf_signature *signature, texsurf_error *err)
{
    int64_t steps = TXS_MIN(*budget, MAX_STEPS);
    follower f = {.code = code, .outcome.err = err, .memory.steps = steps};
    if (add_frame(&f, &code->functions.items[kernel], 0)) {
        for (uint32_t param = 0; param < signature->param_count; param++)
            place_argument(&f, words_of(&f, param));
        run_until_settled(&f);
        if (can_go_on(&f))
            f.outcome.status = publish(&f, signature);
    }
    *budget -= f.memory.steps > 0 ? steps - f.memory.steps : steps;
    return finish(&f);
}

/* Any word may be what an unknown index gives, so what escapes there escapes everywhere. */
static texsurf_status publish_global(follower *f, uint32_t index, uint32_t *next,
                                     txs_signatures *variables)
{
    const txs_frame_object *object = &f->memory.objects.items[index];
    uint32_t any_word = object->first_word + object->words;
    if (*next == f->findings.size.count || f->findings.items[*next].word > any_word)
        return TEXSURF_OK;
    if (!TXS_GROW(*variables, 1, &f->outcome))
        return f->outcome.status;

    const txs_formal *global = &f->code->globals.items[index];
    texsurf_signature *variable = &variables->items[variables->size.count - 1];
    TXS_TRY(
        txs_signature_init(variable, global->name.text, global->name.length, 1, f->outcome.err));
    variable->is_variable = true;
    variable->params[0].size = global->bytes;
    bool some_escape = false;
    for (uint32_t word = object->first_word; word < any_word; word++) {
        txs_slot slot = {.offset = (word - object->first_word) * TXS_WORD_BYTES,
                         .escapes = f->memory.words.items[any_word].escaped};
        TXS_TRY(publish_word(f, word, slot, next, variable));
        some_escape |= f->memory.words.items[word].escaped;
    }
    return publish_word(f, any_word,
                        (txs_slot){.offset = TEXSURF_OFFSET_ANY, .escapes = some_escape}, next,
                        variable);
}

texsurf_status txs_code_follow_globals(const txs_code *code, txs_signatures *variables,
                                       texsurf_error *err)
{
    if (code->globals.size.count == 0 || code->uses.size.count == 0)
        return TEXSURF_OK;
    follower f = {
        .code = code, .outcome.err = err, .memory.steps = MAX_STEPS, .follows_globals = true};
    for (uint32_t i = 0; i < code->globals.size.count; i++) {
        if (!add_object(&f, code->globals.items[i].bytes, true))
            return finish(&f);
    }
    place_argument(&f, (txs_range){0, f.memory.words.size.count});
    for (uint32_t i = 0; i < code->functions.size.count && can_go_on(&f); i++) {
        if (code->functions.items[i].is_kernel)
            add_frame(&f, &code->functions.items[i], 0);
    }
    run_until_settled(&f);
    sort_findings(&f);
    for (uint32_t i = 0, next = 0; i < code->globals.size.count && can_go_on(&f); i++)
        f.outcome.status = publish_global(&f, i, &next, variables);
    return finish(&f);
}
