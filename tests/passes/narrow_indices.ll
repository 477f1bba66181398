; RUN(CHECK): --run=narrow-indices
; An index that is kept in the high half of a word becomes a 32-bit sum, extended.
; CHECK: [[FIRST:%.*]] = shl i32 {{.*}}, 2
; CHECK: [[SUM:%.*]] = add i32 [[FIRST]],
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
