; RUN(AVX512): --run=all --block=32 --width=32 --cpu=x86-64-v4 --show=wide
; RUN(AVX2): --run=all --block=32 --width=32 --cpu=x86-64-v3 --show=wide
define void @kernel() {
  %base = call i64 @__hw_parameter.i64(i32 0)
  %table = inttoptr i64 %base to ptr
  %thread = call i32 @__hw_thread()
  %own = getelementptr i32, ptr null, i32 %thread
  %word = load i32, ptr %own

; 256 bytes fill four of the larger registers, and too many of the smaller.
; AVX512-COUNT-4: vpermi2var
; AVX2-NOT: permd
; AVX2: masked.gather
  %byte = lshr i32 %word, 24
  %atByte = getelementptr i8, ptr %table, i32 %byte
  %small = load i8, ptr %atByte
  %widened = zext i8 %small to i32
  store i32 %widened, ptr %own

; AVX512-COUNT-2: vpermi2var
; AVX2-COUNT-4: permd
  %few = and i32 %word, 7
  %atFew = getelementptr i32, ptr %table, i32 %few
  %chosen = load i32, ptr %atFew
  store i32 %chosen, ptr %own

; Of two entries, each lane selects one.
; AVX512-NOT: vpermi2var
; AVX512-COUNT-2: load i32
; AVX512: select <32 x i1>
  %either = and i32 %word, 16
  %atEither = getelementptr i32, ptr %table, i32 %either
  %selected = load i32, ptr %atEither
  store i32 %selected, ptr %own

; AVX512-NOT: vpermi2var
; AVX2-NOT: permd
  %atAny = getelementptr i32, ptr %table, i32 %word
  %gathered = load i32, ptr %atAny
  store i32 %gathered, ptr %own
  ret void
}

declare i32 @__hw_thread()
declare i64 @__hw_parameter.i64(i32)
