; RUN(CHECK): --run=canonicalize-nans
define void @kernel() null_pointer_is_valid {
entry:
; A copy keeps its bits.
; CHECK: store float %loaded
  %loaded = load float, ptr null
  store float %loaded, ptr null
  %skips = fcmp ogt float %loaded, 1.0
  br i1 %skips, label %after, label %loop

; Nothing in the loop shows the sum's bits.
; CHECK-LABEL: loop:
; CHECK-NOT: fcmp uno
; CHECK: br i1 %more
loop:
  %sum = phi float [ %loaded, %entry ], [ %next, %loop ]
  %next = fadd float %sum, 1.0
  %more = fcmp olt float %next, 9.0
  br i1 %more, label %loop, label %after

; CHECK: [[IS_NAN:%.*]] = fcmp uno float %next, %next
; CHECK-NEXT: [[GPUS:%.*]] = select i1 [[IS_NAN]], float 0x7FFFFFFFE0000000, float %next
; CHECK: %result = phi float [ %loaded, %entry ], [ [[GPUS]],
; CHECK-NEXT: store float %result
after:
  %result = phi float [ %loaded, %entry ], [ %next, %loop ]
  store float %result, ptr null

; CHECK: fcmp uno double %wide, %wide
; CHECK-NEXT: select i1 {{.*}}, double %wide, double %negated
  %wide = load double, ptr null
  %negated = fneg double %wide
  %marked = call double @llvm.canonicalize.f64(double %negated)
  store double %marked, ptr null
  ret void
}

; RUN(SHARED): --run=canonicalize-nans --kernel=bits_for_two
define i32 @bits_for_two(float %x) {
; SHARED: bitcast float %sum to i32
  %sum = fadd float %x, 1.0
  %for_library = bitcast float %sum to i32
  %exponent = lshr i32 %for_library, 23, !hw.any_nan !{}
; SHARED: fcmp uno float %product, %product
  %product = fmul float %x, 3.0
  %for_both = bitcast float %product to i32
  %other = lshr i32 %for_both, 23, !hw.any_nan !{}
  ret i32 %for_both
}
