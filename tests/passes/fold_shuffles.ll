; RUN(CHECK): --run=fold-shuffles
define void @kernel() {
  %parameters = call ptr @__hw_parameters()
  %parameter = load i32, ptr %parameters
  %block = call i32 @__hw_block_index(i32 0)
  %common = add i32 %parameter, %block
; CHECK: store i32 %common
  %same = call i32 @__hw_shuffle(i32 -1, i32 %common, i32 31)
  store i32 %same, ptr null

; It is the same in a whole warp only for some shapes of block.
; CHECK: store i32 %other
  %row = call i32 @__hw_thread_index(i32 1)
  %other = call i32 @__hw_shuffle(i32 -1, i32 %row, i32 31)
  store i32 %other, ptr null
  ret void
}

declare ptr @__hw_parameters()
declare i32 @__hw_block_index(i32)
declare i32 @__hw_thread_index(i32)
declare i32 @__hw_shuffle(i32, i32, i32)
