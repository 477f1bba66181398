; RUN(CHECK): --run=check-alignment
; Only the parameter can be at fault, and it is tested again only for a stricter alignment.
; CHECK: call void @__hw_check_aligned{{.*}}(i64 %array, i32 4)
; CHECK-NEXT: load i32
; CHECK-NEXT: store i32
; CHECK-NEXT: call void @__hw_check_aligned{{.*}}(i64 %array, i32 8)
; CHECK-NEXT: store i64
define void @kernel() {
  %array = call i64 @__hw_parameter.i64(i32 0)
  %index = call i64 @__hw_parameter.i64(i32 8)
  %offset = shl i64 %index, 3
  %address = add i64 %array, %offset
  %pointer = inttoptr i64 %address to ptr
  %value = load i32, ptr %pointer, align 4
  store i32 %value, ptr %pointer, align 4
  store i64 0, ptr %pointer, align 8
  ret void
}

declare i64 @__hw_parameter.i64(i32)
