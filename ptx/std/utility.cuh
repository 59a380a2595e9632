/* The toolkit's libcu++ stands in for this one. */
#include <cuda/std/utility>

namespace std
{
using namespace ::cuda::std;
}
