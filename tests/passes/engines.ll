; RUN(WARPS): --run=all --block=64 --kernel=by_warp --show=plan
; WARPS: width 32, row 32, scheduled by warp
define void @by_warp() {
  call void @__hw_barrier(i32 1, i32 32)
  ret void
}

; RUN(LANES): --run=all --block=64 --kernel=by_lane --show=plan
; LANES: width 32, row 32, scheduled by lane
define void @by_lane() {
  %lane = call i32 @__hw_lane()
  %low = icmp ult i32 %lane, 16
  br i1 %low, label %one, label %other
one:
  store i32 1, ptr null
  call void @__hw_sync_warp(i32 -1)
  ret void
other:
  call void @__hw_sync_warp(i32 -1)
  store i32 2, ptr null
  ret void
}

; One warp's lanes part. The other's counter stays uniform, and its warp operation never suspends.
; RUN(ROLES): --run=all --block=64 --kernel=two_roles --show=shapes
; ROLES: gangs split
; ROLES: %more: uniform
; ROLES: %rejoin apart
; ROLES-NOT: region4
define void @two_roles() {
entry:
  %thread = call i32 @__hw_thread()
  %produces = icmp ult i32 %thread, 32
  br i1 %produces, label %producer, label %consumer
producer:
  %leads = icmp eq i32 %thread, 0
  br i1 %leads, label %leader, label %rejoin
leader:
  call void @__hw_yield()
  br label %rejoin
rejoin:
  call void @__hw_sync_warp(i32 -1)
  ret void
consumer:
  %round = phi i32 [ 0, %entry ], [ %next, %consumer ]
  call void @__hw_barrier(i32 1, i32 32)
  call void @__hw_sync_warp(i32 -1)
  store i32 %round, ptr null
  %next = add i32 %round, 1
  %more = icmp ult i32 %next, 1000
  br i1 %more, label %consumer, label %done
done:
  ret void
}

; Lanes that only exit hold nobody up, and a known pattern is one permutation.
; RUN(EXIT): --run=all --block=64 --kernel=after_exit --show=wide
; EXIT-NOT: vpermi2
; EXIT: shufflevector <32 x i32> {{.*}} <i32 1, i32 0, i32 3, i32 2,
define void @after_exit() {
  %thread = call i32 @__hw_thread()
  %leaves = icmp ugt i32 %thread, 40
  br i1 %leaves, label %done, label %stay
stay:
  %lane = call i32 @__hw_lane()
  %partner = xor i32 %lane, 1
  %got = call i32 @__hw_shuffle(i32 -1, i32 %thread, i32 %partner)
  store i32 %got, ptr null
  br label %done
done:
  ret void
}

declare i32 @__hw_thread()
declare i32 @__hw_lane()
declare void @__hw_barrier(i32, i32)
declare i32 @__hw_shuffle(i32, i32, i32)
declare void @__hw_sync_warp(i32)
declare void @__hw_yield()
