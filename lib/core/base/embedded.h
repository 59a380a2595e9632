/* Text files that the build puts into the library. */
#ifndef TXS_CORE_BASE_EMBEDDED_H
#define TXS_CORE_BASE_EMBEDDED_H

typedef struct txs_embedded {
    const char *name;
    const char *text; /* Ends in a NUL. */
} txs_embedded;

#endif
