; RUN(SEPARATE): --run=separate-inductions
; SEPARATE: %address = phi i64 [ 0, %entry ]
; SEPARATE: add i64 %start, %address

; RUN(PREFETCH): --run=insert-prefetches
; PREFETCH: [[AHEAD:%.*]] = mul i64 %step, 16
; PREFETCH-NEXT: [[FAR:%.*]] = icmp sge i64 %step, 67108864
; PREFETCH-NEXT: [[DISTANCE:%.*]] = select i1 [[FAR]], i64 4096, i64 [[AHEAD]]
; PREFETCH-NEXT: call void @__hw_prefetch(i64 [[DISTANCE]], i32 0, i32 1)
; PREFETCH-NEXT: store i32

; RUN(ALIGN): --run=separate-inductions,check-alignment
; The thread's offset is a multiple of 4, but the step need not be.
; ALIGN: call void @__hw_check_aligned
; ALIGN-NEXT: store i32
define void @kernel() {
entry:
  %step = call i64 @__hw_parameter.i64(i32 0)
  %thread = call i32 @__hw_thread()
  %wide = zext i32 %thread to i64
  %start = shl i64 %wide, 2
  br label %loop
loop:
  %address = phi i64 [ %start, %entry ], [ %next, %loop ]
  %pointer = inttoptr i64 %address to ptr
  store i32 0, ptr %pointer, align 4
  %next = add i64 %address, %step
  %more = icmp ult i64 %next, 100000
  br i1 %more, label %loop, label %done
done:
  ret void
}

declare i32 @__hw_thread()
declare i64 @__hw_parameter.i64(i32)
