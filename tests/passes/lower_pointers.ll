; RUN(CHECK): --run=lower-pointers
define void @kernel() {
; CHECK: call ptr @__hw_parameter.ptr.i32(i32 8)
  %parameters = call ptr @__hw_parameters()
  %second = getelementptr i8, ptr %parameters, i64 8
  %array = load ptr, ptr %second

; CHECK-NOT: getelementptr float
; CHECK: mul i64 %index, 4
  %index = load i64, ptr %array
  %element = getelementptr float, ptr %array, i64 %index
  store float 0.0, ptr %element

; A known shared address must not be taken for a generic one.
; CHECK: [[BASE:%.*]] = call i64 @__hw_shared_base()
; CHECK: add i64 [[BASE]], 1024
  store i8 0, ptr addrspacecast (ptr addrspace(3) inttoptr (i32 1024 to ptr addrspace(3)) to ptr)
  ret void
}

declare ptr @__hw_parameters()
