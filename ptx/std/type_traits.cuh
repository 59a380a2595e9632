/* The toolkit's libcu++ stands in for this one. */
#include <cuda/std/type_traits>

namespace std
{
using namespace ::cuda::std;
}
