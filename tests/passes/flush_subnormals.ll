; RUN(CPU): --kernel=allFlush --run=choose-flushing,flush-subnormals
; RUN(WIDE): --kernel=allFlush --run=choose-flushing,flush-subnormals,lower-pointers --show=wide --block=32
; RUN(FLOAT): --kernel=oneKeeps --run=choose-flushing,flush-subnormals
; RUN(DOUBLE): --kernel=loadsDouble --run=choose-flushing,flush-subnormals
; RUN(FOLD): --kernel=mayFold --run=choose-flushing,flush-subnormals
declare float @llvm.fma.f32(float, float, float)
declare i32 @__hw_thread()

; A double that is made from a float and a constant cannot be subnormal.
; CPU: %sum = call float @llvm.fma.f32(float %a, float %a, float %a)
; CPU-NOT: select
; CPU: store volatile float %narrow

; The mode is the kernel's own: the engine and atomic sums do not get it.
; WIDE: store i32 40959, ptr [[ON:%[0-9]+]]
; WIDE-NEXT: call void @llvm.x86.sse.ldmxcsr(ptr [[ON]])
; WIDE: @llvm.fma
; WIDE: store i32 8127
; WIDE: cmpxchg
; WIDE: store i32 40959
; WIDE: store i32 8127
; WIDE-NEXT: ldmxcsr
; WIDE-NEXT: ret void
define void @allFlush() {
  %a = load volatile float, ptr null
  %sum = call float @llvm.fma.f32(float %a, float %a, float %a), !hw.flushes !0
  %wide = fpext float %sum to double, !hw.flushes !0
  %third = fdiv double %wide, 3.0
  %narrow = fptrunc double %third to float, !hw.flushes !0
  store volatile float %narrow, ptr null
  %old = atomicrmw fadd ptr null, float %narrow monotonic
  ret void
}

; FLOAT: [[A:%.*]] = select i1 {{.*}}, float %a
; FLOAT: %flushed = fmul float [[A]], 3.0
; FLOAT: [[TWICE:%.*]] = fadd float [[A]], [[A]]
; FLOAT: fmul float [[TWICE]], 3.0
; FLOAT: [[RESULT:%.*]] = select i1 {{.*}}, float %flushed
; FLOAT: %kept = fadd float [[RESULT]], %a
define void @oneKeeps() {
  %a = load volatile float, ptr null
  %flushed = fmul float %a, 3.0, !hw.flushes !0
  %kept = fadd float %flushed, %a
  store volatile float %kept, ptr null
  ret void
}

; DOUBLE: select i1 {{.*}}, float %flushed
define void @loadsDouble() {
  %a = load volatile float, ptr null
  %flushed = fadd float %a, 3.0, !hw.flushes !0
  store volatile float %flushed, ptr null
  %b = load volatile double, ptr null
  %half = fmul double %b, 0.5
  store volatile double %half, ptr null
  ret void
}

; The CPU cannot flush what it never computes.
; FOLD: select i1 {{.*}}, float %same
; FOLD: select i1 {{.*}}, float %known
; FOLD: store volatile float %sum
define void @mayFold() {
  %a = load volatile float, ptr null
  %same = fmul float %a, 1.0, !hw.flushes !0
  %thread = call i32 @__hw_thread()
  %real = uitofp i32 %thread to float
  %known = fdiv float %real, 0x47E0000000000000, !hw.flushes !0
  %sum = fadd float %same, %known, !hw.flushes !0
  store volatile float %sum, ptr null
  ret void
}

!0 = !{}
