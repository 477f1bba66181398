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
