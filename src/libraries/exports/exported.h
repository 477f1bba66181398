// Declares a type for each name that a replacement library exports. See api/exports/exported.h.
#pragma once

namespace hostwarp::libraries::exported {

#define EXPORT(name, first, last) struct entry_##name;
#include "libraries/exports/cublas.def"
#include "libraries/exports/cublasLt.def"
#include "libraries/exports/cufft.def"
#include "libraries/exports/curand.def"
#include "libraries/exports/cusolver.def"
#include "libraries/exports/cusparse.def"
#include "libraries/exports/nccl.def"
#include "libraries/exports/nvidia-ml.def"
#undef EXPORT

}  // namespace hostwarp::libraries::exported
