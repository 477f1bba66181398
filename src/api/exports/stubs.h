// Defines the exports of a shim, each as an Export and a jump. See export.h.
#pragma once

#include "cpu/assembly.h"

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
  jump_with_record 0b, hostwarp_enter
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
