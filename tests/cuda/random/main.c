/* The random operations on a GPU. */
#include "cuda/random/random.h"

static CUresult launch(CUgraph graph, CUstream stream)
{
    CUgraphExec runnable;
    CUresult result = DRIVER(cuGraphInstantiateWithFlags)(&runnable, graph, 0);
    if (result == CUDA_SUCCESS) {
        result = DRIVER(cuGraphLaunch)(runnable, stream);
        DRIVER(cuGraphExecDestroy)(runnable);
    }
    DRIVER(cuGraphDestroy)(graph);
    return result;
}

int main(void)
{
    return run_random_cases(
        &(platform){.operations = 10000, .threads = 4, .cases_per_theme = 8, .launch = launch});
}
