// All of libcuda (HOSTWARP_SHIM_API is 0) or of one libcudart (12 or 13). See export.h.

asm(R"(
.macro define_export symbol, name, api, per_thread
  .pushsection .data
  .balign 8
0:
  .quad 0
  .byte \api, \per_thread
  .asciz "\name"
  .popsection

  .pushsection .text
  .globl \symbol
  .type \symbol, @function
  .balign 16
\symbol:
  leaq 0b(%rip), %r11
  jmpq *hostwarp_enter@GOTPCREL(%rip)
  .size \symbol, . - \symbol
  .popsection
.endm

.macro define_exports name, twin, api, first, last
  .if \first <= \api && \api <= \last
    define_export \name, \name, \api, 0
    .ifnb \twin
      define_export \name\twin, \name, \api, 1
    .endif
  .endif
.endm
)");

#define TEXT_OF(tokens) #tokens
#define DEFINE_EXPORTS(name, twin, api, first, last) \
  asm("define_exports " name ", " twin ", " TEXT_OF(api) ", " #first ", " #last);

#if HOSTWARP_SHIM_API == 0
#define EXPORT(name, version, twin, since) DEFINE_EXPORTS(#name #version, #twin, 0, 0, 0)
#include "api/exports/driver.def"
#else
#define EXPORT(name, twin, first, last) DEFINE_EXPORTS(#name, #twin, HOSTWARP_SHIM_API, first, last)
#include "api/exports/runtime.def"
#endif
