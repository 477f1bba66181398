; RUN(CHECK): --run=narrow-indices
; An index that is kept in the high half of a word becomes a 32-bit sum, extended.
; CHECK: [[FIRST:%.*]] = shl i32 {{.*}}, 2
; CHECK: [[SUM:%.*]] = add i32 {{.*}}, [[FIRST]]
; CHECK: sext i32 [[SUM]] to i64
; CHECK-NOT: ashr i64 %high
; The low half counts here, so this shift stays.
; CHECK: ashr i64 %high, 30
define void @kernel(i64 %index, i64 %distance, ptr %out) {
  %start = shl i64 %index, 34
  %high = add i64 %start, %distance
  %offset = ashr i64 %high, 32
  store volatile i64 %offset, ptr %out
  %other = ashr i64 %high, 30
  store volatile i64 %other, ptr %out
  ret void
}

; RUN(PRODUCT): --run=narrow-indices --kernel=product
; A product is narrowed whether it is cut to size or kept in the high half.
; PRODUCT-NOT: mul i64
; PRODUCT: mul i32 %thread,
; PRODUCT-NOT: mul i64
; PRODUCT: mul i32 %thread,
; PRODUCT-NOT: mul i64
define void @product(i64 %stride, ptr %out) {
  %thread = call i32 @__hw_thread()
  %wide = zext i32 %thread to i64
  %whole = mul i64 %wide, %stride
  %cut = trunc i64 %whole to i32
  store volatile i32 %cut, ptr %out
  %raised = shl i64 %stride, 32
  %high = mul i64 %raised, %wide
  %offset = ashr i64 %high, 32
  store volatile i64 %offset, ptr %out
  ret void
}

declare i32 @__hw_thread()

; RUN(STEP): --kernel=steps --run=narrow-indices --show=addresses --block=32 --width=32
; An int that steps by a 64-bit stride stays linear.
; STEP: store i8: unwrapped, stride 1
define void @steps() {
entry:
  %stride = call i64 @__hw_parameter.i64(i32 0)
  %thread = call i32 @__hw_thread()
  %first = zext i32 %thread to i64
  br label %loop
loop:
  %wide = phi i64 [ %first, %entry ], [ %next, %loop ]
  %index = trunc i64 %wide to i32
  %address = sext i32 %index to i64
  %place = inttoptr i64 %address to ptr
  store i8 0, ptr %place
  %next = add i64 %address, %stride
  %again = icmp slt i32 %index, 4096
  br i1 %again, label %loop, label %end
end:
  ret void
}

declare i64 @__hw_parameter.i64(i32)
