; RUN(CHECK): --run=all --block=16,16 --width=32 --show=addresses
; RUN(WIDE): --run=all --block=16,16 --width=32 --show=wide
; WIDE: load <16 x i32>
define void @kernel() {
  %base = call i64 @__hw_parameter.i64(i32 0)
  %array = inttoptr i64 %base to ptr
  %n = call i32 @__hw_parameter.i32(i32 8)
  %x = call i32 @__hw_thread_index(i32 0)
  %y = call i32 @__hw_thread_index(i32 1)

; CHECK: load i32: uniform
  %first = load volatile i32, ptr %array
; CHECK: load i32: dense, stride 4
  %atX = getelementptr i32, ptr %array, i32 %x
  %index = load volatile i32, ptr %atX
; CHECK: load i32: per row
  %atY = getelementptr i32, ptr %array, i32 %y
  %ofRow = load volatile i32, ptr %atY
; CHECK: load i32: unwrapped, stride 4
  %rowStart = mul i32 %y, %n
  %cell = add i32 %rowStart, %x
  %atCell = getelementptr i32, ptr %array, i32 %cell
  %ofCell = load volatile i32, ptr %atCell
; CHECK: load i32: runs, stride 4
  %clamped = call i32 @llvm.smin.i32(i32 %x, i32 %n)
  %atClamped = getelementptr i32, ptr %array, i32 %clamped
  %ofClamped = load volatile i32, ptr %atClamped
; CHECK: load i32: scattered
  %atIndex = getelementptr i32, ptr %array, i32 %index
  %gathered = load volatile i32, ptr %atIndex
  ret void
}

declare i32 @__hw_thread_index(i32)
declare i64 @__hw_parameter.i64(i32)
declare i32 @__hw_parameter.i32(i32)
