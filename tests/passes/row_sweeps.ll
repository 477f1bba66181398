; RUN(TILE): --run=all --block=16,16 --show=plan
; TILE: lockstep, sweeping rows
; RUN(LINE): --run=all --block=256 --show=plan
; LINE: lockstep{{$}}
define void @kernel() {
  %x = call i32 @__hw_thread_index(i32 0)
  %y = call i32 @__hw_thread_index(i32 1)
  %row = shl i32 %y, 12
  %block = call i32 @__hw_block_index(i32 0)
  %left = shl i32 %block, 4
  %column = add i32 %left, %x
  %index = add i32 %row, %column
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

; RUN(BELOW): --run=all --block=16,16 --show=plan --kernel=below
; Each block has the rows below those of the one before.
; BELOW: lockstep{{$}}
define void @below() {
  %x = call i32 @__hw_thread_index(i32 0)
  %y = call i32 @__hw_thread_index(i32 1)
  %block = call i32 @__hw_block_index(i32 0)
  %top = shl i32 %block, 4
  %row = add i32 %top, %y
  %start = mul i32 %row, 17
  %index = add i32 %start, %x
  %place = getelementptr i32, ptr null, i32 %index
  store i32 %x, ptr %place
  ret void
}

declare i32 @__hw_block_index(i32)
declare i32 @__hw_thread_index(i32)
declare void @__hw_barrier(i32, i32)
