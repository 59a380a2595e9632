/* The main of a test program that runs anywhere. */
#include "support/test.h"

int main(void)
{
    return run_suites(CK_FORK_GETENV);
}
