; RUN(CHECK): --run=merge-products
; A product of one block with f16 sums takes C, A and B.
declare i32 @__hw_tile.product(i32, i128, i32, i32, i32)
declare i32 @__hw_tile_result(i32, i32)

; The two with A = 10 become one, in the place of the later.
; CHECK: %other = call i32 @__hw_tile.product({{.*}}, i32 3, i32 11, i32 20)
; CHECK: [[BOTH:%.*]] = call i32 @__hw_tile.{{.*}}, i32 1, i32 2, i32 10, i32 20, i32 21)
; CHECK-NEXT: [[LEFT:%.*]] = call i32 @__hw_tile_result(i32 [[BOTH]], i32 0)
; CHECK-NEXT: [[RIGHT:%.*]] = call i32 @__hw_tile_result(i32 [[BOTH]], i32 1)
; One that needs a result of theirs stays apart.
; CHECK-NEXT: @__hw_tile.product({{.*}}, i32 [[LEFT]], i32 10, i32 22)
; CHECK-NEXT: store i32 [[RIGHT]]
define void @kernel() {
  %first = call i32 @__hw_tile.product(i32 -1, i128 u0x010101000000, i32 1, i32 10, i32 20)
  %left = call i32 @__hw_tile_result(i32 %first, i32 0)
  %other = call i32 @__hw_tile.product(i32 -1, i128 u0x010101000000, i32 3, i32 11, i32 20)
  %second = call i32 @__hw_tile.product(i32 -1, i128 u0x010101000000, i32 2, i32 10, i32 21)
  %right = call i32 @__hw_tile_result(i32 %second, i32 0)
  %later = call i32 @__hw_tile.product(i32 -1, i128 u0x010101000000, i32 %left, i32 10, i32 22)
  store i32 %right, ptr null
  ret void
}
