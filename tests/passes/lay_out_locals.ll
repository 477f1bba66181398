; RUN(CHECK): --run=all --block=64 --width=32 --show=addresses
; The same index in every lane is one vector, unless the array's address escapes.
; CHECK: store i32: dense, stride 4
; CHECK: store i32: dense, stride 4
; CHECK: store i32: scattered, stride 48
define void @kernel() {
  %kept = alloca [12 x i32], align 8
  %escaping = alloca [12 x i32]
  %index = call i64 @__hw_parameter.i64(i32 0)
  %thread = call i32 @__hw_thread()
  %pair = insertelement <2 x i32> zeroinitializer, i32 %thread, i32 0
  %inKept = getelementptr i32, ptr %kept, i64 %index
  store <2 x i32> %pair, ptr %inKept, align 8
  %inEscaping = getelementptr i32, ptr %escaping, i64 %index
  store i32 %thread, ptr %inEscaping
  store ptr %escaping, ptr null
  %other = call i64 @__hw_parameter.i64(i32 8)
  %read = getelementptr i32, ptr %kept, i64 %other
  %value = load i32, ptr %read
  store volatile i32 %value, ptr null
  ret void
}

declare i32 @__hw_thread()
declare i64 @__hw_parameter.i64(i32)
