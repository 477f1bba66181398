; RUN(KNOWN): --run=specialize --block=16,8
; KNOWN: [[THREAD:%.*]] = call range(i32 0, 128) i32 @__hw_thread()
; KNOWN: [[Y:%.*]] = udiv i32 [[THREAD]], 16
; KNOWN: store volatile i32 [[Y]]
; KNOWN: store volatile i32 16

; RUN(ANY): --run=specialize
; ANY: udiv
; ANY: urem
; ANY: @__hw_block_size(i32 0)
define void @kernel() {
  %y = call i32 @__hw_thread_index(i32 1)
  store volatile i32 %y, ptr null
  %size = call i32 @__hw_block_size(i32 0)
  store volatile i32 %size, ptr null
  ret void
}

declare i32 @__hw_thread_index(i32)
declare i32 @__hw_block_size(i32)

; Once the block's size is known, the two addresses differ in each thread, but not between lanes.
; RUN(LOCKSTEP): --run=specialize,optimize --block=1 --kernel=reads_again
; LOCKSTEP: %before = load
; LOCKSTEP: %after = load
define void @reads_again() {
  %own = load ptr, ptr inttoptr (i64 8 to ptr)
  %size = call i32 @__hw_block_size(i32 0)
  %next = getelementptr i32, ptr %own, i32 %size
  %before = load i32, ptr %own
  store i32 %before, ptr %next
  %after = load i32, ptr %own
  store i32 %after, ptr inttoptr (i64 16 to ptr)
  ret void
}
