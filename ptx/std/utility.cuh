/* NVRTC has move and forward built in, and the toolkit's libcu++ has the rest. */
#include <cuda/std/utility>

namespace std
{
using ::cuda::std::declval;
using ::cuda::std::make_pair;
using ::cuda::std::pair;
using ::cuda::std::swap;
#if __cplusplus >= 201402L
using ::cuda::std::index_sequence;
using ::cuda::std::integer_sequence;
using ::cuda::std::make_index_sequence;
using ::cuda::std::make_integer_sequence;
#endif
} // namespace std
