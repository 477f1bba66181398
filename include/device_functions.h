/* Programs include this for the device built-ins, which hostwarp-cc declares by itself. */
#pragma once

#include "cuda_runtime.h"
