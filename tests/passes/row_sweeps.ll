; RUN(TILE): --run=all --block=16,16 --show=plan
; TILE: lockstep, sweeping rows
; RUN(LINE): --run=all --block=256 --show=plan
; LINE: lockstep{{$}}
define void @kernel() {
  %x = call i32 @__hw_thread_index(i32 0)
  %y = call i32 @__hw_thread_index(i32 1)
  %row = shl i32 %y, 12
  %index = add i32 %row, %x
  %place = getelementptr i32, ptr null, i32 %index
  store i32 %x, ptr %place
  ret void
}

; RUN(BARRIER): --run=all --block=16,16 --show=plan --kernel=waiting
; BARRIER: lockstep{{$}}
define void @waiting() {
  call void @kernel()
  call void @__hw_barrier(i32 0, i32 0)
  call void @kernel()
  ret void
}

declare i32 @__hw_thread_index(i32)
declare void @__hw_barrier(i32, i32)
