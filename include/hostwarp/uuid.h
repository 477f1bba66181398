/* The one struct that the driver and runtime APIs share. */
#pragma once

typedef struct CUuuid_st {
  char bytes[16];
} CUuuid;
