; RUN(STRIPES): --run=insert-prefetches --block=512
; Three accesses, each a whole block after the last. Two such stripes fill a page.
; STRIPES: @__hw_prefetch(i64 {{.*}}, i32 0, i32 2)
; STRIPES: @__hw_prefetch(i64 {{.*}}, i32 1, i32 2)
; STRIPES: @__hw_prefetch(i64 {{.*}}, i32 0, i32 1)
; RUN(APART): --run=insert-prefetches --block=128
; With gaps between them they are no tile.
; APART-COUNT-3: @__hw_prefetch(i64 {{.*}}, i32 0, i32 1)
define void @kernel() {
  %thread = call i32 @__hw_thread()
  %block = call i32 @__hw_block_index(i32 0)
  %tile = mul i32 %block, 1536
  %index = add i32 %tile, %thread
  %wide = sext i32 %index to i64
  %first = shl i64 %wide, 2
  %second = add i64 %first, 2048
  %third = add i64 %first, 4096
  %a = inttoptr i64 %first to ptr
  %b = inttoptr i64 %second to ptr
  %c = inttoptr i64 %third to ptr
  store i32 0, ptr %a
  store i32 0, ptr %b
  store i32 0, ptr %c
  ret void
}

; RUN(SHIFTED): --run=insert-prefetches --block=1024 --kernel=shifted
; An index that is kept in the high half of a word still shows how it grows.
; SHIFTED: @__hw_prefetch(i64 4096,
define void @shifted() {
  %block = call i32 @__hw_block_index(i32 0)
  %wide = zext i32 %block to i64
  %high = shl i64 %wide, 44
  %address = ashr i64 %high, 32
  %place = inttoptr i64 %address to ptr
  store i32 0, ptr %place
  ret void
}

; RUN(SPLIT): --run=insert-prefetches --kernel=split
; The step of a divided index is measured as the loop runs.
; SPLIT: @__hw_prefetch_steps(i64 16)
define void @split(i64 %columns) {
entry:
  br label %loop
loop:
  %index = phi i64 [ 0, %entry ], [ %next, %loop ]
  %row = udiv i64 %index, %columns
  %place = inttoptr i64 %row to ptr
  store i32 0, ptr %place
  %next = add i64 %index, 4096
  br label %loop
}

declare i32 @__hw_thread()
declare i32 @__hw_block_index(i32)

; RUN(STRUCTS): --run=all --kernel=structs --block=8 --width=8 --show=wide
; Eight structs of 32 bytes fill four lines.
; STRUCTS-COUNT-4: call void @llvm.prefetch
; STRUCTS-NOT: call void @llvm.prefetch
define void @structs() {
  %thread = call i32 @__hw_thread()
  %block = call i32 @__hw_block_index(i32 0)
  %first = shl i32 %block, 3
  %index = add i32 %first, %thread
  %place = getelementptr [8 x i32], ptr null, i32 %index
  store i32 %thread, ptr %place
  ret void
}

; RUN(COLUMN): --run=lower-pointers,insert-prefetches --kernel=column --block=256
; COLUMN: call void @__hw_prefetch(i64 4096,
define void @column(i32 %width) {
  %thread = call i32 @__hw_thread()
  %block = call i32 @__hw_block_index(i32 0)
  %first = shl i32 %block, 8
  %flat = add i32 %first, %thread
  %x = urem i32 %flat, %width
  %place = getelementptr i32, ptr null, i32 %x
  store i32 %thread, ptr %place
  ret void
}
