; RUN(MARKS): --run=lower-pointers,mark-streaming-stores
; Only the array that is not read is marked, with its parameter.
; MARKS: store i32 %next, {{.*}} align 4{{$}}
; MARKS: store i32 %word, {{.*}} !hw.streams

; RUN(WIDE): --run=all --block=32 --width=32 --show=wide
; WIDE: store <32 x i32> {{.*}} align 64, !nontemporal
; WIDE-NOT: nontemporal
define void @kernel() {
  %thread = call i32 @__hw_thread()
  %first = call i64 @__hw_parameter.i64(i32 0)
  %second = call i64 @__hw_parameter.i64(i32 8)
  %updated = inttoptr i64 %first to ptr
  %written = inttoptr i64 %second to ptr
  %from = getelementptr i32, ptr %updated, i32 %thread
  %to = getelementptr i32, ptr %written, i32 %thread
  %word = load i32, ptr %from
  %next = add i32 %word, 1
  store i32 %next, ptr %from
  store i32 %word, ptr %to
  ret void
}

; RUN(FENCE): --run=all --kernel=publishing
; FENCE: define void @publishing
; FENCE-NOT: hw.streams
define void @publishing() {
  call void @kernel()
  fence release
  ret void
}

declare i32 @__hw_thread()
declare i64 @__hw_parameter.i64(i32)
