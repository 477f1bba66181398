; RUN(INLINE): --run=inline-calls
; INLINE-NOT: @twice
; INLINE: add i32 %thread, %thread
; INLINE: call i32 @sum_down

; RUN(MERGE): --run=inline-calls,merge-subroutines
; The recursion becomes jumps, with a test for overflow, and a choice of where to return to.
; MERGE: @__hw_stack_bytes
; MERGE-NOT: @sum_down
; MERGE: call void @__hw_fault(i32 8)
; MERGE: br i1 %done
; MERGE-NOT: @sum_down
; MERGE: br i1
define void @kernel() {
  %thread = call i32 @__hw_thread()
  %doubled = call i32 @twice(i32 %thread)
  %sum = call i32 @sum_down(i32 %doubled)
  store i32 %sum, ptr inttoptr (i64 4096 to ptr)
  ret void
}

define i32 @twice(i32 %x) {
  %doubled = add i32 %x, %x
  ret i32 %doubled
}

define i32 @sum_down(i32 %n) {
  %done = icmp eq i32 %n, 0
  br i1 %done, label %stop, label %go
go:
  %less = sub i32 %n, 1
  %rest = call i32 @sum_down(i32 %less)
  %sum = add i32 %rest, %n
  ret i32 %sum
stop:
  ret i32 0
}

declare i32 @__hw_thread()
