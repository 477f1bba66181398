; After remove-poison, tidying may drop the clamp of a count that is tested anyway. Where the thread's
; number is a constant the shift is folded, and the lanes that the test leaves out still need a value.
; RUN(CHECK): --run=lower-pointers --block=64 --width=64 --show=wide
; CHECK: <i32 0, i32 1024, i32 512, i32 256,
define void @kernel() {
  %thread = call i32 @__hw_thread()
  %count = add i32 %thread, -1
  %isValid = icmp ult i32 %count, 31
  br i1 %isValid, label %shift, label %done

shift:
  %shifted = lshr i32 1024, %count
  %parameters = call ptr @__hw_parameters()
  %array = load ptr, ptr %parameters
  %own = getelementptr i32, ptr %array, i32 %thread
  store i32 %shifted, ptr %own
  br label %done

done:
  ret void
}

declare i32 @__hw_thread()
declare ptr @__hw_parameters()
