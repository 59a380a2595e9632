/* The main of a test program that needs NVRTC, but no GPU. */
#include "cuda/module/nvrtc.h"
#include "support/test.h"

int main(void)
{
    const txs_nvrtc *nvrtc;
    if (!getenv("TEXSURF_TEST_PTX") && txs_nvrtc_open(90, 0, &nvrtc, &err) != TEXSURF_OK)
        return skip_unless_required(err.message);
    return run_suites(CK_FORK);
}
