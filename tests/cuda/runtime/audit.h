/* For tests against the driver double, each of which has a process of its own. */
#ifndef TESTS_FAULTS_AUDIT_H
#define TESTS_FAULTS_AUDIT_H

#include "double/double.h"
#include "support/driver.h"
#include "support/probes.h"

/* The driver was never misused, and has no handle left. */
static inline void assert_books_closed(void)
{
    ck_assert_msg(!double_mistake(), "%s", double_mistake());
    ck_assert_uint_eq(double_handles(), 0);
}

#endif
