#include "libraries/cufft/transform_lines.h"

namespace hostwarp::libraries::cufft {

template void transformLines<float, 16>(const LinePass<float>&, int64_t, int64_t);
template void transformLines<double, 8>(const LinePass<double>&, int64_t, int64_t);

}  // namespace hostwarp::libraries::cufft
