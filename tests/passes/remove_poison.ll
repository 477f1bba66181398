; RUN(CHECK): --run=remove-poison
define void @kernel() {
  %thread = call i32 @__hw_thread()
  %word = load i32, ptr null

; CHECK: %digit = lshr i32 %word, %thread
; CHECK-NEXT: [[DIGIT:%.*]] = freeze i32 %digit
; CHECK-NEXT: %sum = add i32 [[DIGIT]], 1
  %digit = lshr exact i32 %word, %thread
  %sum = add nuw nsw i32 %digit, 1

; CHECK-NEXT: @llvm.cttz.i32(i32 %sum, i1 false)
  %lowest = call range(i32 0, 32) i32 @llvm.cttz.i32(i32 %sum, i1 true)

; A count that is cut to size needs nothing.
; CHECK: %bit = shl i32 1, %count
; CHECK-NEXT: %real
  %count = and i32 %lowest, 31
  %bit = shl i32 1, %count
  %real = bitcast i32 %bit to float

; CHECK-NEXT: %whole = fptosi
; CHECK-NEXT: [[WHOLE:%.*]] = freeze i32 %whole
; CHECK-NEXT: xor i32 [[WHOLE]], 0
  %whole = fptosi float %real to i32
  %mixed = xor i32 %whole, poison
  store i32 %mixed, ptr null
  ret void
}

declare i32 @__hw_thread()
