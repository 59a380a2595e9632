/* Counts the library's handles on a real driver. Unlike free memory, no other process sways it. */
#ifndef TESTS_GPU_FAULTS_LEDGER_H
#define TESTS_GPU_FAULTS_LEDGER_H

/* Start counting, if that has not happened yet. No other thread may be in the library. */
void ledger_open(void);

/* Handles and allocations made since then, less those destroyed. */
long ledger_balance(void);

#endif
