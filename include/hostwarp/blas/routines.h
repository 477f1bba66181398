/* The cuBLAS routines that exist for several element types. four_types.h includes this once for
 * each. Classic_ and Reduction_ routines are also in the legacy interface. The first's name ends in
 * _v2. */

/* clang-format off */
#define X_ const Elem_* x, Int_ incx
#define Y_ const Elem_* y, Int_ incy
#define A_ const Elem_* A, Int_ lda
#define B_ const Elem_* B, Int_ ldb
#define Alpha_ Scalar_(Elem_) alpha
#define BetaY_ Scalar_(Elem_) beta, Elem_* y, Int_ incy
#define BetaC_ Scalar_(Elem_) beta, Elem_* C, Int_ ldc
#define Triangle_ Fill_ uplo, Op_ trans, Diag_ diag

Reduction_(Index_, IndexOf_(amax), Int_ n, X_)
Reduction_(Index_, IndexOf_(amin), Int_ n, X_)
Reduction_(Real_, NormOf_(asum), Int_ n, X_)
Reduction_(Real_, NormOf_(nrm2), Int_ n, X_)
Reduction_(Elem_, Either_(dot, dotc), Int_ n, X_, Y_)
Classic_(Typed_(axpy), Int_ n, Alpha_, X_, Elem_* y, Int_ incy)
Classic_(Typed_(copy), Int_ n, X_, Elem_* y, Int_ incy)
Classic_(Typed_(scal), Int_ n, Alpha_, Elem_* x, Int_ incx)
Classic_(Typed_(swap), Int_ n, Elem_* x, Int_ incx, Elem_* y, Int_ incy)
Classic_(Typed_(rot), Int_ n, Elem_* x, Int_ incx, Elem_* y, Int_ incy, Scalar_(Real_) c,
         Scalar_(Elem_) s)

Classic_(Typed_(gemv), Op_ trans, Int_ m, Int_ n, Alpha_, A_, X_, BetaY_)
Classic_(Typed_(gbmv), Op_ trans, Int_ m, Int_ n, Int_ kl, Int_ ku, Alpha_, A_, X_, BetaY_)
Classic_(Either_(symv, hemv), Fill_ uplo, Int_ n, Alpha_, A_, X_, BetaY_)
Classic_(Either_(sbmv, hbmv), Fill_ uplo, Int_ n, Int_ k, Alpha_, A_, X_, BetaY_)
Classic_(Either_(spmv, hpmv), Fill_ uplo, Int_ n, Alpha_, const Elem_* AP, X_, BetaY_)
Classic_(Typed_(trmv), Triangle_, Int_ n, A_, Elem_* x, Int_ incx)
Classic_(Typed_(trsv), Triangle_, Int_ n, A_, Elem_* x, Int_ incx)
Classic_(Typed_(tbmv), Triangle_, Int_ n, Int_ k, A_, Elem_* x, Int_ incx)
Classic_(Typed_(tbsv), Triangle_, Int_ n, Int_ k, A_, Elem_* x, Int_ incx)
Classic_(Typed_(tpmv), Triangle_, Int_ n, const Elem_* AP, Elem_* x, Int_ incx)
Classic_(Typed_(tpsv), Triangle_, Int_ n, const Elem_* AP, Elem_* x, Int_ incx)
Classic_(Either_(ger, gerc), Int_ m, Int_ n, Alpha_, X_, Y_, Elem_* A, Int_ lda)
Classic_(Either_(syr, her), Fill_ uplo, Int_ n, Scalar_(Real_) alpha, X_, Elem_* A, Int_ lda)
Classic_(Either_(spr, hpr), Fill_ uplo, Int_ n, Scalar_(Real_) alpha, X_, Elem_* AP)
Classic_(Either_(syr2, her2), Fill_ uplo, Int_ n, Alpha_, X_, Y_, Elem_* A, Int_ lda)
Classic_(Either_(spr2, hpr2), Fill_ uplo, Int_ n, Alpha_, X_, Y_, Elem_* AP)

Classic_(Typed_(gemm), Op_ transa, Op_ transb, Int_ m, Int_ n, Int_ k, Alpha_, A_, B_, BetaC_)
Classic_(Typed_(symm), Side_ side, Fill_ uplo, Int_ m, Int_ n, Alpha_, A_, B_, BetaC_)
Classic_(Typed_(syrk), Fill_ uplo, Op_ trans, Int_ n, Int_ k, Alpha_, A_, BetaC_)
Classic_(Typed_(syr2k), Fill_ uplo, Op_ trans, Int_ n, Int_ k, Alpha_, A_, B_, BetaC_)
Classic_(Typed_(trsm), Side_ side, Triangle_, Int_ m, Int_ n, Alpha_, A_, Elem_* B, Int_ ldb)

#if IsComplex_
Reduction_(Elem_, Typed_(dotu), Int_ n, X_, Y_)
Classic_(ByReal_(scal), Int_ n, Scalar_(Real_) alpha, Elem_* x, Int_ incx)
Classic_(ByReal_(rot), Int_ n, Elem_* x, Int_ incx, Elem_* y, Int_ incy, Scalar_(Real_) c,
         Scalar_(Real_) s)
Classic_(Typed_(geru), Int_ m, Int_ n, Alpha_, X_, Y_, Elem_* A, Int_ lda)
Classic_(Typed_(hemm), Side_ side, Fill_ uplo, Int_ m, Int_ n, Alpha_, A_, B_, BetaC_)
Classic_(Typed_(herk), Fill_ uplo, Op_ trans, Int_ n, Int_ k, Scalar_(Real_) alpha, A_,
         Scalar_(Real_) beta, Elem_* C, Int_ ldc)
Classic_(Typed_(her2k), Fill_ uplo, Op_ trans, Int_ n, Int_ k, Alpha_, A_, B_, Scalar_(Real_) beta,
         Elem_* C, Int_ ldc)
#else
Classic_(Typed_(rotm), Int_ n, Elem_* x, Int_ incx, Elem_* y, Int_ incy, const Elem_* param)
#endif

#ifndef Extension_
Classic_(Typed_(trmm), Side_ side, Triangle_, Int_ m, Int_ n, Alpha_, A_, Elem_* B, Int_ ldb)
#else
Classic_(Typed_(trmm), Side_ side, Triangle_, Int_ m, Int_ n, Alpha_, A_, B_, Elem_* C, Int_ ldc)
Extension_(Typed_(syrkx), Fill_ uplo, Op_ trans, Int_ n, Int_ k, Alpha_, A_, B_, BetaC_)
Extension_(Typed_(geam), Op_ transa, Op_ transb, Int_ m, Int_ n, Alpha_, A_, const Elem_* beta, B_,
           Elem_* C, Int_ ldc)
Extension_(Typed_(dgmm), Side_ mode, Int_ m, Int_ n, A_, X_, Elem_* C, Int_ ldc)
Extension_(Typed_(trsmBatched), Side_ side, Triangle_, Int_ m, Int_ n, Alpha_,
           const Elem_* const A[], Int_ lda, Elem_* const B[], Int_ ldb, Int_ batchCount)
BatchedGemv_(Typed_(gemv), Elem_, Elem_, Elem_)
BatchedGemm_(Typed_(gemm), Elem_)

#if IsComplex_
Classic_(Typed_(symv), Fill_ uplo, Int_ n, Alpha_, A_, X_, BetaY_)
Classic_(Typed_(syr), Fill_ uplo, Int_ n, Alpha_, X_, Elem_* A, Int_ lda)
Classic_(Typed_(syr2), Fill_ uplo, Int_ n, Alpha_, X_, Y_, Elem_* A, Int_ lda)
Extension_(Typed_(gemm3m), Op_ transa, Op_ transb, Int_ m, Int_ n, Int_ k, Alpha_, A_, B_, BetaC_)
Extension_(Typed_(herkx), Fill_ uplo, Op_ trans, Int_ n, Int_ k, Alpha_, A_, B_, const Real_* beta,
           Elem_* C, Int_ ldc)
#else
Extension_(Typed_(gemmGroupedBatched), const Op_ transa[], const Op_ transb[], const Int_ m[],
           const Int_ n[], const Int_ k[], const Elem_ alpha[], const Elem_* const A[],
           const Int_ lda[], const Elem_* const B[], const Int_ ldb[], const Elem_ beta[],
           Elem_* const C[], const Int_ ldc[], Int_ groupCount, const Int_ groupSize[])
Only32_(Join_(Typed_(rotmg), _v2), Elem_* d1, Elem_* d2, Elem_* x1, const Elem_* y1, Elem_* param)
#endif

Only32_(Join_(Typed_(rotg), _v2), Elem_* a, Elem_* b, Real_* c, Elem_* s)
Only32_(Typed_(tpttr), Fill_ uplo, int n, const Elem_* AP, Elem_* A, int lda)
Only32_(Typed_(trttp), Fill_ uplo, int n, const Elem_* A, int lda, Elem_* AP)
Only32_(Typed_(getrfBatched), int n, Elem_* const A[], int lda, int* pivots, int* info,
        int batchSize)
Only32_(Typed_(getrsBatched), Op_ trans, int n, int nrhs, const Elem_* const A[], int lda,
        const int* pivots, Elem_* const B[], int ldb, int* info, int batchSize)
Only32_(Typed_(getriBatched), int n, const Elem_* const A[], int lda, const int* pivots,
        Elem_* const C[], int ldc, int* info, int batchSize)
Only32_(Typed_(matinvBatched), int n, const Elem_* const A[], int lda, Elem_* const C[], int ldc,
        int* info, int batchSize)
Only32_(Typed_(geqrfBatched), int m, int n, Elem_* const A[], int lda, Elem_* const tau[],
        int* info, int batchSize)
Only32_(Typed_(gelsBatched), Op_ trans, int m, int n, int nrhs, Elem_* const A[], int lda,
        Elem_* const C[], int ldc, int* info, int* devInfoArray, int batchSize)
#endif
/* clang-format on */

#undef X_
#undef Y_
#undef A_
#undef B_
#undef Alpha_
#undef BetaY_
#undef BetaC_
#undef Triangle_
#undef Elem_
#undef Real_
#undef IsComplex_
#undef Typed_
#undef Either_
#undef IndexOf_
#undef NormOf_
#undef ByReal_
