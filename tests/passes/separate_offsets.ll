; RUN(CHECK): --run=separate-offsets
; RUN(WIDE): --run=all --block=32 --width=32 --cpu=x86-64-v4 --show=wide
; CHECK: entry:
; CHECK: [[ROWS:%.*]] = mul i32 %y, %n
; CHECK: [[START:%.*]] = add i32 [[ROWS]], %x
; CHECK: loop:
; CHECK: [[OFFSET:%.*]] = mul i32 %down, %n
; CHECK: [[INDEX:%.*]] = add i32 [[START]], [[OFFSET]]
; CHECK: sext i32 [[INDEX]]
; A product of the thread's own value and the counter has no fixed start.
; CHECK: sext i32 %spread

; The lanes are compared before the loop.
; WIDE: icmp ne <32 x i32>
; WIDE: {{^}}loop{{[0-9]*}}:
; WIDE-NOT: icmp ne <32 x i32>
; WIDE: load <32 x i32>
define void @kernel() {
entry:
  %n = call i32 @__hw_parameter.i32(i32 0)
  %thread = call i32 @__hw_thread()
  %y = udiv i32 %thread, %n
  %x = urem i32 %thread, %n
  br label %loop
loop:
  %down = phi i32 [ 0, %entry ], [ %next, %loop ]
  %row = add i32 %y, %down
  %rowStart = mul i32 %row, %n
  %index = add i32 %rowStart, %x
  %wide = sext i32 %index to i64
  %at = getelementptr i32, ptr null, i64 %wide
  %value = load i32, ptr %at
  %spread = mul i32 %x, %down
  %far = sext i32 %spread to i64
  %there = getelementptr i32, ptr null, i64 %far
  store i32 %value, ptr %there
  %next = add i32 %down, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %end
end:
  ret void
}

declare i32 @__hw_thread()
declare i32 @__hw_parameter.i32(i32)
