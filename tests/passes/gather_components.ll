; RUN(CHECK): --run=gather-components
; CHECK: load <2 x i32>
; CHECK-NEXT: extractelement
; CHECK-NEXT: call void @__hw_barrier
; CHECK-NEXT: insertelement
define void @kernel() {
  %pair = load <2 x i32>, ptr null
  call void @__hw_barrier(i32 0, i32 0)
  %first = extractelement <2 x i32> %pair, i32 0
  %moved = insertelement <2 x i32> zeroinitializer, i32 %first, i32 1
  store <2 x i32> %moved, ptr null
  ret void
}

declare void @__hw_barrier(i32, i32)
