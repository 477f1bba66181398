; RUN(CHECK): --run=all --block=32 --width=32 --cpu=x86-64-v3 --show=wide
; Two neighbouring words are read as one record. A word beyond a store is not.
; CHECK-COUNT-4: load <2 x i64>
; CHECK-NOT: masked.gather
; CHECK: store
; CHECK: masked.gather
define void @kernel() {
  %thread = call i32 @__hw_thread()
  %array = call ptr @__hw_parameter.ptr(i32 0)
  %square = mul i32 %thread, %thread
  %first = getelementptr i64, ptr %array, i32 %square
  %second = getelementptr i64, ptr %first, i32 1
  %third = getelementptr i64, ptr %first, i32 2
  %a = load i64, ptr %second
  %b = load i64, ptr %first
  %sum = sub i64 %a, %b
  %out = call ptr @__hw_parameter.ptr(i32 8)
  store i64 %sum, ptr %out
  %c = load i64, ptr %third
  store i64 %c, ptr %array
  ret void
}

declare i32 @__hw_thread()
declare ptr @__hw_parameter.ptr(i32)
