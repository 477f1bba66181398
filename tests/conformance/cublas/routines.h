// The routines of levels 1 to 3, each with a letter for each parameter after the handle:
//
//   o operation   u fill mode   d diagonal   s side        m n k sizes   w width of a band
//   l leading dimension         i increment  z stride      b batch count
//   a alpha       e beta        R result     I index that is a result    N norm that is a result
//   A input       C output      P Q the same, as arrays of pointers      V pivots   h host status
#pragma once

#include "blas_check.h"

// All parameters are integers or pointers, so one type of call serves every routine.
using Function = cublasStatus_t (*)(cublasHandle_t, ...);

struct Routine {
  const char* name;
  std::string parameters;
  Type type;
  Function narrow, wide;  // With 32-bit and with 64-bit sizes.
};

inline int call(Function function, cublasHandle_t handle, std::vector<int64_t> a) {
  a.resize(17);
  return function(handle, a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11],
                  a[12], a[13], a[14], a[15], a[16]);
}

// clang-format off
#define NARROW(name, type, p) {#name, p, type, (Function)(void*)cublas##name, nullptr}
#define ONE(name, type, p) \
  {#name, p, type, (Function)(void*)cublas##name, (Function)(void*)cublas##name##_64}
#define REAL(name, p) ONE(S##name, S, p), ONE(D##name, D, p)
#define COMPLEX(name, p) ONE(C##name, C, p), ONE(Z##name, Z, p)
#define ALL(name, p) REAL(name, p), COMPLEX(name, p)
#define ALL_NARROW(name, p) \
  NARROW(S##name, S, p), NARROW(D##name, D, p), NARROW(C##name, C, p), NARROW(Z##name, Z, p)
#define INDEX(name, p) \
  ONE(Is##name, S, p), ONE(Id##name, D, p), ONE(Ic##name, C, p), ONE(Iz##name, Z, p)
#define NORM(name, p) REAL(name, p), ONE(Sc##name, C, p), ONE(Dz##name, Z, p)
#define BY_REAL(name, p) ALL(name, p), ONE(Cs##name, C, p), ONE(Zd##name, Z, p)

inline const std::vector<Routine> exact_routines{
    INDEX(amax, "nAiI"), INDEX(amin, "nAiI"), NORM(asum, "nAiR"), NORM(nrm2, "nAiN"),
    REAL(dot, "nAiAiR"), COMPLEX(dotu, "nAiAiR"), COMPLEX(dotc, "nAiAiR"),
    ALL(axpy, "naAiCi"), ALL(copy, "nAiCi"), ALL(swap, "nCiCi"), BY_REAL(scal, "naCi"),
    BY_REAL(rot, "nCiCiae"),

    ALL(gemv, "omnaAlAieCi"), ALL(gbmv, "omnwwaAlAieCi"),
    ALL(gemvBatched, "omnaPlPieQib"), ALL(gemvStridedBatched, "omnaAlzAizeCizb"),
    ALL(symv, "unaAlAieCi"), COMPLEX(hemv, "unaAlAieCi"),
    REAL(sbmv, "unwaAlAieCi"), COMPLEX(hbmv, "unwaAlAieCi"),
    REAL(spmv, "unaAAieCi"), COMPLEX(hpmv, "unaAAieCi"),
    ALL(trmv, "uodnAlCi"), ALL(tbmv, "uodnwAlCi"), ALL(tpmv, "uodnACi"),
    ALL(trsv, "uodnAlCi"), ALL(tbsv, "uodnwAlCi"), ALL(tpsv, "uodnACi"),
    REAL(ger, "mnaAiAiCl"), COMPLEX(geru, "mnaAiAiCl"), COMPLEX(gerc, "mnaAiAiCl"),
    ALL(syr, "unaAiCl"), COMPLEX(her, "unaAiCl"), REAL(spr, "unaAiC"), COMPLEX(hpr, "unaAiC"),
    ALL(syr2, "unaAiAiCl"), COMPLEX(her2, "unaAiAiCl"),
    REAL(spr2, "unaAiAiC"), COMPLEX(hpr2, "unaAiAiC"),

    ALL(gemm, "oomnkaAlAleCl"), COMPLEX(gemm3m, "oomnkaAlAleCl"), ONE(Hgemm, H, "oomnkaAlAleCl"),
    ALL(gemmBatched, "oomnkaPlPleQlb"), ONE(Cgemm3mBatched, C, "oomnkaPlPleQlb"),
    ONE(HgemmBatched, H, "oomnkaPlPleQlb"), ALL(gemmStridedBatched, "oomnkaAlzAlzeClzb"),
    ONE(Cgemm3mStridedBatched, C, "oomnkaAlzAlzeClzb"),
    ONE(HgemmStridedBatched, H, "oomnkaAlzAlzeClzb"),
    ALL(symm, "sumnaAlAleCl"), COMPLEX(hemm, "sumnaAlAleCl"),
    ALL(syrk, "uonkaAleCl"), COMPLEX(herk, "uonkaAleCl"),
    ALL(syr2k, "uonkaAlAleCl"), COMPLEX(her2k, "uonkaAlAleCl"),
    ALL(syrkx, "uonkaAlAleCl"), COMPLEX(herkx, "uonkaAlAleCl"),
    ALL(trmm, "suodmnaAlAlCl"), ALL(trsm, "suodmnaAlCl"), ALL(trsmBatched, "suodmnaPlQlb"),
    ALL(geam, "oomnaAleAlCl"), ALL(dgmm, "smnAlAiCl"),
    ALL_NARROW(tpttr, "unACl"), ALL_NARROW(trttp, "unAlC")};

inline const std::vector<Routine> factorisations{
    ALL_NARROW(getrfBatched, "nQlCCb"), ALL_NARROW(getrsBatched, "onkPlVQlhb"),
    ALL_NARROW(getriBatched, "nPlVQlCb"), ALL_NARROW(matinvBatched, "nPlQlCb"),
    ALL_NARROW(geqrfBatched, "mnQlQhb"), ALL_NARROW(gelsBatched, "okmnQlQlhCb")};
// clang-format on
