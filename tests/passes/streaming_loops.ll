; RUN(TILES): --run=all --block=256 --show=regions
; A block that walks through whole tiles gets a barrier in its loop.
; TILES: @__hw_suspend
; RUN(ROWS): --run=all --block=256 --show=regions --kernel=uneven
; Not if its threads leave at different times.
; ROWS: define
; ROWS-NOT: @__hw_suspend
define void @kernel() {
entry:
  %thread = call i32 @__hw_thread()
  %lane = zext i32 %thread to i64
  %array = call ptr @__hw_parameter.ptr(i32 0)
  %count = call i64 @__hw_parameter.i64(i32 8)
  br label %loop
loop:
  %tile = phi i64 [ 0, %entry ], [ %next, %loop ]
  %index = add i64 %tile, %lane
  %place = getelementptr <4 x i32>, ptr %array, i64 %index
  %other = getelementptr <4 x i32>, ptr %place, i64 256
  %value = load <4 x i32>, ptr %place
  store <4 x i32> %value, ptr %other
  %next = add i64 %tile, 512
  %more = icmp ult i64 %next, %count
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @uneven() {
entry:
  %thread = call i32 @__hw_thread()
  %lane = zext i32 %thread to i64
  %array = call ptr @__hw_parameter.ptr(i32 0)
  %count = call i64 @__hw_parameter.i64(i32 8)
  br label %loop
loop:
  %tile = phi i64 [ 0, %entry ], [ %next, %loop ]
  %index = add i64 %tile, %lane
  %place = getelementptr <4 x i32>, ptr %array, i64 %index
  %other = getelementptr <4 x i32>, ptr %place, i64 256
  %value = load <4 x i32>, ptr %place
  store <4 x i32> %value, ptr %other
  %next = add i64 %tile, 512
  %more = icmp ult i64 %index, %count
  br i1 %more, label %loop, label %done
done:
  ret void
}

declare i32 @__hw_thread()
declare ptr @__hw_parameter.ptr(i32)
declare i64 @__hw_parameter.i64(i32)
