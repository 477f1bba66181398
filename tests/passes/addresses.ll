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

; RUN(SPLIT): --kernel=split --run=all --block=256 --width=32 --show=addresses
define void @split() {
  %n = call i32 @__hw_parameter.i32(i32 0)
  %pitch = call i32 @__hw_parameter.i32(i32 4)
  %thread = call i32 @__hw_thread_index(i32 0)

; The guard that a signed division has against -1 does not hide its shape.
; SPLIT: load i32: runs, stride 0
  %quotient = sdiv i32 %thread, %n
  %negates = icmp eq i32 %n, -1
  %negated = sub i32 0, %thread
  %row = select i1 %negates, i32 %negated, i32 %quotient
  %atRow = getelementptr i32, ptr null, i32 %row
  %first = load i32, ptr %atRow
  store volatile i32 %first, ptr null
; An index that is mirrored at both edges.
; SPLIT: load i32: runs, stride 4
  %left = sub i32 %thread, %pitch
  %inside = call i32 @llvm.abs.i32(i32 %left, i1 false)
  %isBeyond = icmp sge i32 %inside, %n
  %back = sub i32 %n, %inside
  %mirrored = select i1 %isBeyond, i32 %back, i32 %inside
  %atMirrored = getelementptr i32, ptr null, i32 %mirrored
  %second = load volatile i32, ptr %atMirrored
; The parts of a flat index, with a stride that is not known.
; SPLIT: load i32: runs, stride 4
  %column = urem i32 %thread, %n
  %rejoined = mul i32 %column, %pitch
  %atRejoined = getelementptr i32, ptr null, i32 %rejoined
  %third = load volatile i32, ptr %atRejoined
  ret void
}
