; Each kernel follows a chain of indices, which is quickest one lane at a time.
define internal i64 @chase() {
entry:
  %links = call ptr @argument(i64 0)
  %thread = call i32 @__hw_thread()
  br label %loop
loop:
  %at = phi i32 [ %thread, %entry ], [ %next, %loop ]
  %link = getelementptr i32, ptr %links, i32 %at
  %first = load i32, ptr %link
  %link2 = getelementptr i32, ptr %links, i32 %first
  %second = load i32, ptr %link2
  %link3 = getelementptr i32, ptr %links, i32 %second
  %next = load i32, ptr %link3
  %more = icmp ugt i32 %next, 100
  br i1 %more, label %loop, label %done
done:
  %end = zext i32 %at to i64
  ret i64 %end
}

define internal ptr @argument(i64 %number) {
  %parameters = call ptr @__hw_parameters()
  %place = getelementptr ptr, ptr %parameters, i64 %number
  %argument = load ptr, ptr %place
  ret ptr %argument
}

define internal ptr @own_pair() {
  %out = call ptr @argument(i64 1)
  %thread = call i32 @__hw_thread()
  %own = getelementptr [2 x i64], ptr %out, i32 %thread
  ret ptr %own
}

; RUN(OWN): --run=all --block=64 --cpu=x86-64-v3 --kernel=own_bytes --show=plan
; OWN: width 1, row 1, lockstep, for separate arrays
; RUN(OVERLAP): --run=all --block=64 --cpu=x86-64-v3 --kernel=own_bytes --overlap --show=plan
; OVERLAP: width 32, row 32, lockstep{{$}}
define void @own_bytes() {
  %end = call i64 @chase()
  %own = call ptr @own_pair()
  store i64 %end, ptr %own
  %second = getelementptr i64, ptr %own, i32 1
  store i64 %end, ptr %second
  ret void
}

; RUN(NEIGHBOUR): --run=all --block=64 --cpu=x86-64-v3 --kernel=neighbour --show=plan
; NEIGHBOUR: width 32,
define void @neighbour() {
  %end = call i64 @chase()
  %own = call ptr @own_pair()
  store i64 %end, ptr %own
  %next_lanes = getelementptr i64, ptr %own, i32 2
  store i64 0, ptr %next_lanes
  ret void
}

; RUN(COUNTS): --run=all --block=64 --cpu=x86-64-v3 --kernel=counts --show=plan
; COUNTS: width 1,
define void @counts() {
  %end = call i64 @chase()
  %bins = call ptr @argument(i64 1)
  %bin = getelementptr i32, ptr %bins, i64 %end
  %old = atomicrmw add ptr %bin, i32 1 monotonic
  ret void
}

; RUN(SCATTERS): --run=all --block=64 --cpu=x86-64-v3 --kernel=scatters --show=plan
; SCATTERS: width 32,
define void @scatters() {
  %end = call i64 @chase()
  %bins = call ptr @argument(i64 1)
  %bin = getelementptr i32, ptr %bins, i64 %end
  %thread = call i32 @__hw_thread()
  store i32 %thread, ptr %bin
  ret void
}

declare ptr @__hw_parameters()
declare i32 @__hw_thread()
