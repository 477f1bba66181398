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

; RUN(ROW): --run=all --block=32 --width=8 --cpu=x86-64-v3 --show=wide --kernel=side_by_side
; Records that lie side by side are moved 16 bytes at a time too.
; ROW-COUNT-8: load <4 x i32>
; ROW-COUNT-8: store <4 x i32>
define void @side_by_side() {
  %thread = call i32 @__hw_thread()
  %array = call ptr @__hw_parameter.ptr(i32 0)
  %place = getelementptr <4 x i32>, ptr %array, i32 %thread
  %record = load <4 x i32>, ptr %place
  %changed = insertelement <4 x i32> %record, i32 %thread, i32 2
  store <4 x i32> %changed, ptr %place
  ret void
}

declare i32 @__hw_thread()
declare ptr @__hw_parameter.ptr(i32)
