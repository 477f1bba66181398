#pragma once

__device__ int scaled(int value);

int sumOfScaled(int count);
