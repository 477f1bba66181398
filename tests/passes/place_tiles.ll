; Operations: a product of one block with f16 sums, and the spread of one word.
declare i32 @__hw_tile.product(i32, i128, i32, i32, i32)
declare i32 @__hw_tile.spread(i32, i128, i32)
declare i32 @__hw_tile_result(i32, i32)
declare i32 @__hw_thread()

; RUN(LOOP): --run=place-tiles
; The sum keeps one register round the loop, and is only read where it is stored.
; LOOP: write_tile_register{{.*}}(i32 [[SUM:[0-9]+]], i32 0)
; LOOP: loop:
; LOOP-NOT: phi
; LOOP: write_tile_register{{.*}}(i32 [[FACTOR:[0-9]+]], i32 %factor)
; LOOP-NEXT: run_tile{{.*}} [i16 [[SUM]], i16 [[SUM]], i16 [[FACTOR]], i16 [[FACTOR]]])
; LOOP-NEXT: run_tile{{.*}} [i16 [[SUM]], i16 [[SUM]], i16 [[FACTOR]], i16 [[FACTOR]]])
; LOOP-NOT: tile_register
; LOOP: done:
; LOOP-NEXT: [[READ:%.*]] = call i32 @__hw_read_tile_register(i32 [[SUM]])
; LOOP-NEXT: store i32 [[READ]]
define void @kernel() {
entry:
  br label %loop
loop:
  %sum = phi i32 [ 0, %entry ], [ %next, %loop ]
  %factor = load volatile i32, ptr null
  %first = call i32 @__hw_tile.product(i32 -1, i128 u0x010101000000, i32 %sum, i32 %factor, i32 %factor)
  %half = call i32 @__hw_tile_result(i32 %first, i32 0)
  %second = call i32 @__hw_tile.product(i32 -1, i128 u0x010101000000, i32 %half, i32 %factor, i32 %factor)
  %next = call i32 @__hw_tile_result(i32 %second, i32 0)
  %again = icmp ne i32 %factor, 0
  br i1 %again, label %loop, label %done
done:
  store i32 %next, ptr null
  ret void
}

; RUN(KEPT): --run=place-tiles --kernel=kept
; An addend that is needed afterwards, or that is also a factor, is not overwritten.
; KEPT: run_tile{{.*}} [i16 3, i16 2, i16 2, i16 2])
; KEPT-NEXT: run_tile{{.*}} [i16 4, i16 3, i16 2, i16 2])
; KEPT-NEXT: read_tile_register(i32 3)
define void @kept() {
  %first = call i32 @__hw_tile.product(i32 -1, i128 u0x010101000000, i32 1, i32 1, i32 1)
  %old = call i32 @__hw_tile_result(i32 %first, i32 0)
  %second = call i32 @__hw_tile.product(i32 -1, i128 u0x010101000000, i32 %old, i32 1, i32 1)
  store i32 %old, ptr null
  ret void
}

; RUN(SWAP): --run=place-tiles --kernel=swap
; Two values that change places are both read before either is written.
; SWAP: loop1:
; SWAP: [[ONE:%.*]] = call i32 @__hw_read_tile_register(i32 [[FROM:[0-9]+]])
; SWAP-NEXT: [[OTHER:%.*]] = call i32 @__hw_read_tile_register(i32 [[TO:[0-9]+]])
; SWAP-NEXT: write_tile_register{{.*}}(i32 [[TO]], i32 [[ONE]])
; SWAP-NEXT: write_tile_register{{.*}}(i32 [[FROM]], i32 [[OTHER]])
define void @swap() {
entry:
  %tile = call i32 @__hw_tile.product(i32 -1, i128 u0x010101000000, i32 1, i32 1, i32 1)
  %start = call i32 @__hw_tile_result(i32 %tile, i32 0)
  br label %loop
loop:
  %left = phi i32 [ %start, %entry ], [ %right, %loop ]
  %right = phi i32 [ 7, %entry ], [ %left, %loop ]
  store volatile i32 %left, ptr null
  %again = load volatile i1, ptr null
  br i1 %again, label %loop, label %done
done:
  ret void
}

; RUN(FUSE): --run=fuse-tile-accesses --kernel=loads
; FUSE: write_tile_register{{.*}}(i32 0, i32 %address)
; FUSE-NEXT: @__hw_tile.{{.*}}(i32 -1, i128 {{[0-9]+}})
; A store in between could change what was loaded.
; FUSE: %early = load
; FUSE: @__hw_tile.spread({{.*}}, i32 %early)
define void @loads() {
  %address = call i32 @__hw_thread()
  %pointer = inttoptr i32 %address to ptr addrspace(3)
  %word = load i32, ptr addrspace(3) %pointer
  %fused = call i32 @__hw_tile.spread(i32 -1, i128 u0x0100000000000000000000020000, i32 %word)
  %early = load i32, ptr addrspace(3) %pointer
  store i32 0, ptr addrspace(3) %pointer
  %apart = call i32 @__hw_tile.spread(i32 -1, i128 u0x0100000000000000000000020000, i32 %early)
  ret void
}
