// The values that an attribute of a launch, a stream or a graph's kernel node may have.
#pragma once

#include <cuda.h>

namespace hostwarp::core {

// Fails as the driver does. Whether the attribute applies is for the caller to say.
void requireValidAttribute(CUlaunchAttributeID which, const CUlaunchAttributeValue& value);

}  // namespace hostwarp::core
