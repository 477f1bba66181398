; RUN(CHECK): --run=normalize
; Registers leave memory, hints go, and of the fast-math flags only contract stays.
; CHECK-NOT: alloca
; CHECK-NOT: llvm.assume
; CHECK: fadd contract float %x, 1.0
define void @kernel() {
  %register = alloca float
  %x = load volatile float, ptr null
  store float %x, ptr %register
  call void @llvm.assume(i1 true)
  %same = load float, ptr %register
  %sum = fadd fast float %same, 1.0
  store float %sum, ptr null
  ret void
}
