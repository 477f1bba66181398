/* Declares routines.h for each element type. The includer says what a declaration looks like. */

#define Elem_ float
#define Real_ float
#define IsComplex_ 0
#define Typed_(name) cublasS##name
#define Either_(ifReal, ifComplex) cublasS##ifReal
#define IndexOf_(name) cublasIs##name
#define NormOf_(name) cublasS##name
#include "routines.h"

#define Elem_ double
#define Real_ double
#define IsComplex_ 0
#define Typed_(name) cublasD##name
#define Either_(ifReal, ifComplex) cublasD##ifReal
#define IndexOf_(name) cublasId##name
#define NormOf_(name) cublasD##name
#include "routines.h"

#define Elem_ cuComplex
#define Real_ float
#define IsComplex_ 1
#define Typed_(name) cublasC##name
#define Either_(ifReal, ifComplex) cublasC##ifComplex
#define IndexOf_(name) cublasIc##name
#define NormOf_(name) cublasSc##name
#define ByReal_(name) cublasCs##name
#include "routines.h"

#define Elem_ cuDoubleComplex
#define Real_ double
#define IsComplex_ 1
#define Typed_(name) cublasZ##name
#define Either_(ifReal, ifComplex) cublasZ##ifComplex
#define IndexOf_(name) cublasIz##name
#define NormOf_(name) cublasDz##name
#define ByReal_(name) cublasZd##name
#include "routines.h"
