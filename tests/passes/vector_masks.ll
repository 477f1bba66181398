; RUN(CHECK): --cpu=x86-64-v3 --show=masks
; The mask goes round the loop in 32-bit lanes, and its halves are joined before they are tested.
; CHECK: phi <16 x i32>
; CHECK-NOT: phi <16 x i1>
; CHECK: and <16 x i32>
; CHECK: or <8 x i32>
; CHECK: bitcast <8 x i1> {{.*}} to i8
define void @kernel(<16 x float> %limit, ptr %out) {
entry:
  br label %loop
loop:
  %lanes = phi <16 x i1> [ splat (i1 true), %entry ], [ %left, %loop ]
  %value = load volatile <16 x float>, ptr %out
  %below = fcmp olt <16 x float> %value, %limit
  %left = and <16 x i1> %lanes, %below
  %bits = bitcast <16 x i1> %left to i16
  %any = icmp ne i16 %bits, 0
  br i1 %any, label %loop, label %done
done:
  ret void
}
