; RUN(CHECK): --run=peel-recursion
; CHECK: %less.i = sub i32 %n, 1
; CHECK: call i32 @sum(i32 %less.i)
; A copy of an array would outlive the call.
; CHECK: call i32 @withArray(i32 %n)
define void @kernel() {
  %n = load volatile i32, ptr null
  %total = call i32 @sum(i32 %n)
  %other = call i32 @withArray(i32 %n)
  ret void
}

define i32 @sum(i32 %n) {
  %isLast = icmp eq i32 %n, 0
  br i1 %isLast, label %last, label %more
more:
  %less = sub i32 %n, 1
  %rest = call i32 @sum(i32 %less)
  %total = add i32 %rest, %n
  ret i32 %total
last:
  ret i32 0
}

define i32 @withArray(i32 %n) {
  %array = alloca [64 x i32]
  %result = call i32 @withArray(i32 %n)
  ret i32 %result
}
