; RUN(CHECK): --run=specialize --block=256 --width=32 --show=shapes
define void @kernel() {
entry:
  %thread = call i32 @__hw_thread()
  %n = call i32 @__hw_parameter.i32(i32 0)
  %flat = add i32 %thread, 0
; CHECK: %warp: uniform
  %warp = lshr i32 %flat, 5
; CHECK: %lane: linear 1
  %lane = and i32 %flat, 31
; CHECK: %firstWarp: uniform
  %firstWarp = icmp ult i32 %flat, 32
; CHECK: %backwards: linear -1
  %backwards = sub i32 %n, %flat
; CHECK: %cannotWrap: linear 1
  %cannotWrap = sext i32 %flat to i64
; CHECK: %mayWrap: likely -1
  %mayWrap = sext i32 %backwards to i64
; CHECK: %column: likely 1
  %column = urem i32 %flat, %n
; CHECK: %square: varying
  %square = mul i32 %flat, %flat
  br label %loop

; CHECK: %loop diverges waiting: %after
; CHECK: %counter: uniform
loop:
  %counter = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %counter, 1
  %more = icmp ult i32 %next, %square
  br i1 %more, label %loop, label %after

; Lanes left the loop at different times.
; CHECK: %next.lcssa: likely 0
after:
  %trips = phi i32 [ %next, %loop ]
  store i32 %trips, ptr inttoptr (i64 4096 to ptr)
  ret void
}

declare i32 @__hw_thread()
declare i32 @__hw_parameter.i32(i32)
