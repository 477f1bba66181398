; RUN(CHECK): --run=restore-addresses
define void @kernel() {
entry:
  %array = alloca [16 x i32]
  %base = call i64 @__hw_local_base()
  %generic = ptrtoint ptr %array to i64
; What is stored has 32 bits.
; CHECK: [[SHORT:%.*]] = and i64 %generic, 4294967295
; CHECK: store i64 [[SHORT]]
  %short = call i64 @__hw_short_address(i64 %generic)
  store i64 %short, ptr null
  br label %loop

; What is followed is the generic address.
; CHECK: [[AT:%.*]] = phi i64 [ %generic, %entry ]
; CHECK-NOT: phi
; CHECK: inttoptr i64 [[AT]]
loop:
  %at = phi i64 [ %short, %entry ], [ %next, %loop ]
  %address = call i64 @__hw_generic_address(i64 %at, i64 %base)
  %pointer = inttoptr i64 %address to ptr
  %more = load i1, ptr %pointer
  %next = add i64 %at, 4
  br i1 %more, label %loop, label %after

; CHECK: [[DISTANCE:%.*]] = sub i64 %unknown, %base
; CHECK-NEXT: [[OFFSET:%.*]] = and i64 [[DISTANCE]], 4294967295
; CHECK-NEXT: add i64 %base, [[OFFSET]]
after:
  %unknown = load i64, ptr null
  %widened = call i64 @__hw_generic_address(i64 %unknown, i64 %base)
  store i64 %widened, ptr null
  ret void
}

declare i64 @__hw_local_base()
declare i64 @__hw_short_address(i64)
declare i64 @__hw_generic_address(i64, i64)
