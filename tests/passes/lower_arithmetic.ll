; RUN(CHECK): --run=lower-arithmetic
define void @kernel() {
  %x = load float, ptr null

; CHECK: [[LESS:%.*]] = fcmp olt float %x, 1.0
; CHECK-NEXT: select i1 [[LESS]], float %x, float 1.0
; CHECK-NEXT: store
  %least = call float @llvm.minimumnum.f32(float 1.0, float %x)
  store float %least, ptr null

; CHECK: fptosi float %x to i32
; CHECK: i32 2147483647
; CHECK: i32 -2147483648
; CHECK: fcmp ord
  %whole = call i32 @llvm.fptosi.sat.i32.f32(float %x)

; CHECK: shl
; CHECK-NEXT: add i32
  %even = shl nsw i32 %whole, 1
  %odd = or disjoint i32 %even, 1
  store i32 %odd, ptr null
  ret void
}
