; RUN(CALL): --run=all --kernel=undefined --show=plan
; CALL: it calls missing(int), which is not defined
define void @undefined() {
  call void @_Z7missingi(i32 0)
  ret void
}
declare void @_Z7missingi(i32)

; RUN(LIBM): --run=all --kernel=sine --show=plan
; LIBM: it calls llvm.sin.f32, which is not supported
define void @sine() {
  %x = load float, ptr null
  %y = call float @llvm.sin.f32(float %x)
  store float %y, ptr null
  ret void
}

; RUN(LOCAL): --run=all --kernel=huge --show=plan
; LOCAL: bytes of local memory; the limit is 524288
define void @huge() {
  %array = alloca [5000000000 x i8]
  store ptr %array, ptr null
  ret void
}
