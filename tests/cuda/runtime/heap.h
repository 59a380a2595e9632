/* The heap of a program that is linked with --wrap for malloc and its kin. */
#ifndef TESTS_FAULTS_HEAP_H
#define TESTS_FAULTS_HEAP_H

#include <stdbool.h>

/* Let so many allocations pass, then fail one, or all. Check's own would fail too. */
void heap_plan(unsigned skip, bool lasting);
void heap_cancel(void);

/* Whether the last plan has failed an allocation. */
bool heap_struck(void);

/* Blocks allocated and not yet freed. Only differences mean anything. */
long heap_blocks(void);

#endif
