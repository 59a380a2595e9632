/*
 * PTX boiled down to what moves 64-bit values about, which is all that following a handle needs.
 * Its tokens point into the text.
 */
#ifndef TXS_CORE_PTX_CODE_H
#define TXS_CORE_PTX_CODE_H

#include "core/ptx/lexer.h"
#include "core/ptx/signature.h"

typedef enum txs_operand_kind {
    TXS_OPERAND_OTHER,    /* A constant, or a global or a register that cannot hold a handle. */
    TXS_OPERAND_REGISTER, /* Of 64 untyped or integer bits; or of 32 that were loaded. */
    TXS_OPERAND_VARIABLE, /* In parameter or local space. Its value is its address. */
    TXS_OPERAND_FUNCTION,
    TXS_OPERAND_GLOBAL, /* A variable of the module that could hold a handle; its address, too. */
} txs_operand_kind;

typedef struct txs_operand {
    txs_operand_kind kind;
    uint32_t index; /* Among its function's registers or variables, or among all of its kind. */
} txs_operand;

typedef enum txs_opcode {
    TXS_OP_LABEL,     /* Control may arrive from elsewhere. */
    TXS_OP_MOVE,      /* value = source + offset */
    TXS_OP_INDEX,     /* value = source + something unknown */
    TXS_OP_CONVERT,   /* value = source, as an address in another state space */
    TXS_OP_WIDEN,     /* value = the word of which source is the half at byte `offset` */
    TXS_OP_LOAD,      /* value = bytes at source + offset */
    TXS_OP_STORE,     /* bytes at source + offset = value */
    TXS_OP_ESCAPE,    /* Something that is not modelled reads source. */
    TXS_OP_USE,       /* source is the handle of uses[detail] */
    TXS_OP_CALL,      /* calls[detail] */
    TXS_OP_REFERENCE, /* references[detail] is named. */
} txs_opcode;

typedef struct txs_op {
    uint8_t code;
    uint8_t bytes;
    bool is_float;
    bool conditional; /* value may keep what it held. */
    int32_t offset;
    uint32_t detail;
    txs_operand value;
    txs_operand source;
} txs_op;

/* A run of items in one of txs_code's vectors. */
typedef struct txs_range {
    uint32_t first;
    uint32_t count;
} txs_range;

typedef struct txs_formal {
    txs_token name;
    const char *type;
    uint32_t bytes;
    txs_operand operand;
} txs_formal;

typedef struct txs_call {
    txs_operand callee;
    txs_range results; /* Of actuals. */
    txs_range params;
} txs_call;

typedef struct txs_function {
    txs_token name;
    bool is_kernel;
    bool has_body;
    uint32_t max_threads;
    uint32_t required_block[3];
    txs_clustering clustering;
    uint64_t registers;
    txs_range results; /* Of formals. */
    txs_range params;
    txs_range variables;
    txs_range calls;
    txs_range ops;
} txs_function;

typedef struct txs_code {
    uint32_t version[2];
    txs_token target;
    txs_token missing; /* An extern that another file must define; one in use comes first. */
    bool uses_missing; /* An instruction names it. A declaration alone needs no link. */
    TXS_VECTOR(txs_function) functions;
    TXS_VECTOR(txs_formal) formals;
    TXS_VECTOR(uint32_t) variables; /* The bytes of each. */
    TXS_VECTOR(txs_formal) globals;
    TXS_VECTOR(txs_call) calls;
    TXS_VECTOR(txs_operand) actuals;
    TXS_VECTOR(txs_op) ops;
    TXS_VECTOR(txs_use) uses;
    TXS_VECTOR(txs_token) references;
} txs_code;

/* Dispose of the code whether this fails or not. */
texsurf_status txs_code_parse(const char *text, size_t size, txs_code *code, texsurf_error *err);
void txs_code_dispose(txs_code *code);

/* Whether the text starts as PTX must. If so, this gives its version, or zeros for a bad one. */
bool txs_code_peek_version(const char *text, size_t size, uint32_t version[2]);

/*
 * Follow a kernel's parameters, and fill in its signature's uses, slots and reference. The steps
 * taken come off the budget. A kernel that needs too many is left with no claims made of it.
 */
texsurf_status txs_code_follow(const txs_code *code, uint32_t kernel, int64_t *budget,
                               texsurf_signature *signature, texsurf_error *err);

/* Follow the module's variables through all kernels, and list those that hold a handle. */
texsurf_status txs_code_follow_globals(const txs_code *code, txs_signatures *variables,
                                       texsurf_error *err);

#endif
