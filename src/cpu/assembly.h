// Assembler macros for the functions that C++ cannot express.
#pragma once

asm(R"(
# Jumps to a function of forward_to_choice, whose chooser then gets the address of `record`.
.macro jump_with_record record, target
  leaq \record(%rip), %r11
  jmpq *\target@GOTPCREL(%rip)
.endm

# Defines a function of any signature. It calls `chooser`, and jumps to the function that it returns,
# with its own arguments and return address. None may take more than 8 bytes of a vector register.
# The chooser gets the same arguments or, with `takes_record`, that of jump_with_record.
.macro forward_to_choice name, chooser, takes_record
  .pushsection .text
  .globl \name
  .type \name, @function
\name:
  .cfi_startproc
  .irp register, rdi, rsi, rdx, rcx, r8, r9
    pushq %\register
    .cfi_adjust_cfa_offset 8
  .endr
  subq $72, %rsp
  .cfi_adjust_cfa_offset 72
  .irp number, 0, 1, 2, 3, 4, 5, 6, 7
    movq %xmm\number, 8 * \number(%rsp)
  .endr
  .ifnb \takes_record
    movq %r11, %rdi
  .endif
  callq \chooser
  movq %rax, %r11
  .irp number, 0, 1, 2, 3, 4, 5, 6, 7
    movq 8 * \number(%rsp), %xmm\number
  .endr
  addq $72, %rsp
  .cfi_adjust_cfa_offset -72
  .irp register, r9, r8, rcx, rdx, rsi, rdi
    popq %\register
    .cfi_adjust_cfa_offset -8
  .endr
  jmpq *%r11
  .cfi_endproc
  .size \name, . - \name
  .popsection
.endm

# Defines `void name(void* argument, void (*body)(void*), void* top)`, which calls the body on the
# stack that ends at `top`. Backtraces go on into the caller's stack.
.macro call_on_stack name
  .pushsection .text
  .type \name, @function
\name:
  .cfi_startproc
  pushq %rbp
  .cfi_def_cfa_offset 16
  .cfi_offset %rbp, -16
  movq %rsp, %rbp
  .cfi_def_cfa_register %rbp
  movq %rdx, %rsp
  callq *%rsi
  leave
  .cfi_def_cfa %rsp, 8
  retq
  .cfi_endproc
  .size \name, . - \name
  .popsection
.endm
)");
