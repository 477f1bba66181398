; RUN(NESTED): --run=select-short-branches
; Branches inside one another become selects, from the inside out.
; NESTED: [[INNER:%.*]] = select i1 %low, i32 %doubled, i32 %thread
; NESTED: [[OUTER:%.*]] = select i1 %odd, i32 [[INNER]], i32 %next
; NESTED-NOT: br
; NESTED: store volatile i32 [[OUTER]]
define void @kernel(ptr %out) {
entry:
  %thread = call i32 @__hw_thread()
  %odd = trunc i32 %thread to i1
  br i1 %odd, label %inner, label %even
inner:
  %low = icmp ult i32 %thread, 9
  br i1 %low, label %double, label %join
double:
  %doubled = shl i32 %thread, 1
  br label %join
even:
  %next = add i32 %thread, 1
  br label %join
join:
  %value = phi i32 [ %thread, %inner ], [ %doubled, %double ], [ %next, %even ]
  store volatile i32 %value, ptr %out
  ret void
}

; RUN(EITHER): --run=select-short-branches --kernel=either
; Two tests that share a way become one, also round work that must stay behind a branch.
; EITHER: [[WHY:%.*]] = select i1 %odd, i32 1, i32 2
; EITHER: [[LOW:%.*]] = xor i1 %high, true
; EITHER: [[EITHER:%.*]] = select i1 %odd, i1 true, i1 [[LOW]]
; EITHER: br i1 [[EITHER]], label %store, label %done
; EITHER: phi i32 [ [[WHY]], %entry ]
define void @either(ptr %out) {
entry:
  %thread = call i32 @__hw_thread()
  %odd = trunc i32 %thread to i1
  br i1 %odd, label %store, label %second
second:
  %high = icmp ugt i32 %thread, 9
  br i1 %high, label %done, label %store
store:
  %why = phi i32 [ 1, %entry ], [ 2, %second ]
  store volatile i32 %why, ptr %out
  br label %done
done:
  ret void
}

; RUN(KEPT): --run=select-short-branches --kernel=kept
; A load may fault, a division may trap, and a uniform branch is cheaper than its arm.
; KEPT: br i1 %odd, label %load
; KEPT: br i1 %odd, label %divide
; KEPT: br i1 %uniform
; KEPT-NOT: select
define void @kept(ptr %out, i1 %uniform) {
entry:
  %thread = call i32 @__hw_thread()
  %odd = trunc i32 %thread to i1
  br i1 %odd, label %load, label %loaded
load:
  %read = load i32, ptr %out
  br label %loaded
loaded:
  %first = phi i32 [ 0, %entry ], [ %read, %load ]
  br i1 %odd, label %divide, label %divided
divide:
  %quotient = udiv i32 %first, %thread
  br label %divided
divided:
  %second = phi i32 [ 0, %loaded ], [ %quotient, %divide ]
  br i1 %uniform, label %add, label %added
add:
  %sum = add i32 %second, %thread
  br label %added
added:
  %third = phi i32 [ 0, %divided ], [ %sum, %add ]
  store volatile i32 %third, ptr %out
  ret void
}

declare i32 @__hw_thread()
